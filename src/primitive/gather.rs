//! Reordering an array by a list of positions.

use super::{Cells, Form, Slots, Values};
use crate::Result;
use crate::device::{Buffer, ClFile, Context, Source, Status, cl_file};

static GATHER: ClFile = cl_file!("gather.cl");
static LOOK_UP: ClFile = cl_file!("look_up.cl");

impl Values {
    /// `out[i] = self[positions[i]]`
    pub fn gather(&self, ctx: &Context, positions: &Buffer<u32>, count: u32) -> Result<Self> {
        let out = self.allocate_like(ctx, count)?;
        self.gather_into(ctx, positions, count, &out)?;
        Ok(out)
    }

    /// The first `count` in an array of their own, even if these are a pattern.
    pub fn copied(&self, ctx: &Context, count: u32) -> Result<Self> {
        if self.array.is_none() {
            return Ok(Self::of(&self.to_array::<bool>(ctx, count)?));
        }
        let out = self.allocate_like(ctx, count)?;
        let program = self.declare_opaque(Source::new(&GATHER)).build(ctx)?;
        program.launch_over("copy", count, (self, count, &out))?;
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

impl Slots {
    /// This vector's entry at each of `indices`. It tells `status` how many it found, and the
    /// caller sets that count. An index out of range finds nothing, but a full vector's result
    /// has no flags to say so.
    pub fn look_up(&self, ctx: &Context, indices: &Cells, status: &Status) -> Result<Cells> {
        let mut out = Cells {
            values: self.values().allocate_like(ctx, indices.len)?,
            ..indices.clone()
        };
        if self.form() != Form::Full {
            (out.count, out.flags) = (0, Some(ctx.allocate(indices.len)?));
        }
        let source = Source::new(&LOOK_UP)
            .define("FORM", self.form())
            .define("HAS_GAPS", indices.present().is_some());
        let program = self.values().declare_opaque(source).build(ctx)?;
        let arguments = (self, indices.len, indices, &out, status);
        program.launch_over("look_up", indices.len, arguments)?;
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
    let out = ctx.allocate(count)?;
    Values::of(indices).gather_into(ctx, positions, count, &Values::of(&out))?;
    Ok(out)
}
