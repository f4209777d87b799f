//! The present values apart from their positions: reading them, and replacing them.

use crate::ops::container::Erased;
use crate::primitive::{Cells, Spare, Values};
use crate::storage::{Matrix, Order, Vector, span};
use crate::{ClMatrix, ClVector, Element, Error, Result};

impl<T: Element> ClVector<T> {
    /// The present values in order, as a full vector of length [`nnz`](Self::nnz). It shares a
    /// sparse vector's array.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 9, [(2, 5), (7, 3)])?;
    /// assert_eq!(x.values()?.to_options()?, [Some(5), Some(3)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn values(&self) -> Result<Self> {
        ClMatrix::from(self.clone()).values()
    }

    /// The same positions with other values, which come in the order of [`values`](Self::values).
    /// They must be a full vector of length [`nnz`](Self::nnz). A sparse or a full vector shares
    /// its arrays and theirs, at no cost.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 9, [(2, 0.5), (7, 0.25)])?;
    /// let numbered = x.with_values(&ClVector::iota(&ctx, x.nnz())?)?;
    /// assert_eq!(numbered.to_pairs()?, [(2, 0), (7, 1)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn with_values<U: Element>(&self, values: &ClVector<U>) -> Result<ClVector<U>> {
        ClVector::of_matrix(self.as_matrix().with_values_by_rows(&values.erased())?)
    }
}

impl<T: Element> ClMatrix<T> {
    /// The present values row by row, as a full vector of length [`nnz`](Self::nnz). It shares the
    /// array of a sparse matrix that is stored by rows.
    ///
    /// After [`map_indexed`](Self::map_indexed), this gives a list of edges on the device.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(2, 0, 0.5), (0, 1, 4.0)])?;
    /// let edges = a.map_indexed(&op!(|i, j, w| Some((i, j, w))))?.values()?;
    /// assert_eq!(edges.to_pairs()?, [(0, (0, 1, 4.0)), (1, (2, 0, 0.5))]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn values(&self) -> Result<ClVector<T>> {
        let matrix = self.erased();
        let cells = Cells::full(matrix.count(), matrix.packed_values(Order::Rows)?);
        Ok(Vector::dense(matrix.ctx(), cells).typed())
    }

    /// The same positions with other values, which come row by row as in [`values`](Self::values).
    /// They must be a full vector of length [`nnz`](Self::nnz).
    ///
    /// The result has this matrix's format, and shares its index arrays. If that is sparse or full,
    /// and stored by rows, it costs nothing. Stored by columns, it costs two transpositions.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(2, 0, true), (0, 1, true)])?;
    /// let weighted = a.with_values(&ClVector::from_dense(&ctx, &[4.0, 0.5])?)?;
    /// assert_eq!(weighted.to_triplets()?, [(0, 1, 4.0), (2, 0, 0.5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn with_values<U: Element>(&self, values: &ClVector<U>) -> Result<ClMatrix<U>> {
        match self {
            Self::Vector(vector) => vector.with_values(values).map(ClMatrix::Vector),
            _ => Ok(self.erased().with_values_by_rows(&values.erased())?.typed()),
        }
    }
}

impl Matrix {
    /// This storage, with the values of a matrix that has the same positions in any storage.
    pub(in crate::ops) fn with_values_of(&self, other: &Self) -> Result<Self> {
        self.with_packed_values(other.packed_values(self.order)?)
    }

    fn with_values_by_rows(&self, values: &Vector) -> Result<Self> {
        let (ctx, operation) = (self.ctx(), "with_values");
        let _span = span(operation, &[self, values]);
        ctx.ensure_same(&values.ctx, operation)?;
        let (len, count) = (values.len, self.count());
        if len != count || !values.is_full() {
            let reason = format!(
                "{count} entries need a full vector of that length, not one of length {len} \
                 with {} present",
                values.count()
            );
            return Err(Error::invalid("values", reason));
        }
        let values = values.slots.values().clone();
        if self.runs_in(Order::Rows) {
            return self.with_packed_values(values);
        }
        let rows = self.passing_lines(Order::Rows)?;
        let by_rows = Self::of_lines(ctx, Order::Rows, self.shape(), rows)?;
        self.with_values_of(&by_rows.with_packed_values(values)?)
    }

    /// Whether its entries are stored in this order. Those of a single line are in both.
    fn runs_in(&self, order: Order) -> bool {
        self.order == order || self.store.height == 1
    }

    /// The present values in this order, with no gaps.
    fn packed_values(&self, order: Order) -> Result<Values> {
        let slots = match self.runs_in(order) {
            true => self.store.slots(),
            false => self.passing_lines(order)?.slots,
        };
        match slots.present() {
            Some(_) => Ok(slots.to_entries(self.ctx())?.values),
            None => Ok(slots.values().clone()),
        }
    }

    /// The reverse of [`Self::packed_values`], in the stored order.
    fn with_packed_values(&self, values: Values) -> Result<Self> {
        let (ctx, slots) = (self.ctx(), self.store.slots());
        if slots.present().is_none() {
            return Ok(self.with_values(values));
        }
        let entries = slots.with_values(Values::PATTERN).to_entries(ctx)?;
        let cells = (entries.with_values(values)).spread(ctx, slots.len(), Spare::default())?;
        Ok(self.with_values(cells.values))
    }
}
