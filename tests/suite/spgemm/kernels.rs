//! Each kernel of the matrix products, on inputs that are small enough for a simulator.

use sparsecl::{Mask, Op, Schedule, op};

use super::{Operands, frugal_contexts};
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{builder, contexts, open};

const DENSE: Layout = Layout::Plain(Storage::Dense);

/// Row i has i² + 1 entries, so that the rows fall into every bin and beyond.
fn graded(rows: usize, width: usize) -> Operands {
    let inner = rows * rows;
    let b =
        (0..inner).flat_map(|k| (0..2).map(move |e| (k, (k * 37 + e * 501) % width, k as i32 % 5)));
    Operands {
        a: Matrix::from_fn((rows, inner), |i, k| (k <= i * i).then_some(k as i32 % 3)),
        b: Matrix::new((inner, width), b),
        mask: Matrix::from_fn((rows, width), |i, j| ((i + j) % 37 == 0).then_some(0)),
    }
}

#[test]
fn rows_of_every_bin_and_batches() {
    for ctx in frugal_contexts() {
        graded(10, 1000).check(&ctx, &[[Layout::BY_ROWS; 3]], &Algebra::dropping_zeros());
    }
}

#[test]
fn full_sized_work_groups() {
    let ctx = open(builder(Schedule::Gpu).work_group_size(256));
    let operands = graded(20, 600);
    let (a, b) = (&operands.a, &operands.b);
    let algebra = Algebra::placed(1);
    let [left, right] = [a, b].map(|model| model.upload(&ctx, Layout::BY_ROWS));
    (a.spgemm(b, &algebra)).assert_is(left.spgemm(&right, &algebra.semiring), "sparse");

    let full = Matrix::from_fn((20, 20), |i, j| Some((i * j % 7) as i32));
    let dense = full.upload(&ctx, DENSE);
    (full.spgemm(&full, &algebra)).assert_is(dense.spgemm(&dense, &algebra.semiring), "dense");
}

#[test]
fn a_symbolic_pass() {
    let a = skewed_square(12, 50, small_integer);
    let operands = Operands { mask: a.t(), b: a.clone(), a };
    let [ctx, _] = contexts();
    operands.check(&ctx, &[[Layout::BY_ROWS; 3]], &Algebra::placed(1));
}

/// Rows of 0 to 1,400 products, in widths for near and far accumulators, and for hashing.
#[test]
fn light_rows_and_hashed_rows() {
    let (lengths, [ctx, _]) = ([0, 1, 2, 4, 9, 23, 62, 70], contexts());
    let a = Matrix::from_fn((8, 70), |i, k| (k < lengths[i]).then_some(k as i32 % 3));
    for (width, step) in [(500, 1), (1000, 2), (VAST, VAST / 500)] {
        let row =
            |k| (0..k * 7 % 41).map(move |e| (k, (k * 37 + e * 11) % 500 * step, e as i32 % 5));
        let b = Matrix::new((70, width), (0..70).flat_map(row));
        let mask = Matrix::new((8, width), (0..160).map(|e| (e % 8, e * 3 * step, 0)));
        let operands = Operands { a: a.clone(), b, mask };
        for algebra in [Algebra::placed(1), Algebra::dropping_zeros()] {
            operands.check(&ctx, &[[Layout::BY_ROWS; 3]], &algebra);
        }
        let [left, right] = [&a, &operands.b].map(|model| model.upload(&ctx, Layout::BY_ROWS));
        let algebra = Algebra::placed(1);
        let plan = left.times(&right, &algebra.semiring).plan().unwrap();
        a.spgemm(&operands.b, &algebra).assert_is(plan.eval(&left, &right), "kept");
    }
}

/// Runs of rows are shifts of their first, up to an entry that is missing, added or moved.
#[test]
fn shifted_rows() {
    let band = |steps: &'static [usize], flaw: [usize; 3]| {
        let has =
            move |i: usize, j: usize| steps.contains(&(j + 20).wrapping_sub(i)) && i / 20 != 5;
        let is_flaw = move |i, j| i == flaw[0] && flaw[1..].contains(&j);
        Matrix::from_fn((200, 200), |i, j| {
            (has(i, j) != is_flaw(i, j)).then(|| small_integer((7 * i + j) as u32))
        })
    };
    let (a, b) =
        (band(&[0, 19, 21, 40], [70, 69, 72]), band(&[18, 19, 20, 21, 39], [150, 150, 150]));
    // One worker takes all rows in one chunk.
    let ctx = open(builder(Schedule::Cpu).grain(1 << 16));
    let last = Algebra::plain(op!(|l: i32, r: i32| l - 3 * r), op!(|_, q| q));
    for (a, b, algebra) in [(&a, &b, &Algebra::placed(1)), (&b, &a, &last), (&a, &a, &last)] {
        let [left, right] = [a, b].map(|model| model.upload(&ctx, Layout::BY_ROWS));
        a.spgemm(b, algebra).assert_is(left.spgemm(&right, &algebra.semiring), "shifted");
        let plan = left.times(&right, &algebra.semiring).plan().unwrap();
        a.spgemm(b, algebra).assert_is(plan.eval(&left, &right), "kept");
    }
}

/// The first mask is selective. The second makes the `gpu` schedule take its dots in batches.
#[test]
fn dot_products() {
    let a = Matrix::from_fn((30, 4), |i, k| Some((i * k % 7) as i32));
    let algebra = Algebra::placed(1);
    for ctx in frugal_contexts() {
        let left = a.upload(&ctx, Layout::BY_ROWS);
        for step in [97, 3] {
            let mask = Matrix::from_fn((30, 30), |i, j| ((30 * i + j) % step == 0).then_some(0));
            let ours = mask.upload(&ctx, Layout::BY_ROWS);
            let product = left.spgemm_masked(&left.t(), &algebra.semiring, Mask::of(&ours));
            (a.spgemm(&a.t(), &algebra).masked(&mask, false)).assert_is(product, step);
        }
    }
}

/// 127 terms take a span of every width. Of the sums, only the first has a known identity, and the
/// last shows the order of the terms. The mask is selective, yet has more entries than terms.
#[test]
fn full_operands_are_sampled_at_a_mask() {
    let a = Matrix::from_fn((48, 127), |i, k| Some(((i + 3) * k % 11) as i32));
    let mask = Matrix::from_fn((48, 48), |i, j| ((48 * i + j) % 17 == 0).then_some(0));
    let [ctx, _] = contexts();
    let (left, wanted) = (a.upload(&ctx, DENSE), mask.upload(&ctx, Layout::BY_ROWS));
    let sums: [Op<(i32, i32), i32>; 3] = [op!(|p, q| p + q), op!(|p, q| p + q + 1), op!(|_, q| q)];
    for (case, add) in sums.into_iter().enumerate() {
        let algebra = Algebra::plain(op!(|l: i32, r: i32| l - 3 * r), add);
        let product = left.spgemm_masked(&left.t(), &algebra.semiring, Mask::of(&wanted));
        (a.spgemm(&a.t(), &algebra).masked(&mask, false)).assert_is(product, case);
    }
}

#[test]
fn dense_operands() {
    let a = Matrix::from_fn((9, 7), |i, k| (i != k).then_some((i + 2 * k) as i32));
    let b = Matrix::from_fn((7, 37), |k, j| Some((k * j % 5) as i32));
    let algebra = Algebra::placed(1);
    for ctx in frugal_contexts() {
        for layout in [DENSE, Layout::BY_ROWS] {
            let product = a.upload(&ctx, layout).spgemm(&b.upload(&ctx, DENSE), &algebra.semiring);
            a.spgemm(&b, &algebra).assert_is(product, layout);
        }
    }
}

/// Rows of the mask and of B are on both sides of the lengths that fit a vector register.
#[test]
fn thin_rows_are_compared() {
    let band = |lengths: &'static [usize]| {
        let has = move |i: usize, j: usize| (i..i + lengths[i % lengths.len()]).contains(&j);
        Matrix::from_fn((320, 320), |i, j| has(i, j).then(|| small_integer((i * j) as u32)))
    };
    let mut operands = Operands {
        a: band(&[3, 0, 5, 2]),
        b: band(&[1, 4, 0, 6, 2, 3, 1, 1, 1]),
        mask: band(&[7, 1, 1, 0, 4, 1, 1, 2]),
    };
    // One row of A is longer than a block.
    operands.a.entries.extend((0..300).map(|k| ((280, k), 1)));
    let [ctx, _] = contexts();
    for algebra in [Algebra::placed(1), Algebra::dropping_zeros()] {
        operands.check(&ctx, &[[Layout::BY_ROWS; 3]], &algebra);
    }
}

#[test]
fn a_dense_negated_mask_is_tested_in_place() {
    let a = Matrix::from_fn((9, 12), |i, k| ((i + k) % 5 == 0).then_some(k as i32));
    let b = Matrix::from_fn((12, 14), |k, j| ((k + j) % 4 == 0).then_some(j as i32));
    let layouts = [DENSE, Layout::Transposed(Storage::Dense)];
    let layouts = layouts.map(|mask| [Layout::BY_ROWS, Layout::BY_ROWS, mask]);
    for ctx in contexts() {
        for stored in [2, 5, 7] {
            let mask = Matrix::from_fn((9, 14), |i, j| ((3 * i + j) % 7 < stored).then_some(0));
            let (a, b) = (a.clone(), b.clone());
            Operands { a, b, mask }.check(&ctx, &layouts, &Algebra::placed(1));
        }
    }
}
