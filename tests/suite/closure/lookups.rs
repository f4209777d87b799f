//! Closures that read a vector by index.

use super::{assert_agree, on_device, shown};
use crate::model::strategy::{self, Axis, check, small_integer};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_context};
use sparsecl::{ClVector, ClosureFault, Error, Op, op};

mod kernels {
    use super::*;

    /// Full, bitmap and sparse, with values and without, in one program.
    #[test]
    fn every_form_reads_as_the_model_does() {
        for ctx in contexts() {
            check(12, strategy::vector(&Axis::of(40), small_integer), |x| {
                let mut x = x.map(|value| value.map(|value| (value > 0, value as f32)));
                x.entries.remove(&7);
                let filled = x.map(|value| value.or(Some((true, 0.5))));
                let forms = [filled.dense(&ctx), x.dense(&ctx), x.sparse(&ctx)];
                let [full, bitmap, sparse] = forms.each_ref().map(ClVector::lookup);
                let [all, some, few] = forms.map(|vector| vector.pattern().lookup());
                let shown = shown();
                let read = op!(|i: u32| (
                    (shown(full(i)), shown(bitmap(i)), shown(sparse(i))),
                    (all(i) == Some(true), some(i) == Some(true), few(i) == Some(true)),
                ));
                let expected = |i: u32| {
                    let (whole, part) = (filled.get(i as usize), x.get(i as usize));
                    let stored = (whole.is_some(), part.is_some(), part.is_some());
                    ((shown(whole), shown(part), shown(part)), stored)
                };
                let indices: Vec<_> = (0..45).chain([1 << 31, u32::MAX]).collect();
                assert!(indices.iter().all(|&i| read(i) == expected(i)));
                let indices = Vector::new(indices.len(), (0..).zip(indices));
                let found = indices.dense(&ctx).map(&op!(|i| Some(read(i?))));
                indices.map(|i| i.map(expected)).assert_is(found, &x);
            });
        }
    }

    #[test]
    fn pointer_jumping_stays_in_bounds() {
        let [ctx, _] = contexts();
        let (chain, wild) = ([0, 0, 1, 2, 3, 4, 5, 6], [9, u32::MAX, 1, 1 << 30]);
        let inputs: Vec<_> = (0..12).chain([u32::MAX]).collect();
        for (parents, pairs) in [(&chain[..], &[(3, 7)][..]), (&wild, &[]), (&[], &[])] {
            let parent = ClVector::from_dense(&ctx, parents).unwrap().lookup();
            let shortcuts = ClVector::from_pairs(&ctx, parents.len(), pairs.iter().copied());
            let shortcut = shortcuts.unwrap().lookup();
            let climb = op!(|mut vertex: u32| {
                for _ in 0..vertex % 5 {
                    vertex = shortcut(vertex).or_else(|| parent(parent(vertex)?))?;
                }
                Some(vertex + parent(2)?)
            });
            assert_eq!(climb(7), (parents == chain).then_some(4));
            let shown = shown();
            assert_agree(&inputs, &op!(|vertex| shown(climb(vertex))));
        }
    }
}

#[test]
fn semirings_aggregates_and_kronecker_products_read_vectors() {
    let (a, b) = (strategy::skewed_square(40, 300, small_integer), [(0, 1, 2), (1, 0, -3)]);
    let (b, x) = (Matrix::new((2, 2), b), a.column(20));
    for ctx in contexts() {
        let table = Vector::from_fn(9, |i| (i != 2).then_some(3 * i as i32 - 5));
        let weight = table.dense(&ctx).lookup();
        let weigh = op!(|l: i32, r: i32| Some(l * weight((r + 4) as u32)?));
        let sum = op!(|p: i32, q: i32| p + q + weight(1).unwrap_or(0));
        let algebra = Algebra::plain(op!(|l, r| weigh(l, r).unwrap_or(1)), sum.clone());
        let on_device = a.upload(&ctx, Layout::BY_ROWS);

        let product = on_device.spmv(&x.dense(&ctx), &algebra.semiring);
        a.spmv(&x, &algebra).assert_is(product, "spmv");
        let pairwise = op!(|l: Option<i32>, r: Option<i32>| weigh(l?, r?));
        let product = on_device.kronecker(&b.upload(&ctx, Layout::BY_ROWS), &pairwise);
        a.kronecker(&b, &*pairwise).assert_is(product, "kronecker");
        if ctx.schedule() == sparsecl::Schedule::Cpu {
            let product = on_device.spgemm(&on_device, &algebra.semiring);
            a.spgemm(&a, &algebra).assert_is(product, "spgemm");
            let total = |row: &[(usize, i32)]| row.iter().map(|entry| entry.1 - 2).sum::<i32>() + 2;
            a.aggregate_rows(total).assert_is(on_device.rows().reduce(&sum), "reduce");
        }
    }
}

#[test]
fn a_target_is_not_overwritten_while_it_is_looked_up() {
    let [ctx, _] = contexts();
    let ring = Vector::from_fn(200, |i| Some((i as u32 + 199) % 200));
    let (mut x, steps) = (ring.dense(&ctx), ring.sparse(&ctx));
    let before = x.lookup();
    let jump = op!(|own: Option<u32>, step: Option<u32>| step.map_or(own, |step| before(step)));
    x.map2_in_place(&steps, &jump).unwrap();
    ring.map(|step| ring.get(step? as usize)).assert_is(Ok(x), "jumped");
    assert_eq!(before(5), Some(4));
}

#[test]
fn the_looked_up_entry_decides_whether_absent_positions_fill() {
    let [ctx, _] = contexts();
    let x = Vector::new(6, [(2, 5)]);
    for pairs in [vec![(VAST - 1, 9)], vec![(0, 9)]] {
        let fallback = Vector::new(VAST, pairs).sparse(&ctx).lookup();
        let or_last = op!(|value: Option<i32>| value.or(fallback(const { VAST as u32 - 1 })));
        x.map(&*or_last).assert_is(x.sparse(&ctx).map(&or_last), "filled");
    }
}

#[test]
fn another_vector_builds_and_copies_nothing() {
    let ctx = fresh_context();
    let indices = ClVector::from_dense(&ctx, &[1, 0, 2]).unwrap();
    let gather = |from: &ClVector<u32>| {
        let entry = from.lookup();
        indices.map(&op!(|i| Some(entry(i?).unwrap())))
    };
    _ = gather(&indices).unwrap();
    let longer = ClVector::from_dense(&ctx, &[5, 6, 7, 8]).unwrap();
    let (before, memory) = (ctx.stats(), ctx.memory().in_use);
    let entry = longer.lookup();
    assert_eq!((ctx.stats(), ctx.memory().in_use), (before, memory));
    assert_eq!([entry(3), entry.clone()(0), entry(4)], [Some(8), Some(5), None]);
    assert_eq!(ctx.stats().waits, before.waits + 1);

    assert_eq!(gather(&longer).unwrap().to_options().unwrap(), [6, 5, 7].map(Some));
    let fault = ClosureFault::UnwrapNone;
    let shorter = ClVector::from_dense(&ctx, &[5, 6]).unwrap();
    assert!(matches!(gather(&shorter), Err(Error::Closure { fault: met, .. }) if met == fault));
    assert_eq!(ctx.stats().builds, before.builds);

    let foreign = ClVector::from_dense(&contexts()[0], &[5, 6, 7]).unwrap();
    assert_error!(
        gather(&foreign),
        Error::ContextMismatch { .. },
        "the operands of lookup belong to different contexts"
    );
}

#[test]
fn equal_loads_through_different_callees_are_one() {
    let [ctx, _] = contexts();
    let [x, y] = [[1, 2], [30, 40]].map(|values| ClVector::from_dense(&ctx, &values).unwrap());
    let (x, y) = (x.lookup(), y.lookup());
    let sum = |left: &Op<(u32,), Option<i32>>, right: &Op<(u32,), Option<i32>>| {
        let doubled = op!(|i| Some(2 * right(i)?));
        op!(|i: u32| left(i).unwrap_or(0) + doubled(i).unwrap_or(0))
    };
    let loads = |op: Op<(u32,), i32>| op.to_opencl().matches("_values[").count();
    assert_eq!((loads(sum(&x, &x.clone())), loads(sum(&x, &y))), (1, 2));

    // Each callee numbers the two vectors in its own order.
    let (forward, backward) = (sum(&x, &y), sum(&y, &x));
    let both = op!(|i| (forward(i), backward(i)));
    assert_eq!(on_device(&[1, 2], &both).unwrap(), [(82, 44), (0, 0)]);
}

#[test]
fn too_many_arguments_are_a_clear_error() {
    let [ctx, _] = contexts();
    let entry = ClVector::from_dense(&ctx, &[1_u64]).unwrap().lookup();
    let wide = (0_u64, 1_u64, 2_u64, 3_u64, 4_u64, 5_u64, 6_u64, 7_u64);
    let mut sum = op!(|i: u32| entry(i).unwrap_or((wide, 0).0.7));
    for _ in 0..10 {
        let (left, right) = (sum.clone(), sum);
        sum = op!(|i| left(i) + right(i)); // 64 KiB of captures in the end.
    }
    let error = on_device(&[0], &sum).unwrap_err();
    assert!(matches!(error, Error::InvalidArgument { .. }), "{error:?}");
    assert!(error.to_string().contains("bytes of arguments"), "{error}");
}
