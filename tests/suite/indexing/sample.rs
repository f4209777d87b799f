//! Random numbers, and samples of rows.

use std::collections::BTreeMap;

use proptest::sample::select;
use proptest::strategy::Strategy;
use sparsecl::prelude::*;
use sparsecl::{Error, random};

use super::indices;
use crate::model::strategy::{Axis, any_axis, check, matrices};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_context};

#[test]
fn a_sample_is_k_of_each_row_and_the_same_in_every_layout() {
    let operands = matrices(any_axis()).prop_flat_map(|a| {
        let chosen =
            indices(&Axis::of(40), a.shape.0, a.row_counts().entries.into_keys().collect());
        chosen.prop_map(move |chosen| (a.clone(), chosen))
    });
    check(24, (operands, select(&[0, 1, 3, 20, usize::MAX][..])), |((model, chosen), k)| {
        let (whole, mut first) = (model.extract_rows(&chosen), None);
        for ctx in contexts() {
            for (layout, a) in model.every_layout(&ctx) {
                let sample = a.sample_neighbours(&chosen.dense(&ctx), k, 5).unwrap();
                let found = Matrix::new(sample.shape(), sample.to_triplets().unwrap());
                first.get_or_insert(found).assert_is(Ok(sample), layout);
            }
        }
        let sample = first.unwrap();
        assert_eq!(whole.masked(&sample, false), sample);
        let counts =
            whole.row_counts().map(|n| Some((n? as usize).min(k) as u32).filter(|n| *n > 0));
        assert_eq!(sample.row_counts(), counts);
    });
}

#[test]
fn every_choice_is_equally_likely() {
    const DRAWS: usize = 30_000;
    let [ctx, _] = contexts();
    let vertex = ClVector::fill(&ctx, DRAWS, 0).unwrap();
    // A short row is gone through, and a long one is drawn from.
    for (len, k, choices) in [(7, 1, 7), (5, 2, 10), (6, 5, 6), (12, 2, 66), (13, 3, 286)] {
        let row = Matrix::from_fn((1, len), |_, _| Some(0)).upload(&ctx, Layout::BY_ROWS);
        let draw = |seed| row.sample_neighbours(&vertex, k, seed).unwrap().to_triplets().unwrap();
        let (drawn, mut counts) = (draw(1), BTreeMap::new());
        assert_ne!(drawn, draw(2));
        for sample in drawn.chunks(k) {
            *counts.entry(Vec::from_iter(sample.iter().map(|at| at.1))).or_insert(0.0) += 1.0;
        }
        assert_eq!(counts.len(), choices);
        assert_uniform(&Vec::from_iter(counts.into_values()));
    }
}

/// Pearson's statistic, within five deviations of its mean.
#[track_caller]
fn assert_uniform(counts: &[f64]) {
    let (cells, total) = (counts.len() as f64, counts.iter().sum::<f64>());
    let statistic = counts.iter().map(|count| count * count * cells / total).sum::<f64>() - total;
    assert!(statistic < cells + 5.0 * (2.0 * cells).sqrt(), "{statistic} for {counts:?}");
}

#[test]
fn neighbouring_counters_and_seeds_are_independent() {
    let (first, second) = (random::<f32>(0), random::<f32>(1));
    for (name, other) in [
        ("high", &(|i: u32, j| first(i + 1, j)) as &dyn Fn(u32, u32) -> f32),
        ("low", &|i, j| first(i, j + 1)),
        ("swapped", &|i, j| first(j + 200, i)),
        ("seed", &|i, j| second(i, j)),
    ] {
        let mut counts = [0.0; 64];
        for (i, j) in (0..40_000).map(|k| (k / 200, k % 200)) {
            counts[(8.0 * first(i, j)) as usize * 8 + (8.0 * other(i, j)) as usize] += 1.0;
        }
        println!("{name}");
        assert_uniform(&counts);
    }
}

#[test]
fn a_sample_of_a_hub_costs_what_it_keeps() {
    let ctx = fresh_context();
    let hub = Matrix::from_fn((1, 100_000), |_, _| Some(0)).upload(&ctx, Layout::BY_ROWS);
    let (vertices, before) = (ClVector::fill(&ctx, 100, 0).unwrap(), ctx.memory().in_use);
    ctx.reset_peak_memory();
    assert_eq!(hub.sample_neighbours(&vertices, 3, 0).unwrap().nnz(), 300);
    assert!(ctx.memory().peak - before < 20_000, "{:?}", ctx.memory());
    let stray = ClVector::fill(&ctx, 1, 1).unwrap();
    assert_error!(hub.sample_neighbours(&stray, 3, 0), Error::IndexOutOfRange { .. });
}
