//! Integer sums and products are exact or an overflow, whatever the format and the grouping.

use sparsecl::prelude::*;
use sparsecl::{Error, Result};

use crate::cases::everywhere;
use crate::model::*;
use crate::support::{assert_error, contexts};

fn column<T: Element>(values: &[T]) -> Matrix<T> {
    Matrix::from_fn((values.len(), 1), |i, _| Some(values[i]))
}

/// `None` for an overflow.
#[track_caller]
fn fitting<R>(result: Result<Option<R>>) -> Option<R> {
    match result {
        Err(Error::Overflow { .. }) => None,
        result => Some(result.unwrap().unwrap()),
    }
}

/// Checks an aggregate of a column as a matrix's column, as a row, and as a vector.
macro_rules! assert_column {
    ($values:expr, |$of:ident| $aggregate:expr, $expected:expr) => {{
        let (model, expected) = (column(&$values), $expected);
        for ctx in contexts() {
            let a = model.upload(&ctx, Layout::BY_ROWS);
            for $of in [a.columns(), model.upload(&ctx, Layout::BY_COLUMNS).t().rows()] {
                let found = fitting($aggregate.and_then(|y| y.get(0)));
                assert_eq!(found, expected, "{:?} in {ctx:?}", $values);
            }
            let $of = ClVector::from_dense(&ctx, &$values).unwrap().entries();
            assert_eq!(fitting($aggregate), expected, "{:?} in {ctx:?}", $values);
        }
    }};
}

#[test]
fn a_sum_that_does_not_fit_is_an_error_in_every_format_and_view() {
    let message = "an integer overflowed: the exact result does not fit in u16";
    for a in everywhere(&Matrix::new((3, 1), [(0, 0, 40_000_u16), (2, 0, 30_000)])) {
        let zeros = a.columns().absent_as_zero();
        for lines in [a.columns(), a.t().rows(), zeros, a.view().each_column()] {
            assert_error!(lines.sum(), Error::Overflow { .. }, message);
            assert_eq!(lines.sum_as::<u32>().unwrap().get(0).unwrap(), Some(70_000));
        }
        for all in [a.entries(), a.view().entries()] {
            assert_error!(all.sum(), Error::Overflow { .. }, message);
            assert_eq!(all.sum_as::<u32>().unwrap(), Some(70_000));
        }
    }
}

#[test]
fn only_the_whole_sum_has_to_fit() {
    let (least, greatest) = (i64::MIN, i64::MAX);
    let swinging = |rest: &[i64]| [&[greatest; 70], &[-greatest; 70], rest].concat();
    for (rest, expected) in [
        ([greatest, 0], Some(greatest)),
        ([greatest, 1], None),
        ([least, 0], Some(least)),
        ([least, -1], None),
        ([least, least], None),
        ([-5, 2], Some(-3)),
    ] {
        assert_column!(swinging(&rest), |of| of.sum(), expected);
    }
    for (values, expected) in
        [([127_i8, 127, -128], Some(126)), ([-128, -128, 127], None), ([127, 127, 2], None)]
    {
        assert_column!(values, |of| of.sum(), expected);
    }
    for (last, expected) in [(1, Some(u64::MAX)), (2, None), (u64::MAX, None)] {
        assert_column!([u64::MAX - 1, last], |of| of.sum(), expected);
    }
}

#[test]
fn a_cast_changes_no_integer() {
    for (values, expected) in [([-1_i32, 5], Some(4)), ([-1, 0], None), ([256, 1], None)] {
        assert_column!(values, |of| of.sum_as::<u8>(), expected);
    }
    for (values, expected) in [
        ([2.9_f32, -128.5], Some(-126)),
        ([128.0, -5.0], None),
        ([100.0, 100.0], None),
        ([f32::NAN, 1.0], None),
    ] {
        assert_column!(values, |of| of.sum_as::<i8>(), expected);
    }
    let [ctx, _] = contexts();
    let sum = |values: &[i64]| {
        let x = ClVector::from_dense(&ctx, values).unwrap();
        x.entries().sum_as::<f64>().unwrap().unwrap()
    };
    assert_eq!(sum(&[(1 << 60) - 3, -1 << 60]), -3.0);
    assert_eq!(sum(&[i64::MIN; 3]), 3.0 * i64::MIN as f64);
    assert_eq!(sum(&[1 << 62; 5]), 5.0 * 2_f64.powi(62));
}

#[test]
fn only_the_whole_product_has_to_fit() {
    let large = 1_i64 << 40;
    for (values, expected) in [
        ([large, large, large, 0], Some(0)),
        ([0, large, large, large], Some(0)),
        ([large, large, 1, 1], None),
        ([large, 1 << 23, 1, 1], None),
        ([large, 1 << 23, 1, -1], Some(i64::MIN)),
        ([i64::MIN, -1, -1, -1], None),
        ([-3, 5, -7, -1], Some(-105)),
    ] {
        assert_column!(values, |of| of.product(), expected);
    }
    let [ctx, _] = contexts();
    let x = ClVector::from_options(&ctx, &[Some(200_u8), None, Some(100)]).unwrap();
    assert_error!(x.product(), Error::Overflow { .. });
    assert_eq!(x.entries().absent_as_zero().product().unwrap(), Some(0));
    assert_eq!(x.entries().product_as::<u16>().unwrap(), Some(20_000));
    let x = ClVector::from_dense(&ctx, &[1e300, 1e300, 0.0]).unwrap();
    assert_eq!(x.product().unwrap(), Some(0.0));
}

#[test]
fn absent_cells_cannot_overflow() {
    for ctx in contexts() {
        let a = column(&[200_u8, 200, 7]).upload(&ctx, Layout::Plain(Storage::Dense));
        let small = a.map(&op!(|v| v.filter(|v| *v < 100))).unwrap();
        assert_eq!(small.columns().sum().unwrap().get(0).unwrap(), Some(7));
    }
}

#[test]
fn moments_keep_the_last_digits_of_large_integers() {
    for ctx in contexts() {
        let x = ClVector::from_dense(&ctx, &[1, 5, 1, 5].map(|v| v + (1_i64 << 62))).unwrap();
        assert_eq!(x.variance().unwrap(), Some(4.0));
        let x = ClVector::from_dense(&ctx, &[(1_i64 << 62) + 1, -1 << 62]).unwrap();
        assert_eq!(x.mean().unwrap(), Some(0.5));
    }
}

#[test]
fn a_sum_with_room_to_spare_costs_what_a_wrapping_one_does() {
    for ctx in crate::support::fresh_contexts() {
        let a = Matrix::from_fn((40, 40), |_, _| Some(9_u32)).upload(&ctx, Layout::BY_ROWS);
        let cost = |call: &dyn Fn()| {
            call();
            let before = ctx.stats();
            call();
            let after = ctx.stats();
            (after.launches - before.launches, after.waits - before.waits)
        };
        assert_eq!(
            cost(&|| drop(a.rows().sum_as::<u64>().unwrap())),
            cost(&|| drop(a.rows().reduce(&op!(|p, q| p + q)).unwrap()))
        );
    }
}
