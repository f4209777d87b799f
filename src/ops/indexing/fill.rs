//! Full vectors and matrices that are made on the device.

use crate::primitive::{Cells, Outline, Values, narrow};
use crate::storage::{Body, Matrix, Order, Vector, cell_count, narrow_shape, span};
use crate::{ClMatrix, ClVector, Context, Element, Result, op};

impl ClVector<u32> {
    /// The dense vector `0, 1, …, len - 1`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// assert_eq!(ClVector::iota(&ctx, 3)?.to_pairs()?, [(0, 0), (1, 1), (2, 2)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn iota(ctx: &Context, len: usize) -> Result<Self> {
        let _span = span("iota", &[]);
        let len = narrow("the length", len)?;
        Ok(Self::of_array(ctx, &Outline::multiples(ctx, len, 1)?, len))
    }
}

impl<T: Element> ClVector<T> {
    /// A dense vector with `value` at every position.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// assert_eq!(ClVector::fill(&ctx, 2, 0.5)?.to_pairs()?, [(0, 0.5), (1, 0.5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn fill(ctx: &Context, len: usize, value: T) -> Result<Self> {
        let cells = filled(ctx, narrow("the length", len)?, value)?;
        Ok(Vector::dense(ctx, cells).typed())
    }
}

impl<T: Element> ClMatrix<T> {
    /// A dense matrix with `value` at every position.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// assert_eq!(ClMatrix::fill(&ctx, (1, 2), 7)?.to_triplets()?, [(0, 0, 7), (0, 1, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn fill(ctx: &Context, shape: (usize, usize), value: T) -> Result<Self> {
        let shape = narrow_shape(shape)?;
        let body = Body::Dense(filled(ctx, cell_count(shape)?, value)?);
        Ok(Matrix::new(ctx, Order::Rows, shape, body).typed())
    }
}

/// A map of a full pattern, which has no arrays to read.
pub(super) fn filled<T: Element>(ctx: &Context, len: u32, value: T) -> Result<Cells> {
    let everywhere = Vector::dense(ctx, Cells::full(len, Values::PATTERN)).typed::<bool>();
    everywhere.map(&op!(|_| Some(value)))?.erased().to_cells()
}
