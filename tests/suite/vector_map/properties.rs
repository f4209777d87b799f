//! Random maps against the model.

use proptest::strategy::Strategy;
use sparsecl::prelude::*;

use super::{Binary, at_least_one, by_side, decided_by_capture, difference, updating};
use crate::model::strategy::{Axis, any_axis, check, small_axis, vast_axis, vector_pairs};
use crate::model::*;
use crate::support::contexts;

/// Checks `map2` on every format pair, with a closure for each of these sets of positions.
fn check_kinds(axes: impl Strategy<Value = Axis>, kinds: &[u32]) {
    check(48, vector_pairs(axes), |(left, right)| {
        for &kinds in kinds {
            let f = decided_by_capture(kinds);
            let expected = left.map2(&right, &*f);
            for ctx in contexts() {
                for l in left.every_format(&ctx) {
                    for r in right.every_format(&ctx) {
                        expected.assert_is(l.map2(&r, &f), (kinds, &l, &r));
                    }
                }
            }
        }
    });
}

#[test]
fn captures_may_decide_any_kind_of_position() {
    check_kinds(small_axis(), &Vec::from_iter(0..16));
}

#[test]
fn a_vast_map_visits_only_entries_unless_it_fills() {
    check_kinds(any_axis(), &[0b0010, 0b1100, 0b1110]);
}

// The kernel is the same on both schedules, so each class of closure takes one of them.

#[test]
fn a_union_of_sparse_vectors_is_sparse() {
    let ([ctx, _], f) = (contexts(), difference());
    check(48, vector_pairs(vast_axis()), |(left, right)| {
        let result = left.sparse(&ctx).map2(&right.sparse(&ctx), &f);
        let result = left.map2(&right, &*f).verified(result, "union");
        assert!(matches!(result, ClVector::Sparse(_)));
    });
}

#[test]
fn an_intersection_with_a_sparse_vector_is_sparse() {
    let ([_, ctx], f): (_, Binary) = (contexts(), op!(|l, r| Some(l? - r?)));
    check(48, vector_pairs(any_axis()), |(left, right)| {
        for r in right.every_format(&ctx) {
            let result = left.sparse(&ctx).map2(&r, &f);
            let result = left.map2(&right, &*f).verified(result, &r);
            assert!(matches!(result, ClVector::Sparse(_)));
        }
    });
}

#[test]
fn a_map_driven_by_one_side_stays_sparse() {
    let by_right = op!(|l: Option<i32>, r: Option<i32>| Some((l.is_some(), r? as f32)));
    let [ctx, _] = contexts();
    check(32, vector_pairs(any_axis()), |(left, right)| {
        for l in left.every_format(&ctx) {
            let result = l.map2(&right.sparse(&ctx), &by_right);
            let result = left.map2(&right, &*by_right).verified(result, &l);
            assert!(matches!(result, ClVector::Sparse(_)));
        }
    });
}

#[test]
fn at_least_one_tells_the_sides_apart() {
    let f = by_side();
    check(32, vector_pairs(any_axis()), |(left, right)| {
        let expected = left.map2(&right, |l, r| f(at_least_one(l, r)?));
        let [_, ctx] = contexts();
        let result = left.sparse(&ctx).map2_at_least_one(&right.sparse(&ctx), &f);
        expected.assert_is(result, "sparse");
    });
}

#[test]
fn map_keeps_the_format_unless_it_fills() {
    check(32, vector_pairs(small_axis()), |(model, _)| {
        for (ctx, default) in contexts().iter().flat_map(|ctx| [(ctx, 0), (ctx, 5)]) {
            let positive = op!(|v: Option<i32>| Some(v.unwrap_or(default)).filter(|v| *v > 0));
            let expected = model.map(&*positive);
            for mut x in model.every_format(ctx) {
                let fills = default > 0 && x.nnz() < x.len();
                let is_sparse = matches!(x, ClVector::Sparse(_)) && !fills;
                let y = expected.verified(x.map(&positive), &x);
                assert_eq!(matches!(y, ClVector::Sparse(_)), is_sparse, "{x:?}");
                expected.assert_is(x.map_in_place(&positive).map(|()| x), "in place");
            }
        }
    });
}

/// Runs `write` on a target that holds `old`: unshared, beside a clone, and beside its pattern.
fn check_target(
    ctx: &Context,
    (old, new): (&Vector<i32>, &Vector<i32>),
    write: impl Fn(&mut ClVector<i32>) -> sparsecl::Result<()>,
) {
    for (has_clone, has_pattern) in [(false, false), (true, false), (false, true)] {
        for mut target in old.every_format(ctx) {
            let case = format!("{target:?}, clone: {has_clone}, pattern: {has_pattern}");
            let clone = has_clone.then(|| target.clone());
            let pattern = has_pattern.then(|| target.pattern());
            new.assert_is(write(&mut target).map(|()| target), &case);
            if let Some(clone) = clone {
                old.assert_is(Ok(clone), &case);
            }
            if let Some(pattern) = pattern {
                old.pattern().assert_is(Ok(pattern), &case);
            }
        }
    }
}

#[test]
fn in_place_and_into_change_only_their_target() {
    check(32, vector_pairs(small_axis()), |(left, right)| {
        for ctx in contexts() {
            for f in [0b1110, 0b1001].map(decided_by_capture) {
                let expected = left.map2(&right, &*f);
                for r in right.every_format(&ctx) {
                    check_target(&ctx, (&left, &expected), |l| l.map2_in_place(&r, &f));
                    let l = left.sparse(&ctx);
                    check_target(&ctx, (&right, &expected), |z| l.map2_into(&r, &f, z));
                }
            }
        }
    });
}

#[test]
fn a_sparse_update_adds_and_removes_entries() {
    let ([ctx, _], f) = (contexts(), updating());
    check(48, vector_pairs(small_axis()), |(left, right)| {
        let twice = left.map2(&right, &*f).map2(&right, &*f);
        let r = right.sparse(&ctx);
        check_target(&ctx, (&left, &twice), |l| {
            l.map2_in_place(&r, &f)?;
            l.map2_in_place(&r, &f)
        });
    });
}

#[test]
fn one_sided_entries_keep_their_sign() {
    let [ctx, _] = contexts();
    let (left, right) = (Vector::new(3, [(0, 5)]), Vector::new(3, [(1, 3)]));
    let result = left.sparse(&ctx).map2(&right.sparse(&ctx), &difference());
    insta::assert_snapshot!(result.unwrap().snapshot().unwrap(), @r"
    vector 3, 2 entries
    [0] 5
    [1] -3
    ");
}
