//! The product with options, and the calls that go with it.

mod errors;
mod plans;
mod stages;
mod sums;
mod targets;
mod where_true;
mod with_values;

use proptest::strategy::Strategy;
use sparsecl::prelude::*;

use crate::model::strategy::{Axis, matrix, small_integer};
use crate::model::*;

const COO: Layout = Layout::Plain(Storage::Coo);
const DENSE: Layout = Layout::Plain(Storage::Dense);

/// A, B, and two matrices with the shape of A·B.
fn factors() -> impl Strategy<Value = [Matrix<i32>; 4]> {
    let axis = || proptest::sample::select(&[0, 1, 3, 9, 20, 20, 37][..]).prop_map(Axis::of);
    (axis(), axis(), axis()).prop_flat_map(|(rows, inner, columns)| {
        let shapes = [(&rows, &inner), (&inner, &columns), (&rows, &columns), (&rows, &columns)];
        shapes.map(|(rows, columns)| matrix(rows, columns, small_integer))
    })
}

/// A square matrix with about a third of its entries, and no symmetry.
fn scattered(side: usize) -> Matrix<i32> {
    Matrix::from_fn((side, side), |i, j| {
        ((i * i + 2 * j) % 3 == 0).then_some((i + 3 * j) as i32 % 7 - 3)
    })
}

/// The sum of a union, which shows the order of its arguments.
fn subtract() -> Op<(i32, i32), i32> {
    op!(|old, new| 2 * old - new)
}

/// The launches and the waits that `work` takes.
fn cost<T>(ctx: &Context, work: impl FnOnce() -> sparsecl::Result<T>) -> (u64, u64) {
    let before = ctx.stats();
    work().unwrap();
    let spent = ctx.stats() - before;
    (spent.launches, spent.waits)
}
