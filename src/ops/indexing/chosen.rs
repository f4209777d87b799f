//! A list of indices on the device, in any order and with repeats.

use super::ensure_in_range;
use crate::device::{Buffer, ClFile, Source, cl_file};
use crate::primitive::Values;
use crate::storage::{Matrix, Order};
use crate::{ClVector, Context, Result};

static MARK: ClFile = cl_file!("mark.cl");

/// Indices that have not been checked against any range.
pub(super) struct Chosen {
    pub count: u32,
    pub indices: Buffer<u32>,
}

impl Chosen {
    pub fn new(ctx: &Context, indices: &Values, count: u32) -> Result<Self> {
        let indices = indices.to_array(ctx, count)?;
        Ok(Self { count, indices })
    }

    /// Fails unless each is a row, or a column, of `a`.
    pub fn ensure_within(&self, a: &Matrix, order: Order) -> Result<()> {
        let indices = ClVector::of_array(a.ctx(), &self.indices, self.count);
        ensure_in_range(&indices, order, a.shape())
    }

    /// Which of `len` positions are among them.
    pub fn marks(&self, ctx: &Context, len: u32) -> Result<Buffer<bool>> {
        let (program, flags) = (Source::new(&MARK).build(ctx)?, ctx.repeat(0, len)?);
        program.launch_over("mark", self.count, (self.count, &self.indices, len, &flags))?;
        Ok(flags)
    }
}
