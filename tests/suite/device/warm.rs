//! What a call costs once its programs are built.

use std::fmt::Debug;

use sparsecl::prelude::*;

use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{contexts, fresh_contexts};
use crate::vector_map::{decided_by_capture, dividing};

/// Makes `call` twice, with another number for its closure to capture.
#[track_caller]
fn assert_cheap<T>(
    ctx: &Context,
    case: impl Debug,
    mut call: impl FnMut(i32) -> sparsecl::Result<T>,
) {
    call(1).unwrap();
    let before = ctx.stats();
    call(2).unwrap();
    let (after, case) = (ctx.stats(), format!("{case:?} in {ctx:?}"));
    let waits = after.waits - before.waits;
    assert!(waits <= 2, "{waits} waits for {case}");
    assert_eq!(after.builds, before.builds, "{case}");
    assert_eq!(after.bytes_uploaded, before.bytes_uploaded, "{case}");
    assert!(after.bytes_downloaded <= before.bytes_downloaded + 16, "{case}");
}

fn odd_at_every(step: usize) -> Vector<i32> {
    Vector::from_fn(200, |i| (i % step == 0).then_some(2 * i as i32 + 1))
}

#[test]
fn a_product_waits_at_most_twice() {
    let model = skewed_square(200, 1500, small_integer);
    for ctx in fresh_contexts() {
        let mask = odd_at_every(2).sparse(&ctx);
        for layout in [Layout::BY_ROWS, Layout::BY_COLUMNS, Layout::Plain(Storage::Coo)] {
            for x in [3, 50].map(|step| odd_at_every(step).sparse(&ctx)) {
                let a = model.upload(&ctx, layout);
                let first = |floor| Algebra::first_above(floor).semiring;
                assert_cheap(&ctx, layout, |floor| a.spmv(&x, &first(floor)));
                a.clear_cache();
                assert_cheap(&ctx, layout, |floor| {
                    a.spmv_masked(&x, &first(floor), Mask::not(&mask))
                });
                assert_cheap(&ctx, layout, |_| a.columns().count());
                assert_cheap(&ctx, layout, |_| x.sum());
            }
        }
    }
}

#[test]
fn a_union_that_captures_decide_waits_at_most_twice() {
    for ctx in fresh_contexts() {
        let (l, r) = (odd_at_every(3).sparse(&ctx), odd_at_every(5).sparse(&ctx));
        assert_cheap(&ctx, "union", |k| l.map2(&r, &decided_by_capture(6 * k as u32)));
    }
}

#[test]
fn an_update_that_can_fail_waits_at_most_twice() {
    for ctx in fresh_contexts() {
        let (mut l, r) = (odd_at_every(3).dense(&ctx), odd_at_every(5).sparse(&ctx));
        assert_cheap(&ctx, "update", |absent| l.map2_in_place(&r, &dividing(absent)));
    }
}

#[test]
fn nothing_is_launched_once_a_call_has_finished() {
    let (model, algebra) = (skewed_square(200, 1500, small_integer), Algebra::subtracting());
    for ctx in fresh_contexts() {
        let (a, x) = (model.upload(&ctx, Layout::BY_ROWS), odd_at_every(1));
        let y = a.spmv(&x.dense(&ctx), &algebra.semiring).unwrap();
        ctx.finish().unwrap();
        let launches = ctx.stats().launches;
        assert_eq!(y.to_options().unwrap(), model.spmv(&x, &algebra).options());
        assert_eq!(ctx.stats().launches, launches);
    }
}

#[test]
fn threads_share_a_matrix_and_a_semiring() {
    let (model, algebra) = (skewed_square(200, 1500, small_integer), Algebra::subtracting());
    for ctx in contexts() {
        let (a, semiring) = (&model.upload(&ctx, Layout::BY_ROWS), &algebra.semiring);
        std::thread::scope(|scope| {
            for step in [1, 2, 30, 70] {
                let x = odd_at_every(step);
                let (expected, x) = (model.spmv(&x, &algebra), x.sparse(&ctx));
                scope.spawn(move || {
                    for round in 0..100 {
                        expected.assert_is(a.spmv(&x, semiring), (step, round));
                        if round % 25 == 0 {
                            a.clear_cache();
                        }
                    }
                });
            }
        });
    }
}

#[test]
fn an_upload_does_not_wait() {
    let ctx = crate::support::fresh_context();
    for len in [1, 3, 128, 255] {
        let values: Vec<u8> = (1..=len).collect();
        let before = ctx.stats().waits;
        let x = ClVector::from_dense(&ctx, &values).unwrap();
        assert_eq!(ctx.stats().waits, before, "{len}");
        let found = x.to_options().unwrap();
        assert!(found.into_iter().eq(values.into_iter().map(Some)), "{len}");
    }
}

#[test]
fn a_step_of_conjugate_gradients_is_one_launch_for_each_of_its_six_operations() {
    let ctx = crate::support::open(crate::support::builder(sparsecl::Schedule::Cpu).grain(1 << 14));
    let step = || -> sparsecl::Result<(u64, f32)> {
        let a = ClMatrix::from_triplets(&ctx, (999, 999), (0..999).map(|i| (i, i, 2.0_f32)))?;
        let (a, semiring) = (a.prepare()?, Semiring::plus_times());
        let [mut x, mut r, mut p] = [0.0, 1.0, 1.0].map(|v| ClVector::fill(&ctx, 999, v).unwrap());
        let dot = |u: &ClVector<f32>, v: &ClVector<f32>| {
            u.view().map2(v.view(), &op!(|u, v| Some(u? * v?))).entries().sum()
        };
        let plus = |scale: f32| op!(|u: Option<f32>, v: Option<f32>| Some(u? + scale * v?));
        let mut q = a.spmv(&p, &semiring)?;

        let before = ctx.stats().launches;
        a.spmv_into(&p, &semiring, &mut q)?;
        let length = 999.0 / dot(&p, &q)?.unwrap();
        x.map2_in_place(&p, &plus(length))?;
        r.map2_in_place(&q, &plus(-length))?;
        let kept = dot(&r, &r)?.unwrap() / 999.0;
        p.map2_in_place(&r, &op!(|p, r| Some(r? + kept * p?)))?;
        Ok((ctx.stats().launches - before, x.get(7)?.unwrap()))
    };
    assert_eq!(step().unwrap(), (6, 0.5));
}
