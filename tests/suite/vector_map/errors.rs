//! Maps that fail, and maps that must not.

use sparsecl::prelude::*;
use sparsecl::{ClosureFault, Error};

use super::{difference, dividing};
use crate::model::*;
use crate::support::{assert_error, contexts};

#[test]
fn lengths_and_contexts_must_agree() {
    let [here, there] = contexts();
    let empty = |ctx, len| ClVector::<i32>::empty(ctx, len).unwrap();
    let (x, f) = (empty(&here, 2), difference());
    assert_error!(
        x.map2(&empty(&here, 3), &f),
        Error::ShapeMismatch { .. },
        "map2 needs operands of one shape, but the shapes are 2×1 and 3×1"
    );
    assert_error!(x.map2_into(&x, &f, &mut empty(&here, 3)), Error::ShapeMismatch { .. });
    assert_error!(
        empty(&there, 2).map2_in_place(&x, &f),
        Error::ContextMismatch { .. },
        "the operands of map2_in_place belong to different contexts"
    );
    assert_error!(x.map2_into(&x, &f, &mut empty(&there, 2)), Error::ContextMismatch { .. });
}

#[test]
fn a_failed_closure_leaves_its_target_as_it_was() {
    let (left, divisors) = (Vector::new(3, [(0, 9), (1, 8)]), [(0, 3), (1, 0)]);
    for ctx in contexts() {
        let (r, f) = (Vector::new(3, divisors).sparse(&ctx), dividing(1));
        for mut target in left.every_format(&ctx) {
            assert_error!(
                target.map2_in_place(&r, &f),
                Error::Closure { fault: ClosureFault::DivisionByZero, .. }
            );
            let outcome = left.sparse(&ctx).map2_into(&r, &f, &mut target);
            assert_error!(outcome, Error::Closure { .. });
            let mut target = left.verified(Ok(target), "after the errors");

            let harmless = Vector::new(3, [(0, 3), (1, 9)]).sparse(&ctx);
            let outcome = target.map2_in_place(&harmless, &f).map(|()| target);
            Vector::new(3, [(0, 3)]).assert_is(outcome, "afterwards");
        }
    }
}

#[test]
fn two_absent_values_fail_only_if_a_position_has_them() {
    let [ctx, _] = contexts();
    let divide = |len, left: &[(usize, i32)], right: &[(usize, i32)]| {
        let [l, r] = [left, right].map(|pairs| Vector::new(len, pairs.to_vec()).sparse(&ctx));
        l.map2(&r, &dividing(0))
    };
    let covering = divide(3, &[(0, 6), (1, 5)], &[(0, 2), (2, 1)]);
    Vector::new(3, [(0, 3), (1, 5)]).assert_is(covering, "every position has an entry");
    for len in [3, VAST] {
        let with_a_gap = divide(len, &[(0, 6), (1, 5)], &[(0, 2), (1, 1)]);
        assert_error!(with_a_gap, Error::Closure { .. });
    }
}
