//! Arrays as they are stored, for the layer that moves and renumbers them.
//!
//! A vector's are its rising `u32` indices, of which a full vector has none, and its values. A
//! transport reads and writes them with no copy on a CPU.

use super::{Body, ClMatrix, ClVector, Matrix, Order, Vector, narrow_shape};
use crate::device::Buffer;
use crate::primitive::{Cells, Entries, Outline, Values, narrow};
use crate::{Context, Element, Result};

impl<T: Element> ClVector<T> {
    pub(crate) fn lend_arrays<R>(&self, read: impl FnOnce(&[u8], &[u8]) -> Result<R>) -> Result<R> {
        let (ctx, vector, count) = (self.context(), self.erased(), self.nnz() as u32);
        if vector.is_full() {
            return read(&[], ctx.map_to_read(self.array()?, count.into())?.bytes());
        }
        let Entries { indices, values, .. } = vector.to_entries()?;
        let mut values = ctx.map_to_read(values.to_array::<T>(ctx, count)?, count.into())?;
        read(ctx.map_to_read(indices, count.into())?.bytes(), values.bytes())
    }

    /// [`gather`](Self::gather) for two full vectors, with no wait. Nothing checks the indices.
    pub(crate) fn picked(&self, indices: &ClVector<u32>) -> Result<Self> {
        let (ctx, count) = (self.context(), indices.len() as u32);
        let values = self.erased().slots.values().gather(ctx, &indices.array()?, count)?;
        Ok(Vector::dense(ctx, Cells::full(count, values)).typed())
    }

    /// The values of a full vector.
    fn array(&self) -> Result<Buffer<T>> {
        self.erased().slots.values().to_array(self.context(), self.len() as u32)
    }

    /// Nothing checks what `fill` writes, so the indices must rise, and be below `len`.
    pub(crate) fn from_arrays(
        ctx: &Context,
        (len, count): (u32, u32),
        fill: impl FnOnce(&mut [u8], &mut [u8]) -> Result<()>,
    ) -> Result<Self> {
        let mut values = ctx.map_new::<T>(count.into())?;
        let fill = |indices: &mut [u8], values: &mut [u8]| {
            fill(indices, values)?;
            // Presence analysis counts on 0 or 1, whatever an `Element` that is written by hand stores.
            for at in T::TYPE.offsets_of_bools() {
                values
                    .chunks_exact_mut(const { T::TYPE.size() })
                    .for_each(|slot| slot[at] = slot[at].min(1));
            }
            Result::<()>::Ok(())
        };
        if count == len {
            fill(&mut [], values.bytes())?;
            return Ok(Self::of_array(ctx, &values.finish()?, len));
        }
        let mut indices = ctx.map_new(count.into())?;
        fill(indices.bytes(), values.bytes())?;
        let (indices, values) = (indices.finish()?, Values::of(&values.finish()?));
        Ok(Vector::sparse(ctx, len, Entries { count, indices, values }).typed())
    }
}

impl<T: Element> ClMatrix<T> {
    /// The offsets, the columns and the values of its rows.
    pub(crate) fn into_csr_vectors(self) -> Result<(ClVector<u32>, ClVector<u32>, ClVector<T>)> {
        let (ctx, rows) = (self.context(), self.erased().to_compressed(Order::Rows)?);
        let (count, outline) = (rows.count(), rows.store.lines()?.outline);
        let len = narrow("the number of offsets", u64::from(outline.lines) + 1)?;
        let Entries { indices, values, .. } = rows.store.slots().to_entries(ctx)?;
        Ok((
            ClVector::of_array(ctx, &outline.to_offsets(ctx, count)?, len),
            ClVector::of_array(ctx, &indices, count),
            Vector::dense(ctx, Cells::full(count, values)).typed(),
        ))
    }

    /// The reverse, from full vectors. Nothing checks them.
    pub(crate) fn from_csr_vectors(
        shape: (usize, usize),
        offsets: &ClVector<u32>,
        columns: &ClVector<u32>,
        values: &ClVector<T>,
    ) -> Result<Self> {
        let (ctx, shape, values) = (values.context(), narrow_shape(shape)?, values.erased());
        let (count, values) = (values.len, values.slots.values().clone());
        let entries = Entries { count, indices: columns.array()?, values };
        let body =
            Body::Compressed { outline: Outline::new(shape.0, None, offsets.array()?), entries };
        Ok(Matrix::new(ctx, Order::Rows, shape, body).typed())
    }
}
