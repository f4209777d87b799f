//! The Kronecker product.

use proptest::prelude::{Just, Strategy, prop_oneof};
use sparsecl::prelude::*;
use sparsecl::{ClosureFault, Error, Schedule};

use crate::matrix_map::intersecting;
use crate::model::strategy::{Axis, check, matrices};
use crate::model::*;
use crate::support::{assert_error, builder, contexts, fresh_contexts, open};
use crate::vector_map::{Binary, decided_by_capture, difference, dividing};

const COO: Layout = Layout::Plain(Storage::Coo);

fn operands() -> impl Strategy<Value = (Matrix<i32>, Matrix<i32>)> {
    let axis = prop_oneof![1 => Just(0), 4 => Just(1), 12 => 2..9_usize].prop_map(Axis::of);
    (matrices(axis.clone()), matrices(axis))
}

fn check_layouts(left: &Matrix<i32>, right: &Matrix<i32>, f: &Binary) {
    let expected = left.kronecker(right, &**f);
    for ctx in contexts() {
        let rights = right.every_layout(&ctx);
        for (left_layout, l) in left.every_layout(&ctx) {
            for (right_layout, r) in &rights {
                expected.assert_is(l.kronecker(r, f), (left_layout, right_layout, f));
            }
        }
    }
}

#[test]
fn every_pair_of_layouts_gives_the_same_product() {
    check(24, (operands(), 0..16_u32), |((left, right), kinds)| {
        for f in [intersecting(), decided_by_capture(kinds)] {
            check_layouts(&left, &right, &f);
        }
    });
    let column = |step| Matrix::from_fn((12, 1), |i, _| (i % step == 0).then_some(i as i32));
    check_layouts(&column(2), &column(5), &decided_by_capture(0b1110));
}

#[test]
fn any_mix_of_present_and_absent_pairs_may_give_entries() {
    check(24, operands(), |(left, right)| {
        for (ctx, kinds) in contexts().iter().flat_map(|ctx| (0..16).map(move |k| (ctx, k))) {
            let f = decided_by_capture(kinds);
            let result = (left.upload(ctx, COO)).kronecker(&right.upload(ctx, COO), &f);
            left.kronecker(&right, &*f).assert_is(result, kinds);
        }
    });
}

#[test]
fn a_closure_that_fills_reaches_every_position_once() {
    let kinds = op!(|l: Option<bool>, r: Option<f32>| Some((l.is_some(), r.unwrap_or(-1.0))));
    let left = Matrix::new((3, 2), [(0, 1, 1), (2, 0, 1)]);
    let right = Matrix::new((2, 4), [(1, 1, 0.5), (1, 3, 0.0)]);
    let [ctx, _] = contexts();
    let l = left.upload(&ctx, Layout::BY_ROWS).pattern();
    let result = l.kronecker(&right.upload(&ctx, Layout::BY_COLUMNS), &kinds);
    let result = (left.pattern().kronecker(&right, &*kinds)).verified(result, "filled");
    assert_eq!((result.format(), result.nnz()), (Format::Dense, 48));
}

#[test]
fn cost_follows_the_result() {
    let side = 60_000;
    let few = Matrix::new((side, side), [(0, 5, 2), (7, 0, 3), (side - 1, side - 1, 4)]);
    let pairs = few.triplets().into_iter().flat_map(|(i, j, l)| {
        let pair = move |(k, m, r)| (i * side + k, j * side + m, l - r);
        few.triplets().into_iter().map(pair)
    });
    let square = Matrix::new((side * side, side * side), pairs);
    // One row and one column of a result with nine million lines.
    let tall = Matrix::new((3000, 1), [(1234, 0, 5)]);
    let cross = (0..3000).flat_map(|k| [(1234 * 3000 + k, 0, 5), (k * 3000 + 1234, 0, -5)]);
    let mut cross = Matrix::new((3000 * 3000, 1), cross);
    cross.entries.insert((1234 * 3001, 0), 0);

    for ctx in fresh_contexts() {
        let (a, b) = (few.upload(&ctx, COO), tall.upload(&ctx, COO));
        square.assert_is(a.kronecker(&a, &intersecting()), "intersection");
        cross.assert_is(b.kronecker(&b, &difference()), "union");
        // Only the captured value says that pairs with an absent side give nothing.
        let call = || a.kronecker(&a, &decided_by_capture(0b1000));
        square.map(|v| v.filter(|v| *v != 1)).assert_is(call(), "captured");
        let waits = ctx.stats().waits;
        _ = call().unwrap();
        assert!(ctx.stats().waits <= waits + 2);
        assert!(ctx.memory().peak < 1 << 20, "{:?}", ctx.memory());
    }
}

#[test]
fn sizes_that_overflow_are_errors() {
    let [ctx, other] = contexts();
    let square = |a: &ClMatrix<i32>| a.kronecker(a, &intersecting());
    let row = ClMatrix::from_dense(&ctx, (1, 70_000), &[1; 70_000]).unwrap();
    assert_error!(
        square(&row),
        Error::TooLarge { .. },
        "the number of columns is 4900000000, above the limit of 4294967295"
    );
    let block = ClMatrix::from_dense(&ctx, (256, 256), &[1; 1 << 16]).unwrap();
    assert_error!(square(&block), Error::TooLarge { size: 0x1_0000_0000, .. });
    let empty = |ctx, shape| ClMatrix::<i32>::empty(ctx, shape).unwrap();
    assert_error!(square(&empty(&ctx, (VAST, 1))), Error::TooLarge { .. });
    assert_error!(
        row.kronecker(&empty(&other, (1, 1)), &intersecting()),
        Error::ContextMismatch { .. }
    );
}

#[test]
fn a_closure_fails_only_on_pairs_that_occur() {
    let [ctx, _] = contexts();
    let upload = |values: &[Option<i32>]| ClMatrix::from_options(&ctx, (1, 2), values).unwrap();
    let (full, gapped) = (upload(&[Some(6), Some(3)]), upload(&[Some(2), None]));
    // Two absent values divide by zero.
    let quotients = Matrix::new((1, 4), [(0, 0, 3), (0, 1, 6), (0, 2, 1), (0, 3, 3)]);
    quotients.assert_is(full.kronecker(&gapped, &dividing(0)), "no two are absent");
    for right in [gapped.clone(), upload(&[Some(0), Some(1)])] {
        assert_error!(
            gapped.kronecker(&right, &dividing(0)),
            Error::Closure { fault: ClosureFault::DivisionByZero, .. }
        );
    }
}

#[test]
fn blocks_follow_the_left_operand() {
    let [ctx, _] = contexts();
    let left = Matrix::new((2, 2), [(0, 1, 10), (1, 0, 20)]).upload(&ctx, Layout::BY_ROWS);
    let right = Matrix::new((1, 2), [(0, 0, 1), (0, 1, 2)]).upload(&ctx, Layout::BY_ROWS);
    let product = left.kronecker(&right, &intersecting()).unwrap();
    insta::assert_snapshot!(product.snapshot().unwrap(), @r"
    matrix 2 x 4, 4 entries
    [0, 2] 9
    [0, 3] 8
    [1, 0] 19
    [1, 1] 18
    ");
}

/// Keeps equal values, a lone `wanted` on the left, and a lone `-wanted` on the right.
fn choosy(wanted: i32, fills: bool) -> Binary {
    op!(|l, r| match (l, r) {
        (Some(l), Some(r)) => (l == r).then_some(l),
        (Some(l), None) => (l == wanted).then_some(-1),
        (None, Some(r)) => (r == -wanted).then_some(-2),
        (None, None) => fills.then_some(-3),
    })
}

mod kernels {
    use super::*;

    #[test]
    fn pairs_that_do_not_fit_in_memory_are_sifted() {
        let left = Matrix::from_fn((7, 8), |i, j| (i != 2 * j).then_some((8 * i + j) as i32));
        let right = Matrix::from_fn((9, 12), |i, j| (i != j).then_some(40 - (12 * i + j) as i32));
        for schedule in [Schedule::Cpu, Schedule::Gpu] {
            // The 6,048 pairs would take at least 5 bytes each.
            let ctx = open(builder(schedule).memory_limit(28_000));
            for (f, layouts) in [
                (choosy(5, true), [Layout::BY_COLUMNS; 2]),
                (choosy(99, false), [COO, Layout::Transposed(Storage::Dense)]),
            ] {
                let (l, r) = (left.upload(&ctx, layouts[0]), right.upload(&ctx, layouts[1]));
                (left.kronecker(&right, &*f)).assert_is(l.kronecker(&r, &f), layouts);
            }
        }
    }
}

#[test]
fn a_lone_entry_that_is_dropped_costs_no_pairs() {
    // 10¹⁰ pairs have an absent side, and one entry gives something there.
    let left = Matrix::from_fn((100_000, 1), |i, _| Some(i as i32 + 1));
    let right = Matrix::new((1, 100_000), [(0, 4, 9)]);
    let lone = (0..100_000).filter(|&j| j != 4).map(|j| (6, j, -1));
    let expected = Matrix::new((100_000, 100_000), lone.chain([(8, 4, 9)]));
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = open(builder(schedule).grain(4096));
        let (l, r) = (left.upload(&ctx, COO), right.upload(&ctx, COO));
        expected.assert_is(l.kronecker(&r, &choosy(7, false)), schedule);

        let tall = ClMatrix::from_triplets(&ctx, (50_000, 1), (0..50_000).map(|i| (i, 0, 7)));
        assert_error!(
            tall.unwrap().kronecker(&r, &choosy(7, false)),
            Error::TooLarge { size: 4_999_950_000, .. }
        );
    }
}

#[test]
#[ignore = "slow"]
fn pairs_of_entries_may_pass_32_bits_if_the_result_does_not() {
    const SIDE: usize = 260;
    let numbered = Matrix::from_fn((SIDE, SIDE), |i, j| Some((i * SIDE + j) as i32));
    let matches = numbered.triplets().into_iter();
    let matches = matches.map(|(i, j, value)| (i * (SIDE + 1), j * (SIDE + 1), value));
    let expected = Matrix::new((SIDE * SIDE, SIDE * SIDE), matches);
    let ctx = open(builder(Schedule::Cpu));
    let a = numbered.upload(&ctx, Layout::BY_ROWS);
    expected.assert_is(a.kronecker(&a, &choosy(0, false)), "equal values");

    let alike = ClMatrix::fill(&ctx, (SIDE, SIDE), 1).unwrap();
    assert_error!(alike.kronecker(&alike, &choosy(0, false)), Error::TooLarge { .. });
}
