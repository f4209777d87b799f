//! Gives each column of a matrix a mean of 0 and a standard deviation of 1, as R's `scale` does.

use sparsecl::prelude::*;

fn main() -> sparsecl::Result<()> {
    let ctx = Context::new()?;
    let people = [170.0_f32, 65.0, 31.0, 180.0, 80.0, 45.0, 160.0, 50.0, 23.0, 190.0, 85.0, 61.0];
    let a = ClMatrix::from_dense(&ctx, (4, 3), &people)?;

    let (mean, spread) = (a.columns().mean()?, a.columns().sample().std_dev()?);
    let centred = a.view().sweep(Margin::Columns, &mean, &op!(|v, mean| Some(v? - mean?)));
    let scaled = centred.sweep(Margin::Columns, &spread, &op!(|v, spread| Some(v? / spread?)));

    // Both sweeps are one kernel, and `centred` is never stored.
    println!("{}", scaled.eval()?.snapshot()?);
    Ok(())
}
