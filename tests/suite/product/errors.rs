//! Products that fail, and products that must not.

use sparsecl::prelude::*;
use sparsecl::{ClosureFault, Error};

use crate::model::*;
use crate::support::{assert_error, contexts};

#[test]
fn shapes_must_agree() {
    let [ctx, _] = contexts();
    let a = ClMatrix::<i32>::empty(&ctx, (2, 3)).unwrap();
    let [two, mut three] = [2, 3].map(|len| ClVector::<i32>::empty(&ctx, len).unwrap());
    let (semiring, holds) = (Semiring::plus_times(), op!(|_: i32, _: i32| true));
    assert_error!(
        a.spmv(&two, &semiring),
        Error::ShapeMismatch { .. },
        "spmv needs a vector as long as the matrix is wide, but the shapes are 2×3 and 2×1"
    );
    assert_error!(
        three.spmspv(&a, &semiring),
        Error::ShapeMismatch { .. },
        "spmspv needs a vector as long as the matrix is tall, but the shapes are 1×3 and 2×3"
    );
    assert_error!(
        a.spmv_masked(&three, &semiring, Mask::of(&three)),
        Error::ShapeMismatch { .. },
        "spmv_masked needs a mask as long as the result, but the shapes are 2×1 and 3×1"
    );
    assert_error!(
        a.spmv_into(&three.clone(), &semiring, &mut three),
        Error::ShapeMismatch { .. },
        "spmv_into needs a target as long as the result, but the shapes are 2×1 and 3×1"
    );
    assert_error!(two.spmspv_masked_bool(&a, &holds, Mask::not(&two)), Error::ShapeMismatch { .. });
}

#[test]
fn operands_masks_and_targets_must_share_a_context() {
    let [here, there] = contexts();
    let a = ClMatrix::<i32>::empty(&here, (2, 2)).unwrap();
    let [near, mut far] = [&here, &there].map(|ctx| ClVector::<i32>::empty(ctx, 2).unwrap());
    let semiring = Semiring::plus_times();
    assert_error!(
        a.spmv(&far, &semiring),
        Error::ContextMismatch { .. },
        "the operands of spmv belong to different contexts"
    );
    assert_error!(far.spmspv(&a, &semiring), Error::ContextMismatch { .. });
    assert_error!(near.spmspv_masked(&a, &semiring, Mask::of(&far)), Error::ContextMismatch { .. });
    assert_error!(a.spmv_into(&near, &semiring, &mut far), Error::ContextMismatch { .. });
}

#[test]
fn a_closure_fails_only_on_products_that_are_asked_for() {
    let dividing = Algebra::plain(op!(|a: i32, x: i32| x / a), op!(|p, q| p + q));
    let semiring = &dividing.semiring;
    let a = Matrix::new((3, 3), [(0, 0, 3), (1, 1, 0), (2, 0, 1)]);
    let (harmless, meeting_zero) = (Vector::new(3, [(0, 9)]), Vector::new(3, [(0, 9), (1, 8)]));
    let (expected, old) = (a.spmv(&harmless, &dividing), Vector::new(3, [(1, 5)]));
    for ctx in contexts() {
        for layout in Layout::BOTH_WAYS {
            let (a, x) = (a.upload(&ctx, layout), meeting_zero.sparse(&ctx));
            let mut y = old.dense(&ctx);
            assert_error!(
                a.spmv_into(&x, semiring, &mut y),
                Error::Closure { fault: ClosureFault::DivisionByZero, .. },
                "a closure failed on the device: integer division by zero"
            );
            let y = old.verified(Ok(y), "the target");

            a.clear_cache();
            expected.assert_is(a.spmv_masked(&x, semiring, Mask::not(&y)), "masked out");
            a.clear_cache();
            expected.assert_is(a.spmv(&harmless.sparse(&ctx), semiring), "never met");
        }
    }
}
