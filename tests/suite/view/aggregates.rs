//! Aggregates of a view agree with those of its result, and do not store it.

use sparsecl::prelude::*;

use super::{DENSE, Twin, affine, both, inverse, numbered};
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_context};

/// The index of the first greatest value.
fn argmax(line: &[(usize, i32)]) -> u32 {
    line.iter().rev().max_by_key(|entry| entry.1).unwrap().0 as u32
}

/// A view with gaps and ties, whose lines do not follow on in memory.
pub(super) fn ragged(ctx: &Context, (rows, columns): (usize, usize)) -> Twin {
    let entry = |i, j| (i % 7 != 3 && j % 5 != 1).then(|| small_integer((i * 31 + j * j) as u32));
    let stored = Matrix::from_fn((rows, columns + 1), entry);
    Twin::of(ctx, stored, DENSE).cols(1..columns + 1).map(&affine(3, 1))
}

pub(super) fn check_argmaxes(Twin { view, model }: &Twin) {
    (model.aggregate_rows(argmax)).assert_is(view.each_row().argmax(), model.shape);
    (model.t().aggregate_rows(argmax)).assert_is(view.each_column().argmax(), model.shape);
}

#[test]
fn lines_of_any_length_in_either_order() {
    let [ctx, _] = contexts();
    for shape in [(9, 13), (300, 3), (5, 700), (270, 260), (0, 4)] {
        let twin = ragged(&ctx, shape);
        for twin in [&twin, &twin.t()] {
            check_argmaxes(twin);
            let first_greatest = twin.model.entries.iter().rev().max_by_key(|entry| entry.1);
            let expected = first_greatest.map(|(&(i, j), _)| (i as u32, j as u32));
            assert_eq!(twin.view.entries().argmax().unwrap(), expected, "{shape:?}");
        }
    }
}

#[test]
fn order_zeros_and_counts() {
    let [ctx, _] = contexts();
    let Twin { view, model } = ragged(&ctx, (12, 20)).t();
    let last = view.entries().reduce(&op!(|_, later| later)).unwrap();
    assert_eq!(last.as_ref(), model.entries.values().last());
    model.row_counts().assert_is(view.each_row().count(), "count");
    let with_zeros = view.each_row().absent_as_zero().count().unwrap();
    assert_eq!(with_zeros.to_options().unwrap(), [Some(12); 20]);
}

#[test]
fn a_dense_view_is_not_stored() {
    let ctx = fresh_context();
    let a = Twin::of(&ctx, numbered((500, 400)), DENSE);
    let Twin { view, model } = a.map(&affine(2, -7)).map2(&a, &both());
    let sum = |line: &[(usize, i32)]| line.iter().map(|entry| entry.1).sum::<i32>();
    ctx.reset_peak_memory();
    (model.t().aggregate_rows(sum)).assert_is(view.each_column().sum(), "columns");
    assert_eq!(
        view.entries().sum_as::<i64>().unwrap(),
        Some(model.entries.values().copied().map(i64::from).sum())
    );
    // The parts of the sums take a few rows' worth.
    assert!(ctx.memory().peak - ctx.memory().in_use < 500 * 400);
}

#[test]
fn the_mode_of_a_view() {
    let [ctx, _] = contexts();
    let tripled = View::seq(&ctx, 0, 1, 9).rows([4, 7, 7, 1]).map(&affine(3, 0));
    assert_eq!(tripled.entries().mode().unwrap(), Some(21));
}

#[test]
fn a_fault_is_reported() {
    let [ctx, _] = contexts();
    let inverses = View::seq(&ctx, -3, 1, 9).map(&inverse());
    assert_error!(inverses.entries().sum(), sparsecl::Error::Closure { .. });
    assert_eq!(inverses.rows(4..7).entries().sum().unwrap(), Some(840 + 420 + 280));
}

#[test]
fn a_sparse_view_is_aggregated_as_its_result() {
    let [ctx, _] = contexts();
    let model = skewed_square(40, 200, small_integer);
    check_argmaxes(&Twin::of(&ctx, model, Layout::Plain(Storage::Csr)).rows(3..30));
}
