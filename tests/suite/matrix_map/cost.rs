//! What maps take of memory and waits.

use sparsecl::prelude::*;

use super::{COO, DENSE, above, driven_by_left, intersecting, tripled};
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{fresh_context, fresh_contexts};
use crate::vector_map::{decided_by_capture, difference, updating};

/// The most memory that `work` takes beyond what is in use.
fn peak<R>(ctx: &Context, work: impl FnOnce() -> R) -> u64 {
    ctx.reset_peak_memory();
    let before = ctx.memory().in_use;
    work();
    ctx.memory().peak - before
}

#[test]
fn cost_follows_the_entries_whatever_the_shape() {
    for (ctx, side) in fresh_contexts().iter().flat_map(|ctx| [(ctx, 50_000), (ctx, VAST)]) {
        let entries = (0..10).map(|k| (side / 10 * k, side / 10 * (k * k % 10), k as i32));
        let model = Matrix::new((side, side), entries);
        let a = model.upload(ctx, COO);
        let bytes = peak(ctx, || {
            for f in [tripled(), above(4)] {
                model.map(&*f).assert_is(a.map(&f), &f);
            }
            for f in [difference(), intersecting(), driven_by_left()] {
                (model.map2(&model.t(), &*f)).assert_is(a.map2(&a.t(), &f), &f);
            }
            let diagonal = ClMatrix::from_diagonal(&a.diagonal().unwrap()).unwrap();
            assert_eq!((diagonal.nnz(), a.tril(0).unwrap().nnz()), (4, 6));
        });
        assert!(bytes < 64 << 10, "{bytes} bytes for a side of {side}");
    }
}

#[test]
fn a_map_that_drops_nothing_allocates_only_values() {
    let (ctx, model) = (fresh_context(), skewed_square(60, 400, small_integer));
    let (a, b) = (model.upload(&ctx, Layout::BY_ROWS), model.t().upload(&ctx, Layout::BY_ROWS));
    let allocations = ctx.memory().allocations;
    let mut c = a.map(&tripled()).unwrap();
    _ = a.map2(&b, &driven_by_left()).unwrap();
    _ = a.map2(&c, &difference()).unwrap();
    assert_eq!(ctx.memory().allocations, allocations + 3);

    c.map_in_place(&tripled()).unwrap();
    c.map2_in_place(&b, &driven_by_left()).unwrap();
    a.map2_into(&b, &driven_by_left(), &mut c).unwrap();
    assert_eq!(ctx.memory().allocations, allocations + 3);
    (model.map2(&model.t(), &*driven_by_left())).assert_is(Ok(c), "the target");
}

#[test]
fn sparse_with_dense_costs_the_sparse_entries_in_either_order() {
    let full = Matrix::from_fn((300, 300), |i, j| (i != j).then_some((i + 2 * j) as i32));
    let few = Matrix::new((300, 300), [(0, 0, 1), (7, 299, 2), (299, 3, 3)]);
    for ctx in fresh_contexts() {
        let (mut dense, sparse) = (full.upload(&ctx, DENSE), few.upload(&ctx, COO));
        let (mut results, f) = (Vec::new(), intersecting());
        let bytes = peak(&ctx, || {
            results.extend([sparse.map2(&dense, &f), dense.t().map2(&sparse, &f)]);
            dense.map2_in_place(&sparse.t(), &updating()).unwrap();
        });
        assert!(bytes < 16 << 10, "{bytes} bytes");
        (full.t().map2(&few, &*f)).assert_is(results.remove(1), "against columns");
        few.map2(&full, &*f).assert_is(results.remove(0), "against rows");
        (full.map2(&few.t(), &*updating())).assert_is(Ok(dense), "updated");
    }
}

#[test]
fn a_warm_call_waits_at_most_twice() {
    let small = skewed_square(40, 150, small_integer);
    let vast = Matrix::new((VAST, VAST), small.triplets());
    for ctx in fresh_contexts() {
        for (layout, a) in [&small, &vast].iter().flat_map(|model| model.every_layout(&ctx)) {
            let call = || a.map2(&a.t(), &decided_by_capture(0b1110)).unwrap();
            _ = call();
            let before = ctx.stats();
            _ = call();
            assert!(ctx.stats().waits <= before.waits + 2, "{layout:?}");
            assert_eq!(ctx.stats().builds, before.builds);
        }
    }
}
