//! What a kept plan saves: A·A with new values through one, beside a fresh call.

use sparsecl::Result;
use sparsecl::prelude::*;

use crate::contests::plus_times;
use crate::inputs::{Input, LARGE};
use crate::turns::{medians_in_turns, on_device};

pub const NAME: &str = "kept plan";

/// The goal for the geometric mean of the fresh call's time over the plan's.
const TARGET: f64 = 1.5;

pub fn report(ctx: &Context, names: &[&'static str]) -> Result<()> {
    println!("\n| A·A with new values | Kept plan, ms | Fresh call, ms | Ratio |");
    println!("|---|--:|--:|--:|");
    let mut logarithms = 0.0;
    let names: Vec<_> = names.iter().filter(|&&name| name != LARGE).collect();
    for &&name in &names {
        // As in the contest, since the square of R-MAT at scale 18 would not fit.
        let name = if name == "rmat-18" { "rmat-15" } else { name };
        logarithms += compare(&Input::load(ctx, name)?)?.ln();
    }
    let mean = (logarithms / names.len() as f64).exp();
    let verdict = if mean >= TARGET { "met" } else { "MISSED" };
    println!("| geometric mean, target {TARGET}: {verdict} | | | {mean:.2} |");
    Ok(())
}

/// Prints the input's row, and gives its ratio.
fn compare(input: &Input) -> Result<f64> {
    let (a, semiring) = (&input.ours, plus_times());
    let plan = a.times(a, &semiring).plan()?;
    let new = a.with_values(&a.values()?.map(&op!(|v| Some(v? + 1.0)))?)?;
    let (planned, fresh) = (|| plan.eval(&new, &new), || new.spgemm(&new, &semiring));
    assert!(planned()?.equals(&fresh()?)?, "the results differ");

    let ctx = a.context();
    let times = medians_in_turns(vec![on_device(ctx, planned), on_device(ctx, fresh)]);
    let (name, ratio) = (input.name, times[1] / times[0]);
    println!("| {name} | {:.2} | {:.2} | {ratio:.2} |", times[0], times[1]);
    Ok(ratio)
}
