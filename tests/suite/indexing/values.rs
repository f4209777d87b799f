//! Values without their positions.

use crate::model::strategy::{any_axis, check, matrices, vector_pairs};
use crate::model::*;
use crate::support::contexts;

fn packed<'a>(values: impl ExactSizeIterator<Item = &'a i32>) -> Vector<i32> {
    Vector::new(values.len(), values.copied().enumerate())
}

#[test]
fn a_matrix_lists_them_by_rows_in_every_layout() {
    check(16, matrices(any_axis()), |model| {
        for ctx in contexts() {
            for (layout, a) in model.every_layout(&ctx) {
                packed(model.entries.values()).assert_is(a.values(), layout);
            }
        }
    });
}

#[test]
fn a_vector_lists_them_in_order() {
    check(16, vector_pairs(any_axis()), |(model, _)| {
        let expected = packed(model.entries.values());
        for x in contexts().iter().flat_map(|ctx| model.every_format(ctx)) {
            expected.assert_is(x.values(), &x);
            expected.pattern().assert_is(x.pattern().values(), &x);
        }
    });
}
