//! Matrices from vectors, from other matrices, and from batches of changes.

use proptest::strategy::Strategy;
use sparsecl::Error;
use sparsecl::prelude::*;

use super::{combiners, indices};
use crate::model::strategy::{
    any_axis, check, matrices, matrix, small_axis, small_integer, vector,
};
use crate::model::*;
use crate::support::{assert_error, contexts};

#[test]
fn three_vectors_make_a_matrix_where_all_are_present() {
    let vectors = (small_axis(), any_axis(), any_axis()).prop_flat_map(|(along, rows, columns)| {
        let shape = (rows.len, columns.len);
        let ends =
            [shape.0, shape.1].map(|len| indices(&along, len, Vec::from_iter(0..len.min(2))));
        (ends, vector(&along, small_integer)).prop_map(move |given| (shape, given))
    });
    check(32, vectors, |(shape, ([rows, columns], values))| {
        for (ctx, combine) in contexts().iter().flat_map(|ctx| combiners().map(|f| (ctx, f))) {
            let expected = Matrix::from_vectors(shape, [&rows, &columns], &values, &*combine);
            for (i, v) in rows.every_format(ctx).iter().zip(values.every_format(ctx)) {
                let built = ClMatrix::from_vectors(shape, i, &columns.dense(ctx), &v, &combine);
                expected.assert_is(built, &combine);
            }
        }
    });
}

#[test]
fn every_layout_gives_its_vectors_and_is_built_again() {
    check(16, matrices(any_axis()), |model| {
        for (layout, a) in contexts().iter().flat_map(|ctx| model.every_layout(ctx)) {
            let (rows, columns, values) = a.to_vectors().unwrap();
            assert_eq!(values.to_vec().unwrap(), model.values());
            let again =
                ClMatrix::from_vectors(a.shape(), &rows, &columns, &values, &combiners()[0]);
            model.assert_is(
                again.and_then(|again| again.t().to_format(Format::Coo)).map(|t| t.t()),
                layout,
            );
        }
    });
}

#[test]
fn parts_of_any_layouts_stack() {
    let parts = (small_axis(), any_axis(), any_axis()).prop_flat_map(|(top, bottom, across)| {
        (matrix(&top, &across, small_integer), matrix(&bottom, &across, small_integer))
    });
    check(16, parts, |(top, bottom)| {
        let expected = top.vstack(&bottom).vstack(&top);
        for ctx in contexts() {
            let (tops, bottoms) = (top.every_layout(&ctx), bottom.every_layout(&ctx));
            let others = bottoms.iter().cycle();
            let pairs = tops.iter().zip(others.clone()).chain(tops.iter().zip(others.skip(3)));
            for ((first, a), (second, b)) in pairs {
                expected.assert_is(ClMatrix::vstack(&[a, b, a]), (first, second));
                expected
                    .t()
                    .assert_is(ClMatrix::hstack(&[&a.t(), &b.t(), &a.t()]), (first, second));
            }
        }
    });
}

#[test]
fn vectors_and_patterns_stack() {
    let (left, right) = (Vector::new(3, [(1, false)]), Vector::from_dense(&[true; 3]));
    for ctx in contexts() {
        for (x, y) in left.every_format(&ctx).iter().zip(right.every_format(&ctx)) {
            let joined = Vector::new(6, [(1, false), (3, true), (4, true), (5, true)]);
            joined.assert_is(ClVector::hstack(&[x, &y.pattern()]), x);
            let rows = left.to_column().t().vstack(&right.to_column().t());
            rows.assert_is(ClVector::vstack(&[x, &y.pattern()]), x);
            rows.pattern().assert_is(ClVector::vstack(&[&x.pattern(), &y.pattern()]), x);
        }
    }
}

#[test]
fn the_last_change_to_a_position_counts() {
    let pairs = (any_axis(), any_axis())
        .prop_flat_map(|(rows, columns)| [(); 2].map(|()| matrix(&rows, &columns, small_integer)));
    check(12, pairs, |[model, given]| {
        let triplets = given.triplets().into_iter();
        let again = triplets.clone().step_by(3).map(|(i, j, v)| (i, j, (v < 2).then_some(9)));
        let changes =
            Vec::from_iter(triplets.map(|(i, j, v)| (i, j, (v > 0).then_some(v))).chain(again));
        let expected = model.updated(&changes);
        for (layout, mut a) in contexts().iter().flat_map(|ctx| model.every_layout(ctx)) {
            expected.assert_is(a.update(changes.clone()).map(|()| a), layout);
        }
    });
}

#[test]
fn bad_arguments_are_errors() {
    for ctx in contexts() {
        let (three, later) = (ClVector::iota(&ctx, 3).unwrap(), &combiners()[0]);
        let build = |shape, len| {
            ClMatrix::from_vectors(shape, &three, &three, &ClVector::fill(&ctx, len, 1)?, later)
        };
        assert_error!(build((3, 3), 4), Error::ShapeMismatch { .. });
        assert_error!(build((2, 3), 3), Error::IndexOutOfRange { .. });
        assert_error!(build((3, 2), 3), Error::IndexOutOfRange { .. });

        let mut a = build((3, 4), 3).unwrap();
        assert_error!(a.update([(0, 0, None), (3, 0, None)]), Error::IndexOutOfRange { .. });
        assert_eq!(a.nnz(), 3);
        assert_error!(ClMatrix::vstack(&[&a, &a.t()]), Error::ShapeMismatch { .. });
        assert_error!(ClMatrix::<i32>::hstack(&[]), Error::InvalidArgument { .. });
        let vast = ClMatrix::<i32>::empty(&ctx, (VAST, 1)).unwrap();
        assert_error!(ClMatrix::vstack(&[&vast, &vast]), Error::TooLarge { .. });
    }
}
