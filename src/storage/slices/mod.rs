//! Prepared matrices: CSR, with a layout in slices beside it.

mod plan;
mod tiled;

use std::sync::Arc;

use plan::Plan;
pub(crate) use tiled::TiledSlices;

use super::store::Store;
use super::{ClMatrix, Matrix, Order, span};
use crate::device::Footprint;
use crate::primitive::{EvenSlices, Slots};
use crate::{Element, Result};

#[derive(Clone)]
pub(crate) enum Slices {
    Tiled(TiledSlices),
    Even(EvenSlices),
}

impl Slices {
    pub(super) fn pattern(&self) -> Self {
        match self {
            Self::Tiled(slices) => Self::Tiled(slices.pattern()),
            Self::Even(slices) => Self::Even(slices.pattern()),
        }
    }
}

impl Footprint for Slices {
    fn bytes(&self) -> u64 {
        match self {
            Self::Tiled(slices) => slices.bytes(),
            Self::Even(slices) => slices.bytes(),
        }
    }
}

impl<T: Element> ClMatrix<T> {
    /// The same matrix, laid out for many products A·x with a dense x, under any semiring. For x·A,
    /// prepare the transpose: `a.t().prepare()?.t()`.
    ///
    /// It works in every operation, as CSR. Its sums take their terms in the same order, but may
    /// group them otherwise. A matrix that would gain nothing is returned as it is.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let shift = ClMatrix::from_triplets(&ctx, (999, 999), (1..999).map(|i| (i, i - 1, 2)))?;
    /// let (shift, mut x) = (shift.prepare()?, ClVector::fill(&ctx, 999, 1)?);
    /// for _ in 0..10 {
    ///     x = shift.spmv(&x, &Semiring::plus_times())?;
    /// }
    /// assert_eq!((x.nnz(), x.max()?), (989, Some(1024)));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    #[doc(alias = "optimize")]
    pub fn prepare(&self) -> Result<Self> {
        let (matrix, _span) = (self.erased(), span("prepare", &[self]));
        let plan = Plan::new(matrix.ctx().machine(), matrix.sizes());
        let Some(plan) = plan.filter(|_| matrix.slices().is_none()) else {
            return Ok(self.clone());
        };
        let csr = matrix.to_compressed(Order::Rows)?;
        let (ctx, rows) = (csr.ctx(), csr.store.lines()?);
        let slices = match (plan, &rows.slots) {
            (_, Slots::Dense(_)) => None,
            (Plan::Tiled(tiling), _) => Some(Slices::Tiled(TiledSlices::of(ctx, &rows, tiling)?)),
            (Plan::Even { piece_entries }, Slots::Sparse(entries)) => {
                Some(Slices::Even(EvenSlices::of(ctx, &rows.outline, entries, piece_entries)?))
            }
        };
        let store =
            Arc::new(Store { slices, ..csr.store.with_values(rows.slots.values().clone()) });
        Ok(Matrix { store, order: Order::Rows }.with_symmetry_of(&csr).typed())
    }

    /// The memory that [`prepare`](Self::prepare) has added: at most 1.25 times the CSR arrays', and
    /// 0 for a matrix that is not laid out.
    pub fn prepared_bytes(&self) -> u64 {
        self.erased().store.slices.bytes()
    }
}

impl Matrix {
    /// The layout of its rows, if it has been prepared.
    pub fn slices(&self) -> Option<&Slices> {
        self.store.slices.as_ref().filter(|_| self.order == Order::Rows)
    }
}
