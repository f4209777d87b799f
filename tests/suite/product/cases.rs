//! Small products that sparse libraries are known to get wrong.

use insta::assert_snapshot;
use sparsecl::prelude::*;

use super::Integers;
use crate::model::*;
use crate::support::contexts;

/// Visits every layout of `a` with every format of `x`, on both schedules.
fn each_pair(a: &Matrix<i32>, x: &Vector<i32>, visit: impl Fn(&ClMatrix<i32>, &ClVector<i32>)) {
    for ctx in contexts() {
        for (_, a) in a.every_layout(&ctx) {
            x.every_format(&ctx).iter().for_each(|x| visit(&a, x));
        }
    }
}

/// The product of a row and a column, pulled and pushed on both schedules.
fn assert_dot(row: &[i32], column: i32, algebra: Integers, expected: i32) {
    let a = Matrix::from_fn((1, row.len()), |_, j| Some(row[j]));
    let x = Vector::from_fn(row.len(), |_| Some(column));
    for ctx in contexts() {
        for layout in Layout::BOTH_WAYS {
            let y = (a.upload(&ctx, layout)).spmv(&x.dense(&ctx), &algebra.semiring);
            Vector::new(1, [(0, expected)]).assert_is(y, layout);
        }
    }
}

#[test]
fn an_empty_dimension_gives_an_empty_result_of_the_right_length() {
    let semiring = Algebra::subtracting().semiring;
    each_pair(&Matrix::new((3, 0), []), &Vector::new(0, []), |a, x| {
        Vector::new(3, []).assert_is(a.spmv(x, &semiring), a);
    });
    each_pair(&Matrix::new((4, 0), []), &Vector::new(4, [(1, 1)]), |a, x| {
        Vector::new(0, []).assert_is(x.spmspv(a, &semiring), a);
    });
}

#[test]
fn an_entry_is_an_edge_from_its_row_to_its_column() {
    let (a, x) = (Matrix::new((2, 2), [(0, 1, 10)]), Vector::new(2, [(0, 2)]));
    each_pair(&a, &x, |a, x| {
        let along = x.spmspv(a, &Algebra::placed_mirrored(0).semiring);
        Vector::new(2, [(1, 10 - 3 * 2)]).assert_is(along, a);
        Vector::new(2, []).assert_is(a.spmv(x, &Algebra::subtracting().semiring), a);
    });
}

#[test]
fn a_sum_that_cancels_is_a_stored_zero() {
    assert_dot(&[1, -1], 0, Algebra::subtracting(), 0);
}

#[test]
fn a_sum_starts_again_after_none() {
    assert_dot(&[1, -1, 5], 0, Algebra::dropping_zeros(), 5);
}

#[test]
fn nothing_is_reached_through_a_stored_false() {
    for ctx in contexts() {
        let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 1, false), (0, 2, true)]).unwrap();
        let x = ClVector::from_dense(&ctx, &[true, false]).unwrap();
        let y = x.spmspv_bool(&a, &op!(|x, a| x && a));
        Vector::new(3, [(2, true)]).assert_is(y, "only the true edge");
    }
}

#[test]
fn a_mask_tests_presence() {
    let identity = Matrix::new((2, 2), [(0, 0, 4), (1, 1, 4)]);
    let semiring = Algebra::subtracting().semiring;
    each_pair(&identity, &Vector::new(2, [(0, 1), (1, 1)]), |a, x| {
        for mask in Vector::new(2, [(0, false)]).every_format(x.context()) {
            Vector::new(2, [(0, 1)]).assert_is(a.spmv_masked(x, &semiring, Mask::of(&mask)), a);
            Vector::new(2, [(1, 1)]).assert_is(a.spmv_masked(x, &semiring, Mask::not(&mask)), a);
        }
    });
}

#[test]
fn the_parent_in_a_diamond_is_the_lower_vertex() {
    let diamond = Matrix::new((4, 4), [(0, 1, 9), (0, 2, 0), (1, 3, 9), (2, 3, 0)]);
    let frontier = Vector::new(4, [(1, 2), (2, 1)]);
    let parent = op!(|i, k, j, _: i32, _: i32| (j != 0).then_some((i, k, j)));
    let parent = Semiring::multiply_indexed_partial(parent).first();
    for ctx in contexts() {
        for layout in Layout::BOTH_WAYS {
            let parents = (frontier.sparse(&ctx)).spmspv(&diamond.upload(&ctx, layout), &parent);
            Vector::new(4, [(3, (0, 1, 3))]).assert_is(parents, layout);
        }
    }
}

#[test]
fn a_product_feeds_a_product() {
    let a = Matrix::new((4, 4), [(0, 1, 2), (1, 0, 9), (1, 2, -3), (3, 1, 0), (3, 3, 8)]);
    let semiring = Algebra::subtracting().semiring;
    each_pair(&a, &Vector::new(4, [(0, 3), (2, -1)]), |a, x| {
        let once = a.spmv(x, &semiring).unwrap();
        let twice = a.spmv(&once, &semiring).unwrap();
        insta::allow_duplicates! {
            assert_snapshot!(once.snapshot().unwrap() + &twice.snapshot().unwrap(), @r"
            vector 4, 1 entry
            [1] 0
            vector 4, 2 entries
            [0] 2
            [3] 0
            ");
        }
    });
}

/// A push adds these terms one by one, and a pull in pairs, which overflows.
#[test]
fn a_sum_that_can_fail_does_so_on_every_call_or_on_none() {
    let [ctx, _] = contexts();
    let a = Matrix::from_fn((100, 5), |_, j| Some([-i32::MAX, i32::MAX, 1, 0, 0][j]));
    let (a, x) = (a.upload(&ctx, Layout::BY_COLUMNS), Vector::from_fn(5, |_| Some(1)).dense(&ctx));
    let checked = Semiring::multiply(op!(|l: i32, r: i32| l * r))
        .reduce(op!(|p, q| p.checked_add(q).unwrap()));
    let outcomes: Vec<_> = (0..30).map(|_| a.spmv(&x, &checked).is_ok()).collect();
    assert_eq!(outcomes, [outcomes[0]; 30]);
}
