//! Times sparsecl beside SuiteSparse:GraphBLAS, the processor vendor's library, the `graph` crate
//! and sprs, by the method in `docs/performance.md`. Arguments are words that an operation's or an
//! input's name must contain.

mod bandwidth;
mod chart;
mod checked;
mod contests;
mod foreign;
#[path = "../common/generated.rs"]
#[expect(dead_code, reason = "the other benchmarks use more of it")]
mod generated;
mod graphblas;
mod hand_written;
mod inputs;
mod kept_plan;
mod own_semiring;
mod python;
mod reading;
mod timing;
#[path = "../common/turns.rs"]
mod turns;
mod vendor;
mod views;

use sparsecl::bench::Bench;
use sparsecl::{ClVector, Context, Result, op};

use chart::Bar;
use contests::{OPERATIONS, Operation};
use inputs::Input;

const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/benchmark.svg");

/// The items whose name has one of the words; all, if none has.
fn select<T: Copy>(items: &[T], name: impl Fn(T) -> &'static str, words: &[String]) -> Vec<T> {
    let is_named = |item: &T| words.iter().any(|word| name(*item).contains(word));
    let named: Vec<_> = items.iter().copied().filter(is_named).collect();
    if named.is_empty() { items.to_vec() } else { named }
}

fn main() -> Result<()> {
    sparsecl::__private::pin_pocl_workers();
    let words: Vec<_> = std::env::args().skip(1).collect();
    let ctx = Context::new()?;
    graphblas::start();
    println!("{}\n", describe(&ctx));

    let names = OPERATIONS.iter().map(|operation| operation.name);
    let names: Vec<_> = names
        .chain(bandwidth::OPERATIONS)
        .chain([own_semiring::NAME, checked::NAME, kept_plan::NAME, views::NAME])
        .chain([reading::NAME, reading::NPZ])
        .collect();
    let wanted = select(&names, |name| name, &words);
    let mut operations: Vec<_> = OPERATIONS.iter().collect();
    operations.retain(|operation| wanted.contains(&operation.name));
    if !operations.is_empty() {
        compare_with_peers(&ctx, &operations, &words)?;
    }
    if bandwidth::OPERATIONS.iter().any(|name| wanted.contains(name)) {
        bandwidth::report(&ctx, &wanted)?;
    }
    if wanted.contains(&own_semiring::NAME) {
        own_semiring::report(&ctx)?;
    }
    if wanted.contains(&checked::NAME) {
        checked::report(&ctx)?;
    }
    if wanted.contains(&kept_plan::NAME) {
        kept_plan::report(&ctx, &select(&inputs::names(), |name| name, &words))?;
    }
    if wanted.contains(&reading::NAME) {
        reading::report()?;
    }
    if wanted.contains(&reading::NPZ) {
        reading::report_npz()?;
    }
    if wanted.contains(&views::NAME) {
        views::report(&ctx)?;
    }
    Ok(())
}

fn describe(ctx: &Context) -> String {
    let (device, schedule) = (ctx.device(), ctx.schedule());
    format!(
        "{} ({} {}), {} compute units, {schedule} schedule",
        device.name, device.platform, device.driver, device.compute_units,
    )
}

fn compare_with_peers(ctx: &Context, operations: &[&Operation], words: &[String]) -> Result<()> {
    let mut names = select(&inputs::names(), |name| name, words);
    let is_large_wanted = operations.iter().any(|operation| operation.takes_large);
    names.retain(|&name| name != inputs::LARGE || is_large_wanted);
    let inputs = names.into_iter().map(|name| Input::load(ctx, name));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    for input in &inputs {
        let (rows, entries, upload) = (input.size, input.ours.nnz(), input.upload);
        println!("{}: {rows} rows, {entries} entries, uploaded in {upload:.1?}", input.name);
    }

    println!("A call on one entry takes {:.3} ms.", round_trip(ctx)?);

    println!("\nTimes are in ms. A ratio is the peer's time over ours.\n");
    println!(
        "| {:<22} | {:<16} | {:>8} | {:<11} | {:>9} | {:>6} | {:>10} | {:>10} | {:>7} | {:>8} |",
        "operation",
        "input",
        "sparsecl",
        "peer",
        "its time",
        "ratio",
        "sprs ratio",
        "first call",
        "build",
        "peak MiB"
    );
    println!("|---|---|--:|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut bars = Vec::new();
    for operation in operations {
        bars.extend(report(operation, &inputs)?);
    }
    if (operations.len(), inputs.len()) == (OPERATIONS.len(), inputs::COUNT) {
        let svg = chart::draw(&describe(ctx), &bars);
        std::fs::write(CHART, svg).unwrap_or_else(|error| panic!("{CHART}: {error}"));
        println!("\nDrew {CHART}.");
    } else {
        println!("\nThe chart is drawn only by a run of every operation on every input.");
    }
    Ok(())
}

/// One launch and one wait, which no call can undercut.
fn round_trip(ctx: &Context) -> Result<f64> {
    let x = ClVector::from_dense(ctx, &[1.0_f32])?;
    let call = || x.map(&op!(|v| Some(2.0 * v?)));
    let measured = Bench::new().repeats(5000).run(ctx, call)?;
    Ok(measured.median.as_secs_f64() * 1e3)
}

fn report(operation: &Operation, inputs: &[Input]) -> Result<Option<Bar>> {
    let (mut ratios, mut peers) = (Vec::new(), Vec::new());
    let fits = |input: &&Input| input.name != inputs::LARGE || operation.takes_large;
    for input in inputs.iter().filter(fits).filter(|input| (operation.suits)(input)) {
        let times = (operation.run)(input)?;
        let (peer, peer_time) = (times.peer.0.name(), times.peer.1);
        let ratio = peer_time / times.ours;
        let sprs = times.sprs.map(|sprs| format!("{:.2}", sprs / times.ours));
        println!(
            "| {:<22} | {:<16} | {:>8.3} | {peer:<11} | {peer_time:>9.3} | {ratio:>6.2} | {:>10} | {:>10.3} | {:>7.0} | {:>8.1} |",
            operation.name,
            times.stand_in.unwrap_or(input.name),
            times.ours,
            sprs.unwrap_or_default(),
            times.first_call,
            times.build,
            times.peak as f64 / f64::from(1 << 20),
        );
        ratios.push(ratio);
        if !peers.contains(&peer) {
            peers.push(peer);
        }
    }
    if ratios.is_empty() {
        return Ok(None);
    }
    let bar =
        Bar { operation: operation.name, peer: peers.join(", "), target: operation.target, ratios };
    let (mean, target) = (bar.geometric_mean(), bar.target);
    let is_met = mean >= target && bar.ratios.iter().all(|&ratio| ratio >= target / 2.0);
    let verdict = format!("target {target}: {}", if is_met { "met" } else { "MISSED" });
    println!(
        "| {:<22} | {:<16} | {:>8} | {:>11} | {:>9} | {mean:>6.2} | {verdict} | | | |",
        operation.name, "geometric mean", "", "", ""
    );
    Ok(Some(bar))
}
