//! The kernels that share uneven rows out, on inputs that are small enough for a simulator.

use sparsecl::Schedule;

use super::{Operands, frugal_contexts};
use crate::model::*;
use crate::support::{builder, open};

#[test]
fn heavy_rows_are_cut_into_batches_on_the_device() {
    // Among empty rows: light ones, heavy ones that share a batch, and one that exceeds it.
    let length = |i| match i {
        9 => 40,
        1 | 2 | 5 | 20 | 21 | 22 | 2990 => 7,
        _ => usize::from(i % 500 == 3),
    };
    let a = Matrix::from_fn((3000, 40), |i, k| (k < length(i)).then_some(k as i32));
    let b = Matrix::from_fn((40, 60), |k, j| ((k + j) % 3 == 0).then_some(j as i32));
    let algebra = Algebra::placed(1);
    let ctx = open((builder(Schedule::Gpu).work_group_size(16).grain(1)).scratch_budget(20_000));
    let [left, right] = [&a, &b].map(|model| model.upload(&ctx, Layout::BY_ROWS));
    let before = ctx.stats();
    let product = left.spgemm(&right, &algebra.semiring);
    let bytes = (ctx.stats() - before).bytes_downloaded;
    a.spgemm(&b, &algebra).assert_is(product, "cut");
    assert!(bytes < 1000, "{bytes} bytes");
}

/// A window has 4,096 columns. The products meet often, and the second sum shows their order.
#[test]
fn heavier_rows_are_accumulated_window_by_window() {
    let a = Matrix::from_fn((5, 60), |i, k| (k < 15 * i).then_some((i + k) as i32 % 7 - 2));
    let row =
        |k: usize| (0..k % 13 + 3).map(move |e| (k, (e * e * 31 + k % 3) * 67 % 9000, e as i32));
    let b = Matrix::new((60, 9000), (0..60).flat_map(row));
    let mask = Matrix::from_fn((5, 9000), |i, j| ((i + j) % 29 == 0).then_some(0));
    let (operands, ctx) =
        (Operands { a, b, mask }, open(builder(Schedule::Gpu).work_group_size(16)));
    for algebra in [Algebra::placed(1), Algebra::first_above(0)] {
        operands.check(&ctx, &[[Layout::BY_ROWS; 3]], &algebra);
    }
}

#[test]
fn uneven_rows_times_dense_columns() {
    let a = Matrix::from_fn((30, 30), |i, k| (i % 4 != 1 && k < 31 / (i + 1)).then_some(k as i32));
    let long = Matrix::from_fn((40, 30), |i, k| (i != k).then_some(k as i32));
    let ([_, ctx], algebra) = (frugal_contexts(), Algebra::placed(1));
    for (a, width) in [(&a, 2), (&a, 50), (&long, 2)] {
        let b = Matrix::from_fn((30, width), |k, j| Some((k * j % 5) as i32));
        let right = b.upload(&ctx, Layout::Plain(Storage::Dense));
        let product = (a.upload(&ctx, Layout::BY_ROWS)).spgemm(&right, &algebra.semiring);
        a.spgemm(&b, &algebra).assert_is(product, width);
    }
}
