//! Prepared matrices: CSR, with the layout of `cl/storage/slices.cpu.cl` beside it.

mod plan;

use std::sync::Arc;

use plan::Tiling;

use super::store::Store;
use super::{ClMatrix, Lines, Matrix, Order, span};
use crate::cl::storage::prepare as cl;
use crate::cl::storage::slices::{Band, Tiles};
use crate::device::{Buffer, Context, Footprint};
use crate::primitive::Values;
use crate::{Element, Result};

#[derive(Clone)]
pub(crate) struct Slices {
    pub tiling: Tiling,
    bands: Buffer<Band>,
    runs: Buffer<u32>,
    pub words: Buffer<u16>,
    pub values: Values,
}

impl Slices {
    fn of(ctx: &Context, a: &Lines, tiling: Tiling) -> Result<Self> {
        let program = cl::Unit { value: a.slots.values().moved_type() }.build(ctx)?;
        let (bands, runs) = (ctx.allocate(tiling.bands)?, ctx.allocate(tiling.runs())?);
        let Tiling { panels, panel_bits, row_weight, .. } = tiling;
        let (tiles, status) =
            (Tiles { panels, panel_bits, bands: &bands, runs: &runs }, ctx.status(true)?);
        program.launch(tiling.bands, cl::CountPieces { a, row_weight, tiles, status: &status })?;
        let words = ctx.allocate(status.count()?)?;
        let values = a.slots.values().allocate_like(ctx, a.slots.count())?;
        let all_cursors = &ctx.allocate(tiling.runs())?;
        let kernel = cl::PlacePieces { a, tiles, all_cursors, words: &words, values: &values };
        program.launch(tiling.bands, kernel)?;
        Ok(Self { tiling, bands, runs, words, values })
    }

    pub fn tiles(&self) -> Tiles<'_> {
        let Tiling { panels, panel_bits, .. } = self.tiling;
        Tiles { panels, panel_bits, bands: &self.bands, runs: &self.runs }
    }

    pub(super) fn pattern(&self) -> Self {
        Self { values: Values::PATTERN, ..self.clone() }
    }
}

impl Footprint for Slices {
    fn bytes(&self) -> u64 {
        self.bands.bytes() + self.runs.bytes() + self.words.bytes() + self.values.bytes()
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
        let tiling = Tiling::plan(matrix.ctx().machine(), matrix.sizes());
        let Some(tiling) = tiling.filter(|_| matrix.slices().is_none()) else {
            return Ok(self.clone());
        };
        let csr = matrix.to_compressed(Order::Rows)?;
        let rows = csr.store.lines()?;
        let slices = Some(Slices::of(csr.ctx(), &rows, tiling)?);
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
