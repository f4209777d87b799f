//! Kept plans.

use sparsecl::Error;
use sparsecl::prelude::*;

use super::{COO, DENSE, cost, factors, scattered};
use crate::model::strategy::{Product, any_axis, check, products};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_contexts};

fn other(value: i32) -> i32 {
    (value * value + value) % 5 - 2
}

#[test]
fn a_matrix_plan_takes_new_values_in_any_layout() {
    let algebra = Algebra::placed(1);
    check(8, factors(), |[a, b, ..]| {
        let (new_a, new_b) = (a.map_values(other), b.map_values(other));
        let expected = new_a.spgemm(&new_b, &algebra);
        for ctx in contexts() {
            let (lefts, rights) = (new_a.every_layout(&ctx), new_b.every_layout(&ctx));
            let planned = a.every_layout(&ctx).into_iter();
            for ((left, a), (right, b)) in planned.zip(b.every_layout(&ctx).into_iter().rev()) {
                let plan = a.times(&b, &algebra.semiring).plan().unwrap();
                for (new_a, new_b) in lefts.iter().zip(rights.iter().cycle().skip(1)) {
                    let case = (left, right, new_a.0, new_b.0);
                    expected.assert_is(plan.eval(&new_a.1, &new_b.1), case);
                }
            }
        }
    });
}

#[test]
fn a_plan_keeps_its_mask_and_drops_what_the_new_values_drop() {
    check(10, factors(), |[a, b, mask, _]| {
        for ctx in contexts() {
            let [left, right, stored] = [&a, &b, &mask].map(|model| model.upload(&ctx, COO));
            for algebra in [Algebra::placed(1), Algebra::dropping_zeros()] {
                let product = || left.times(&right, &algebra.semiring);
                let plans = [
                    product(),
                    product().mask(Mask::of(&stored)),
                    product().mask(Mask::not(&stored)),
                ];
                let [bare, inside, outside] = plans.map(|product| product.plan().unwrap());
                for a in [a.map_values(other), a.clone()] {
                    let values = Vector::new(left.nnz(), a.entries.values().copied().enumerate());
                    let left = left.with_values(&values.dense(&ctx)).unwrap();
                    let whole = a.spgemm(&b, &algebra);
                    whole.assert_is(bare.eval(&left, &right), "bare");
                    (whole.masked(&mask, false)).assert_is(inside.eval(&left, &right), "of");
                    (whole.masked(&mask, true)).assert_is(outside.eval(&left, &right), "not");
                }
            }
        }
    });
}

#[test]
fn a_vector_plan_takes_new_values_in_any_layout() {
    let (algebra, mirrored) = (Algebra::placed(1), Algebra::placed_mirrored(1));
    check(10, products(any_axis()), |Product { a, x, mask }| {
        let (new_a, new_x) = (a.map_values(other), x.map(|value| value.map(other)));
        let whole = new_a.spmv(&new_x, &algebra);
        for ctx in contexts() {
            let (a, x, stored) = (a.upload(&ctx, COO), x.sparse(&ctx), mask.sparse(&ctx));
            let right = a.times(&x, &algebra.semiring).plan().unwrap();
            let left = x.times(&a.t(), &mirrored.semiring).mask(Mask::of(&stored));
            let left = left.plan().unwrap();
            for (layout, a) in new_a.every_layout(&ctx) {
                for x in new_x.every_format(&ctx) {
                    whole.assert_is(right.eval(&a, &x), (layout, &x));
                    (whole.masked(&mask, false)).assert_is(left.eval(&x, &a.t()), (layout, &x));
                }
            }
        }
    });
}

#[test]
fn other_patterns_are_errors() {
    let model = scattered(9);
    let (mut fewer, semiring) = (model.clone(), Algebra::placed(1).semiring);
    fewer.entries.remove(&(0, 0));
    let mut moved = fewer.clone();
    moved.entries.insert((0, 1), 5);
    let elsewhere = "its entries are at other positions than the plan was made for";
    let contexts = contexts();
    for (ctx, foreign) in contexts.iter().zip(contexts.iter().rev()) {
        for (layout, a) in model.every_layout(ctx) {
            let plan = a.times(&a, &semiring).plan().unwrap();
            // The transpose shares the arrays.
            for wrong in [moved.upload(ctx, layout), moved.upload(ctx, COO), a.t()] {
                let message = format!("invalid right operand: {elsewhere}");
                assert_error!(plan.eval(&a, &wrong), Error::InvalidArgument { .. }, message);
            }
            assert_error!(
                plan.eval(&fewer.upload(ctx, layout), &a),
                Error::InvalidArgument { .. },
                "invalid left operand: it has 26 entries, but the plan was made for 27"
            );
            assert_error!(
                plan.eval(&a, &Matrix { shape: (9, 10), ..model.clone() }.upload(ctx, layout)),
                Error::ShapeMismatch { .. },
                "ProductPlan::eval needs operands of the planned shapes, but the shapes are 9×9 and 9×10"
            );
            assert_error!(
                plan.eval(&model.upload(foreign, layout), &a),
                Error::ContextMismatch { .. }
            );
        }
        let a = model.upload(ctx, COO);
        let [x, y] = [2, 3].map(|i| Vector::new(9, [(i, 1)]).sparse(ctx));
        let (plan, message) =
            (x.times(&a, &semiring).plan(), format!("invalid left operand: {elsewhere}"));
        assert_error!(plan.unwrap().eval(&y, &a), Error::InvalidArgument { .. }, message);
    }
}

#[test]
fn changing_an_operand_or_the_mask_in_place_leaves_the_plan_alone() {
    let (model, algebra) = (scattered(9), Algebra::placed(1));
    let expected = model.spgemm(&model, &algebra).masked(&model, false);
    for ctx in contexts() {
        let [mut a, mut mask, same] = [(); 3].map(|()| model.upload(&ctx, DENSE));
        let plan = a.times(&a, &algebra.semiring).mask(Mask::of(&mask)).plan().unwrap();
        for matrix in [&mut a, &mut mask] {
            matrix.set(0, 0, None).unwrap();
            matrix.set(0, 1, Some(5)).unwrap();
        }
        assert_error!(plan.eval(&a, &same), Error::InvalidArgument { .. });
        expected.assert_is(plan.eval(&same, &same), "as planned");
    }
}

#[test]
fn shared_indices_are_recognised_at_no_cost() {
    let (model, semiring) = (scattered(40), Algebra::placed(1).semiring);
    for ctx in fresh_contexts() {
        for layout in [COO, Layout::BY_ROWS, Layout::BY_COLUMNS, DENSE] {
            let (a, x) = (model.upload(&ctx, layout), ClVector::fill(&ctx, 40, 1).unwrap());
            let new = a.with_values(&ClVector::fill(&ctx, a.nnz(), 2).unwrap()).unwrap();
            let warm =
                |work: &dyn Fn() -> sparsecl::Result<()>| [(); 3].map(|()| cost(&ctx, work))[2];

            let plan = a.times(&x, &semiring).plan().unwrap();
            // With no other orientation kept, both calls choose alike between push and pull.
            let planned = warm(&|| plan.eval(&new, &x).map(|_| new.clear_cache()));
            let fresh = warm(&|| new.spmv(&x, &semiring).map(|_| new.clear_cache()));
            assert_eq!(planned, fresh, "{layout:?}");

            let plan = a.times(&a, &semiring).plan().unwrap();
            let planned = warm(&|| plan.eval(&new, &new).map(drop));
            let fresh = warm(&|| new.spgemm(&new, &semiring).map(drop));
            assert!(
                planned.0 <= fresh.0 && planned.1 <= fresh.1,
                "{layout:?}: {planned:?}, {fresh:?}"
            );
            let copy = model.upload(&ctx, layout);
            assert!(warm(&|| plan.eval(&copy, &new).map(drop)).1 > planned.1, "{layout:?}");
        }
    }
}

#[test]
fn a_plan_skips_the_symbolic_pass_and_gives_the_same_bits() {
    // Terms of many sizes, whose sums show their grouping.
    let model = scattered(60).map_indexed(|i, j, _| Some(1.0 / (1 + i * j) as f32));
    let other_sum = op!(|p: f32, q: f32| if p.abs() < q.abs() { q } else { p });
    let no_identity = Semiring::multiply(op!(|l: f32, r: f32| l * r)).reduce(other_sum);
    for ctx in fresh_contexts() {
        let a = model.upload(&ctx, Layout::BY_ROWS);
        let new = a.map(&op!(|v| Some(v? + 0.1))).unwrap();
        for semiring in [&Semiring::plus_times(), &no_identity] {
            let plan = a.times(&a, semiring).plan().unwrap();
            let (kept, fresh) = (|| plan.eval(&new, &new), || new.spgemm(&new, semiring));
            assert_eq!(
                kept().unwrap().to_triplets().unwrap(),
                fresh().unwrap().to_triplets().unwrap()
            );
            let (kept, fresh) = (cost(&ctx, kept), cost(&ctx, fresh));
            assert!(kept.0 < fresh.0 && kept.1 < fresh.1, "{kept:?} against {fresh:?}");
        }
    }
}

#[test]
fn a_plan_holds_no_values() {
    let semiring = Semiring::<i32, i32, i32>::plus_times();
    for ctx in fresh_contexts() {
        let [a, mask] = [(); 2].map(|()| scattered(90).upload(&ctx, Layout::BY_ROWS));
        let _plan = a.times(&a, &semiring).mask(Mask::of(&mask)).plan().unwrap();
        let (held, value_bytes) = (ctx.memory().in_use, 4 * (a.nnz() + mask.nnz()) as u64);
        drop((a, mask));
        assert!(ctx.memory().in_use <= held - value_bytes);
    }
}

#[test]
fn threads_share_a_plan() {
    let (model, algebra) = (scattered(40), Algebra::placed(1));
    for ctx in contexts() {
        let a = model.upload(&ctx, COO);
        let plan = std::sync::Arc::new(a.times(&a, &algebra.semiring).plan().unwrap());
        let threads = [1, 2, 3].map(|weight| {
            let values = ClVector::fill(&ctx, a.nnz(), weight).unwrap();
            let (plan, a) = (plan.clone(), a.with_values(&values).unwrap());
            (weight, std::thread::spawn(move || plan.eval(&a, &a)))
        });
        for (weight, thread) in threads {
            let a = model.map_values(|_| weight);
            a.spgemm(&a, &algebra).assert_is(thread.join().unwrap(), weight);
        }
    }
}
