//! What the check for overflow costs: stock integer arithmetic beside the same wrapping closures.

use sparsecl::Result;
use sparsecl::prelude::*;

use crate::inputs::Input;
use crate::turns::{medians_in_turns, on_device};

pub const NAME: &str = "checked integers";

pub fn report(ctx: &Context) -> Result<()> {
    let inputs = [Input::load(ctx, "rmat-18")?, Input::load(ctx, "rmat-15")?];
    println!("\n| Operation | Input | Type | Checked, ms | Wrapping, ms | Ratio |");
    println!("|---|---|---|--:|--:|--:|");
    report_for::<i32>(&inputs)?;
    report_for::<i64>(&inputs)
}

fn report_for<T: Integer>([large, small]: &[Input; 2]) -> Result<()> {
    let whole = op!(|v: Option<f32>| Some((v? * 100.0).cast::<T>()));
    let (a, b) = (large.ours.map(&whole)?, small.ours.map(&whole)?);
    let x = ClVector::fill(a.context(), large.size, T::one())?;
    let plus = op!(|p: T, q| p + q);
    let wrapping = Semiring::multiply(op!(|l: T, r: T| l * r)).reduce(plus.clone());
    let semirings = [Semiring::plus_times(), wrapping];

    compare("SpMV", large, |side| Ok(a.spmv(&x, &semirings[side])?.into()))?;
    // The bounds now allow an overflow, though there is none.
    let mut uneven = x.clone();
    uneven.set(0, Some(T::max_value() >> 7))?;
    compare("SpMV, one huge entry", large, |side| Ok(a.spmv(&uneven, &semirings[side])?.into()))?;
    compare("SpGeMM A·A", small, |side| b.spgemm(&b, &semirings[side]))?;
    compare("column sums of CSR", large, |side| match side {
        0 => Ok(a.columns().sum()?.into()),
        _ => Ok(a.columns().reduce(&plus)?.into()),
    })
}

/// Side 0 is the checked one.
fn compare<T: Integer>(
    operation: &str,
    input: &Input,
    run: impl Fn(usize) -> Result<ClMatrix<T>>,
) -> Result<()> {
    assert!(run(0)?.equals(&run(1)?)?, "the results differ");
    let (ctx, run) = (input.ours.context(), &run);
    let times = medians_in_turns(Vec::from([0, 1].map(|side| on_device(ctx, move || run(side)))));
    println!(
        "| {operation} | {} | {} | {:.2} | {:.2} | {:.2} |",
        input.name,
        std::any::type_name::<T>(),
        times[0],
        times[1],
        times[1] / times[0]
    );
    Ok(())
}
