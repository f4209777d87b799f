//! `pmax` and `pmin`.

use proptest::prelude::Strategy;
use sparsecl::Error;
use sparsecl::prelude::*;

use crate::aggregate::{Seen, awkward_float};
use crate::model::strategy::{any_axis, check, matrix};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_context};

/// How an extremum is set up, apart from its operands.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'a> {
    pub is_max: bool,
    pub skips_nan: bool,
    pub scalars: &'a [f32],
}

impl Setup<'_> {
    fn pick(self, p: f32, q: f32) -> f32 {
        match (p.is_nan(), q.is_nan()) {
            (true, _) | (_, true) if !self.skips_nan => f32::NAN,
            (true, _) => q,
            (_, true) => p,
            _ if self.is_max => std::cmp::max_by(p, q, f32::total_cmp),
            _ => std::cmp::min_by(p, q, f32::total_cmp),
        }
    }

    #[track_caller]
    pub fn check(self, ctx: &Context, operands: &[(&Matrix<f32>, Layout)]) {
        let mut expected = operands[0].0.entries.clone();
        for (&at, &value) in operands.iter().flat_map(|(model, _)| &model.entries) {
            let best = expected.entry(at).or_insert(value);
            *best = (self.scalars.iter()).fold(self.pick(*best, value), |p, &q| self.pick(p, q));
        }
        let uploads = operands.iter().map(|&(model, layout)| model.upload(ctx, layout));
        let uploads: Vec<_> = uploads.collect();
        let mut extremum = match self.is_max {
            true => uploads[0].pmax(),
            false => uploads[0].pmin(),
        };
        if self.skips_nan {
            extremum = extremum.skip_nan();
        }
        extremum = uploads[1..].iter().fold(extremum, |so_far, b| so_far.with(b));
        let result = extremum.scalars(self.scalars.to_vec()).eval().unwrap();

        let seen = |a: &ClMatrix<f32>| {
            let triplets = a.to_triplets().unwrap().into_iter();
            Vec::from_iter(triplets.map(|(i, j, value)| ((i, j), Seen::from(value))))
        };
        let expect =
            |entries| Vec::from_iter(Iterator::map(entries, |(at, v)| (at, Seen::Chosen(v))));
        let case = (self, Vec::from_iter(operands.iter().map(|operand| operand.1)), ctx);
        assert_eq!(
            (result.shape(), result.nnz()),
            (uploads[0].shape(), expected.len()),
            "{case:?}"
        );
        assert_eq!(seen(&result), expect(expected.into_iter()), "{case:?}");
        assert_eq!(seen(&uploads[0]), expect(operands[0].0.entries.clone().into_iter()));
    }
}

pub const PLAIN: Setup = Setup { is_max: true, skips_nan: false, scalars: &[] };

#[test]
fn every_pair_of_layouts_matches_the_model() {
    let pairs = (any_axis(), any_axis()).prop_flat_map(|(rows, columns)| {
        let operand = || matrix(&rows, &columns, awkward_float);
        (operand(), operand(), 0..16_usize)
    });
    check(14, pairs, |(a, b, mut turn)| {
        let mut next_setup = || {
            turn += 1;
            let scalars: [&[f32]; 5] = [&[], &[0.0], &[-3.0, -0.0, -20.0], &[f32::NAN], &[]];
            Setup { is_max: turn & 1 == 0, skips_nan: turn & 2 == 0, scalars: scalars[turn % 5] }
        };
        for ctx in contexts() {
            for left in a.layouts() {
                next_setup().check(&ctx, &[(&a, left)]);
                for right in b.layouts() {
                    next_setup().check(&ctx, &[(&a, left), (&b, right)]);
                }
            }
        }
    });
}

/// Operand `n`, which has the greatest value at some positions.
pub fn gapped(n: usize) -> Matrix<f32> {
    let at = |k: usize| ((k + n) % 4 > 1 && k % 7 > 1).then_some(((k + 5 * n) % 11) as f32);
    Matrix::from_fn((9, 13), |i, j| at(13 * i + j))
}

#[test]
fn many_operands_of_mixed_formats_match_the_model() {
    let models: Vec<_> = (0..20).map(gapped).collect();
    let (by_rows, by_columns) = (Layout::Plain(Storage::Dense), Layout::Transposed(Storage::Dense));
    let layouts = [Layout::BY_COLUMNS, by_rows, by_columns, by_columns];
    let operands: Vec<_> = models.iter().zip(layouts.into_iter().cycle()).collect();
    for ctx in contexts() {
        PLAIN.check(&ctx, &operands);
    }
}

#[test]
fn dense_operands_take_one_pass_and_new_thresholds_build_nothing() {
    let ctx = fresh_context();
    let [x, y, z] =
        [[1, 5, 9], [7, 2, 0], [0, 0, 0]].map(|v| ClVector::from_dense(&ctx, &v).unwrap());
    let sparse = ClVector::from_pairs(&ctx, 3, [(1, 4)]).unwrap();
    let run = |scalars: &[i32]| {
        let (dense, sparse) = (x.pmax().with(&y).with(&z), sparse.pmin());
        [dense, sparse].map(|extremum| extremum.scalars(scalars.to_vec()).eval().unwrap())
    };
    _ = run(&[]);
    let before = ctx.stats();
    let [dense, sparse] = run(&[6, 3, -1, 2]);
    assert_eq!(ctx.stats().builds, before.builds);
    assert_eq!(ctx.stats().launches, before.launches + 2);
    assert_eq!(dense.to_options().unwrap(), [7, 6, 9].map(Some));
    assert_eq!(sparse.to_pairs().unwrap(), [(1, -1)]);
}

#[test]
fn a_vast_matrix_costs_only_its_entries() {
    let ctx = fresh_context();
    let entries = (0..10).map(|k| (k * 400_000_000, k, k as f32));
    let a = ClMatrix::from_triplets(&ctx, (VAST, VAST), entries).unwrap();
    let transposed = a.t();
    assert_eq!(a.pmax().scalar(1.0).with(&transposed).eval().unwrap().nnz(), 19);
    assert!(ctx.memory().peak < 1 << 20, "{:?}", ctx.memory());
}

#[test]
fn operands_must_share_a_shape_and_a_context() {
    let [ctx, other] = contexts();
    let a = ClMatrix::from_dense(&ctx, (1, 2), &[1, 2]).unwrap();
    let message = "pmin needs operands of one shape, but the shapes are 1×2 and 2×1";
    assert_error!(a.pmin().with(&a.t()).eval(), Error::ShapeMismatch { .. }, message);
    let b = ClMatrix::from_dense(&other, (1, 2), &[1, 2]).unwrap();
    assert_error!(a.pmax().with(&b).eval(), Error::ContextMismatch { .. });
}
