//! Matrix products under plus-times.

use sparsecl::Result;
use sparsecl::prelude::*;

use super::products::plus_times;
use crate::graphblas::{NONE, Object, builtin, call};
use crate::inputs::Input;
use crate::python::Python;
use crate::timing::{Contest, Peer, Times, is_close};
use crate::vendor::{self, Hint};

/// R-MAT at scale 18 has too many products, so scale 15 stands in.
fn on_fewer_products(input: &Input, contest: fn(&Input) -> Result<Times>) -> Result<Times> {
    if input.name != "rmat-18" {
        return contest(input);
    }
    let smaller = Input::load(input.ours.context(), "rmat-15")?;
    Ok(Times { stand_in: Some(smaller.name), ..contest(&smaller)? })
}

/// The greatest ten entries of each row of A·Aᵀ, with Aᵀ at hand. Rounding may break a tie either
/// way, so the rows are compared by their sums.
pub fn top_ten(input: &Input) -> Result<Times> {
    on_fewer_products(input, |Input { ours: a, sprs, .. }| {
        let check = |ours: &ClMatrix<f32>, theirs: Vec<f64>| {
            let sums = ours.rows().absent_as_zero().sum().and_then(|sums| sums.to_vec());
            let mut pairs = sums.expect("it can be read").into_iter().zip(theirs);
            assert!(pairs.all(|(ours, theirs)| is_close(ours, theirs as f32)), "the rows differ");
        };
        let (semiring, peer) = (plus_times(), Python::start_on("top_ten", sprs));
        let best = || a.times(&a.t(), &semiring).top_k(10).eval();
        Contest::new(a, best).python(Peer::SparseDotTopn, peer, check).run()
    })
}

/// A·A.
pub fn square(input: &Input) -> Result<Times> {
    on_fewer_products(input, whole_square)
}

fn whole_square(input: &Input) -> Result<Times> {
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
