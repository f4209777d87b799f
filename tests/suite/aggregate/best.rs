//! `top_k` and `bottom_k`.

use proptest::sample::select;
use sparsecl::Error;
use sparsecl::SortOrder::{Ascending, Descending};
use sparsecl::prelude::*;

use crate::model::strategy::{any_axis, check, matrices, vector_pairs};
use crate::model::*;
use crate::support::{assert_error, contexts};

/// From 64 on, a test's CPU sorts too.
const COUNTS: &[usize] = &[0, 1, 1, 2, 7, 70, usize::MAX];

#[test]
fn every_layout_keeps_the_best_of_each_line_and_of_all() {
    check(24, (matrices(any_axis()), select(COUNTS)), |(model, k)| {
        let kept = Vector::from_dense(&model.values()).best(k, Descending);
        let overall = kept.entries.keys().map(|&place| model.triplets()[place]);
        let overall = Matrix::new(model.shape, overall.take(200));
        let (rows, columns) =
            (model.best_of_rows(k, Descending), model.t().best_of_rows(k, Ascending).t());
        for ctx in contexts() {
            for (layout, a) in model.every_layout(&ctx) {
                rows.assert_is(a.rows().top_k(k), (layout, k));
                columns.assert_is(a.columns().bottom_k(k), (layout, k));
                if k < 200 {
                    overall.assert_is(a.entries().top_k(k), (layout, k));
                }
            }
        }
    });
}

#[test]
fn a_vector_keeps_its_best() {
    check(24, (vector_pairs(any_axis()), select(COUNTS)), |((model, _), k)| {
        for x in contexts().iter().flat_map(|ctx| model.every_format(ctx)) {
            model.best(k, Descending).assert_is(x.top_k(k), k);
            model.best(k, Ascending).assert_is(x.bottom_k(k), k);
        }
    });
}

#[test]
fn nan_ranks_last_and_the_zeros_tie() {
    let values = [f32::NAN, -0.0, f32::NEG_INFINITY, 0.0, -f32::NAN, f32::INFINITY];
    for ctx in contexts() {
        let x = ClVector::from_dense(&ctx, &values).unwrap();
        let kept =
            |best: ClVector<f32>| Vec::from_iter(best.to_pairs().unwrap().iter().map(|p| p.0));
        assert_eq!(kept(x.top_k(2).unwrap()), [1, 5]);
        assert_eq!(kept(x.top_k(4).unwrap()), [1, 2, 3, 5]);
        assert_eq!(kept(x.bottom_k(2).unwrap()), [1, 2]);
        assert_eq!(kept(x.bottom_k(5).unwrap()), [0, 1, 2, 3, 5]);
    }
}

#[test]
fn absent_entries_are_never_ranked() {
    let a = ClMatrix::<i32>::empty(&contexts()[0], (2, 2)).unwrap();
    assert_error!(a.rows().absent_as_zero().top_k(1), Error::InvalidArgument { .. });
}

mod kernels {
    use super::*;

    #[test]
    fn a_cpu_sorts_for_many() {
        let model = Vector::from_fn(150, |i| Some((i * i % 31) as i32));
        model.best(70, Descending).assert_is(model.dense(&contexts()[0]).top_k(70), "sorted");
    }
}
