//! A stock semiring gives the exact integers or an overflow, in every kind of product.

use proptest::prelude::*;
use sparsecl::prelude::*;
use sparsecl::{Error, Result};

use crate::model::strategy::check;
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_contexts};

/// `None` for an overflow.
#[track_caller]
fn fitting<T>(result: Result<Option<T>>) -> Option<T> {
    match result {
        Err(Error::Overflow { .. }) => None,
        result => Some(result.unwrap().unwrap()),
    }
}

fn as_row<T: Element>(values: &[T]) -> Matrix<T> {
    Matrix::from_fn((1, values.len()), |_, j| Some(values[j]))
}

/// A row times a column, by a pull.
fn dot<T: Number>(row: &[T], column: &[T], semiring: &Semiring<T, T, T>) -> Option<T> {
    let [ctx, _] = contexts();
    let a = as_row(row).upload(&ctx, Layout::BY_ROWS);
    let x = ClVector::from_dense(&ctx, column).unwrap();
    fitting(a.spmv(&x, semiring).and_then(|y| y.get(0)))
}

/// The same by each product. The matrix has a second row that a mask rules out, and that overflows.
fn assert_every_product<T: Number>(row: &[T], column: &[T], expected: Option<T>) {
    let (semiring, len) = (Semiring::plus_times(), row.len());
    let masked = Matrix::from_fn((2, len), |i, j| Some([row[j], T::max_value()][i]));
    for ctx in contexts() {
        let x = ClVector::from_dense(&ctx, column).unwrap();
        let first = ClVector::from_pairs(&ctx, 2, [(0, true)]).unwrap();
        for layout in [Layout::BY_ROWS, Layout::BY_COLUMNS, Layout::Plain(Storage::Dense)] {
            let (a, both) = (as_row(row).upload(&ctx, layout), masked.upload(&ctx, layout));
            let mut y = ClVector::fill(&ctx, 1, T::one()).unwrap();
            let into = a.spmv_into(&x, &semiring, &mut y).map(|()| y.clone());
            assert_eq!(y.get(0).unwrap(), expected.or(Some(T::one())));
            assert!(matches!(y, ClVector::Dense(_)));
            for y in [
                into,
                a.spmv(&x, &semiring),
                x.spmspv(&a.t(), &semiring),
                both.spmv_masked(&x, &semiring, Mask::of(&first)),
                x.spmspv_masked(&both.t(), &semiring, Mask::of(&first)),
            ] {
                let found = fitting(y.and_then(|y| y.get(0)));
                assert_eq!(found, expected, "{layout:?} in {ctx:?}");
            }
            let (b, first) = (as_row(column).t().upload(&ctx, layout), first.clone().into());
            for c in [
                a.spgemm(&b, &semiring),
                both.spgemm_masked(&b, &semiring, Mask::<ClMatrix<bool>>::of(&first)),
            ] {
                let found = fitting(c.and_then(|c| c.get(0, 0)));
                assert_eq!(found, expected, "{layout:?} in {ctx:?}");
            }
        }
    }
}

#[test]
fn every_product_is_exact_or_an_error() {
    let swinging = |last: i8| [&[100; 30][..], &[-100; 30], &[last]].concat();
    assert_every_product(&swinging(-64), &[2; 61], Some(-128));
    assert_every_product(&swinging(64), &[2; 61], None);
    assert_every_product(&[1_i8; 61], &[2; 61], Some(122));
}

#[test]
fn bytes_overflow_past_255() {
    let semiring = Semiring::plus_times();
    assert_eq!(dot(&[15_u8, 3], &[16, 5], &semiring), Some(255));
    assert_eq!(dot(&[15_u8, 4], &[16, 4], &semiring), None);
    assert_eq!(dot(&[16_u8, 0], &[16, 0], &semiring), None);
}

#[test]
fn the_widest_integers_agree_with_i128() {
    let any = (any::<i64>(), 0..64).prop_map(|(bits, shift)| bits >> shift);
    let value = prop_oneof![4 => any, 1 => Just(i64::MIN), 1 => Just(i64::MAX)];
    check(300, [(); 4].map(|()| value.clone()), |[a, b, c, d]| {
        let [ab, cd] = [(a, b), (c, d)].map(|(l, r)| i128::from(l) * i128::from(r));
        let narrow = |exact: i128| i64::try_from(exact).ok();
        // The first two terms cancel, so the last alone decides.
        let (row, column) = ([a, a, a, c], [b, !b, 1, d]);
        assert_eq!(dot(&row, &column, &Semiring::plus_times()), narrow(cd));
        let sum = ab.checked_add(cd).and_then(narrow);
        assert_eq!(dot(&[a, c], &[b, d], &Semiring::plus_times()), sum);
        let greatest = narrow(ab.max(cd));
        assert_eq!(dot(&[a, c], &[b, d], &Semiring::max_times()), greatest);
        let sum = narrow([a, b, c, d].map(i128::from).iter().sum());
        assert_eq!(dot(&[a, b, c, d], &[0; 4], &Semiring::plus_first()), sum);
        assert_eq!(dot(&[0; 4], &[a, b, c, d], &Semiring::plus_second()), sum);
        let product = (a as u64).checked_mul(b as u64);
        assert_eq!(dot(&[a as u64], &[b as u64], &Semiring::plus_times()), product);
    });
}

#[test]
fn under_min_plus_the_greatest_integer_is_infinite_and_only_the_winner_has_to_fit() {
    let shortest = |row: [i8; 2], column| dot(&row, column, &Semiring::min_plus());
    assert_eq!(shortest([100, 20], &[100, 90]), Some(110));
    assert_eq!(shortest([100, 100], &[100, 90]), None);
    assert_eq!(shortest([-100, 0], &[-100, 0]), None);
    assert_eq!(shortest([127, -5], &[-5, 127]), Some(127));
    assert_eq!(shortest([127, 100], &[1, 100]), None);

    // One row overflows on the way, and the other stays infinite.
    let [ctx, _] = contexts();
    let a = ClMatrix::from_dense(&ctx, (2, 2), &[100_i8, 3, 127, 127]).unwrap();
    let x = ClVector::from_dense(&ctx, &[100, 4]).unwrap();
    let y = a.spmv(&x, &Semiring::min_plus()).unwrap();
    assert_eq!(y.to_pairs().unwrap(), [(0, 7), (1, 127)]);
}

#[test]
fn a_propagation_fails_only_for_a_sum_that_it_needs() {
    let unseen = op!(|old: Option<u8>, new: u8| old.is_none().then_some(new));
    for ctx in contexts() {
        let reach = |last: u8| {
            let edges = [(0, 1, 200), (0, 2, 5), (1, 3, 200), (2, 3, last), (1, 0, 200)];
            let a = ClMatrix::from_triplets(&ctx, (4, 4), edges).unwrap();
            let start = ClVector::from_pairs(&ctx, 4, [(0, 0)]).unwrap();
            let mut state = start.clone();
            let ended = state.propagate(&start, &a, &Semiring::min_plus(), &unseen);
            (ended.map(drop), state.to_pairs().unwrap())
        };
        assert_eq!(reach(1).1, [(0, 0), (1, 200), (2, 5), (3, 6)]);
        let (ended, state) = reach(254);
        assert_error!(ended, Error::Overflow { ty: "u8", .. });
        assert_eq!(state, [(0, 0)]);
    }
}

#[test]
fn pairs_are_checked_only_if_there_could_be_too_many() {
    for ctx in fresh_contexts() {
        let ones = |len| {
            let a = as_row(&vec![true; len]).upload(&ctx, Layout::BY_ROWS);
            (a, ClVector::fill(&ctx, len, true).unwrap())
        };
        let (a, x) = ones(256);
        let too_many = a.spmv::<_, u8>(&x, &Semiring::plus_pair());
        assert_error!(too_many, Error::Overflow { .. });

        let (a, x) = ones(255);
        let count = || a.spmv::<_, u8>(&x, &Semiring::plus_pair()).unwrap();
        assert_eq!(count().get(0).unwrap(), Some(255));
        let before = ctx.stats().waits;
        _ = count();
        assert_eq!(ctx.stats().waits, before);
    }
}

#[test]
fn bounds_on_the_operands_stop_at_the_limit_and_follow_a_change_in_place() {
    for ctx in contexts() {
        // Each row's sum is 15 · a · x.
        let model = Matrix::from_fn((40, 40), |i, j| ((i + j) % 40 < 15).then_some(1_u8));
        let (mut a, semiring) = (model.upload(&ctx, Layout::BY_ROWS), Semiring::plus_times());
        let times = |a: &ClMatrix<u8>, x| {
            let x = ClVector::fill(&ctx, 40, x).unwrap();
            fitting(a.spmv(&x, &semiring).and_then(|y| y.get(0)))
        };
        assert_eq!([17, 18].map(|x| times(&a, x)), [Some(255), None]);
        a.map_in_place(&op!(|v| Some(v? * 2))).unwrap();
        assert_eq!([8, 9].map(|x| times(&a, x)), [Some(240), None]);
    }
    let both = |value: i8| [value; 70];
    let (min_plus, max_times) = (Semiring::min_plus(), Semiring::max_times());
    assert_eq!(dot(&both(-100), &both(-27), &min_plus), Some(-127));
    assert_eq!(dot(&both(-100), &both(-29), &min_plus), None);
    assert_eq!(dot(&both(127), &both(-1), &min_plus), Some(127));
    assert_eq!(dot(&both(-64), &both(2), &max_times), Some(-128));
    assert_eq!(dot(&both(-64), &both(-2), &max_times), None);
    assert_eq!(dot(&both(2), &both(0), &Semiring::plus_first()), None);
    assert_eq!(dot(&both(0), &both(2), &Semiring::plus_second()), None);
}

#[test]
fn an_own_closure_wraps_unless_it_is_strict() {
    let own = Semiring::multiply(op!(|l: u8, r: u8| l * r)).reduce(op!(|p, q| p + q));
    assert_eq!(dot(&[16, 1], &[16, 1], &own), Some(1));
    for ctx in contexts() {
        let square = |value: i64| {
            let a = ClMatrix::from_triplets(&ctx, (1, 2), [(0, 0, value)])?;
            (a.kronecker(&a, &op!(|l, r| Some(l?.strict_mul(r?))))?).get(0, 0)
        };
        assert_eq!(fitting(square(1 << 31)), Some(1 << 62));
        assert_eq!(fitting(square(1 << 32)), None);
    }
}
