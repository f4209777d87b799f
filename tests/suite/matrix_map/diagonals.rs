//! Triangles and diagonals.

use sparsecl::prelude::*;

use crate::model::strategy::{any_axis, check, matrices, matrix, small_integer, vector_pairs};
use crate::model::*;
use crate::support::contexts;
use proptest::strategy::Strategy;

#[test]
fn triangles_part_at_any_diagonal() {
    let diagonals = proptest::sample::select(&[i64::MIN, -3, -1, 0, 0, 1, 20, i64::MAX][..]);
    check(24, (matrices(any_axis()), diagonals), |(model, k)| {
        let offset = |i, j| i64::from(j) - i64::from(i);
        let lower = model.map_indexed(|i, j, v| (offset(i, j) <= k).then_some(v));
        let upper = model.map_indexed(|i, j, v| (offset(i, j) >= k).then_some(v));
        for (layout, a) in contexts().iter().flat_map(|ctx| model.every_layout(ctx)) {
            assert_eq!(lower.verified(a.tril(k), layout).format(), a.format());
            upper.assert_is(a.triu(k), layout);
        }
    });
}

#[test]
fn the_diagonal_is_as_long_as_the_shorter_dimension() {
    let squares = any_axis().prop_flat_map(|axis| matrix(&axis, &axis, small_integer));
    check(16, (matrices(any_axis()), squares), |(oblong, square)| {
        for model in [oblong, square] {
            let on_diagonal = model.triplets().into_iter().filter(|(i, j, _)| i == j);
            let len = model.shape.0.min(model.shape.1);
            let expected = Vector::new(len, on_diagonal.map(|(i, _, value)| (i, value)));
            for (layout, a) in contexts().iter().flat_map(|ctx| model.every_layout(ctx)) {
                expected.assert_is(a.diagonal(), layout);
            }
        }
    });
}

#[test]
fn a_vector_becomes_a_diagonal() {
    check(16, vector_pairs(any_axis()), |(model, _)| {
        let triplets = model.pairs().into_iter().map(|(i, value)| (i, i, value));
        let expected = Matrix::new((model.len, model.len), triplets);
        for x in contexts().iter().flat_map(|ctx| model.every_format(ctx)) {
            let a = expected.verified(ClMatrix::from_diagonal(&x), &x);
            Matrix::new(expected.shape, []).assert_is(a.tril(-1), "below the diagonal");
        }
    });
}
