//! The forms of operand and the sizes that switch a kernel's accesses on and off.

use sparsecl::Schedule;
use sparsecl::prelude::*;

use super::{COO, DENSE};
use crate::extremum::{PLAIN, gapped};
use crate::matrix_map::intersecting;
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::spgemm::frugal_contexts;
use crate::support::{builder, contexts, open};
use crate::vector_map::decided_by_capture;

const ROWS: Layout = Layout::BY_ROWS;

fn full(shape: (usize, usize)) -> Matrix<i32> {
    Matrix::from_fn(shape, |i, j| Some(((3 * i + j) % 5) as i32))
}

/// A pattern has no array of values, so a kernel that reads one reads a null pointer.
#[test]
#[ignore = "for the simulator"]
fn patterns() {
    let model = skewed_square(20, 170, small_integer).pattern();
    let (x, corner) = (model.column(3), Matrix::new((2, 2), [(1, 0, true)]));
    let algebra = Algebra::plain(op!(|l: bool, r: bool| u32::from(l && r)), op!(|p, q| p + q));
    let either = op!(|l: Option<bool>, r: Option<bool>| l.or(r).map(|_| l == r));
    let placed = op!(|i, j, stored: bool| stored.then_some(i * j));
    let square = model.spgemm(&model, &algebra);
    for ctx in contexts() {
        let order = ClVector::iota(&ctx, 20).unwrap();
        let (sparse_x, small) = (x.sparse(&ctx), corner.upload(&ctx, ROWS).pattern());
        for layout in [ROWS, DENSE] {
            let a = model.upload(&ctx, layout).pattern();
            model.assert_is(a.permute(&order), layout);
            (model.map2(&model.t(), &*either)).assert_is(a.map2(&a.t(), &either), layout);
            (model.map_indexed(&*placed)).assert_is(a.map_indexed(&placed), layout);
            (model.kronecker(&corner, &*either)).assert_is(a.kronecker(&small, &either), layout);
            square.assert_is(a.spgemm(&a, &algebra.semiring), layout);
            let masked = a.spgemm_masked(&a, &algebra.semiring, Mask::of(&a));
            square.masked(&model, false).assert_is(masked, layout);
            for (model, a) in [(&model, &a), (&model.t(), &a.t())] {
                a.clear_cache();
                let y = a.spmv(&sparse_x.pattern(), &algebra.semiring);
                model.spmv(&x, &algebra).assert_is(y, layout);
                (model.aggregate_rows(|_| true)).assert_is(a.rows().all(), layout);
            }
            let mut target = model.upload(&ctx, DENSE);
            target.assign(&a, Mask::of(&a)).unwrap();
            model.assert_is(Ok(target), layout);
        }
    }
}

#[test]
#[ignore = "for the simulator"]
fn every_form_in_maps() {
    let (many, few) = (skewed_square(12, 140, small_integer), full((12, 12)).t());
    let few = few.map_indexed(|i, j, value| ((i + 5 * j) % 29 == 0).then_some(value));
    let placed = op!(|i, j, value: i32| (value != 1).then_some(value + (i * j) as i32));
    for ctx in contexts() {
        for (left, right) in [(&many, &few), (&few, &many), (&full((12, 12)), &few)] {
            for layouts in [[ROWS, ROWS], [DENSE, COO], [COO, DENSE]] {
                let (l, r) = (left.upload(&ctx, layouts[0]), right.upload(&ctx, layouts[1]));
                for f in [intersecting(), decided_by_capture(0b1111)] {
                    (left.map2(right, &*f)).assert_is(l.map2(&r, &f), layouts);
                }
                (left.map_indexed(&*placed)).assert_is(l.map_indexed(&placed), layouts);
            }
        }
        let (whole, models) = (full((9, 13)).map_values(|v| v as f32), [0, 1].map(gapped));
        let mut operands = vec![(&whole, DENSE)];
        for count in [2, 8] {
            operands.resize(count, (&models[count / 8], DENSE));
            PLAIN.check(&ctx, &operands);
        }
    }
}

#[test]
#[ignore = "for the simulator"]
fn kronecker_products_of_many_lines() {
    let left = Matrix::from_fn((40, 3), |i, j| ((i + j) % 4 == 0).then_some(i as i32));
    let right = Matrix::new((2, 2), [(0, 1, 7)]);
    for ctx in contexts() {
        for layout in [ROWS, COO, DENSE] {
            let [l, r] = [&left, &right].map(|model| model.upload(&ctx, layout));
            for f in [intersecting(), decided_by_capture(0b1110)] {
                (left.kronecker(&right, &*f)).assert_is(l.kronecker(&r, &f), layout);
            }
        }
    }
}

/// `a`, with its columns spread over a width that no accumulator spans.
fn widened(a: &Matrix<i32>) -> Matrix<i32> {
    let triplets = a.triplets().into_iter();
    Matrix::new((a.shape.0, VAST), triplets.map(|(i, j, v)| (i, j * 1000, v)))
}

/// The first rows have 2, 4, … 256 products: one for each bin, and one that is heavy.
#[test]
#[ignore = "for the simulator"]
fn products_of_many_rows() {
    let length = |i: usize| if i < 8 { 2 << i } else { i % 3 };
    let a = Matrix::from_fn((70, 256), |i, k| (k < length(i)).then_some(k as i32 % 4));
    let algebra = Algebra::placed(1);
    // With longer rows of B, a frugal CPU has no room for a hash table.
    for (ctx, met) in [(frugal_contexts()[0].clone(), 3), (contexts()[1].clone(), 1)] {
        let b = widened(&Matrix::new((256, 50), (0..256 * met).map(|e| (e / met, e * 7 % 50, 1))));
        let (left, right) = (a.upload(&ctx, ROWS), b.upload(&ctx, ROWS));
        (a.spgemm(&b, &algebra)).assert_is(left.spgemm(&right, &algebra.semiring), "bins");
        let x = Vector::from_fn(256, |k| (k % 3 == 0).then_some(1));
        let y = x.sparse(&ctx).spmspv(&right, &algebra.semiring);
        x.spmspv(&b, &algebra).assert_is(y, "pushed");
    }
}

#[test]
#[ignore = "for the simulator"]
fn products_beyond_the_scratch_budget() {
    let algebra = Algebra::placed(1);
    let sevenths = Matrix::from_fn((60, 60), |i, j| ((i + j) % 7 == 0).then_some(0));
    for ctx in frugal_contexts() {
        let (a, b) = (full((1, 200)), widened(&full((200, 1))));
        let product = (a.upload(&ctx, ROWS)).spgemm(&b.upload(&ctx, ROWS), &algebra.semiring);
        a.spgemm(&b, &algebra).assert_is(product, "one position");

        let (a, b, mask) = (full((60, 2)), widened(&full((2, 60))), widened(&sevenths));
        let expected = a.spgemm(&b, &algebra).masked(&mask, false);
        let [b, mask] = [b, mask].map(|model| model.upload(&ctx, ROWS));
        for layout in [ROWS, DENSE] {
            let a = a.upload(&ctx, layout);
            expected.assert_is(a.spgemm_masked(&b, &algebra.semiring, Mask::of(&mask)), layout);
        }
    }
}

#[test]
#[ignore = "for the simulator"]
fn dense_operands_of_dots_pulls_and_rounds() {
    let (algebra, mask) = (Algebra::placed(1), Matrix::new((12, 12), [(0, 0, 0), (11, 11, 0)]));
    let update = op!(|old: Option<i32>, _: i32| old.is_none().then_some(1));
    let x = Vector::from_fn(12, |_| Some(2));
    for ctx in contexts() {
        for model in [full((12, 12)), skewed_square(12, 200, small_integer)] {
            let (a, wanted) = (model.upload(&ctx, DENSE), mask.upload(&ctx, ROWS));
            let product = a.spgemm_masked(&a, &algebra.semiring, Mask::of(&wanted));
            (model.spgemm(&model, &algebra).masked(&mask, false)).assert_is(product, "dots");
            for (model, a) in [(&model, &a), (&model.t(), &a.t())] {
                let y = a.spmv(&x.dense(&ctx), &algebra.semiring);
                model.spmv(&x, &algebra).assert_is(y, "spmv");
            }
            // Row 4 is full.
            for start in [Vector::new(12, [(4, 1)]), x.clone()] {
                let (mut state, start) = (ClVector::empty(&ctx, 12).unwrap(), start.sparse(&ctx));
                (state.propagate(&start, &a, &algebra.semiring, &update)).unwrap();
                Vector::from_fn(12, |_| Some(1)).assert_is(Ok(state), "reached");
            }
        }
    }
}

/// Local memory for each work-item decides the size of a tile.
#[test]
#[ignore = "for the simulator"]
fn other_work_groups() {
    let (model, algebra) = (skewed_square(30, 200, small_integer), Algebra::placed(1));
    let x = Vector::from_fn(30, |j| Some(j as i32));
    for (work_items, bytes) in [(1, 16 << 10), (256, 16 << 10), (256, 32 << 10)] {
        let settings = builder(Schedule::Gpu).work_group_size(work_items);
        let ctx = open(settings.local_memory(bytes).grain(64).allow_f64(false));
        let a = model.upload(&ctx, ROWS);
        let y = a.spmv(&x.dense(&ctx), &algebra.semiring);
        model.spmv(&x, &algebra).assert_is(y, work_items);
        model.assert_is(a.to_format(Format::Csc), work_items);
    }
}

/// The table would take 16 KiB, and scratch may have a quarter of the limit.
#[test]
#[ignore = "for the simulator"]
fn a_mode_with_no_room_for_its_table() {
    let settings = builder(Schedule::Cpu).memory_limit(60_000);
    let ctx = open(settings.scratch_budget(0).grain(256));
    let x = Vector::from_fn(1025, |i| Some((i as i32 % 40).min(30)));
    assert_eq!(x.dense(&ctx).mode().unwrap(), Some(30));
}
