//! Products of a matrix and a vector.

mod cases;
mod errors;
mod exact;
mod plans;
mod prepared;
mod properties;
mod stock;

use sparsecl::prelude::*;

use crate::model::*;

pub type Integers = Algebra<i32, i32, i32>;

/// Each mask that `model` can give: kept or negated, in every format.
pub fn every_mask(
    ctx: &Context,
    model: &Vector<i32>,
    mut visit: impl FnMut(Mask<ClVector<i32>>, bool),
) {
    for stored in model.every_format(ctx) {
        visit(Mask::of(&stored), false);
        visit(Mask::not(&stored), true);
    }
}

/// Checks A·x, bare and under every mask, for each of `layouts` and every format of `x`.
pub fn check_spmv(
    ctx: &Context,
    layouts: &[Layout],
    (a, x, mask): (&Matrix<i32>, &Vector<i32>, &Vector<i32>),
    algebra: &Integers,
) {
    let (expected, semiring) = (a.spmv(x, algebra), &algebra.semiring);
    let masked = [false, true].map(|negated| expected.masked(mask, negated));
    for layout in layouts {
        let a = a.upload(ctx, *layout);
        for x in x.every_format(ctx) {
            // With no other orientation kept, the layout decides between push and pull.
            a.clear_cache();
            expected.assert_is(a.spmv(&x, semiring), (layout, &x));
            every_mask(ctx, mask, |mask, negated| {
                a.clear_cache();
                let y = a.spmv_masked(&x, semiring, mask);
                masked[usize::from(negated)].assert_is(y, (layout, &x, mask));
            });
        }
    }
}
