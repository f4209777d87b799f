//! Aggregates across the stored lines. Neither side has the matrix's other orientation.

use sparsecl::Result;

use crate::graphblas::{NONE, Object, Storage, builtin, call};
use crate::inputs::Input;
use crate::timing::{Contest, Times};

pub fn column_sums(input: &Input) -> Result<Times> {
    let (a, n, peer) = (&input.ours, input.size, input.suitesparse.0);
    let ours = || {
        a.clear_cache();
        a.columns().sum()
    };

    let full_of = |value| {
        let pairs: Vec<_> = (0..n).map(|index| (index, value)).collect();
        Object::from_pairs(n, &pairs, Storage::Full)
    };
    let (ones, plus) = (full_of(1.0), builtin("GrB_PLUS_FP32"));
    let (plus_second, monoid) = (builtin("GxB_PLUS_SECOND_FP32"), builtin("GrB_PLUS_MONOID_FP32"));
    let transposed = builtin("GrB_DESC_T0");
    Contest::new(a, ours)
        .suitesparse(Object::vector(n), |y| {
            call!(GrB_Matrix_reduce_Monoid(y.0, NONE, NONE, monoid, peer, transposed));
        })
        .suitesparse(Object::vector(n), |y| {
            call!(GrB_vxm(y.0, NONE, NONE, plus_second, ones.0, peer, NONE));
        })
        // Adding into a full vector spares it from clearing one, and from tracking empty columns.
        .suitesparse_keeping(
            full_of(0.0),
            |y| call!(GrB_vxm(y.0, NONE, plus, plus_second, ones.0, peer, NONE)),
            |sum| sum != 0.0,
        )
        .run()
}
