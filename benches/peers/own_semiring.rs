//! A user's own semiring beside the stock one that means the same.

use sparsecl::Result;
use sparsecl::prelude::*;

use crate::inputs::Input;
use crate::timing::time_in_turns;

pub const NAME: &str = "own semiring";

pub fn report(ctx: &Context) -> Result<()> {
    let input = Input::load(ctx, "rmat-15")?;
    let a = &input.ours;
    // Written unlike the stock one, so that it is a program of its own.
    let unit = 1.0;
    let own = Semiring::multiply(op!(|d: f32, w: f32| w * unit + d)).reduce(op!(|p, q| q.min(p)));
    let stock = Semiring::min_plus();
    let square = |semiring| a.spgemm(a, semiring).and_then(|c| ctx.finish().map(|()| c));
    assert!(square(&own)?.to_sprs()? == square(&stock)?.to_sprs()?, "the results differ");

    let side = |semiring| Box::new(move || drop(square(semiring).expect("it ran before"))) as _;
    let times = time_in_turns(vec![side(&own), side(&stock)]);
    let (own, stock) = (times[0], times[1]);
    println!(
        "\nMin-plus A·A on {}: {own:.1} ms with an own semiring, {stock:.1} ms with the stock one; \
         ratio {:.2}",
        input.name,
        stock / own
    );
    Ok(())
}
