//! The present values, without their positions. It never waits.

use crate::primitive::{Cells, Slots};
use crate::storage::{Order, Vector};
use crate::{ClMatrix, ClVector, Context, Element, Result};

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
        packed(self.context(), &self.erased().slots)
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
        let slots = match matrix.order == Order::Rows || matrix.store.height == 1 {
            true => matrix.store.slots(),
            false => matrix.passing_lines(Order::Rows)?.slots,
        };
        packed(self.context(), &slots)
    }
}

fn packed<T: Element>(ctx: &Context, slots: &Slots) -> Result<ClVector<T>> {
    let values = match slots.present() {
        Some(_) => slots.to_entries(ctx)?.values,
        None => slots.values().clone(),
    };
    Ok(Vector::dense(ctx, Cells::full(slots.count(), values)).typed())
}
