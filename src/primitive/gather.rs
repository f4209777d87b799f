//! Reordering an array by a list of positions.

use super::{Cells, Form, Slots, Values};
use crate::Result;
use crate::cl::primitive::{gather, look_up};
use crate::device::{Buffer, Context, Status};

impl Values {
    /// `out[i] = self[positions[i]]`
    pub fn gather(&self, ctx: &Context, positions: &Buffer<u32>, count: u32) -> Result<Self> {
        let out = self.allocate_like(ctx, count)?;
        if self.array.is_some() {
            let kernel = gather::Gather { values: self, positions, count, out: &out };
            gather::Unit { value: self.moved_type() }.build(ctx)?.launch_over(count, kernel)?;
        }
        Ok(out)
    }
}

impl Slots {
    /// This vector's entry at each of `indices`. It tells `status` how many it found, and the
    /// caller sets that count. An index out of range finds nothing, but a full vector's result
    /// has no flags to say so.
    pub fn look_up(&self, ctx: &Context, indices: &Cells, status: &Status) -> Result<Cells> {
        let values = self.values().allocate_like(ctx, indices.len)?;
        let (mut out, form) = (Cells { values, ..indices.clone() }, self.form());
        if form != Form::Full {
            (out.count, out.flags) = (0, Some(ctx.allocate(indices.len)?));
        }
        let (value, has_gaps) = (self.values().moved_type(), indices.present().is_some());
        let kernel = look_up::LookUp { x: self, indices, out: &out, status };
        look_up::Unit { value, form, has_gaps }.build(ctx)?.launch_over(indices.len, kernel)?;
        Ok(out)
    }
}

/// `out[i] = indices[positions[i]]`
pub(crate) fn gather_indices(
    ctx: &Context,
    indices: &Buffer<u32>,
    positions: &Buffer<u32>,
    count: u32,
) -> Result<Buffer<u32>> {
    Values::of(indices).gather(ctx, positions, count)?.to_array(ctx, count)
}
