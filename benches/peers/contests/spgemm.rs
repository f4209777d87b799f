//! Matrix products under plus-times.

use sparsecl::Result;
use sparsecl::prelude::*;

use super::products::plus_times;
use crate::graphblas::{NONE, Object, builtin, call};
use crate::inputs::Input;
use crate::timing::{Contest, Times};
use crate::vendor::{self, Hint};

/// A·A. The square of R-MAT at scale 18 would not fit, so scale 15 stands in.
pub fn square(input: &Input) -> Result<Times> {
    if input.name == "rmat-18" {
        let smaller = Input::load(input.ours.context(), "rmat-15")?;
        let stand_in = Some(smaller.name);
        return Ok(Times { stand_in, ..square(&smaller)? });
    }
    let (a, peer, semiring) = (&input.ours, &input.suitesparse, plus_times());
    let plus_times = builtin("GrB_PLUS_TIMES_SEMIRING_FP32");
    let contest =
        Contest::new(a, || a.spgemm(a, &semiring)).suitesparse(Object::matrix(a.shape()), |c| {
            call!(GrB_mxm(c.0, NONE, NONE, plus_times, peer.0, peer.0, NONE));
        });
    let vendor = vendor::Matrix::optimised(&input.sprs, Hint::Sparse).into_iter();
    vendor.fold(contest, |contest, a| contest.vendor(a, vendor::Matrix::sorted_square)).run()
}

/// L·L at the entries of L, the strictly lower triangle. SuiteSparse is timed on accumulating
/// rows and, given the transpose, on dot products.
pub fn masked_square(input: &Input) -> Result<Times> {
    let (lower, semiring) = (input.ours.tril(-1)?, plus_times());
    let peer = Object::from_triplets(lower.shape(), &lower.to_triplets()?);
    let transposed = Object::from_triplets(lower.shape(), &lower.t().to_triplets()?);
    let plus_times = builtin("GrB_PLUS_TIMES_SEMIRING_FP32");
    let (by_rows, by_dots) = (builtin("GrB_DESC_RS"), builtin("GrB_DESC_RST1"));
    Contest::new(&lower, || lower.spgemm_masked(&lower, &semiring, Mask::of(&lower)))
        .suitesparse(Object::matrix(lower.shape()), |c| {
            call!(GrB_mxm(c.0, peer.0, NONE, plus_times, peer.0, peer.0, by_rows));
        })
        .suitesparse(Object::matrix(lower.shape()), |c| {
            call!(GrB_mxm(c.0, peer.0, NONE, plus_times, peer.0, transposed.0, by_dots));
        })
        .run()
}
