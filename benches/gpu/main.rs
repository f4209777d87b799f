//! The GPU kit's benchmark, which `docs/gpu.md` describes. Each process does one part, so that a
//! crash or a hang loses no other, and prints each row as soon as it has it.
//!
//! Arguments: `device`; `dense` or `tuning`, and `ENTRIES`; `sparse` or `spgemm`, a family and
//! `ENTRIES`; or `kit REPORT`, which runs the tests and all of those.

mod algorithms;
mod copy;
mod dense;
mod digest;
mod features;
#[path = "../common/generated.rs"]
mod generated;
#[cfg(target_os = "linux")]
mod kit;
mod peer;
mod sparse;
mod spgemm;
mod table;
mod tuning;
#[path = "../common/turns.rs"]
mod turns;

use std::process::ExitCode;

use sparsecl::{Context, DeviceKind};

use generated::Family;
use table::Table;

type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    #[cfg(target_os = "linux")]
    if let ["kit", report] = *words {
        return kit::visit(report);
    }
    sparsecl::__private::pin_pocl_workers();
    run(&words).map_or_else(
        |error| {
            println!("\nFAILED: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(words: &[&str]) -> Result {
    let ctx = Context::builder().time_kernels(true).build()?;
    let family = |name| {
        let found = Family::ALL.into_iter().find(|family| family.name() == name);
        found.ok_or_else(|| format!("no family of inputs is called {name}"))
    };
    let table = &mut Table::new(&ctx);
    match *words {
        // A plain `cargo bench` passes `--bench`.
        ["device" | "--bench"] => describe(&ctx),
        ["dense", entries] => dense::report(table, entries.parse()?)?,
        ["tuning", entries] => tuning::report(entries.parse()?)?,
        ["sparse", name, entries] => sparse::report(table, family(name)?, entries.parse()?)?,
        ["spgemm", name, entries] => spgemm::report(table, family(name)?, entries.parse()?)?,
        _ => return Err(format!("{words:?} names no part of the benchmark").into()),
    }
    table.outcome()
}

/// The kit reads the first word.
fn describe(ctx: &Context) {
    let device = ctx.device();
    println!(
        "{} {}: {} {}, {} compute units, {:.1} GiB, {} schedule",
        if device.kind == DeviceKind::Gpu { "GPU" } else { "Non-GPU" },
        device.name,
        device.platform,
        device.driver,
        device.compute_units,
        device.memory as f64 / f64::from(1 << 30),
        ctx.schedule(),
    );
}
