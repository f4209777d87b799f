//! Maps that replace a matrix.

use sparsecl::prelude::*;

use super::{above, driven_by_left, pairs, short_axis, tripled};
use crate::model::strategy::check;
use crate::model::*;
use crate::support::contexts;
use crate::vector_map::decided_by_capture;

/// Runs `write` on a target that holds `old` in each layout: unshared, and beside a clone, its
/// transpose or its pattern, which must not change.
fn check_target(
    ctx: &Context,
    (old, new): (&Matrix<i32>, &Matrix<i32>),
    write: impl Fn(&mut ClMatrix<i32>) -> sparsecl::Result<()>,
) {
    for sharer in ["nothing", "clone", "transpose", "pattern"] {
        for (layout, mut target) in old.every_layout(ctx) {
            let clone = (sharer == "clone").then(|| target.clone());
            let transpose = (sharer == "transpose").then(|| target.t());
            let pattern = (sharer == "pattern").then(|| target.pattern());
            new.assert_is(write(&mut target).map(|()| target), (layout, sharer));
            if let Some(copy) = clone.or(transpose.map(|transpose| transpose.t())) {
                old.assert_is(Ok(copy), (layout, sharer));
            }
            if let Some(pattern) = pattern {
                old.pattern().assert_is(Ok(pattern), layout);
            }
        }
    }
}

#[test]
fn map_in_place_changes_only_its_target() {
    check(8, pairs(short_axis()), |(model, _)| {
        let [ctx, _] = contexts();
        for f in [tripled(), above(0)] {
            check_target(&ctx, (&model, &model.map(&*f)), |a| a.map_in_place(&f));
        }
    });
}

#[test]
fn map2_in_place_and_into_change_only_their_target() {
    let [ctx, _] = contexts();
    check(8, pairs(short_axis()), |(left, right)| {
        for f in [decided_by_capture(0b1110), driven_by_left()] {
            let expected = left.map2(&right, &*f);
            let l = left.upload(&ctx, super::COO);
            for (_, r) in right.every_layout(&ctx) {
                check_target(&ctx, (&left, &expected), |l| l.map2_in_place(&r, &f));
            }
            let r = right.upload(&ctx, super::DENSE);
            check_target(&ctx, (&right, &expected), |c| l.map2_into(&r, &f, c));
        }
    });
}

#[test]
fn a_target_is_not_overwritten_while_it_is_searched() {
    let by_right = op!(|l: Option<i32>, r: Option<i32>| Some(l.unwrap_or(0) - r?));
    let left = Matrix::from_fn((9, 9), |i, j| (i > 3).then_some((i * 9 + j) as i32));
    let right = Matrix::from_fn((9, 9), |i, j| (i < 6 && j < 7).then_some(1));
    let [ctx, _] = contexts();
    let (mut target, r) = (left.upload(&ctx, super::COO), right.upload(&ctx, super::COO));
    let result = target.map2_in_place(&r, &by_right).map(|()| target);
    left.map2(&right, &*by_right).assert_is(result, "in place");
}

#[test]
fn a_target_forgets_its_other_orientation() {
    let [ctx, _] = contexts();
    let model = Matrix::from_fn((5, 6), |i, j| (i < j).then_some((i + j) as i32));
    let mut a = model.upload(&ctx, super::COO);
    _ = a.to_format(Format::Csc).unwrap();
    a.map_in_place(&tripled()).unwrap();
    (model.map(&*tripled())).assert_is(a.to_format(Format::Csc), "transposed again");
}
