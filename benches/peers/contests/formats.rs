//! Conversions.

use sparsecl::Result;
use sparsecl::prelude::*;

use crate::graphblas::{NONE, Object, call};
use crate::inputs::Input;
use crate::timing::{Contest, Times};

pub fn csr_to_csc(input: &Input) -> Result<Times> {
    let a = &input.ours;
    // The CSC arrays of A are the CSR arrays of its transpose.
    let convert = || {
        a.clear_cache();
        Ok(a.to_format(Format::Csc)?.t())
    };
    Contest::new(a, convert)
        .suitesparse(Object::matrix(a.shape()), |c| {
            call!(GrB_transpose(c.0, NONE, NONE, input.suitesparse.0, NONE));
        })
        .sprs(|| input.sprs.to_other_storage())
        .run()
}
