//! The pool, and the limit on memory.

use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::assert_increments;
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{assert_error, builder, fresh_context, open};

const LIMIT: usize = 1 << 20;

fn limited() -> Context {
    open(builder(Schedule::Cpu).memory_limit(LIMIT as u64))
}

fn occupy(ctx: &Context, bytes: usize) -> sparsecl::Result<ClVector<u8>> {
    ClVector::from_dense(ctx, &vec![0; bytes])
}

#[test]
fn freed_memory_is_used_again() {
    let ctx = fresh_context();
    drop(occupy(&ctx, 4096).unwrap());
    assert_eq!((ctx.memory().in_use, ctx.memory().pooled), (0, 4096));
    let again = occupy(&ctx, 4000).unwrap();
    assert_eq!((ctx.memory().in_use, ctx.memory().pooled), (4096, 0));
    drop(again);
    ctx.clear_pool();
    assert_eq!((ctx.memory().pooled, ctx.memory().peak), (0, 4096));
}

#[test]
fn buffers_large_enough_for_huge_pages_hold_their_values() {
    let ctx = open(builder(Schedule::Cpu).allow_shared_memory(true));
    for len in [1_i64 << 17, (1 << 18) + 1, 1 << 17] {
        let x = ClVector::from_dense(&ctx, &Vec::from_iter(0..len)).unwrap();
        assert_eq!(x.sum().unwrap(), Some(len * (len - 1) / 2));
        ctx.clear_pool();
    }
}

#[test]
fn the_limit_is_an_error_that_leaves_the_context_usable() {
    let ctx = limited();
    let _held = occupy(&ctx, LIMIT / 2).unwrap();
    let error = occupy(&ctx, LIMIT / 2 + 1).unwrap_err();
    let message = "out of device memory: 524289 bytes are needed, 524288 of 1048576 are in use";
    assert!(error.to_string().starts_with(message), "{error}");
    let vast = ClVector::from_pairs(&ctx, VAST, [(1, 1)]).unwrap();
    assert_error!(vast.to_dense(), Error::OutOfMemory { .. });
    assert_increments(&ctx);
}

#[test]
fn the_pool_goes_first_and_then_cached_orientations() {
    let (ctx, model) = (limited(), skewed_square(500, 20_000, small_integer));
    let a = model.upload(&ctx, Layout::BY_ROWS);
    _ = a.to_format(Format::Csc).unwrap();
    drop(occupy(&ctx, LIMIT / 5).unwrap());
    assert!(ctx.memory().pooled > 0);

    let half = occupy(&ctx, LIMIT / 2).unwrap();
    assert_eq!(ctx.memory().pooled, 0);
    assert!(ctx.memory().cached > 0);
    let quarter = occupy(&ctx, LIMIT / 4).unwrap();
    assert_eq!(ctx.memory().cached, 0);
    assert!(ctx.memory().peak <= LIMIT as u64);

    drop((half, quarter));
    model.assert_is(a.to_format(Format::Csc), "computed again");
}

#[test]
fn running_out_at_any_step_leaves_the_target_as_it_was() {
    let (model, algebra) = (skewed_square(200, 900, small_integer), Algebra::subtracting());
    let x = Vector::from_fn(200, |i| (i % 3 == 0).then_some(2));
    let expected = model.spmv(&x, &algebra);
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = open(builder(schedule).memory_limit(LIMIT as u64).pool_limit(0));
        for layout in Layout::BOTH_WAYS {
            let (a, sparse, mut y) = (model.upload(&ctx, layout), x.sparse(&ctx), x.dense(&ctx));
            let mut failures = 0;
            loop {
                a.clear_cache();
                let ballast = occupy(&ctx, LIMIT - ctx.memory().in_use as usize - 200 * failures);
                let outcome = a.spmv_into(&sparse, &algebra.semiring, &mut y);
                drop(ballast.unwrap());
                if outcome.is_ok() {
                    break;
                }
                assert_error!(outcome, Error::OutOfMemory { .. });
                y = x.verified(Ok(y), (layout, failures));
                failures += 1;
            }
            assert!(failures > 0);
            expected.assert_is(Ok(y), layout);
        }
    }
}
