//! Random maps against the model.

use std::collections::HashSet;

use sparsecl::Element;
use sparsecl::prelude::*;

use super::{COO, above, driven_by_left, intersecting, is_sparse, pairs, short_axis, tripled};
use crate::model::strategy::{any_axis, check, matrices, skewed_square, small_integer};
use crate::model::*;
use crate::support::contexts;
use crate::vector_map::{at_least_one, by_side, decided_by_capture, difference};

type Visit<'a, C> = &'a dyn Fn(&ClMatrix<i32>, &ClMatrix<i32>, ClMatrix<C>);

/// Checks `map2` on both schedules and every pair of layouts, and shows `visit` each result.
fn check_layouts<C: Element>(
    (left, right): &(Matrix<i32>, Matrix<i32>),
    f: &Op<(Option<i32>, Option<i32>), Option<C>>,
    visit: Visit<C>,
) {
    let expected = left.map2(right, &**f);
    for ctx in contexts() {
        let rights = right.every_layout(&ctx);
        for (left_layout, l) in left.every_layout(&ctx) {
            for (right_layout, r) in &rights {
                visit(&l, r, expected.verified(l.map2(r, f), (left_layout, right_layout, f)));
            }
        }
    }
}

#[test]
fn captures_may_decide_any_kind_of_position() {
    check(24, (pairs(short_axis()), 0..16_u32), |(operands, kinds)| {
        check_layouts(&operands, &decided_by_capture(kinds), &|_, _, _| ());
    });
}

#[test]
fn every_pair_of_variants_agrees_for_each_class_of_closure() {
    let column = |step| Matrix::from_fn((90, 1), |i, _| (i % step == 0).then_some(i as i32));
    let operands = (column(2), column(3));
    let seen = std::cell::RefCell::new(HashSet::new());
    let filling = decided_by_capture(0b1111);
    for f in [difference(), intersecting(), driven_by_left(), filling] {
        check_layouts(&operands, &f, &|l, r, _| {
            seen.borrow_mut().insert((l.format(), r.format()));
        });
        assert_eq!(seen.take().len(), 25);
    }
    let mixed = op!(|l: Option<i32>, r: Option<i32>| Some((l? as u8, f64::from(r?) / 2.0)));
    let right = operands.1.map_values(|value| value as f32);
    let expected = operands.0.map2(&operands.1, &*mixed);
    let from_floats = op!(|l: Option<i32>, r: Option<f32>| mixed(l, r.map(|r| r as i32)));
    for ctx in contexts() {
        let rights = right.every_layout(&ctx);
        for (layout, l) in operands.0.every_layout(&ctx) {
            for (right_layout, r) in &rights {
                expected.assert_is(l.map2(r, &from_floats), (layout, right_layout));
            }
        }
    }
}

#[test]
fn a_union_of_sparse_matrices_is_sparse() {
    check(24, pairs(any_axis()), |(left, right)| {
        let expected = left.map2(&right, &*difference());
        for ctx in contexts() {
            let sparse = |model: &Matrix<i32>| {
                let layouts = model.layouts().into_iter().filter(|l| l.is_sparse());
                Vec::from_iter(layouts.map(|layout| (layout, model.upload(&ctx, layout))))
            };
            let rights = sparse(&right);
            for (layout, l) in sparse(&left) {
                for (right_layout, r) in &rights {
                    let result = l.map2(r, &difference());
                    assert!(is_sparse(&expected.verified(result, (layout, right_layout))));
                }
            }
        }
    });
}

#[test]
fn an_intersection_with_a_sparse_matrix_is_sparse() {
    let visit: Visit<i32> = &|l, r, result| {
        assert_eq!(is_sparse(&result), is_sparse(l) || is_sparse(r), "{l:?}, {r:?}");
    };
    check(16, pairs(short_axis()), |operands| check_layouts(&operands, &intersecting(), visit));
    check(12, pairs(any_axis()), |operands| check_layouts(&operands, &intersecting(), visit));
}

#[test]
fn a_map_driven_by_the_left_keeps_its_format() {
    check(16, pairs(any_axis()), |(left, right)| {
        let expected = left.map2(&right, &*driven_by_left());
        let [ctx, _] = contexts();
        let rights = right.every_layout(&ctx);
        for (layout, l) in left.every_layout(&ctx).iter().filter(|(l, _)| l.is_sparse()) {
            for (_, r) in rights.iter().filter(|(_, r)| r.nnz() >= l.nnz()) {
                let result = expected.verified(l.map2(r, &driven_by_left()), (layout, r));
                assert_eq!(result.format(), l.format());
            }
        }
    });
}

#[test]
fn operands_and_result_may_all_differ_in_type() {
    let masking = op!(|l: Option<bool>, r: Option<(u8, f64)>| {
        let (count, weight) = r?;
        (l.is_none() || count > 1).then_some((weight as f32 - 0.5, l.is_some(), count as i16))
    });
    check(12, pairs(any_axis()), |(left, right)| {
        let right = right.map_values(|v| (v.unsigned_abs() as u8, f64::from(v)));
        let expected = left.pattern().map2(&right, &*masking);
        let [_, ctx] = contexts();
        let r = right.upload(&ctx, COO);
        for (layout, l) in left.every_layout(&ctx) {
            expected.assert_is(l.pattern().map2(&r, &masking), layout);
        }
    });
}

#[test]
fn a_transpose_shares_arrays_but_not_positions() {
    let model = skewed_square(40, 150, small_integer);
    let [ctx, _] = contexts();
    for (layout, a) in model.every_layout(&ctx) {
        for f in [difference(), intersecting()] {
            (model.map2(&model.t(), &*f)).assert_is(a.map2(&a.t(), &f), layout);
            (model.map2(&model, &*f)).assert_is(a.map2(&a, &f), layout);
        }
    }
}

#[test]
fn at_least_one_tells_the_sides_apart() {
    let f = by_side();
    check(16, pairs(any_axis()), |(left, right)| {
        let expected = left.map2(&right, |l, r| f(at_least_one(l, r)?));
        let [_, ctx] = contexts();
        let (l, r) = (left.upload(&ctx, COO), right.upload(&ctx, COO));
        expected.assert_is(l.map2_at_least_one(&r, &f), "COO");
    });
}

#[test]
fn map_keeps_the_format() {
    check(24, (matrices(any_axis()), -5..5), |(model, floor)| {
        for f in [tripled(), above(floor)] {
            let expected = model.map(&*f);
            for (layout, a) in contexts().iter().flat_map(|ctx| model.every_layout(ctx)) {
                let result = expected.verified(a.map(&f), (layout, &f));
                assert_eq!((result.format(), is_sparse(&result)), (a.format(), is_sparse(&a)));
            }
        }
    });
}

#[test]
fn map_may_fill() {
    check(16, matrices(short_axis()), |model| {
        let default = 5;
        let positive = op!(|v: Option<i32>| Some(v.unwrap_or(default)).filter(|v| *v > 0));
        for (layout, a) in contexts().iter().flat_map(|ctx| model.every_layout(ctx)) {
            model.map(&*positive).assert_is(a.map(&positive), layout);
        }
    });
}

#[test]
fn map_indexed_sees_each_entry_at_its_row_and_column() {
    let labelled = op!(|i: u32, j: u32, v: i32| (v != 0).then_some((i, j, v as i8)));
    let summed = op!(|i: u32, j: u32, v: i32| Some(u64::from(i) * 3 + u64::from(j) + v as u64));
    check(24, matrices(any_axis()), |model| {
        // The kernel is the same on both schedules, so each closure takes one of them.
        let [cpu, gpu] = contexts();
        for (layout, a) in model.every_layout(&cpu) {
            let result = (model.map_indexed(&*labelled)).verified(a.map_indexed(&labelled), layout);
            assert_eq!(result.format(), a.format());
        }
        for (layout, a) in model.every_layout(&gpu) {
            (model.map_indexed(&*summed)).assert_is(a.map_indexed(&summed), layout);
        }
    });
}

#[test]
fn vectors_have_map_indexed_too() {
    let ([ctx, _], f) = (contexts(), op!(|i: u32, v: i32| (v > 0).then_some(i)));
    check(16, matrices(any_axis()), |model| {
        let expected = model.map_indexed(|i, _, v| f(i, v)).column(0);
        for x in model.column(0).every_format(&ctx) {
            expected.assert_is(x.map_indexed(&f), &x);
        }
    });
}

#[test]
fn one_sided_entries_keep_their_sign() {
    let [ctx, _] = contexts();
    let a = Matrix::new((3, 3), [(0, 1, 5), (1, 2, 3), (2, 2, 4)]).upload(&ctx, Layout::BY_ROWS);
    let skew = a.map2(&a.t(), &difference()).unwrap();
    insta::assert_snapshot!(skew.snapshot().unwrap(), @r"
    matrix 3 x 3, 5 entries
    [0, 1] 5
    [1, 0] -5
    [1, 2] 3
    [2, 1] -3
    [2, 2] 0
    ");
}
