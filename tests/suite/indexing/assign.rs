//! Masked assignment, single entries, and equality.

use proptest::prelude::Strategy;
use sparsecl::Error;
use sparsecl::prelude::*;

use super::any_bits;
use crate::model::strategy::{any_axis, check, matrices, matrix, skewed_square, vector};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_context, fresh_contexts};

pub fn mask<M>(of: &M, negated: bool) -> Mask<'_, M> {
    if negated { Mask::not(of) } else { Mask::of(of) }
}

#[test]
fn vectors_follow_the_model() {
    let operands = any_axis().prop_flat_map(|axis| [(); 3].map(|()| vector(&axis, any_bits)));
    check(30, (operands, proptest::bool::ANY), |([model, given, kept], negated)| {
        let sevens = match negated {
            true if model.len == VAST => None,
            true => Some(Vector::from_fn(model.len, |_| Some(7))),
            false => Some(kept.map(|kept| kept.and(Some(7)))),
        };
        for ctx in contexts() {
            for of in kept.every_format(&ctx) {
                for source in given.every_format(&ctx) {
                    for mut x in model.every_format(&ctx) {
                        let case = format!("{x:?} {source:?} {of:?}");
                        let done = x.assign(&source, mask(&of, negated));
                        model.assigned(&given, &kept, negated).assert_is(done.map(|()| x), case);
                    }
                }
                let Some(sevens) = &sevens else { continue };
                for shared in model.every_format(&ctx) {
                    let mut x = shared.clone();
                    let done = x.assign_scalar(7, mask(&of, negated));
                    model
                        .assigned(sevens, &kept, negated)
                        .assert_is(done.map(|()| x), (&shared, &of));
                    model.assert_is(Ok(shared), "the clone");
                }
            }
        }
    });
}

#[test]
fn matrices_follow_the_model() {
    let operands = (any_axis(), any_axis())
        .prop_flat_map(|(rows, columns)| [(); 3].map(|()| matrix(&rows, &columns, any_bits)));
    let choices = (proptest::bool::ANY, 0..99_usize, 0..99_usize);
    check(30, (operands, choices), |([model, given, kept], (negated, first, second))| {
        let (expected, layouts) = (model.assigned(&given, &kept, negated), model.layouts());
        for ctx in contexts() {
            for (k, (layout, mut a)) in model.every_layout(&ctx).into_iter().enumerate() {
                let others = [first, second].map(|turn| layouts[(k + turn) % layouts.len()]);
                let (source, of) = (given.upload(&ctx, others[0]), kept.upload(&ctx, others[1]));
                let done = a.assign(&source, mask(&of, negated));
                expected.assert_is(done.map(|()| a), (layout, others));
            }
        }
    });
}

#[test]
fn a_pattern_can_be_the_target_and_its_own_mask() {
    let ctx = &contexts()[0];
    let x = ClVector::from_options(ctx, &[Some(8), None, None]).unwrap();
    let mut pattern = x.pattern();
    pattern.assign_scalar(false, Mask::not(&x)).unwrap();
    assert_eq!(pattern.to_pairs().unwrap(), [(0, true), (1, false), (2, false)]);
    assert_eq!((x.pattern().get(0).unwrap(), x.get(1).unwrap()), (Some(true), None));
}

#[test]
fn an_unshared_dense_target_costs_the_mask() {
    let (shape, dense) = ((300, 300), Layout::Plain(Storage::Dense));
    let (given, kept) = (skewed_square(300, 9000, any_bits), [(100, 7, 0), (5, 150, 0)]);
    let (model, kept) = (Matrix::from_fn(shape, |_, _| Some(1)), Matrix::new(shape, kept));
    for ctx in fresh_contexts() {
        let (mut a, of) = (model.upload(&ctx, dense), kept.upload(&ctx, Layout::BY_ROWS));
        let source = given.upload(&ctx, Layout::BY_ROWS);
        ctx.reset_peak_memory();
        let (memory, before) = (ctx.memory().in_use, ctx.stats());
        a.set(0, 0, Some(2)).unwrap();
        a.assign_scalar(3, Mask::of(&of)).unwrap();
        assert_eq!(ctx.stats().waits, before.waits);
        a.assign(&source, Mask::of(&of)).unwrap();
        assert_eq!(a.get(100, 7).unwrap(), given.get((100, 7)));
        assert!(ctx.stats().bytes_downloaded < before.bytes_downloaded + 32);
        assert!(ctx.memory().peak < memory + 10_000, "{:?}", ctx.memory());
        let mut expected = model.assigned(&given, &kept, false);
        expected.entries.insert((0, 0), 2);
        expected.assert_is(Ok(a), "the target");
    }
}

#[test]
fn single_entries_follow_the_model() {
    check(15, matrices(any_axis()), |model| {
        let (rows, columns) = model.shape;
        let corners = (rows * columns > 0).then(|| [(0, 0), (rows - 1, columns - 1)]);
        let stored = model.entries.keys().nth(model.entries.len() / 2).copied();
        for ctx in contexts() {
            for (layout, mut a) in model.every_layout(&ctx) {
                let (mut model, values) = (model.clone(), [None, Some(9), None]);
                for ((i, j), value) in
                    stored.into_iter().chain(corners.into_iter().flatten()).zip(values)
                {
                    assert_eq!(a.get(i, j).unwrap(), model.get((i, j)), "{layout:?}");
                    a.set(i, j, value).unwrap();
                    model.entries.remove(&(i, j));
                    model.entries.extend(value.map(|value| ((i, j), value)));
                }
                assert_error!(a.get(rows, 0), Error::IndexOutOfRange { .. });
                assert_error!(a.set(0, columns, None), Error::IndexOutOfRange { .. });
                model.assert_is(Ok(a), layout);
            }
        }
    });
}

#[test]
fn a_tuple_is_set_and_read_whole() {
    let mut x = ClVector::fill(&contexts()[0], 3, (1_u8, 0.5_f64)).unwrap();
    x.set(1, Some((2, -4.0))).unwrap();
    x.set(2, None).unwrap();
    let entries = [0, 1, 2].map(|index| x.get(index).unwrap());
    assert_eq!(entries, [Some((1, 0.5)), Some((2, -4.0)), None]);
}

#[test]
fn unlike_operands_are_refused() {
    let ctx = &contexts()[0];
    let mut x = ClVector::from_dense(ctx, &[1, 2]).unwrap();
    let (same, longer) = (x.clone(), ClVector::empty(ctx, 3).unwrap());
    let foreign = ClVector::empty(&fresh_context(), 2).unwrap();
    assert_error!(x.assign(&longer, Mask::of(&same)), Error::ShapeMismatch { .. });
    assert_error!(x.assign_scalar(0, Mask::not(&longer)), Error::ShapeMismatch { .. });
    assert_error!(x.assign(&foreign, Mask::of(&same)), Error::ContextMismatch { .. });
    assert_error!(x.equals(&foreign), Error::ContextMismatch { .. });
    assert_eq!(x.to_pairs().unwrap(), [(0, 1), (1, 2)]);
    assert!(!longer.equals(&ClVector::empty(ctx, 2).unwrap()).unwrap());
}

#[test]
fn equality_sees_each_value_and_position() {
    let model = skewed_square(30, 120, any_bits);
    let (mut changed, mut moved) = (model.clone(), model.clone());
    *changed.entries.get_mut(&(10, 29)).unwrap() += 1;
    let free = (0..30).map(|j| (29, j)).find(|&at| model.get(at).is_none());
    let value = moved.entries.remove(&(10, 0)).unwrap();
    moved.entries.insert(free.unwrap(), value);
    for ctx in contexts() {
        for other in [&model, &changed, &moved] {
            for (_, a) in model.every_layout(&ctx) {
                for (_, b) in other.every_layout(&ctx) {
                    assert_eq!(a.equals(&b).unwrap(), *other == model, "{a:?} {b:?}");
                }
            }
        }
    }
}
