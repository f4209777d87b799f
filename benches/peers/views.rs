//! Dense expressions as one fused view, beside the same operations step by step.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sparsecl::Result;
use sparsecl::prelude::*;

use crate::timing::time_in_turns;

pub const NAME: &str = "fused views";

const TARGET: f64 = 2.5;
/// As a square of `f32`, several times any cache.
const SIDE: usize = 6000;

type Way<'a> = &'a dyn Fn() -> Result<ClMatrix<f32>>;

/// Prints a row, and returns its ratio.
fn compare(ctx: &Context, name: &str, fused: Way, stepwise: Way) -> Result<f64> {
    let (found, expected) = (fused()?, stepwise()?);
    let differences = found.map2(&expected, &op!(|l, r| (l != r).then_some(true)))?;
    assert_eq!(differences.nnz(), 0, "the results of {name} differ");
    drop((found, expected, differences));

    let sides = [fused, stepwise]
        .map(|way| Box::new(move || way().and_then(|_| ctx.finish()).expect("it ran before")) as _);
    let times = time_in_turns(sides.into());
    let (fused, stepwise, ratio) = (times[0], times[1], times[1] / times[0]);
    println!("| {name:<36} | {fused:>8.2} | {stepwise:>12.2} | {ratio:>6.2} |");
    Ok(ratio)
}

pub fn report(ctx: &Context) -> Result<()> {
    let mut random = Pcg64::seed_from_u64(1);
    let values: Vec<f32> = (0..SIDE * SIDE).map(|k| (k % 1021) as f32).collect();
    let a = ClMatrix::from_dense(ctx, (SIDE, SIDE), &values)?;
    println!("\nDense {SIDE}×{SIDE} f32, in ms\n");
    println!("| {:<36} | {:>8} | {:>12} | {:>6} |", "expression", "fused", "step by step", "ratio");
    println!("|---|--:|--:|--:|");

    let (scale, shift) = (1.5, 0.25);
    let maps: [Op<(Option<f32>,), Option<f32>>; 4] = [
        op!(|v| Some(v? * scale)),
        op!(|v| Some(v? - shift)),
        op!(|v: Option<f32>| Some(v?.abs())),
        op!(|v| Some(v? * v?)),
    ];
    let ratio = compare(
        ctx,
        "four maps",
        &|| maps.iter().fold(a.view(), |view, f| view.map(f)).eval(),
        &|| maps.iter().try_fold(a.clone(), |matrix, f| matrix.map(f)),
    )?;

    let add = op!(|l: Option<f32>, r: Option<f32>| Some(l? + r?));
    let sum = a.view().map2(a.view().t(), &add);
    let stored_sum = || {
        a.clear_cache();
        a.map2(&a.t(), &add)
    };
    compare(ctx, "A + Aᵀ", &|| sum.eval(), &stored_sum)?;
    let chosen: Vec<_> = (0..SIDE / 100).map(|_| random.random_range(0..SIDE as u32)).collect();
    let chosen = ClVector::from_dense(ctx, &chosen)?;
    let stored_rows = || stored_sum()?.extract_rows(&chosen);
    compare(ctx, "1% of the rows of A + Aᵀ", &|| sum.rows(&chosen).eval(), &stored_rows)?;

    let narrow = ClMatrix::from_dense(ctx, (SIDE * SIDE / 3, 3), &values)?;
    for (a, columns) in [(&a, SIDE), (&narrow, 3)] {
        let means = a.columns().mean()?;
        let mean = means.lookup();
        let centred = a.view().sweep(Margin::Columns, &means, &op!(|v, m| Some(v? - m?)));
        let stored = || a.map_indexed(&op!(|_, j, v| Some(v - mean(j).unwrap_or(0.0))));
        compare(ctx, &format!("centring {columns} columns"), &|| centred.eval(), &stored)?;
        compare(
            ctx,
            &format!("maxima of {columns} centred columns"),
            &|| centred.each_column().max().map(ClMatrix::from),
            &|| stored()?.columns().max().map(ClMatrix::from),
        )?;
        compare(
            ctx,
            &format!("row maxima of {columns} centred columns"),
            &|| centred.each_row().max().map(ClMatrix::from),
            &|| stored()?.rows().max().map(ClMatrix::from),
        )?;
    }
    let verdict = if ratio >= TARGET { "met" } else { "MISSED" };
    println!("\nFour maps, target {TARGET}: {verdict}");
    Ok(())
}
