//! Products that fail, and leave their targets as they were.

use sparsecl::prelude::*;
use sparsecl::{ClosureFault, Error};

use super::{COO, DENSE, subtract};
use crate::model::*;
use crate::support::{assert_error, contexts};

#[test]
fn shapes_must_agree() {
    let [ctx, _] = contexts();
    let [wide, mut square] =
        [(2, 3), (3, 3)].map(|shape| ClMatrix::<i32>::empty(&ctx, shape).unwrap());
    let [mut two, three] = [2, 3].map(|len| ClVector::<i32>::empty(&ctx, len).unwrap());
    let (s, add) = (&Semiring::plus_times(), &subtract());
    for (outcome, needs, shapes) in [
        (
            wide.times(&wide, s).plan().map(drop),
            "a left operand as wide as the right one is tall",
            "2×3 and 2×3",
        ),
        (
            wide.times(&two, s).eval().map(drop),
            "a vector as long as the matrix is wide",
            "2×3 and 2×1",
        ),
        (
            three.times(&wide, s).eval().map(drop),
            "a vector as long as the matrix is tall",
            "1×3 and 2×3",
        ),
        (
            wide.times(&square, s).mask(Mask::not(&square)).eval().map(drop),
            "a mask with the shape of the result",
            "2×3 and 3×3",
        ),
        (
            two.times(&wide, s).mask(Mask::of(&two)).plan().map(drop),
            "a mask as long as the result",
            "3×1 and 2×1",
        ),
        (
            wide.times(&square, s).eval_into(&mut square),
            "a target with the shape of the result",
            "2×3 and 3×3",
        ),
        (
            two.times(&wide, s).accumulate(&mut two, add),
            "a target as long as the result",
            "3×1 and 2×1",
        ),
    ] {
        let message = format!("times needs {needs}, but the shapes are {shapes}");
        assert_error!(outcome, Error::ShapeMismatch { .. }, message);
    }
}

#[test]
fn operands_masks_and_targets_must_share_a_context() {
    let [near, mut far] = contexts().map(|ctx| ClMatrix::<i32>::empty(&ctx, (2, 2)).unwrap());
    let s = &Semiring::plus_times();
    for outcome in [
        near.times(&far, s).eval().map(drop),
        near.times(&near, s).mask(Mask::of(&far)).plan().map(drop),
        near.times(&near, s).eval_into(&mut far),
        near.times(&near, s).accumulate(&mut far, &subtract()),
    ] {
        let message = "the operands of times belong to different contexts";
        assert_error!(outcome, Error::ContextMismatch { .. }, message);
    }
}

#[test]
fn a_failed_addition_changes_nothing_and_a_masked_one_is_not_made() {
    let divide = op!(|old: i32, new: i32| old / new);
    let a = Matrix::new((3, 2), [(0, 0, 2), (1, 0, 0), (2, 1, 1)]);
    let old = Vector::new(3, [(0, 8), (1, 8)]);
    for ctx in contexts() {
        let (x, s) = (Vector::new(2, [(0, 1), (1, 1)]).dense(&ctx), Semiring::plus_times());
        let zero = Vector::new(3, [(1, true)]).sparse(&ctx);
        for layout in Layout::BOTH_WAYS {
            let a = a.upload(&ctx, layout);
            for mut y in old.every_format(&ctx) {
                assert_error!(
                    a.times(&x, &s).accumulate(&mut y, &divide),
                    Error::Closure { fault: ClosureFault::DivisionByZero, .. }
                );
                let mut y = old.verified(Ok(y), layout);
                let outcome = (a.times(&x, &s).mask(Mask::not(&zero))).accumulate(&mut y, &divide);
                Vector::new(3, [(0, 4), (1, 8), (2, 1)]).assert_is(outcome.map(|()| y), layout);
            }
        }
    }
}

#[test]
fn integers_are_exact_in_every_form() {
    let row = Matrix::new((1, 3), [(0, 0, i32::MAX), (0, 1, i32::MAX), (0, 2, i32::MAX)]);
    let column = |last| Matrix::new((3, 1), [(0, 0, 1), (1, 0, 1), (2, 0, last)]);
    let one = |value| Matrix::new((1, 1), [(0, 0, value)]);
    let s = &Semiring::plus_times();
    for ctx in contexts() {
        // With the first, only a partial sum overflows.
        let [a, fitting, excessive] = [&row, &column(-1), &column(0)].map(|m| m.upload(&ctx, COO));
        let plan = a.times(&excessive, s).plan().unwrap();
        one(i32::MAX).assert_is(plan.eval(&a, &fitting), "planned");
        assert_error!(plan.eval(&a, &excessive), Error::Overflow { .. });

        let x = fitting.to_vector().unwrap();
        let plan = x.times(&a.t(), s).plan().unwrap();
        (one(i32::MAX).column(0)).assert_is(plan.eval(&x, &a.t()), "planned x·A");

        for layout in [COO, DENSE] {
            let mut c = one(-5).upload(&ctx, layout);
            assert_error!(a.times(&excessive, s).eval_into(&mut c), Error::Overflow { .. });
            assert_error!(
                a.times(&excessive, s).accumulate(&mut c, &s.sum()),
                Error::Overflow { .. }
            );
            a.times(&fitting, s).accumulate(&mut c, &s.sum()).unwrap();
            assert_error!(
                a.times(&fitting, s).accumulate(&mut c, &s.sum()),
                Error::Overflow { .. }
            );
            let mut c = one(i32::MAX - 5).verified(Ok(c), layout);
            let outcome = a.times(&fitting, s).eval_into(&mut c);
            let c = one(i32::MAX).verified(outcome.map(|()| c), layout);
            assert!(layout != DENSE || c.format() == Format::Dense);
        }
    }
}
