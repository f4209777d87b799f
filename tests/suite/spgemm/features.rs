//! A graph times its vertices' features (SpMM), and products of features at its edges (SDDMM).

use sparsecl::prelude::*;

use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::contexts;

const DENSE: Layout = Layout::Plain(Storage::Dense);

fn features(width: usize, seed: usize) -> Matrix<i32> {
    Matrix::from_fn((40, width), |i, k| Some(small_integer((seed + i * 131 + k * 17) as u32)))
}

/// Composes affine maps, so any term out of order shows.
fn in_order() -> Algebra<i32, i32, (i32, i32)> {
    let line = op!(|l: i32, r: i32| (2 * l + 1, r + l));
    Algebra::plain(line, op!(|p: (i32, i32), q| (p.0 * q.0, p.0 * q.1 + p.1)))
}

#[test]
fn a_dense_operand_of_any_width() {
    let (a, algebra) = (skewed_square(40, 300, small_integer), Algebra::placed(1));
    for ctx in contexts() {
        for b in [8, 17, 40, 64, 135].map(|width| features(width, 0)) {
            let c =
                a.upload(&ctx, Layout::BY_ROWS).spgemm(&b.upload(&ctx, DENSE), &algebra.semiring);
            a.spgemm(&b, &algebra).assert_is(c, b.shape);
        }
    }
}

#[test]
fn dot_products_of_any_length_take_their_terms_in_order() {
    let mask =
        Matrix::from_fn((160, 40), |i, j| (i % 5 != 2 && (i * 3 + j) % 17 == 0).then_some(0));
    for width in [1, 2, 7, 64, 63, 130] {
        let x = Matrix::from_fn((160, width), |i, k| Some(small_integer((i * 71 + k * 29) as u32)));
        let y = features(width, 5);
        for ctx in contexts() {
            let [left, right] = [&x, &y].map(|model| model.upload(&ctx, DENSE));
            for layout in [Layout::BY_ROWS, Layout::Transposed(Storage::Coo)] {
                let (kept, placed, ordered) =
                    (mask.upload(&ctx, layout), Algebra::placed(1), in_order());
                let c = left.spgemm_masked(&right.t(), &placed.semiring, Mask::of(&kept));
                x.spgemm(&y.t(), &placed).masked(&mask, false).assert_is(c, (width, layout));
                let c = left.spgemm_masked(&right.t(), &ordered.semiring, Mask::of(&kept));
                x.spgemm(&y.t(), &ordered).masked(&mask, false).assert_is(c, (width, layout));
            }
        }
    }
}
