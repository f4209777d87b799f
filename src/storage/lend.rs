//! A vector's arrays where a transport can read and write them, with no copy on a CPU.
//!
//! They are its rising `u32` indices, of which a full vector has none, and its values.

use super::{ClVector, Vector};
use crate::primitive::{Entries, Values};
use crate::{Context, Element, Result};

impl<T: Element> ClVector<T> {
    pub(crate) fn lend_arrays<R>(&self, read: impl FnOnce(&[u8], &[u8]) -> Result<R>) -> Result<R> {
        let (ctx, vector, count) = (self.context(), self.erased(), self.nnz() as u32);
        if vector.is_full() {
            let values = vector.slots.values().to_array::<T>(ctx, count)?;
            return read(&[], ctx.map_to_read(values, count.into())?.bytes());
        }
        let Entries { indices, values, .. } = vector.to_entries()?;
        let mut values = ctx.map_to_read(values.to_array::<T>(ctx, count)?, count.into())?;
        read(ctx.map_to_read(indices, count.into())?.bytes(), values.bytes())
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
                values.chunks_exact_mut(T::TYPE.size()).for_each(|slot| slot[at] = slot[at].min(1));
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
