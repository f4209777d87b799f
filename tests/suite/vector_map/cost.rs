//! What maps take of memory, launches and programs.

use sparsecl::prelude::*;

use super::{difference, updating};
use crate::model::*;
use crate::support::{fresh_context, fresh_contexts};

#[test]
fn an_unshared_target_takes_no_new_memory() {
    let ctx = fresh_context();
    let with_gaps = |gap| Vector::from_fn(500, |i| (i % gap != 0).then_some(i as i32));
    let (left, right, few) = (with_gaps(3), with_gaps(5), Vector::new(500, [(3, 1), (4, 4)]));
    let (l, r, sparse) = (left.dense(&ctx), right.dense(&ctx), few.sparse(&ctx));
    let (mut target, f) = (with_gaps(2).dense(&ctx), difference());
    let write = |target: &mut ClVector<i32>| {
        l.map2_into(&r, &f, target)?;
        target.map2_in_place(&r, &f)?;
        target.map2_in_place(&sparse, &updating())
    };
    write(&mut target).unwrap();

    let held = || ctx.memory().in_use + ctx.memory().pooled;
    let before = held();
    write(&mut target).unwrap();
    assert_eq!(held(), before);
    let expected = left.map2(&right, &*f).map2(&right, &*f);
    (expected.map2(&few, &*updating())).assert_is(Ok(target), "the target");
}

#[test]
fn sparse_into_dense_is_a_count_and_a_write_with_no_copy() {
    let dense = Vector::from_fn(50_000, |i| (i > 0).then_some(7));
    let few = Vector::new(50_000, [(0, 1), (9, 7), (49_999, 2)]);
    for ctx in fresh_contexts() {
        let (mut target, sparse) = (dense.dense(&ctx), few.sparse(&ctx));
        ctx.reset_peak_memory();
        let (memory, launches) = (ctx.memory().in_use, ctx.stats().launches);
        target.map2_in_place(&sparse, &updating()).unwrap();
        // On a GPU, a third clears the counter.
        assert!((2..=3).contains(&(ctx.stats().launches - launches)));
        assert!(ctx.memory().peak < memory + 1000, "{:?}", ctx.memory());
        (dense.map2(&few, &*updating())).assert_is(Ok(target), "the target");
    }
}

#[test]
fn a_map_that_drops_nothing_shares_the_indices() {
    let ctx = fresh_context();
    let x = Vector::new(VAST, [(5, 1), (VAST - 1, 2)]).sparse(&ctx);
    let allocations = ctx.memory().allocations;
    let y = x.map(&op!(|v| Some(v? * 2)));
    assert_eq!(ctx.memory().allocations, allocations + 1);
    Vector::new(VAST, [(5, 2), (VAST - 1, 4)]).assert_is(y, "doubled");
}

#[test]
fn a_map_with_no_position_to_visit_builds_nothing() {
    let ctx = fresh_context();
    for model in [Vector::new(0, []), Vector::new(VAST, [])] {
        for x in model.every_format(&ctx) {
            let builds = ctx.stats().builds;
            let result = x.map2(&x, &difference());
            assert_eq!(ctx.stats().builds, builds);
            model.assert_is(result, &x);
        }
    }
}
