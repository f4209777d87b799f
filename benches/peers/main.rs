//! Times sparsecl beside SuiteSparse:GraphBLAS, the `graph` crate and sprs, by the method in
//! `docs/performance.md`. Arguments are words that an operation's or an input's name must contain.

mod bandwidth;
mod contests;
mod graphblas;
mod inputs;
mod own_semiring;
mod reading;
mod timing;
mod views;

use sparsecl::{ClVector, Context, Result, op};

use contests::{OPERATIONS, Operation};
use inputs::Input;

/// The items whose name has one of the words; all, if none has.
fn select<T: Copy>(items: &[T], name: impl Fn(T) -> &'static str, words: &[String]) -> Vec<T> {
    let is_named = |item: &T| words.iter().any(|word| name(*item).contains(word));
    let named: Vec<_> = items.iter().copied().filter(is_named).collect();
    if named.is_empty() {
        items.to_vec()
    } else {
        named
    }
}

fn main() -> Result<()> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let ctx = Context::new()?;
    graphblas::start();
    let device = ctx.device();
    println!(
        "{} ({} {}), {} compute units, {} schedule\n",
        device.name,
        device.platform,
        device.driver,
        device.compute_units,
        ctx.schedule()
    );

    let names = OPERATIONS.iter().map(|operation| operation.name);
    let names: Vec<_> = names
        .chain(bandwidth::OPERATIONS)
        .chain([own_semiring::NAME, reading::NAME, views::NAME])
        .collect();
    let wanted = select(&names, |name| name, &words);
    let mut operations: Vec<_> = OPERATIONS.iter().collect();
    operations.retain(|operation| wanted.contains(&operation.name));
    if !operations.is_empty() {
        compare_with_peers(&ctx, &operations, &words)?;
    }
    if bandwidth::OPERATIONS
        .iter()
        .any(|name| wanted.contains(name))
    {
        bandwidth::report(&ctx, &wanted)?;
    }
    if wanted.contains(&own_semiring::NAME) {
        own_semiring::report(&ctx)?;
    }
    if wanted.contains(&reading::NAME) {
        reading::report()?;
    }
    if wanted.contains(&views::NAME) {
        views::report(&ctx)?;
    }
    Ok(())
}

fn compare_with_peers(ctx: &Context, operations: &[&Operation], words: &[String]) -> Result<()> {
    let names = select(&inputs::names(), |name| name, words);
    let inputs = names.into_iter().map(|name| Input::load(ctx, name));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    for input in &inputs {
        let (rows, entries, upload) = (input.size, input.ours.nnz(), input.upload);
        println!(
            "{}: {rows} rows, {entries} entries, uploaded in {upload:.1?}",
            input.name
        );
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
    for operation in operations {
        report(operation, &inputs)?;
    }
    Ok(())
}

/// One launch and one wait, which no call can undercut.
fn round_trip(ctx: &Context) -> Result<f64> {
    let x = ClVector::from_dense(ctx, &[1.0_f32])?;
    let call = || x.map(&op!(|v| Some(2.0 * v?))).and_then(|_| ctx.finish());
    call()?;
    Ok(timing::time_in_turns(vec![Box::new(|| call().expect("it ran before"))])[0])
}

fn report(operation: &Operation, inputs: &[Input]) -> Result<()> {
    let mut ratios = Vec::new();
    for input in inputs.iter().filter(|input| (operation.suits)(input)) {
        let times = (operation.run)(input)?;
        let (peer, peer_time) = (format!("{:?}", times.peer.0), times.peer.1);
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
    }
    if ratios.is_empty() {
        return Ok(());
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let target = operation.target;
    let is_met = mean >= target && ratios.iter().all(|&ratio| ratio >= target / 2.0);
    let verdict = format!("target {target}: {}", if is_met { "met" } else { "MISSED" });
    println!(
        "| {:<22} | {:<16} | {:>8} | {:>11} | {:>9} | {mean:>6.2} | {verdict} | | | |",
        operation.name, "geometric mean", "", "", ""
    );
    Ok(())
}
