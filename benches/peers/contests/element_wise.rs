//! Element-wise operations and the Kronecker product. SuiteSparse uses its built-in operators.

use sparsecl::Result;
use sparsecl::io::{Triplets, generate};
use sparsecl::prelude::*;

use crate::graphblas::{NONE, Object, builtin, call};
use crate::inputs::Input;
use crate::timing::{Contest, Times};

/// The entries of an input that a Kronecker product takes.
const KRONECKER_ENTRIES: usize = 1 << 18;

/// Doubles each value.
pub fn map(input: &Input) -> Result<Times> {
    let (a, peer, factor) = (&input.ours, input.suitesparse.0, 2.0_f32);
    Contest::new(a, || a.map(&op!(|v| Some(v? * factor))))
        .suitesparse(Object::matrix(a.shape()), |c| {
            let times = builtin("GrB_TIMES_FP32");
            call!(GrB_Matrix_apply_BinaryOp2nd_FP32(c.0, NONE, NONE, times, peer, factor, NONE));
        })
        .sprs(|| input.sprs.map(|v| v * factor))
        .run()
}

/// Keeps a random half of the entries.
pub fn map_dropping(input: &Input) -> Result<Times> {
    let (a, peer, floor) = (&input.ours, input.suitesparse.0, 1.0_f32);
    Contest::new(a, || a.map(&op!(|v| v.filter(|v| *v > floor))))
        .suitesparse(Object::matrix(a.shape()), |c| {
            let above = builtin("GrB_VALUEGT_FP32");
            call!(GrB_Matrix_select_FP32(c.0, NONE, NONE, above, peer, floor, NONE));
        })
        .run()
}

/// A + Aᵀ, with the transpose held by rows beforehand on every side.
pub fn union(input: &Input) -> Result<Times> {
    let (a, host_b) = (&input.ours, input.sprs.transpose_view().to_csr());
    let b = ClMatrix::from_sprs(a.context(), &host_b)?;
    let plus = op!(|l: Option<f32>, r: Option<f32>| match (l, r) {
        (Some(l), Some(r)) => Some(l + r),
        _ => l.or(r),
    });
    let (left, right) = (input.suitesparse.0, input.suitesparse_transposed.0);
    Contest::new(a, || a.map2(&b, &plus))
        .suitesparse(Object::matrix(a.shape()), |c| {
            let plus = builtin("GrB_PLUS_FP32");
            call!(GrB_Matrix_eWiseAdd_BinaryOp(c.0, NONE, NONE, plus, left, right, NONE));
        })
        .sprs(|| &input.sprs + &host_b)
        .run()
}

/// A ∘ Aᵀ, on the same terms.
pub fn intersection(input: &Input) -> Result<Times> {
    let (a, host_b) = (&input.ours, input.sprs.transpose_view().to_csr());
    let b = ClMatrix::from_sprs(a.context(), &host_b)?;
    let (left, right) = (input.suitesparse.0, input.suitesparse_transposed.0);
    Contest::new(a, || a.map2(&b, &op!(|l, r| Some(l? * r?))))
        .suitesparse(Object::matrix(a.shape()), |c| {
            let times = builtin("GrB_TIMES_FP32");
            call!(GrB_Matrix_eWiseMult_BinaryOp(c.0, NONE, NONE, times, left, right, NONE));
        })
        .sprs(|| sprs::binop::mul_mat_same_storage(&input.sprs, &host_b))
        .run()
}

/// The input's first rows, times a random 8×8 matrix that is half full.
pub fn kronecker(input: &Input) -> Result<Times> {
    let ctx = input.ours.context();
    let on_both_sides = |shape, entries: Vec<(usize, usize, f32)>| -> Result<_> {
        let peer = Object::from_triplets(shape, &entries);
        let ours = ClMatrix::from_triplets(ctx, shape, entries)?;
        Ok((ours.to_format(Format::Csr)?, peer))
    };
    let leading = input.sprs.iter().take(KRONECKER_ENTRIES);
    let leading: Vec<_> = leading.map(|(&v, (i, j))| (i as usize, j as usize, v)).collect();
    let rows = leading.last().map_or(0, |last| last.0 + 1);
    let (a, left) = on_both_sides((rows, input.size), leading)?;

    let Triplets { shape, entries, .. }: Triplets<f32> = generate::uniform((8, 8), 32, 1)?;
    let distinct = entries.iter().zip(1..).map(|(&(i, j, _), k)| (i, j, k as f32));
    let (b, right) = on_both_sides(shape, distinct.collect())?;

    Contest::new(&a, || a.kronecker(&b, &op!(|l, r| Some(l? * r?))))
        .suitesparse(Object::matrix((rows * shape.0, input.size * shape.1)), |c| {
            let times = builtin("GrB_TIMES_FP32");
            call!(GrB_Matrix_kronecker_BinaryOp(c.0, NONE, NONE, times, left.0, right.0, NONE));
        })
        .run()
}
