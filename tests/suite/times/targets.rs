//! Each way to end a product, against the model.

use sparsecl::prelude::*;
use sparsecl::selftest::model::Arithmetic;

use super::{COO, DENSE, cost, factors, scattered, subtract};
use crate::model::strategy::{Product, any_axis, check, products};
use crate::model::*;
use crate::support::{contexts, fresh_contexts};

fn union(old: Option<i32>, new: Option<i32>) -> Option<i32> {
    match (old, new) {
        (Some(old), Some(new)) => Some(subtract()(old, new)),
        _ => old.or(new),
    }
}

#[test]
fn vector_products_replace_or_add_to_any_target() {
    let (algebra, mirrored) = (Algebra::placed(1), Algebra::placed_mirrored(1));
    let (semiring, add) = (&algebra.semiring, subtract());
    check(12, products(any_axis()), |Product { a, x, mask: old }| {
        let whole = a.spmv(&x, &algebra);
        let every_other = Vector::new(old.len, whole.pairs().into_iter().step_by(2));
        let outside = whole.masked(&every_other, true);
        for ctx in contexts() {
            let (x, mask) = (x.sparse(&ctx), every_other.sparse(&ctx));
            for (layout, a) in a.every_layout(&ctx) {
                let right = || a.times(&x, semiring);
                let left = || x.times(&a.t(), &mirrored.semiring).mask(Mask::not(&mask));
                whole.assert_is(right().eval(), layout);
                outside.assert_is(left().eval(), layout);
                for target in old.every_format(&ctx) {
                    let check = |expected: &Vector<i32>, write: &dyn Fn(&mut _) -> _| {
                        let mut y = target.clone();
                        let outcome: sparsecl::Result<()> = write(&mut y);
                        let y = expected.verified(outcome.map(|()| y), (layout, &target));
                        let is_dense = |y: &ClVector<i32>| matches!(y, ClVector::Dense(_));
                        assert!(is_dense(&y) || !is_dense(&target));
                    };
                    check(&whole, &|y| right().eval_into(y));
                    check(&outside, &|y| left().eval_into(y));
                    check(&old.map2(&whole, union), &|y| right().accumulate(y, &add));
                    check(&old.map2(&outside, union), &|y| left().accumulate(y, &add));
                    old.assert_is(Ok(target), "a clone of the target");
                }
            }
        }
    });
}

#[test]
fn matrix_products_replace_or_add_to_any_target() {
    let (algebra, add) = (Algebra::placed(1), subtract());
    check(10, factors(), |[a, b, mask, old]| {
        let whole = a.spgemm(&b, &algebra);
        let inside = whole.masked(&mask, false);
        for ctx in contexts() {
            let [a, b, mask] = [&a, &b, &mask].map(|model| model.upload(&ctx, COO));
            let product = || a.times(&b, &algebra.semiring);
            whole.assert_is(product().eval(), "fresh");
            for layout in old.layouts() {
                let [mut replaced, mut added] = [(); 2].map(|()| old.upload(&ctx, layout));
                let outcome = product().eval_into(&mut replaced);
                let replaced = whole.verified(outcome.map(|()| replaced), layout);
                let outcome = product().mask(Mask::of(&mask)).accumulate(&mut added, &add);
                let added = (old.map2(&inside, union)).verified(outcome.map(|()| added), layout);
                for c in [replaced, added].iter().filter(|_| !layout.is_sparse()) {
                    let is_dense =
                        matches!(c, ClMatrix::Dense(_) | ClMatrix::Vector(ClVector::Dense(_)));
                    assert!(is_dense, "{layout:?}");
                }
            }
        }
    });
}

#[test]
fn the_target_may_be_an_operand_and_the_mask() {
    let (algebra, add) = (Algebra::placed(1), subtract());
    let (semiring, a) = (&algebra.semiring, scattered(40));
    let x = Vector::from_fn(40, |i| (i % 4 != 0).then_some(i as i32));
    let (ax, aa) = (a.spmv(&x, &algebra), a.spgemm(&a, &algebra));
    for ctx in contexts() {
        for layout in Layout::BOTH_WAYS {
            let a = a.upload(&ctx, layout);
            for (mut y, mut z) in x.every_format(&ctx).into_iter().zip(x.every_format(&ctx)) {
                let outcome = a.times(&y, semiring).eval_into(&mut y);
                ax.assert_is(outcome.map(|()| y), layout);
                let outcome = (a.times(&z, semiring).mask(Mask::of(&z))).accumulate(&mut z, &add);
                (x.map2(&ax.masked(&x, false), union)).assert_is(outcome.map(|()| z), layout);
            }
        }
        for layout in [COO, DENSE] {
            let [mut c, mut d] = [(); 2].map(|()| a.upload(&ctx, layout));
            let outcome = c.times(&c, semiring).eval_into(&mut c);
            aa.assert_is(outcome.map(|()| c), layout);
            let outcome = d.times(&d, semiring).accumulate(&mut d, &add);
            (a.map2(&aa, union)).assert_is(outcome.map(|()| d), layout);
        }
    }
}

#[test]
fn a_dense_matrix_is_written_in_its_own_memory() {
    let algebra = Algebra::placed(1);
    let few = Matrix::new((300, 300), [(0, 1, 2), (1, 299, 3)]);
    for ctx in fresh_contexts() {
        let (a, mut c) = (few.upload(&ctx, COO), scattered(300).upload(&ctx, DENSE));
        ctx.reset_peak_memory();
        let before = ctx.memory().in_use;
        a.times(&a, &algebra.semiring).eval_into(&mut c).unwrap();
        assert!(ctx.memory().peak < before + 300 * 300, "{:?}", ctx.memory());
        few.spgemm(&few, &algebra).assert_is(Ok(c), "the target");
    }
}

#[test]
fn a_dense_target_is_added_to_by_the_products_own_kernel() {
    let semiring = Semiring::multiply(op!(|l: i32, r: i32| l * r)).reduce(op!(|p, q| p + q));
    let algebra = Arithmetic::new(|_, l: Option<i32>, r| Some(l? * r?), |p, q| Some(p + q));
    let band = Matrix::from_fn((40, 40), |i, j| (i.abs_diff(j) < 2).then_some(j as i32 - 9));
    let block = Matrix::from_fn((40, 12), |i, j| Some((i * j % 5) as i32));
    let (a_block, column) = (band.spgemm(&block, &algebra), block.column(1));
    for ctx in fresh_contexts() {
        let (a, b, x) = (band.upload(&ctx, COO), block.upload(&ctx, DENSE), column.dense(&ctx));
        a.spgemm(&b, &semiring).map(drop).unwrap(); // This outlines and measures A's rows.

        let (mut c, before) = (block.upload(&ctx, DENSE), ctx.memory().in_use);
        ctx.reset_peak_memory();
        assert_eq!(cost(&ctx, || a.times(&b, &semiring).accumulate(&mut c, &subtract())), (1, 0));
        assert_eq!(ctx.memory().peak, before);
        block.map2(&a_block, union).assert_is(Ok(c), "the matrix");

        let (mut y, alone) = (column.dense(&ctx), cost(&ctx, || a.spmv(&x, &semiring)));
        assert_eq!(cost(&ctx, || a.times(&x, &semiring).accumulate(&mut y, &subtract())), alone);
        column.map2(&a_block.column(1), union).assert_is(Ok(y), "the vector");
    }
}

#[test]
fn a_dense_pattern_may_be_added_to() {
    let (edges, either) = (scattered(9).pattern(), op!(|old: bool, new: bool| old != new));
    let start = Vector::from_fn(9, |i| (i != 4).then_some(true));
    let toggle = |old: Option<bool>, new: Option<bool>| old.zip(new).map(|_| false).or(old).or(new);
    let reach =
        Arithmetic::new(|_, edge: Option<bool>, x: Option<bool>| edge.and(x), |p, _| Some(p));
    for ctx in contexts() {
        let (a, x) = (edges.upload(&ctx, Layout::BY_ROWS), start.dense(&ctx));
        let mut seen = x.pattern();
        a.times(&x, &Semiring::or_and()).accumulate(&mut seen, &either).unwrap();
        start.map2(&edges.spmv(&start, &reach), toggle).assert_is(Ok(seen), "a pattern");
    }
}

#[test]
fn nothing_runs_before_the_end() {
    let [ctx, _] = fresh_contexts();
    let (a, semiring) = (scattered(9).upload(&ctx, COO), Semiring::<i32, _, _>::plus_times());
    let flags = scattered(9).map_values(|v| v > 0).upload(&ctx, COO);
    let describe = || {
        let product = a.times(&a, &semiring).mask(Mask::where_true(&flags));
        assert_eq!(
            format!("{product:?}"),
            "Times { shapes: [(9, 9), (9, 9)], entries: [27, 27], is_masked: true, .. }"
        );
        Ok(())
    };
    assert_eq!(cost(&ctx, describe), (0, 0));
}
