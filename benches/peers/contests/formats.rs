//! Conversions.

use std::cell::RefCell;
use std::rc::Rc;

use sparsecl::Result;
use sparsecl::prelude::*;

use crate::graphblas::{NONE, Object, call};
use crate::inputs::Input;
use crate::timing::{Contest, Peer, Times, check_entries};
use crate::vendor;

pub fn csr_to_csc(input: &Input) -> Result<Times> {
    let a = &input.ours;
    // The CSC arrays of A are the CSR arrays of its transpose.
    let convert = || {
        a.clear_cache();
        Ok(a.to_format(Format::Csc)?.t())
    };
    let mut contest = Contest::new(a, convert)
        .suitesparse(Object::matrix(a.shape()), |c| {
            call!(GrB_transpose(c.0, NONE, NONE, input.suitesparse.0, NONE));
        })
        .sprs(|| input.sprs.to_other_storage());
    if let Some(matrix) = vendor::Matrix::new(&input.sprs) {
        contest = contest.vendor(matrix, vendor::Matrix::transpose);
    }
    if let Some(peer @ Peer::Aocl) = vendor::peer() {
        // It is spared from allocating, as our pool spares us.
        let arrays = (vec![0; input.size + 1], vec![0; a.nnz()], vec![0.0; a.nnz()]);
        let arrays = Rc::new(RefCell::new(arrays));
        let convert = move || {
            vendor::aocl_csr_to_csc(&input.sprs, &mut arrays.borrow_mut());
            Rc::clone(&arrays)
        };
        contest = contest.peer(peer, convert, |ours, arrays| {
            let (offsets, indices, values) = &*arrays.borrow();
            let theirs = sprs::CsMatViewI::new(a.shape(), offsets, indices, values);
            check_entries(ours, theirs.iter().map(|(&x, (i, j))| (i as usize, j as usize, x)));
        });
    }
    contest.run()
}
