//! Random products against the model.

use proptest::strategy::Strategy;
use sparsecl::prelude::*;

use super::{Integers, check_spmv, every_mask};
use crate::model::strategy::{Product, any_axis, check, products, small_axis};
use crate::model::*;
use crate::support::contexts;

#[test]
fn spmv_on_every_format_pair() {
    check(40, products(any_axis()), |Product { a, x, mask }| {
        for ctx in contexts() {
            check_spmv(&ctx, &a.layouts(), (&a, &x, &mask), &Algebra::placed(1));
        }
    });
}

#[test]
fn spmspv_on_every_format_pair() {
    let algebra = Algebra::placed_mirrored(1);
    check(24, products(any_axis()), |Product { a, x, mask }| {
        let (a, semiring) = (a.t(), &algebra.semiring);
        let expected = x.spmspv(&a, &algebra);
        for ctx in contexts() {
            // The matrix may keep its other orientation here, so plans change from call to call.
            for (layout, a) in a.every_layout(&ctx) {
                for x in x.every_format(&ctx) {
                    expected.assert_is(x.spmspv(&a, semiring), (layout, &x));
                    every_mask(&ctx, &mask, |kept, negated| {
                        let y = x.spmspv_masked(&a, semiring, kept);
                        (expected.masked(&mask, negated)).assert_is(y, (layout, &x, kept));
                    });
                }
            }
        }
    });
}

#[test]
fn spmv_into_replaces_the_target_and_spares_its_clones() {
    let algebra = Algebra::placed(1);
    check(24, products(any_axis()), |Product { a, x, mask: old }| {
        let expected = a.spmv(&x, &algebra);
        for ctx in contexts() {
            let x = x.sparse(&ctx);
            for (layout, a) in a.every_layout(&ctx) {
                for is_shared in [false, true] {
                    for mut y in old.every_format(&ctx) {
                        let was_dense = matches!(y, ClVector::Dense(_));
                        let clone = is_shared.then(|| y.clone());
                        let outcome = a.spmv_into(&x, &algebra.semiring, &mut y);
                        let y = expected.verified(outcome.map(|()| y), layout);
                        assert!(!was_dense || matches!(y, ClVector::Dense(_)));
                        if let Some(clone) = clone {
                            old.assert_is(Ok(clone), layout);
                        }
                    }
                }
            }
        }
    });
}

/// Pushes and pulls. The formats are left to the tests above, since each costs its own programs.
fn check_both_directions(inputs: impl Strategy<Value = Product>, algebra: Integers) {
    check(32, inputs, |Product { a, x, mask }| {
        for ctx in contexts() {
            let layouts = Layout::BOTH_WAYS;
            check_spmv(&ctx, &layouts, (&a, &x, &mask), &algebra);
        }
    });
}

#[test]
fn partial_halves_drop_products_and_sums() {
    check_both_directions(products(small_axis()), Algebra::dropping_zeros());
}

#[test]
fn halves_over_options_see_absent_vector_entries() {
    for fallback in [Some(7), None] {
        check_both_directions(products(small_axis()), Algebra::defaulting(fallback));
    }
}

#[test]
fn first_takes_the_lowest_inner_index() {
    for floor in [-2, 3] {
        check_both_directions(products(small_axis()), Algebra::first_above(floor));
    }
}

#[test]
fn a_settled_sum_is_the_whole_sum() {
    for cap in [2, 8] {
        check_both_directions(products(small_axis()), Algebra::capped(cap));
    }
}

#[test]
fn boolean_products_find_any_pair() {
    let holds = op!(|x: i32, a: i32| x > a + 2);
    check(32, products(any_axis()), |Product { a, x, mask }| {
        let a = a.t();
        let expected = x.spmspv(&a, &Algebra::any(&holds));
        for ctx in contexts() {
            let layouts = a.every_layout(&ctx).into_iter();
            for (layout, a) in layouts.filter(|(layout, _)| layout.is_sparse()) {
                for x in x.every_format(&ctx) {
                    expected.assert_is(x.spmspv_bool(&a, &holds), (layout, &x));
                    every_mask(&ctx, &mask, |kept, negated| {
                        a.clear_cache();
                        let y = x.spmspv_masked_bool(&a, &holds, kept);
                        (expected.masked(&mask, negated)).assert_is(y, (layout, &x, kept));
                    });
                }
            }
        }
    });
}
