//! Closures and semirings that do not suit what they are given.

use sparsecl::prelude::*;

fn plain_values(a: &ClMatrix<f32>) {
    a.map_indexed(&op!(|_, _, v: Option<f32>| v));
    a.map_indexed(&op!(|_, _, v| v.filter(|v: &f32| *v > 0.0)));
    a.map_indexed::<f32>(&op!(|_, _, v| Some(v?)));
}

fn pattern_times_numbers(a: &ClMatrix<bool>, x: &ClVector<f32>) {
    a.spmv(x, &Semiring::plus_times());
}

fn main() {}
