//! No rounded sum depends on the number of compute units.

use sparsecl::__private::assume_compute_units;
use sparsecl::prelude::*;
use sparsecl::{Result, Schedule};

use crate::model::strategy::skewed_square;
use crate::model::*;
use crate::support::{builder, contexts, open};

/// Of both signs and of sizes so far apart that even a sum with twice the digits rounds.
fn ragged(bits: u32) -> f32 {
    let bits = bits.wrapping_mul(0x9E37_79B9);
    [1e20, -1e20, 1e10, -1e10, 0.3, 7.7][(bits >> 8) as usize % 6]
}

/// Entries that cancel in each column, so that its sum is only what rounding leaves.
fn cancelling((rows, columns): (usize, usize)) -> Matrix<f32> {
    Matrix::from_fn((rows, columns), |i, j| {
        let value = ragged(((i % (rows / 2)) * columns + j) as u32);
        Some(if i < rows / 2 { value } else { -value })
    })
}

fn assert_same_bits(text: impl Fn(&Context) -> Result<Vec<String>>) {
    contexts();
    for (schedule, units) in [(Schedule::Cpu, &[1, 2, 7, 200][..]), (Schedule::Gpu, &[1, 40])] {
        let on = |&units| text(&open(assume_compute_units(builder(schedule), units))).unwrap();
        let texts: Vec<_> = units.iter().map(on).collect();
        for (texts, units) in texts.windows(2).zip(units.windows(2)) {
            let differing = texts[0].iter().zip(&texts[1]).position(|(p, q)| p != q);
            assert_eq!(differing, None, "{schedule} with {units:?} units");
        }
    }
}

#[test]
fn aggregates() {
    let models = [cancelling((2000, 3)), cancelling((40, 300))];
    assert_same_bits(|ctx| {
        let mut texts = Vec::new();
        for model in &models {
            for layout in [Layout::BY_ROWS, Layout::BY_COLUMNS, Layout::Plain(Storage::Dense)] {
                let a = model.upload(ctx, layout);
                texts.push(a.columns().sum()?.snapshot()?);
                texts.push(a.columns().reduce(&op!(|p, q| p + q))?.snapshot()?);
                texts.push(format!("{:?}", a.entries().sum()?));
            }
        }
        Ok(texts)
    });
}

#[test]
fn products() {
    let small = |bits| (bits % 1000) as f32 / 7.0;
    let square = skewed_square(200, 6000, small);
    let hub = Matrix::from_fn((6, 2000), |i, j| (i == 0 || j < 700).then(|| small(j as u32)));
    let tall = Matrix::from_fn((2000, 1), |_, _| Some(1.1_f32));
    let few = Vector::from_fn(200, |j| (j % 9 == 0).then_some(1.1_f32));
    assert_same_bits(|ctx| {
        let semiring = Semiring::plus_times();
        let [a, hub] = [&square, &hub].map(|model| model.upload(ctx, Layout::BY_ROWS));
        let dense = tall.upload(ctx, Layout::Plain(Storage::Dense));
        Ok(vec![
            hub.spmv(&tall.column(0).dense(ctx), &semiring)?.snapshot()?,
            few.sparse(ctx).spmspv(&a, &semiring)?.snapshot()?,
            a.prepare()?.spmv(&ClVector::fill(ctx, 200, 1.1)?, &semiring)?.snapshot()?,
            hub.spgemm(&dense, &semiring)?.snapshot()?,
            a.spgemm_masked(&a, &semiring, Mask::of(&a))?.snapshot()?,
        ])
    });
}

#[test]
fn rounds_of_a_propagation() {
    let at = |i: usize, j: usize| (i.max(j) < 14).then(|| ((i * 31 + j * 17) % 23) as f32 / 7.0);
    let model = Matrix::from_fn((1000, 1000), at);
    assert_same_bits(|ctx| {
        let (a, semiring) = (model.upload(ctx, Layout::BY_ROWS), Semiring::plus_times());
        let (start, always) =
            (ClVector::from_pairs(ctx, 1000, [(0, 0.1)])?, op!(|_, new| Some(new)));
        let mut state = start.clone();
        let propagation = state.propagation(&start, &a, &semiring, &always);
        propagation.max_rounds(4).run()?;
        Ok(vec![state.snapshot()?])
    });
}

#[test]
fn repeated_positions() {
    let indices = Vec::from_iter((0..5000).map(|k| k % 3));
    let values = Vec::from_iter((0..5000).map(ragged));
    assert_same_bits(|ctx| {
        let (plus, mut x) = (op!(|p: f32, q| p + q), ClVector::fill(ctx, 3, 0.0)?);
        let pairs = indices.iter().map(|&i| i as usize).zip(values.clone());
        let merged = ClVector::from_pairs_with(ctx, 3, pairs, &plus)?;
        let values = ClVector::from_dense(ctx, &values)?;
        x.scatter(&ClVector::from_dense(ctx, &indices)?, &values, &plus)?;
        Ok(vec![merged.snapshot()?, x.snapshot()?])
    });
}

mod kernels {
    use super::*;

    #[test]
    fn cores_that_share_a_part_each_add_up_their_own_columns() {
        let model = skewed_square(200, 900, |bits| (bits % 100) as f32);
        let expected = (model.t()).aggregate_rows(|line| line.iter().map(|e| e.1).sum::<f32>());
        let ctx = open(assume_compute_units(builder(Schedule::Cpu), 7));
        let columns = model.upload(&ctx, Layout::BY_ROWS).columns();
        expected.assert_is(columns.sum(), "sum");
        let means = (model.t()).aggregate_rows(|line| {
            line.iter().map(|e| f64::from(e.1)).sum::<f64>() / line.len() as f64
        });
        means.assert_is(columns.mean_as(), "mean");
        let padded = columns.absent_as_zero().reduce(&op!(|p, q| p + q));
        expected.assert_is(
            padded.unwrap().map2(&expected.sparse(&ctx), &op!(|p, q| q.and(p))),
            "reduce",
        );
    }
}

#[test]
fn a_sum_that_plainly_depends_on_its_grouping_is_refused() {
    let counting = op!(|count: u32, _| count + 1);
    let semiring = Semiring::multiply(op!(|l: u32, r: u32| l * r)).reduce(counting.clone());
    for ctx in contexts() {
        let a = ClMatrix::from_dense(&ctx, (2, 2), &[1, 2, 3, 4]).unwrap();
        let x = ClVector::from_dense(&ctx, &[1, 2]).unwrap();
        let errors = [
            x.reduce(&counting).unwrap_err(),
            a.columns().absent_as_zero().reduce(&counting).unwrap_err(),
            a.spmv(&x, &semiring).unwrap_err(),
            x.spmspv(&a, &semiring).unwrap_err(),
            a.spgemm(&a, &semiring).unwrap_err(),
        ];
        for error in errors.map(|error| error.to_string()) {
            assert!(error.contains("must be associative"), "{error}");
        }
    }
}
