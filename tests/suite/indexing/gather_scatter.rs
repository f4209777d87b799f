//! `iota`, `fill`, `gather` and `scatter`.

use proptest::prelude::{Just, Strategy};
use sparsecl::Error;
use sparsecl::prelude::*;

use super::{any_bits, combiners, indices};
use crate::model::strategy::{any_axis, check, vector};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_context, fresh_contexts};

/// A vector, indices into it, and a value for each index.
fn operands() -> impl Strategy<Value = (Vector<i32>, Vector<u32>, Vector<i32>)> {
    let target = any_axis().prop_flat_map(|axis| vector(&axis, any_bits));
    (target, any_axis()).prop_flat_map(|(x, axis)| {
        let indices = indices(&axis, x.len, x.entries.keys().copied().take(9).collect());
        (Just(x), indices, vector(&axis, any_bits))
    })
}

#[test]
fn iota_and_fill() {
    for ctx in contexts() {
        for len in [0, 1, 100] {
            Vector::from_fn(len, |i| Some(i as u32)).assert_is(ClVector::iota(&ctx, len), len);
            Vector::from_fn(len, |_| Some(-7)).assert_is(ClVector::fill(&ctx, len, -7), len);
            let filled = ClMatrix::fill(&ctx, (3, len), 5);
            Matrix::from_fn((3, len), |_, _| Some(5)).assert_is(filled, len);
        }
        assert_error!(ClVector::iota(&ctx, 2 * VAST), Error::TooLarge { .. });
        assert_error!(ClMatrix::fill(&ctx, (VAST, 2), 0), Error::TooLarge { .. });
    }
}

#[test]
fn gather_follows_the_model() {
    check(60, operands(), |(model, chosen, _)| {
        for ctx in contexts() {
            for x in model.every_format(&ctx) {
                for indices in chosen.every_format(&ctx) {
                    (model.gather(&chosen)).assert_is(x.gather(&indices), (&x, &indices));
                }
            }
        }
    });
}

#[test]
fn scatter_follows_the_model() {
    for combine in combiners() {
        check(40, operands(), |(model, chosen, given)| {
            let expected = model.scatter(&chosen, &given, &combine);
            for ctx in contexts() {
                for indices in chosen.every_format(&ctx) {
                    for values in given.every_format(&ctx) {
                        for mut x in model.every_format(&ctx) {
                            let case = format!("{combine:?} {x:?} {indices:?} {values:?}");
                            let done = x.scatter(&indices, &values, &combine);
                            expected.assert_is(done.map(|()| x), case);
                        }
                    }
                }
            }
        });
    }
}

#[test]
fn a_closure_that_counts_meets_every_value() {
    let count = op!(|count, _| count + 1);
    for ctx in contexts() {
        let labels = ClVector::from_dense(&ctx, &[0, 0, 0, 1, 1]).unwrap();
        for len in [2, VAST] {
            for mut sizes in Vector::new(len, [(0, 0), (1, 0)]).every_format(&ctx) {
                sizes.scatter(&labels, &labels, &count).unwrap();
                assert_eq!(sizes.to_pairs().unwrap(), [(0, 3), (1, 2)]);
            }
        }
        let ones = (0..500).map(|k| (k % 5 / 3, 1));
        let sizes = ClVector::from_pairs_with(&ctx, 2, ones.clone(), &count).unwrap();
        assert_eq!(sizes.to_pairs().unwrap(), [(0, 300), (1, 200)]);
        let sizes =
            ClMatrix::from_triplets_with(&ctx, (2, 2), ones.map(|(i, v)| (i, 1, v)), &count);
        assert_eq!(sizes.unwrap().to_triplets().unwrap(), [(0, 1, 300), (1, 1, 200)]);
    }
}

#[test]
fn scatter_min_leaves_a_clone_alone() {
    for ctx in contexts() {
        let mut x = ClVector::from_options(&ctx, &[Some(9), None, None]).unwrap();
        let (before, pattern) = (x.clone(), x.pattern());
        let indices = ClVector::from_dense(&ctx, &[0, 0, 0, 2]).unwrap();
        let values = ClVector::from_dense(&ctx, &[4, 2, 7, 1]).unwrap();
        (x.scatter(&indices, &values, &op!(|p, q| p.min(q)))).unwrap();
        assert_eq!(x.to_pairs().unwrap(), [(0, 2), (2, 1)]);
        assert_eq!(before.to_options().unwrap(), [Some(9), None, None]);
        assert_eq!(pattern.to_options().unwrap(), [Some(true), None, None]);
    }
}

#[test]
fn an_index_out_of_range_is_named_and_changes_nothing() {
    for ctx in contexts() {
        for (len, stray) in [(0, 0), (40, 40), (40, u32::MAX), (VAST, u32::MAX)] {
            let model = Vector::new(len, (0..len.min(40)).map(|i| (i, i as i32)));
            let chosen = Vector::from_fn(50, |k| Some(if k == 33 { stray } else { 0 }));
            let (indices, values) = (chosen.dense(&ctx), ClVector::fill(&ctx, 50, 1).unwrap());
            let message = format!("position ({stray}, 0) is out of range for the shape {len}×1");
            for mut x in model.every_format(&ctx) {
                assert_error!(x.gather(&indices), Error::IndexOutOfRange { .. }, message);
                for combine in combiners() {
                    let done = x.scatter(&indices, &values, &combine);
                    assert_error!(done, Error::IndexOutOfRange { .. }, message);
                }
                model.assert_is(Ok(x), "the target");
            }
        }
    }
}

#[test]
fn a_failed_scatter_changes_nothing() {
    let (ctx, model) = (&contexts()[0], Vector::new(2, [(0, 5), (1, i32::MAX)]));
    let (mut x, indices) = (model.dense(ctx), ClVector::iota(ctx, 2).unwrap());
    let (ones, add) =
        (ClVector::fill(ctx, 2, 1).unwrap(), op!(|p: i32, q| p.checked_add(q).unwrap()));
    assert_error!(x.scatter(&indices, &ones, &add), Error::Closure { .. });
    let too_few = ClVector::fill(ctx, 1, 1).unwrap();
    assert_error!(x.scatter(&indices, &too_few, &add), Error::ShapeMismatch { .. });
    let foreign = ClVector::from_dense(&fresh_context(), &[0, 1]).unwrap();
    assert_error!(x.scatter(&foreign, &ones, &add), Error::ContextMismatch { .. });
    assert_error!(x.gather(&foreign), Error::ContextMismatch { .. });
    model.assert_is(Ok(x), "the target");
}

#[test]
fn a_scatter_into_an_unshared_target_costs_its_pairs() {
    let model = Vector::from_fn(50_000, |i| (i > 0).then_some(7));
    let chosen = Vector::from_fn(50_000, |k| Some(k as u32 / 2));
    let given = Vector::new(50_000, [(0, 1), (8, 2), (9, 3)]);
    for (ctx, combine) in fresh_contexts().into_iter().zip(combiners()) {
        let (mut x, indices, values) = (model.dense(&ctx), chosen.dense(&ctx), given.sparse(&ctx));
        ctx.reset_peak_memory();
        let (memory, waits) = (ctx.memory().in_use, ctx.stats().waits);
        x.scatter(&indices, &values, &combine).unwrap();
        assert!(ctx.stats().waits <= waits + 2);
        assert!(ctx.memory().peak < memory + 10_000, "{:?}", ctx.memory());
        (model.scatter(&chosen, &given, &combine)).assert_is(Ok(x), "the target");
    }
}
