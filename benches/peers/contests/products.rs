//! Matrix-vector products under plus-times. SuiteSparse has both orientations of the matrix and
//! both storages of the vector, and is timed on a push and on a pull.

use sparsecl::Result;
use sparsecl::bench::Bench;
use sparsecl::prelude::*;

use crate::graphblas::{Handle, NONE, Object, Storage, builtin, call};
use crate::inputs::Input;
use crate::timing::{Contest, Times};
use crate::turns::in_milliseconds;

pub fn plus_times() -> Semiring<f32, f32, f32> {
    Semiring::multiply(op!(|l, r| l * r)).reduce(op!(|p, q| p + q))
}

fn sprs_vector(len: usize, pairs: &[(usize, f32)]) -> sprs::CsVecI<f32, u32> {
    let (indices, values) = pairs.iter().map(|&(index, value)| (index as u32, value)).unzip();
    sprs::CsVecI::new(len, indices, values)
}

/// Adds SuiteSparse's two ways to compute M·x, given M by `rows` and by `columns`.
fn with_push_and_pull<'a>(
    contest: Contest<'a>,
    (rows, columns): (&'a Object, &'a Object),
    (len, x): (usize, &[(usize, f32)]),
    not_in: Handle,
) -> Contest<'a> {
    let semiring = builtin("GrB_PLUS_TIMES_SEMIRING_FP32");
    let options = if not_in.is_null() { NONE } else { builtin("GrB_DESC_RSC") };
    let sparse = Object::from_pairs(len, x, Storage::Sparse);
    let bitmap = Object::from_pairs(len, x, Storage::Bitmap);
    contest
        .suitesparse(Object::vector(len), move |y| {
            let x = &sparse;
            call!(GrB_vxm(y.0, not_in, NONE, semiring, x.0, columns.0, options));
        })
        .suitesparse(Object::vector(len), move |y| {
            let x = &bitmap;
            call!(GrB_mxv(y.0, not_in, NONE, semiring, rows.0, x.0, options));
        })
}

/// A prepared matrix also meets the vendor's library, which has had its own turn to optimise.
pub fn spmv_full(input: &Input, prepares: bool) -> Result<Times> {
    let (mut a, n, pairs) = (input.ours.clone(), input.size, input.random_pairs(1.0, 3));
    if prepares {
        let prepare = || input.ours.prepare().map(|prepared| a = prepared);
        let time = Bench::new().warmups(0).repeats(3).run(input.ours.context(), prepare)?.median;
        let share = a.prepared_bytes() as f64 / (8 * a.nnz() + 4 * n) as f64;
        println!(
            "| {:<22} | {:<16} | {:>8.3} | in {share:.2} times CSR's memory | | | | | | |",
            "preparing",
            input.name,
            in_milliseconds(time)
        );
    }
    let a = &a;
    let values: Vec<_> = pairs.iter().map(|pair| pair.1).collect();
    let x = ClVector::from_dense(a.context(), &values)?;
    let (mut y, semiring) = (x.clone(), plus_times());
    let ours = || a.spmv_into(&x, &semiring, &mut y).map(|()| y.clone());

    // SuiteSparse is fastest when it adds into a full vector, which it is spared from clearing.
    let zeros: Vec<_> = (0..n).map(|index| (index, 0.0)).collect();
    let full = Object::from_pairs(n, &pairs, Storage::Full);
    let (plus, plus_times) = (builtin("GrB_PLUS_FP32"), builtin("GrB_PLUS_TIMES_SEMIRING_FP32"));
    let multiply = |y: &Object, accumulate: Handle| {
        call!(GrB_mxv(y.0, NONE, accumulate, plus_times, input.suitesparse.0, full.0, NONE));
    };
    let mut host_y = vec![0.0; n];
    let contest = Contest::new(a, ours);
    (if prepares { contest.vendor_times(&input.sprs, &values) } else { contest })
        .suitesparse_keeping(
            Object::from_pairs(n, &zeros, Storage::Full),
            |y| multiply(y, plus),
            |sum| sum != 0.0,
        )
        .suitesparse(Object::vector(n), |y| multiply(y, NONE))
        .sprs(|| sprs::prod::mul_acc_mat_vec_csr(input.sprs.view(), &values[..], &mut host_y[..]))
        .run()
}

pub fn spmv_half(input: &Input) -> Result<Times> {
    let (a, n, pairs) = (&input.ours, input.size, input.random_pairs(0.5, 3));
    let x = ClVector::from_pairs(a.context(), n, pairs.clone())?.to_dense()?;
    let semiring = plus_times();
    let matrix = (&input.suitesparse, &input.suitesparse_transposed);
    let contest = Contest::new(a, || a.spmv(&x, &semiring));
    with_push_and_pull(contest, matrix, (n, &pairs), NONE).run()
}

/// The mask rules out half of the positions.
pub fn spmspv(input: &Input, density: f64, masked: bool) -> Result<Times> {
    let (a, n, pairs) = (&input.ours, input.size, input.random_pairs(density, 3));
    let x = ClVector::from_pairs(a.context(), n, pairs.clone())?;
    let semiring = plus_times();
    let matrix = (&input.suitesparse_transposed, &input.suitesparse);
    if !masked {
        let contest = Contest::new(a, || x.spmspv(a, &semiring));
        let host_x = sprs_vector(n, &pairs);
        let contest = with_push_and_pull(contest, matrix, (n, &pairs), NONE);
        return contest.sprs(|| &host_x * &input.sprs).run();
    }
    let visited = input.random_pairs(0.5, 4);
    let mask = ClVector::from_pairs(a.context(), n, visited.clone())?.to_dense()?;
    let peer_mask = Object::from_pairs(n, &visited, Storage::Bitmap);
    let contest = Contest::new(a, || x.spmspv_masked(a, &semiring, Mask::not(&mask)));
    with_push_and_pull(contest, matrix, (n, &pairs), peer_mask.0).run()
}
