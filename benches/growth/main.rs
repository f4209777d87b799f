//! Whether time and memory grow faster than the job, and whether a long loop holds memory flat.
//!
//! A number among the arguments is the entries of the smaller input. Words pick parts: `loop`,
//! `operations` and `reading`. Any other word picks among the operations, or among their inputs.

#[path = "../common/generated.rs"]
mod generated;
mod long_loop;
mod operations;
mod ratios;
mod reading;

use sparsecl::Context;

type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// As in `make bench`.
const ENTRIES: usize = 1 << 22;
const FEWEST_ENTRIES: usize = 10_000;
const FACTOR: usize = 10;
const PARTS: [&str; 3] = ["loop", "operations", "reading"];

fn main() -> Result {
    sparsecl::__private::pin_pocl_workers();
    let mut words: Vec<_> = std::env::args().skip(1).collect();
    if let [flag, path] = &words[..]
        && flag == reading::CHILD
    {
        return reading::as_child(path);
    }
    let entries = words.iter().find_map(|word| word.parse().ok());
    let entries = entries.unwrap_or(ENTRIES);
    words.retain(|word| word != "--bench" && word.parse::<usize>().is_err());
    if entries < FEWEST_ENTRIES {
        return Err(format!("give at least {FEWEST_ENTRIES} entries").into());
    }
    let (mut parts, words): (Vec<_>, _) = words.into_iter().partition(|w| PARTS.contains(&&**w));
    parts.extend(words.first().map(|_| "operations".into()));
    let is_wanted = |part| parts.is_empty() || parts.iter().any(|word| word == part);

    // So that the larger results reuse memory, as the smaller ones do.
    let ctx = Context::builder().pool_limit(u64::MAX).build()?;
    println!("{}, {} schedule", ctx.device().name, ctx.schedule());
    // First, so that a leak cannot hide in what large inputs leave behind.
    if is_wanted("loop") {
        long_loop::report(&ctx)?;
    }
    if is_wanted("operations") || is_wanted("reading") {
        ratios::print_titles();
    }
    if is_wanted("operations") {
        operations::report(&ctx, entries, &words)?;
    }
    if is_wanted("reading") {
        reading::report(entries)?;
    }
    Ok(())
}

/// A size in bytes from Linux's account of this process, such as `VmRSS`.
fn process_memory(field: &str) -> Result<u64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find(|line| line.starts_with(field));
    let kibibytes = line.and_then(|line| line.split_whitespace().nth(1));
    Ok(kibibytes.ok_or("no such field")?.parse::<u64>()? << 10)
}

fn mebibytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}
