//! The `tracing` span of an operation.

use tracing::span::EnteredSpan;

use super::{Matrix, Vector, widen_shape};
use crate::{ClMatrix, ClVector, Element};

/// An operand, as a span describes it. A vector is a column.
pub(crate) trait Traced {
    /// Its shape, and its number of entries.
    fn size(&self) -> ((usize, usize), usize);
}

/// Opens the span of an operation. With no subscriber, it does not look at the operands.
pub(crate) fn span(name: &'static str, operands: &[&dyn Traced]) -> EnteredSpan {
    let sizes = || operands.iter().map(|operand| operand.size());
    tracing::debug_span!(
        target: "sparsecl",
        "operation",
        name,
        shapes = ?Vec::from_iter(sizes().map(|size| size.0)),
        entries = ?Vec::from_iter(sizes().map(|size| size.1)),
    )
    .entered()
}

/// An operand on the host.
impl Traced for ((usize, usize), usize) {
    fn size(&self) -> Self {
        *self
    }
}

impl Traced for Matrix {
    fn size(&self) -> ((usize, usize), usize) {
        (widen_shape(self.shape()), self.count() as usize)
    }
}

impl Traced for Vector {
    fn size(&self) -> ((usize, usize), usize) {
        ((self.len as usize, 1), self.count() as usize)
    }
}

impl<T: Element> Traced for ClMatrix<T> {
    fn size(&self) -> ((usize, usize), usize) {
        self.erased().size()
    }
}

impl<T: Element> Traced for ClVector<T> {
    fn size(&self) -> ((usize, usize), usize) {
        self.erased().size()
    }
}
