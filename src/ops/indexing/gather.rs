//! `y[k] = x[indices[k]]`

use super::ensure_in_range;
use crate::primitive::{Slots, dwarfs};
use crate::storage::{Matrix, Order, span};
use crate::{ClVector, Element, Result};

impl<T: Element> ClVector<T> {
    /// `y[k] = x[indices[k]]`, which is absent where the index or that entry is.
    ///
    /// The result has the length and the format of `indices`. An index out of range is an error.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(0, 10), (2, 30)])?;
    /// let indices = ClVector::from_dense(&ctx, &[2, 1, 2, 0])?;
    /// assert_eq!(x.gather(&indices)?.to_options()?, [Some(30), None, Some(30), Some(10)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn gather(&self, indices: &ClVector<u32>) -> Result<Self> {
        let _span = span("gather", &[self, indices]);
        let (ctx, mut x, chosen) = (self.context(), self.erased(), indices.erased());
        ctx.ensure_same(&chosen.ctx, "gather")?;
        let held = chosen.slots.held();
        if x.is_full() || !dwarfs(x.len, held.len) {
            x.slots = Slots::Dense(x.to_cells()?);
        }
        let status = ctx.status(held.len > 0)?;
        let mut found = x.slots.look_up(ctx, &held, &status)?;
        found.count = status.count()?;
        if found.count < held.count {
            ensure_in_range(indices, Order::Rows, (x.len, 1))?;
        }
        Ok(Matrix::column(chosen).with_cells(found)?.flatten()?.typed())
    }
}
