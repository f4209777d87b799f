//! Reading matrices and vectors back to the host.

use super::convert::{Coordinates, cell_count};
use super::{ClMatrix, ClVector, Order, span};
use crate::device::Context;
use crate::device::host_memory::ensure_host_room;
use crate::primitive::{Cells, Entries};
use crate::{Element, Error, Result};

fn download_entries<T: Element>(ctx: &Context, entries: &Entries) -> Result<(Vec<u32>, Vec<T>)> {
    let values = entries.values.to_array(ctx, entries.count)?;
    ctx.download_pair((&entries.indices, &values), entries.count as usize)
}

fn download_options<T: Element>(ctx: &Context, cells: &Cells) -> Result<Vec<Option<T>>> {
    ensure_host_room::<(T, bool, Option<T>)>(cells.len as usize)?;
    let values = cells.values.download::<T>(ctx, cells.len)?.into_iter();
    Ok(match cells.present() {
        None => values.map(Some).collect(),
        Some(present) => {
            let present = ctx.download(present, cells.len as usize)?.into_iter();
            present.zip(values).map(|(is, value)| is.then_some(value)).collect()
        }
    })
}

impl<T: Element> ClMatrix<T> {
    /// The present entries as `(row, column, value)`, sorted by row and then column.
    pub fn to_triplets(&self) -> Result<Vec<(usize, usize, T)>> {
        let _span = span("to_triplets", &[self]);
        let ctx = self.context();
        let Coordinates { majors, entries } = self.erased().coordinates(Order::Rows)?;
        ensure_host_room::<(u32, u32, T, (usize, usize, T))>(entries.count as usize)?;
        let positions = (&majors, &entries.indices);
        let (rows, columns) = ctx.download_pair(positions, entries.count as usize)?;
        let values = entries.values.download(ctx, entries.count)?;
        let triplets = rows.into_iter().zip(columns).zip(values);
        Ok(triplets.map(|((i, j), value)| (i as usize, j as usize, value)).collect())
    }

    /// Every position, row after row.
    pub fn to_options(&self) -> Result<Vec<Option<T>>> {
        let _span = span("to_options", &[self]);
        let dense = self.erased().to_dense()?;
        let rows = dense.passing_lines(Order::Rows)?;
        let cells = rows.slots.to_cells(dense.ctx(), cell_count(dense.shape())?)?;
        download_options(dense.ctx(), &cells)
    }

    /// The offsets, indices and values of the rows or the columns.
    pub(crate) fn to_compressed_arrays(
        &self,
        order: Order,
    ) -> Result<(Vec<usize>, Vec<usize>, Vec<T>)> {
        let ctx = self.context();
        let lines = self.erased().to_compressed(order)?.lines(order)?;
        let (outline, entries) = (lines.outline, lines.slots.to_entries(ctx)?);
        ensure_host_room::<(u32, usize, T)>(outline.lines as usize + entries.count as usize)?;
        let offsets =
            ctx.download(&outline.to_offsets(ctx, entries.count)?, outline.lines as usize + 1)?;
        let (indices, values) = download_entries(ctx, &entries)?;
        let widened = |numbers: Vec<u32>| numbers.into_iter().map(|n| n as usize).collect();
        Ok((widened(offsets), widened(indices), values))
    }
}

impl<T: Element> ClVector<T> {
    /// The present entries as `(index, value)`, sorted by index.
    pub fn to_pairs(&self) -> Result<Vec<(usize, T)>> {
        let _span = span("to_pairs", &[self]);
        let (ctx, vector) = (self.context(), self.erased());
        ensure_host_room::<(u32, T, (usize, T))>(self.nnz())?;
        if vector.is_full() {
            let values = vector.slots.values().download(ctx, vector.len)?;
            return Ok(values.into_iter().enumerate().collect());
        }
        let entries = vector.to_entries()?;
        let (indices, values) = download_entries(ctx, &entries)?;
        let indices = indices.into_iter().map(|index| index as usize);
        Ok(indices.zip(values).collect())
    }

    /// The values of a full vector. An absent entry is an error.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// assert_eq!(ClVector::iota(&ctx, 3)?.to_vec()?, [0, 1, 2]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let _span = span("to_vec", &[self]);
        let (vector, len) = (self.erased(), self.len());
        if !vector.is_full() {
            let reason = format!(
                "only {} of its {len} entries are present; `to_options` and `to_pairs` allow for that",
                self.nnz()
            );
            return Err(Error::invalid("vector", reason));
        }
        ensure_host_room::<T>(len)?;
        vector.slots.values().download(self.context(), vector.len)
    }

    /// Every position, in order.
    pub fn to_options(&self) -> Result<Vec<Option<T>>> {
        let _span = span("to_options", &[self]);
        download_options(self.context(), &self.erased().to_cells()?)
    }
}
