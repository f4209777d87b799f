//! Each stock semiring means what its name says.

use sparsecl::Element;
use sparsecl::prelude::*;

use crate::support::contexts;

/// The product of a row and a column.
fn dot<L: Element, R: Element, O: Element>(
    row: &[L],
    column: &[R],
    semiring: Semiring<L, R, O>,
) -> Option<O> {
    let [ctx, _] = contexts();
    let triplets = row.iter().enumerate().map(|(j, &value)| (0, j, value));
    let a = ClMatrix::from_triplets(&ctx, (1, row.len()), triplets).unwrap();
    let x = ClVector::from_dense(&ctx, column).unwrap();
    a.spmv(&x, &semiring).unwrap().to_options().unwrap()[0]
}

#[test]
fn arithmetic() {
    let (row, column) = ([2, 9, 5], [30, 1, 7]);
    assert_eq!(dot(&row, &column, Semiring::plus_times()), Some(104));
    assert_eq!(dot(&row, &column, Semiring::min_plus()), Some(10));
    assert_eq!(dot(&row, &column, Semiring::max_times()), Some(60));
    assert_eq!(dot(&row, &column, Semiring::max_min()), Some(5));
}

#[test]
fn one_side_may_be_of_any_type() {
    let (numbers, ignored) = ([4, 2, 9], [0.5_f32, 0.0, -1.0]);
    assert_eq!(dot(&ignored, &numbers, Semiring::plus_pair()), Some(3_u64));
    assert_eq!(dot(&numbers, &ignored, Semiring::plus_first()), Some(15));
    assert_eq!(dot(&numbers, &ignored, Semiring::min_first()), Some(2));
    assert_eq!(dot(&ignored, &numbers, Semiring::plus_second()), Some(15));
    assert_eq!(dot(&ignored, &numbers, Semiring::min_second()), Some(2));
}

#[test]
fn or_and_stores_false() {
    let reaches = |row: [bool; 3]| dot(&row, &[false, true, true], Semiring::or_and());
    assert_eq!(reaches([true, true, false]), Some(true));
    assert_eq!(reaches([true, false, false]), Some(false));
}
