//! Reordering an array by a list of positions.

use super::Values;
use crate::Result;
use crate::device::{Buffer, ClFile, Context, Source, cl_file};

static GATHER: ClFile = cl_file!("gather.cl");

impl Values {
    /// `out[i] = self[positions[i]]`
    pub fn gather(&self, ctx: &Context, positions: &Buffer<u32>, count: u32) -> Result<Self> {
        let out = self.allocate_like(ctx, count)?;
        self.gather_into(ctx, positions, count, &out)?;
        Ok(out)
    }

    fn gather_into(
        &self,
        ctx: &Context,
        positions: &Buffer<u32>,
        count: u32,
        out: &Self,
    ) -> Result<()> {
        if self.array.is_none() {
            return Ok(());
        }
        let program = self.declare_opaque(Source::new(&GATHER)).build(ctx)?;
        program.launch_over("gather", count, (self, positions, count, out))
    }
}

/// `out[i] = indices[positions[i]]`
pub(crate) fn gather_indices(
    ctx: &Context,
    indices: &Buffer<u32>,
    positions: &Buffer<u32>,
    count: u32,
) -> Result<Buffer<u32>> {
    let out = ctx.allocate(count)?;
    Values::of(indices).gather_into(ctx, positions, count, &Values::of(&out))?;
    Ok(out)
}
