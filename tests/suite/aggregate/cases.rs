//! Results that other libraries have got wrong.

use sparsecl::prelude::*;
use sparsecl::{Element, Error, Result};

use crate::cases::everywhere;
use crate::model::*;
use crate::support::{assert_error, contexts};

/// A full column as a vector, on both schedules.
fn vectors<T: Element>(values: &[T]) -> [ClVector<T>; 2] {
    contexts().map(|ctx| ClVector::from_dense(&ctx, values).unwrap())
}

#[track_caller]
fn full<T: Element>(result: Result<ClVector<T>>) -> Vec<T> {
    let options = result.unwrap().to_options().unwrap();
    options.into_iter().map(Option::unwrap).collect()
}

#[test]
fn the_table_of_columns_with_absent_as_zero() {
    fn without_zeros<T: Element + Default>(rows: &[[T; 4]]) -> Matrix<T> {
        let stored = |i: usize, j: usize| Some(rows[i][j]).filter(|value| *value != T::default());
        Matrix::from_fn((rows.len(), 4), stored)
    }
    for a in everywhere(&without_zeros(&[[3, 0, 2, 0], [0, 0, 1, 1], [2, 5, 0, 0]])) {
        assert_eq!(full(a.columns().absent_as_zero().sum()), [5, 5, 3, 1]);
    }
    let rows = [[4_u8, 0, 0, 9], [0, 2, 0, 0], [0, 0, 5, 0]].map(|row| row.map(f32::from));
    for a in everywhere(&without_zeros(&rows)) {
        let columns = a.columns().absent_as_zero();
        assert_eq!(full(columns.min()), [0.0; 4]);
        assert_eq!(full(columns.max()), [4.0, 2.0, 5.0, 9.0]);
    }
    let rows = [[1, 3, 0, -1], [1, 3, 5, 3], [3, 1, 0, 0], [3, 1, 5, -1]];
    for a in everywhere(&without_zeros(&rows)) {
        let columns = a.columns().absent_as_zero();
        assert_eq!(full(columns.mean()), [2.0, 2.0, 2.5, 0.25]);
        let mut deviations =
            full(columns.std_dev()).into_iter().zip([1.0, 1.0, 2.5, 1.6393596310755]);
        assert!(deviations.all(|(found, expected)| f64::abs(found - expected) < 1e-13));
    }
}

#[test]
fn a_stored_zero_comes_before_an_absent_one() {
    for a in everywhere(&Matrix::new((3, 1), [(0, 0, -2.0_f32), (1, 0, 0.0)])) {
        assert_eq!(full(a.columns().absent_as_zero().argmax()), [1]);
    }
}

#[test]
fn variance_is_stable() {
    for x in vectors(&[1e9 + 1.0, 1e9 + 2.0, 1e9 + 3.0]) {
        assert_eq!(x.variance().unwrap(), Some(2.0 / 3.0));
    }
    for x in vectors(&[0.1_f64; 1000]) {
        assert_eq!(x.variance().unwrap(), Some(0.0));
    }
    let [x, _] = vectors(&[f64::INFINITY]);
    assert!(x.std_dev().unwrap().unwrap().is_nan());
}

#[test]
fn nan_is_skipped_in_every_order() {
    let nan = f32::NAN;
    let orders =
        [[nan, 6., 4.], [nan, 4., 6.], [6., nan, 4.], [4., nan, 6.], [6., 4., nan], [4., 6., nan]];
    for x in orders.iter().flat_map(|order| vectors(order)) {
        assert_eq!(x.min().unwrap(), Some(4.0));
    }
    for x in vectors(&[nan, nan]) {
        assert!(x.max().unwrap().unwrap().is_nan());
        assert_eq!(x.argmin().unwrap(), Some(0));
    }
}

#[test]
fn the_type_of_a_result_gives_it_room() {
    let ctx = &contexts()[0];
    let a = ClMatrix::from_dense(ctx, (2, 1), &[-3_i64, -4]).unwrap();
    assert_eq!(full(a.columns().mean()), [-3.5]);
    let x = ClVector::from_dense(ctx, &[200_u8, 100]).unwrap();
    assert_eq!(x.entries().sum_as::<u32>().unwrap(), Some(300));
    let x = ClVector::from_dense(ctx, &[0, i64::MAX, i64::MIN, -1]).unwrap();
    assert_eq!((x.argmin().unwrap(), x.argmax().unwrap()), (Some(2), Some(1)));
}

#[test]
fn a_mean_keeps_what_a_plain_sum_would_round_away() {
    let mut values = vec![1.0_f32; 1000];
    (values[0], values[999]) = (1e9, -1e9);
    let [x, _] = vectors(&values);
    assert_eq!(x.mean().unwrap(), Some(0.998));
    let [x, _] = vectors(&[f32::INFINITY, 1.0]);
    assert_eq!(x.mean().unwrap(), Some(f32::INFINITY));
}

#[test]
fn an_absent_factor_gives_zero_even_after_an_overflow() {
    let x = ClVector::from_pairs(&contexts()[0], 3, [(0, 1e30_f32), (1, 1e30)]).unwrap();
    assert_eq!(x.entries().absent_as_zero().product().unwrap(), Some(0.0));
}

#[test]
fn an_index_is_not_rounded_to_the_element_type() {
    let entries = [(16_777_216, 0, 1.0_f32), (16_777_217, 0, 2.0)];
    for a in everywhere(&Matrix::new((20_000_000, 1), entries)) {
        assert_eq!(full(a.columns().argmax()), [16_777_217]);
    }
}

#[test]
fn the_last_value_is_found_at_any_length() {
    for len in [1, 255, 256, 257] {
        let model = Matrix::from_fn((len, 1), |i, _| Some(f32::from(i + 1 == len)));
        for a in everywhere(&model) {
            assert_eq!(full(a.columns().max()), [1.0]);
            assert_eq!(full(a.columns().argmax()), [len as u32 - 1]);
        }
    }
}

#[test]
fn zeros_can_outnumber_32_bits() {
    let last = VAST - 1;
    for ctx in contexts() {
        let entries = [(0, 0, -1.0_f32), (0, 1, -2.0), (last, last, -3.0)];
        let a = ClMatrix::from_triplets(&ctx, (VAST, VAST), entries).unwrap();
        let all = a.entries().absent_as_zero();
        assert_eq!(all.count().unwrap(), Some((VAST * VAST) as u64));
        assert_eq!(all.argmax().unwrap(), Some((0, 2)));
        assert_eq!(all.argmin().unwrap(), Some((last as u32, last as u32)));

        let a = ClMatrix::from_triplets(&ctx, (2, VAST), [(1, 5, (0, 1))]).unwrap();
        let digests = full(a.rows().absent_as_zero().reduce(&super::concatenate()));
        let rotated = 1_u32.rotate_left(last as u32 - 5);
        assert_eq!(digests, [(last as u32, 0), (last as u32, rotated)]);
    }
}

#[test]
fn a_closure_fails_only_on_values_that_it_is_given() {
    let model = Matrix::from_fn((40, 40), |i, j| (i != j).then_some(1_u32));
    let nonzero = op!(|p: u32, q: u32| {
        assert!(p != 0 && q != 0);
        p + q
    });
    let a = model.upload(&contexts()[0], Layout::BY_ROWS);
    assert_error!(a.columns().absent_as_zero().reduce(&nonzero), Error::Closure { .. });
    assert_eq!(full(a.columns().reduce(&nonzero)), [39; 40]);
    for ctx in contexts() {
        let a = ClMatrix::from_options(&ctx, model.shape, &model.options()).unwrap();
        assert_eq!(full(a.columns().reduce(&nonzero)), [39; 40]);
        let x = ClVector::from_options(&ctx, &[Some(1), None, Some(0)]).unwrap();
        assert_error!(x.reduce(&nonzero), Error::Closure { .. });
    }
}

#[test]
fn a_variance_keeps_its_digits_down_a_long_column_and_overflows_to_infinity() {
    let [ctx, _] = contexts();
    let variance = |values: &[f32]| {
        let dense = ClMatrix::from_dense(&ctx, (values.len(), 1), values).unwrap();
        full(dense.to_format(Format::Csr).unwrap().columns().variance())[0]
    };
    let thirds = Vec::from_iter((0..3_000_000).map(|i| (i % 3) as f32 * 0.3));
    let found = variance(&thirds);
    assert!((found - 0.06).abs() < 1e-6, "{found}");
    assert_eq!(variance(&[3e38, -3e38]), f32::INFINITY);
}
