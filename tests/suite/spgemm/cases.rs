//! Products that other libraries have got wrong, and errors.

use sparsecl::prelude::*;
use sparsecl::{ClosureFault, Error};

use super::frugal_contexts;
use crate::model::*;
use crate::support::{contexts, fresh_context};

fn identity(side: usize) -> Matrix<i32> {
    Matrix::new((side, side), (0..side).map(|i| (i, i, 1)))
}

#[test]
fn empty_dimensions_give_empty_results_of_the_right_shape() {
    let semiring = Algebra::subtracting().semiring;
    for ctx in contexts() {
        for (rows, inner, columns) in [(3, 0, 2), (0, 4, 3)] {
            let ones = |shape| Matrix::from_fn(shape, |_, _| Some(1)).every_layout(&ctx);
            for (_, a) in ones((rows, inner)) {
                for (layout, b) in ones((inner, columns)) {
                    Matrix::new((rows, columns), []).assert_is(a.spgemm(&b, &semiring), layout);
                }
            }
        }
    }
}

#[test]
fn a_negated_mask_removes_its_positions_even_where_it_stores_zero() {
    let semiring = Algebra::subtracting().semiring;
    for ctx in contexts() {
        let a = identity(2).upload(&ctx, Layout::BY_ROWS);
        let zero = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 0, 0)]).unwrap();
        let product = |mask| a.spgemm_masked(&a, &semiring, mask).unwrap().to_triplets().unwrap();
        assert_eq!(product(Mask::not(&zero)), [(1, 1, -2)]);
        assert_eq!(product(Mask::of(&zero)), [(0, 0, -2)]);
    }
}

#[test]
fn a_sum_that_cancels_is_stored_and_sums_that_round_repeat_their_bits() {
    let semiring = Semiring::<f32, f32, f32>::plus_times();
    for ctx in contexts() {
        let pair = ClMatrix::from_triplets(&ctx, (1, 2), [(0, 0, 1.0), (0, 1, -1.0)]).unwrap();
        let ones = ClMatrix::from_triplets(&ctx, (2, 1), [(0, 0, 1.0), (1, 0, 1.0)]).unwrap();
        assert_eq!(pair.spgemm(&ones, &semiring).unwrap().to_triplets().unwrap(), [(0, 0, 0.0)]);

        let a = Matrix::from_fn((8, 300), |i, k| Some([1e8, 1.0, -1e8][(i + k) % 3]));
        let b = Matrix::from_fn((300, 5), |_, _| Some(1.0));
        let [a, b] = [a, b].map(|model| model.upload(&ctx, Layout::BY_ROWS));
        let snapshot = || a.spgemm(&b, &semiring).unwrap().snapshot().unwrap();
        let first = snapshot();
        _ = b.to_format(Format::Csc).unwrap();
        (0..20).for_each(|_| assert_eq!(snapshot(), first));
    }
}

/// Rows of 80 values all begin a cache line, and few rows of 67 do.
#[test]
fn a_dense_result_too_large_for_the_cache_has_every_cell() {
    const ROWS: usize = 1 << 16;
    let [ctx, _] = contexts();
    let a = (0..ROWS).flat_map(|i| [(i, 0, i as i32), (i, 1, 1)]);
    let a = ClMatrix::from_triplets(&ctx, (ROWS, 2), a).unwrap();
    for width in [80, 67] {
        let b: Vec<_> = (0..width as i32).map(|_| 100).chain(0..width as i32).collect();
        let b = ClMatrix::from_dense(&ctx, (2, width), &b).unwrap();
        let product = a.spgemm(&b, &Semiring::plus_times()).unwrap();
        let right = op!(|i, j, sum| (sum == 100 * i as i32 + j as i32).then_some(true));
        assert_eq!(product.format(), Format::Dense);
        assert_eq!(product.map_indexed(&right).unwrap().nnz(), ROWS * width);
    }
}

#[test]
fn a_closure_fails_only_at_positions_that_are_wanted() {
    let dividing = Semiring::multiply(op!(|l: i32, r: i32| l / r)).reduce(op!(|p, q| p + q));
    let a = Matrix::from_fn((24, 24), |_, _| Some(6));
    let b = Matrix::from_fn((24, 24), |_, j| Some(if j == 5 { 0 } else { 3 }));
    let column = Matrix::from_fn((24, 24), |_, j| (j == 5).then_some(1));
    let others = Matrix::from_fn((24, 24), |_, j| (j != 5).then_some(48));
    for ctx in frugal_contexts() {
        let [a, b, column, mask] =
            [&a, &b, &column, &others].map(|m| m.upload(&ctx, Layout::BY_ROWS));
        others.assert_is(a.spgemm_masked(&b, &dividing, Mask::of(&mask)), "of");
        others.assert_is(a.spgemm_masked(&b, &dividing, Mask::not(&column)), "not");
        for failed in [a.spgemm(&b, &dividing), a.spgemm_masked(&b, &dividing, Mask::of(&column))] {
            let fault = ClosureFault::DivisionByZero;
            assert!(matches!(failed, Err(Error::Closure { fault: found, .. }) if found == fault));
        }
    }
}

#[test]
fn operands_that_do_not_go_together_are_named() {
    let [ctx, _] = contexts();
    let semiring = Algebra::subtracting().semiring;
    let empty = |ctx: &Context, shape| ClMatrix::<i32>::empty(ctx, shape).unwrap();
    let (a, b) = (empty(&ctx, (2, 3)), empty(&ctx, (3, 4)));
    let foreign = empty(&fresh_context(), (2, 4));
    let errors = [
        b.spgemm(&a, &semiring),
        a.spgemm_masked(&b, &semiring, Mask::not(&a)),
        a.spgemm_masked(&b, &semiring, Mask::of(&foreign)),
    ];
    insta::assert_snapshot!(errors.map(|error| error.unwrap_err().to_string()).join("\n"), @r"
    spgemm needs a left operand as wide as the right one is tall, but the shapes are 3×4 and 2×3
    spgemm_masked needs a mask with the shape of the result, but the shapes are 2×4 and 2×3
    the operands of spgemm_masked belong to different contexts
    ");
}

#[test]
fn workers_share_the_rows_of_a_mesh() {
    let mesh = sparsecl::io::generate::grid::<i32>(100, 300, 1).unwrap();
    let (a, algebra) = (Matrix::new(mesh.shape, mesh.entries), Algebra::placed(1));
    let ours = a.upload(&contexts()[0], Layout::BY_ROWS);
    a.spgemm(&a, &algebra).assert_is(ours.spgemm(&ours, &algebra.semiring), "mesh");
}
