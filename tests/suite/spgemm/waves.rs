//! No launch of a dense product has so much work that a watchdog would kill it.

use sparsecl::__private::assume_compute_units;
use sparsecl::Schedule;
use sparsecl::prelude::*;

use crate::model::*;
use crate::support::{builder, open};

#[test]
fn a_large_dense_product_takes_several_launches() {
    // A launch then has 16,384 products.
    let ctx = open(assume_compute_units(builder(Schedule::Gpu).grain(1), 1));
    let entry = |i: usize, j: usize| Some((i * j % 7) as i32 - 3);
    let (left, right) = (Matrix::from_fn((70, 30), entry), Matrix::from_fn((30, 41), entry));
    let (algebra, start) = (Algebra::placed(1), Matrix::from_fn((70, 41), entry));
    let expected = start.map2(&left.spgemm(&right, &algebra), |old, new| Some(old? + new?));
    for layout in [Layout::BY_ROWS, Layout::Plain(Storage::Dense)] {
        let dense = |model: &Matrix<i32>| model.upload(&ctx, Layout::Plain(Storage::Dense));
        let (a, b, mut c) = (left.upload(&ctx, layout), dense(&right), dense(&start));
        _ = a.spgemm(&b, &algebra.semiring).unwrap();
        let before = ctx.stats();
        a.times(&b, &algebra.semiring).accumulate(&mut c, &op!(|p, q| p + q)).unwrap();
        assert_eq!((ctx.stats() - before).launches, 6, "{layout:?}");
        expected.assert_is(Ok(c), layout);
    }
}
