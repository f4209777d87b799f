//! Indices out of range, and the largest shapes.

use sparsecl::Error::{self, IndexOutOfRange};
use sparsecl::prelude::*;

use super::{COO, DENSE};
use crate::matrix_map::intersecting;
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{assert_error, contexts};
use crate::vector_map::decided_by_capture;

const SIDE: usize = 20;

/// Among indices in range: the first beyond, some that share their low bits, and the greatest.
fn wild(ctx: &Context, len: usize) -> ClVector<u32> {
    let pattern = [5, 5, 5, 5, 5, 5 + 256, 5, 5, 5 + 1024, 5, 20, u32::MAX, 3];
    let indices = Vec::from_iter(pattern.into_iter().cycle().take(len));
    ClVector::from_dense(ctx, &indices).unwrap()
}

#[test]
#[ignore = "for the simulator"]
fn in_vectors() {
    let add = op!(|p: i32, q: i32| p.checked_add(q).unwrap());
    for ctx in contexts() {
        let (indices, values) = (wild(&ctx, 160), ClVector::fill(&ctx, 160, 1).unwrap());
        for len in [0, SIDE, VAST] {
            let model = Vector::new(len, (0..len.min(SIDE)).step_by(2).map(|i| (i, 1)));
            for mut x in model.every_format(&ctx) {
                assert_error!(x.gather(&indices), IndexOutOfRange { .. });
                for add in [&add, &op!(|p, q| p + q)] {
                    assert_error!(x.scatter(&indices, &values, add), IndexOutOfRange { .. });
                }
                assert_error!(x.get(len), IndexOutOfRange { .. });
                assert_error!(x.set(len, Some(1)), IndexOutOfRange { .. });
                model.assert_is(Ok(x), len);
            }
        }
        for parents in [indices.clone(), indices.to_sparse().unwrap()] {
            assert_error!(parents.roots(), IndexOutOfRange { .. });
        }
    }
}

#[test]
#[ignore = "for the simulator"]
fn in_matrices() {
    let model = skewed_square(SIDE, 70, small_integer);
    let wide = Matrix::new((SIDE, VAST), model.triplets());
    for ctx in contexts() {
        for indices in [wild(&ctx, SIDE), wild(&ctx, 70)] {
            for layout in [COO, Layout::BY_ROWS, DENSE] {
                let a = model.upload(&ctx, layout);
                assert_error!(a.extract_rows(&indices), IndexOutOfRange { .. });
                assert_error!(a.extract_columns(&indices), IndexOutOfRange { .. });
                assert!(a.permute(&indices).is_err());
            }
            let wide = wide.upload(&ctx, COO);
            assert_error!(wide.extract_columns(&indices), IndexOutOfRange { .. });
        }
        let repeating = ClVector::fill(&ctx, SIDE, 19).unwrap();
        let permuted = model.upload(&ctx, Layout::BY_ROWS).permute(&repeating);
        assert_error!(permuted, Error::InvalidArgument { .. });
    }
}

#[test]
#[ignore = "for the simulator"]
fn in_views() {
    let model = skewed_square(SIDE, 70, small_integer);
    for ctx in contexts() {
        let (indices, tame) = (wild(&ctx, 40), ClVector::iota(&ctx, 9).unwrap());
        for layout in [COO, DENSE] {
            let a = model.upload(&ctx, layout).view();
            let views = [
                a.rows(&indices).cols(&indices),
                a.rows((0..SIDE).rev().step_by(3)).rows(&indices),
                a.rows(&tame).rows(&indices),
                a.rows(&indices).rows(&tame),
                a.rows(SIDE..).rows(&tame),
                a.cols(0..0).at(&tame),
                a.t().at(&indices),
            ];
            for view in views {
                assert_error!(view.eval(), IndexOutOfRange { .. });
                assert_error!(view.each_row().sum(), IndexOutOfRange { .. });
            }
        }
    }
}

#[test]
#[ignore = "for the simulator"]
fn in_compressed_arrays() {
    let arrays: [(&[usize], &[usize]); 6] = [
        (&[0, 1, 2], &[0, 3]),
        (&[0, 2, 2], &[usize::MAX, 0]),
        (&[0, 2, 2], &[1 << 32, 1]),
        (&[0, 2, 2], &[1, 1]),
        (&[0, 9, 2], &[0, 1]),
        (&[1, 1, 2], &[0, 1]),
    ];
    for ctx in contexts() {
        for (offsets, indices) in arrays {
            assert!(ClMatrix::from_csr(&ctx, (2, 3), offsets, indices, &[1, 2]).is_err());
            assert!(ClMatrix::from_csc(&ctx, (3, 2), offsets, indices, &[1, 2]).is_err());
        }
    }
}

/// Entries crowd both ends of the greatest dimension.
#[test]
#[ignore = "for the simulator"]
fn in_the_largest_shape() {
    const LEN: usize = u32::MAX as usize;
    let far = |i: usize| if i < 4 { i } else { LEN - 12 + i };
    let triplets = skewed_square(12, 50, small_integer).triplets().into_iter();
    let model = Matrix::new((LEN, LEN), triplets.map(|(i, j, v)| (far(i), far(j), v)));
    let (x, algebra) = (model.column(far(6)), Algebra::dropping_zeros());
    for ctx in contexts() {
        let (a, union) = (model.upload(&ctx, COO), decided_by_capture(0b1110));
        for f in [union, intersecting()] {
            (model.map2(&model.t(), &*f)).assert_is(a.map2(&a.t(), &f), "map2");
        }
        for (model, a) in [(&model, &a), (&model.t(), &a.t())] {
            let y = a.spmv(&x.sparse(&ctx), &algebra.semiring);
            model.spmv(&x, &algebra).assert_is(y, "spmv");
            model.row_counts().assert_is(a.rows().count(), "counts");
            (model.column(LEN - 1)).assert_is(a.column(LEN - 1), "column");
            assert_eq!(a.get(LEN - 1, far(6)).unwrap(), model.get((LEN - 1, far(6))));
        }
        let square = a.spgemm_masked(&a, &algebra.semiring, Mask::not(&a));
        (model.spgemm(&model, &algebra).masked(&model, true)).assert_is(square, "spgemm");

        let reversed = a.view().rows((0..LEN).rev()).eval();
        let triplets = model.triplets().into_iter();
        Matrix::new(model.shape, triplets.map(|(i, j, v)| (LEN - 1 - i, j, v)))
            .assert_is(reversed, "reversed");

        let corner = |side| Matrix::new((side, side), [(side - 1, side - 1, side as i32)]);
        let [left, right] = [65_535, 65_537].map(|side| corner(side).upload(&ctx, COO));
        Matrix::new(model.shape, [(LEN - 1, LEN - 1, -2)])
            .assert_is(left.kronecker(&right, &intersecting()), "kronecker");
    }
}
