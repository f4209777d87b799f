//! Operations by index.

use sparsecl::Result;
use sparsecl::prelude::*;

use crate::graphblas::{NONE, Object, builtin, call};
use crate::inputs::Input;
use crate::timing::{Contest, Times};

/// A random 1% of the rows, in rising order. A view, like the indices, is made beforehand.
pub fn extract_rows(input: &Input, by_view: bool) -> Result<Times> {
    let (a, n) = (&input.ours, input.size);
    let rows: Vec<_> = (input.random_pairs(0.01, 7).iter()).map(|pair| pair.0).collect();
    let narrow: Vec<_> = rows.iter().map(|&row| row as u32).collect();
    let indices = ClVector::from_dense(a.context(), &narrow)?;
    let (peer, all) = (input.suitesparse.0, builtin("GrB_ALL"));
    let view = a.view().rows(&rows[..]);
    let ours = || {
        if by_view { view.eval() } else { a.extract_rows(&indices) }
    };
    Contest::new(a, ours)
        .suitesparse(Object::matrix((rows.len(), n)), |c| {
            let (list, count) = (rows.as_ptr(), rows.len());
            call!(GrB_Matrix_extract(c.0, NONE, NONE, peer, list, count, all, n, NONE));
        })
        .run()
}
