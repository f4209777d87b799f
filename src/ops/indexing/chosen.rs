//! A list of indices on the device, in any order and with repeats.

use super::ensure_in_range;
use crate::cl::indexing::mark as cl;
use crate::device::Buffer;
use crate::primitive::Values;
use crate::storage::{Matrix, Order};
use crate::{ClVector, Context, Result};

/// Indices that have not been checked against any range.
pub(super) struct Chosen {
    pub count: u32,
    pub indices: Buffer<u32>,
}

impl Chosen {
    pub fn new(ctx: &Context, indices: &Values, count: u32) -> Result<Self> {
        Ok(Self { count, indices: indices.to_array(ctx, count)? })
    }

    /// Fails unless each is a row, or a column, of `a`.
    pub fn ensure_within(&self, a: &Matrix, order: Order) -> Result<()> {
        let indices = ClVector::of_array(a.ctx(), &self.indices, self.count);
        ensure_in_range(&indices, order, a.shape())
    }

    /// Which of `len` positions are among them.
    pub fn marks(&self, ctx: &Context, len: u32) -> Result<Buffer<bool>> {
        let (count, indices, flags) = (self.count, &self.indices, ctx.repeat(0, len)?);
        cl::Unit.build(ctx)?.launch_over(count, cl::Mark { count, indices, len, flags: &flags })?;
        Ok(flags)
    }
}
