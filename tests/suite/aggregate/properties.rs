//! Every aggregate against the oracle, over rows, columns and entries in every layout.

use proptest::prelude::Strategy;
use sparsecl::{Element, Schedule};

use super::{Statistic, argmaxes, awkward_float, digests, statistic, values, winner};
use crate::model::statistics::{mean, sum, variance};
use crate::model::strategy::{any_axis, check, matrix, small_integer};
use crate::model::*;
use crate::support::contexts;

/// What is checked on the GPU schedule. Aggregates differ only in their closures, so a few stand
/// for the rest in the kernels that are slowest to build.
#[derive(Clone, Copy, PartialEq)]
enum OnGpu {
    Everything,
    SparseLines,
}

fn agree<T: Element + Default>(value: fn(u32) -> T, on_gpu: OnGpu, statistics: &[Statistic<T>]) {
    let test = |model: Matrix<T>, layouts: &[Layout]| {
        for ctx in contexts() {
            let takes_all = on_gpu == OnGpu::Everything || ctx.schedule() == Schedule::Cpu;
            let layouts = layouts.iter().filter(|l| takes_all || l.is_sparse());
            let uploads: Vec<_> = layouts.map(|&l| (l, model.upload(&ctx, l))).collect();
            for &statistic in statistics.iter().filter(|_| !uploads.is_empty()) {
                let whole = statistic.whole.filter(|_| takes_all);
                Statistic { whole, ..statistic }.check(&model, &uploads);
            }
        }
    };
    let axes = (any_axis(), any_axis());
    let models = axes.prop_flat_map(|(rows, columns)| matrix(&rows, &columns, value));
    check(24, models, |model| test(model.clone(), &model.layouts()));
    // Long enough for tiers, and wide enough for more than one band.
    for shape in [(1401, 3), (6, 8200)] {
        let bits = |i: usize, j: usize| ((i * shape.1 + j) as u32).wrapping_mul(0x9E37_79B9) >> 3;
        let at = |i, j| (bits(i, j) % 7 > 0).then(|| value(bits(i, j)));
        test(
            Matrix::from_fn(shape, at),
            &[Layout::Plain(Storage::Dense), Layout::Transposed(Storage::Dense)],
        );
    }
}

#[test]
fn sums_and_counts() {
    let sum = statistic!(|of| of.sum(), |line| sum(line));
    let count = statistic!(|of| of.count(), |line| line.len() as u32);
    agree(small_integer, OnGpu::Everything, &[sum, count]);
}

#[test]
fn products() {
    let product = statistic!(|of| of.product(), |line| values(line).product::<i32>());
    // So few are not 1 or -1 that every product fits.
    let factor =
        |bits: u32| (small_integer(bits) | 1).signum() * if bits % 8191 == 9 { 3 } else { 1 };
    agree(factor, OnGpu::SparseLines, &[product]);
}

fn is_below(p: &f32, q: &f32) -> bool {
    p.total_cmp(q).is_lt()
}

#[test]
fn extremes() {
    let min = statistic!(|of| of.min(), |line| winner(line, is_below).1);
    let max = statistic!(|of| of.max(), |line| winner(line, |p, q| is_below(q, p)).1);
    agree(awkward_float, OnGpu::SparseLines, &[min, max]);
}

#[test]
fn places_of_extremes() {
    let argmin = statistic!(|of| of.argmin(), |line| winner(line, f32::lt).0);
    agree(awkward_float, OnGpu::SparseLines, &[argmin]);
    agree(awkward_float, OnGpu::Everything, &[argmaxes()]);
}

#[test]
fn means_and_variances() {
    let statistics = [
        statistic!(|of| of.mean(), |line| mean(line)),
        statistic!(|of| of.variance(), |line| variance(line, 0)),
        statistic!(|of| of.sample().std_dev(), |line| variance(line, 1).sqrt()),
    ];
    agree(small_integer, OnGpu::SparseLines, &statistics);
}

#[test]
fn reductions_keep_their_order() {
    agree(|bits| (0, bits), OnGpu::Everything, &[digests()]);
}
