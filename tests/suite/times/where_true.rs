//! Masks that test values.

use sparsecl::prelude::*;

use super::{COO, cost, factors, scattered};
use crate::model::strategy::{Product, any_axis, check, products};
use crate::model::*;
use crate::support::{contexts, fresh_context};

#[test]
fn a_vector_keeps_its_trues_in_products_and_assignments() {
    let algebra = Algebra::placed(1);
    check(12, products(any_axis()), |Product { a, x, mask: old }| {
        let flags = old.map(|value| Some(value? > 0));
        let trues = flags.map(|flag| flag.filter(|flag| *flag));
        let whole = a.spmv(&x, &algebra);
        let (inside, outside) = (whole.masked(&trues, false), old.masked(&trues, true));
        for ctx in contexts() {
            let (a, x) = (a.upload(&ctx, COO), x.sparse(&ctx));
            for flags in flags.every_format(&ctx) {
                let mask = Mask::where_true(&flags);
                inside.assert_is(a.times(&x, &algebra.semiring).mask(mask).eval(), mask);
                inside.assert_is(a.spmv_masked(&x, &algebra.semiring, mask), mask);
                for mut y in old.every_format(&ctx) {
                    y.assign(&whole.sparse(&ctx), mask).unwrap();
                    let mut y = inside.map2(&outside, Option::or).verified(Ok(y), mask);
                    y.assign_scalar(9, mask).unwrap();
                    let nines = trues.map2(&old, |kept, old| kept.map(|_| 9).or(old));
                    nines.assert_is(Ok(y), mask);
                }
            }
        }
    });
}

#[test]
fn a_matrix_keeps_its_trues_in_products_and_assignments() {
    let algebra = Algebra::placed(1);
    check(8, factors(), |[a, b, mask, old]| {
        let flags = mask.map_values(|value| value > 0);
        let trues = flags.map(|flag| flag.filter(|flag| *flag));
        let whole = a.spgemm(&b, &algebra);
        let (inside, outside) = (whole.masked(&trues, false), old.masked(&trues, true));
        for ctx in contexts() {
            let [a, b, source] = [&a, &b, &whole].map(|model| model.upload(&ctx, COO));
            for (layout, flags) in flags.every_layout(&ctx) {
                let mask = Mask::where_true(&flags);
                let product = || a.times(&b, &algebra.semiring).mask(mask);
                inside.assert_is(product().eval(), layout);
                inside.assert_is(product().plan().unwrap().eval(&a, &b), layout);
                let mut c = old.upload(&ctx, layout);
                c.assign(&source, mask).unwrap();
                let mut c = inside.map2(&outside, Option::or).verified(Ok(c), layout);
                c.assign_scalar(9, mask).unwrap();
                (trues.map2(&old, |kept, old| kept.map(|_| 9).or(old))).assert_is(Ok(c), layout);
            }
        }
    });
}

#[test]
fn a_pattern_is_all_true_with_no_pass_over_it() {
    let (ctx, model, algebra) = (fresh_context(), scattered(20), Algebra::placed(1));
    let a = model.upload(&ctx, COO);
    let (pattern, product) = (a.pattern(), || a.times(&a, &algebra.semiring));
    let (trues, stored) = (Mask::where_true(&pattern), Mask::of(&pattern));
    let expected = model.spgemm(&model, &algebra).masked(&model, false);
    expected.assert_is(product().mask(trues).eval(), "a pattern");
    let [tested, plain] = [trues, stored].map(|mask| cost(&ctx, || product().mask(mask).eval()));
    assert_eq!(tested, plain);
}
