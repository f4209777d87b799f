//! `mode`, `any` and `all`.

use sparsecl::Schedule;
use sparsecl::prelude::*;

use crate::model::strategy::{any_axis, check, matrices, skewed_square, small_integer};
use crate::model::*;
use crate::support::{builder, contexts, open};

/// The mode of some values, and of zeros up to `length` if that is given.
fn mode(values: impl ExactSizeIterator<Item = i32>, length: Option<usize>) -> Option<i32> {
    // One zero more than there are values wins as surely as billions do.
    let zeros = length.map_or(0, |length| length - values.len()).min(values.len() + 1);
    statistics::mode(values.chain(std::iter::repeat_n(0, zeros)))
}

fn row_modes(model: &Matrix<i32>, length: Option<usize>) -> Vector<i32> {
    let stored = model.aggregate_rows(|row| mode(row.iter().map(|entry| entry.1), length).unwrap());
    stored.map(|found| found.or(mode([].into_iter(), length)))
}

#[test]
fn modes_follow_the_model() {
    check(25, matrices(any_axis()), |model| {
        let ((rows, columns), values) = (model.shape, || model.entries.values().copied());
        for ctx in contexts() {
            for (layout, a) in model.every_layout(&ctx) {
                row_modes(&model, None).assert_is(a.rows().mode(), layout);
                assert_eq!(a.entries().mode().unwrap(), mode(values(), None), "{layout:?}");
                if columns < VAST {
                    let modes = a.columns().absent_as_zero().mode();
                    row_modes(&model.t(), Some(rows)).assert_is(modes, layout);
                }
            }
        }
    });
}

#[test]
fn floats_have_one_zero_and_skip_nan() {
    let nan = f32::NAN;
    let rows = [[nan, nan, nan, 2.0, 1.0], [-0.0, 0.0, -0.0, -1.0, -1.0], [nan; 5]];
    for ctx in contexts() {
        let a = ClMatrix::from_dense(&ctx, (3, 5), rows.as_flattened()).unwrap();
        let modes = a.rows().mode().unwrap().to_pairs().unwrap();
        assert_eq!(format!("{modes:?}"), "[(0, 1.0), (1, 0.0), (2, NaN)]");
    }
}

#[test]
fn absent_and_stored_zeros_add_up() {
    let ctx = &contexts()[0];
    let pairs = [(0, 5), (1, 5), (2, 5), (3, 0), (4, 0)];
    for (len, expected) in [(5, 5), (6, 0), (VAST, 0)] {
        let x = ClVector::from_pairs(ctx, len, pairs).unwrap();
        assert_eq!(x.mode().unwrap(), Some(5));
        assert_eq!(x.entries().absent_as_zero().mode().unwrap(), Some(expected));
    }
}

#[test]
fn a_cpu_sorts_when_its_table_would_not_fit() {
    // The table would take 16 KiB, and scratch may have a quarter of the limit.
    let ctx = open(builder(Schedule::Cpu).memory_limit(60_000).scratch_budget(0));
    let model = Vector::from_fn(1025, |i| Some((i * i % 37) as i32));
    let expected = mode(model.entries.values().copied(), None);
    assert_eq!(model.dense(&ctx).mode().unwrap(), expected);
}

#[test]
fn any_and_all_skip_or_count_absent_entries() {
    let (t, f) = (Some(true), Some(false));
    let cells = [t, t, t, f, t, None, f, None, None, None];
    let model = Matrix::from_fn((5, 2), |i, j| cells[2 * i + j]);
    let options = |result: sparsecl::Result<ClVector<bool>>| result.unwrap().to_options().unwrap();
    for ctx in contexts() {
        let a = model.upload(&ctx, Layout::BY_ROWS);
        assert_eq!(options(a.rows().any()), [t, t, t, f, None]);
        assert_eq!(options(a.rows().all()), [t, f, t, f, None]);
        assert_eq!(options(a.t().columns().absent_as_zero().any()), [t, t, t, f, f]);
        assert_eq!(options(a.rows().absent_as_zero().all()), [t, f, f, f, f]);
        let x = model.column(1).sparse(&ctx);
        assert_eq!((x.any().unwrap(), x.all().unwrap()), (t, f));
        assert_eq!(ClVector::empty(&ctx, VAST).unwrap().all().unwrap(), None);
    }
}

mod kernels {
    use super::*;

    #[test]
    fn tallying() {
        let model = skewed_square(70, 260, |bits| small_integer(bits) * (bits % 5) as i32);
        for ctx in contexts() {
            let a = model.upload(&ctx, Layout::BY_ROWS);
            row_modes(&model, None).assert_is(a.rows().mode(), "by rows");
        }
    }
}
