//! Maps that fail, and maps that must not.

use sparsecl::prelude::*;
use sparsecl::{ClosureFault, Error, Schedule};

use super::{COO, DENSE};
use crate::model::*;
use crate::support::{assert_error, builder, contexts, open};
use crate::vector_map::{decided_by_capture, difference, dividing};

#[test]
fn shapes_and_contexts_must_agree() {
    let [here, there] = contexts();
    let empty = |ctx, shape| ClMatrix::<i32>::empty(ctx, shape).unwrap();
    let (a, f) = (empty(&here, (2, 3)), difference());
    assert_error!(
        a.map2(&a.t(), &f),
        Error::ShapeMismatch { .. },
        "map2 needs operands of one shape, but the shapes are 2×3 and 3×2"
    );
    assert_error!(a.map2_into(&a, &f, &mut a.t()), Error::ShapeMismatch { .. });
    assert_error!(empty(&there, (2, 3)).map2_in_place(&a, &f), Error::ContextMismatch { .. });
}

#[test]
fn a_dense_result_that_is_too_large_allocates_nothing() {
    let ctx = open(builder(Schedule::Cpu).memory_limit(1 << 20));
    let zero_filled = op!(|v: Option<i32>| v.or(Some(0)));
    let with_one_entry = |side| Matrix::new((side, side), [(1, 2, 3)]).upload(&ctx, COO);
    let (vast, large) = (with_one_entry(VAST), with_one_entry(50_000));
    let allocations = ctx.memory().allocations;
    assert_error!(vast.map(&zero_filled), Error::TooLarge { .. });
    assert_error!(large.map(&zero_filled), Error::OutOfMemory { .. });
    assert_eq!(ctx.memory().allocations, allocations);
    assert_error!(vast.map2(&vast.t(), &decided_by_capture(1)), Error::TooLarge { .. });
}

#[test]
fn a_failed_closure_leaves_its_target_as_it_was() {
    let left = Matrix::new((2, 2), [(0, 0, 9), (1, 0, 8)]);
    let divisors = Matrix::new((2, 2), [(0, 0, 3), (1, 0, 0)]);
    let [ctx, _] = contexts();
    for layout in [COO, DENSE] {
        let mut target = left.upload(&ctx, layout);
        assert_error!(
            target.map2_in_place(&divisors.upload(&ctx, COO), &dividing(1)),
            Error::Closure { fault: ClosureFault::DivisionByZero, .. }
        );
        left.assert_is(Ok(target), layout);
    }
}

#[test]
fn a_closure_meets_only_the_arguments_of_its_equation() {
    // An entry of `right` that was taken for one with no partner would fail.
    let within_left = op!(|l: Option<i32>, r: Option<i32>| match r {
        Some(r) => Some(l.unwrap() / r),
        None => l,
    });
    let left = Matrix::from_fn((9, 11), |i, j| (i != j).then_some(60));
    let right = left.map_indexed(|i, j, _| (i < j).then_some(j as i32));
    let inverse = op!(|_: u32, _: u32, v: i32| Some(60 / v));
    for ctx in contexts() {
        let result = (left.upload(&ctx, COO)).map2(&right.upload(&ctx, COO), &within_left);
        left.map2(&right, &*within_left).assert_is(result, "merged");
        // Absent cells hold zeros.
        let result = right.upload(&ctx, DENSE).map_indexed(&inverse);
        right.map_indexed(&*inverse).assert_is(result, "dense");
    }
}
