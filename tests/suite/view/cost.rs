//! What a dense view launches, allocates and compiles.

use sparsecl::prelude::*;

use super::{DENSE, Twin, affine, both, numbered, on_device};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_context};

/// The launches and the allocations of a call.
fn cost<R>(ctx: &Context, call: impl FnOnce() -> R) -> (u64, u64) {
    let (launches, allocations) = (ctx.stats().launches, ctx.memory().allocations);
    call();
    (ctx.stats().launches - launches, ctx.memory().allocations - allocations)
}

#[test]
fn rows_of_a_sum_with_the_transpose_take_one_kernel_and_the_result() {
    let ctx = fresh_context();
    let values: Vec<_> = (0..64 * 64).map(|k| k as f32).collect();
    let a = ClMatrix::from_dense(&ctx, (64, 64), &values).unwrap();
    let sum = a.view().t().map2(a.view(), &op!(|l, r| Some(l? + r?)));
    let expected = Matrix::from_fn((2, 64), |k, j| Some((65 * ([2, 0][k] + j)) as f32));
    for picked in [sum.rows([2, 0]), sum.rows(on_device(&ctx, &[2, 0]))] {
        expected.assert_is(picked.eval(), "the first call");
        let before = ctx.memory().in_use;
        ctx.reset_peak_memory();
        assert_eq!(cost(&ctx, || picked.eval().unwrap()), (1, 1));
        assert_eq!(ctx.memory().peak - before, 2 * 64 * 4);
    }
    insta::assert_snapshot!(sum.rows([2, 0]).to_opencl().unwrap());
}

#[test]
fn building_runs_nothing_and_a_bare_transpose_copies_nothing() {
    let ctx = fresh_context();
    let a = numbered((3, 5)).upload(&ctx, DENSE).view();
    let before = ctx.stats();
    let spent = cost(&ctx, || {
        let long = View::seq(&ctx, 0, 1, 4_000_000_000).t();
        let sum = a.cols(1).map2(long, &both()).cols((7..3_000_000_007).step_by(3));
        assert_eq!(sum.shape().unwrap(), (3, 1_000_000_000));
        assert_eq!(a.t().rows(..).eval().unwrap().shape(), (5, 3));
    });
    assert_eq!((spent, ctx.stats()), ((0, 0), before));
}

#[test]
fn new_sizes_bounds_and_scalars_compile_nothing() {
    let ctx = fresh_context();
    let check = |shape @ (rows, columns): (usize, usize), first: usize, step: usize, k: i32| {
        let a = Twin::of(&ctx, numbered(shape), DENSE);
        let x = Twin {
            view: View::seq(&ctx, k, 2 * k, columns),
            model: Matrix::from_fn((columns, 1), |j, _| Some(k + 2 * k * j as i32)),
        };
        let swept = a.map(&affine(k, 1 - k)).sweep(Margin::Columns, &x, &both());
        let list: Vec<_> = (0..first + 2).map(|k| k * k % (rows - first).div_ceil(step)).collect();
        let part = swept.rows((first..rows).step_by(step)).rows(list);
        _ = part.cols(first..columns).check(shape);
    };
    check((9, 7), 1, 2, 3);
    let builds = ctx.stats().builds;
    check((2, 2), 0, 1, 0);
    check((1, 1), 0, 5, 1);
    check((70, 131), 6, 3, -8);
    check((40, 4), 3, 1, 1);
    assert_eq!(ctx.stats().builds, builds);
}

#[test]
fn a_long_chain_with_shared_parts_is_one_kernel() {
    let ctx = fresh_context();
    let mut twin = Twin::of(&ctx, numbered((6, 6)), DENSE);
    // As a tree, this would have 2⁴⁰ leaves.
    for round in 0..40 {
        twin = twin.map(&affine(3, round)).map2(&twin.t(), &both());
    }
    _ = twin.check("chain");
    assert_eq!(cost(&ctx, || twin.view.eval().unwrap()), (1, 1));
}

#[test]
fn a_result_that_turns_out_full_keeps_no_flags() {
    let ctx = fresh_context();
    let a = numbered((64, 64)).upload(&ctx, DENSE).view();
    let held = |floor: i32| {
        let result = a.map(&op!(|v| v.filter(|v| *v > floor))).eval().unwrap();
        let with_result = ctx.memory().in_use;
        drop(result);
        with_result - ctx.memory().in_use
    };
    assert_eq!((held(0), held(1)), (4 * 4096, 5 * 4096));
}

#[test]
fn absurd_expressions_fail_at_once() {
    use sparsecl::Error::InvalidArgument;
    let [ctx, _] = contexts();
    let a = numbered((4, 4)).upload(&ctx, DENSE).view();
    let negate = op!(|v: Option<i32>| Some(0 - v?));
    let chain = |depth| (0..depth).fold(a.clone(), |view, _| view.map(&negate));
    let lists = (0..500).fold(a.clone(), |view, _| view.rows([3, 2, 1, 0]));
    let linear = (0..160).fold(a.clone(), |view, _| view.at(..4).cols([0, 0]).t());
    for deepest in [chain(500), lists, linear] {
        assert!(deepest.to_opencl().unwrap().contains("table0_values["));
    }
    assert_error!(
        chain(100_000).eval(),
        InvalidArgument { .. },
        "invalid view: it is more than 500 operations deep; `eval` a part of it first"
    );
    let doubling = (0..60).fold(a.clone(), |view, _| view.rows((0..4).rev()).map2(&view, &both()));
    assert_error!(
        doubling.eval(),
        InvalidArgument { .. },
        "invalid view: it has more than 4096 steps; `eval` a part of it first"
    );
}
