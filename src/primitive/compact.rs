//! Between cells and entries. Neither way waits for the device, since both know their count.

use super::{Cells, Entries, Outline, Slots, Spare, Values};
use crate::Result;
use crate::device::{Buffer, ClFile, Context, Source, Status, cl_file};

static FLAGS: ClFile = cl_file!("flags.cl");
static COUNT: ClFile = cl_file!("count_present.cl");
static COMPACT: ClFile = cl_file!(scheduled "compact.cl");
static SPREAD: ClFile = cl_file!("spread.cl");

/// Adds the number of set flags to `status`.
pub(crate) fn count_present(
    ctx: &Context,
    present: &Buffer<bool>,
    len: u32,
    status: &Status,
) -> Result<()> {
    let arguments = (present, len, None::<Buffer<u32>>, status);
    let program = Source::new(&FLAGS).file(&COUNT).build(ctx)?;
    program.launch("count_shares", ctx.groups(len / 4), arguments)
}

impl Cells {
    /// The present cells, in order. Cell `i` gets the index `labels[i]`, or else `i`.
    pub fn compact(&self, ctx: &Context, labels: Option<&Buffer<u32>>) -> Result<Entries> {
        let Some(present) = self.present() else {
            let positions = || Outline::multiples(ctx, self.len, 1);
            return Ok(Entries {
                count: self.len,
                indices: labels.cloned().map_or_else(positions, Ok)?,
                values: self.values.clone(),
            });
        };
        let out = Entries::allocate(ctx, &self.values, self.count)?;
        if self.count == 0 {
            return Ok(out);
        }
        let groups = ctx.groups(self.len / 4);
        let share_counts = ctx.allocate::<u32>(groups)?;
        if groups > 1 {
            let arguments = (present, self.len, &share_counts, ctx.status(false)?);
            let program = Source::new(&FLAGS).file(&COUNT).build(ctx)?;
            program.launch("count_shares", groups, arguments)?;
        }
        let source = self
            .values
            .declare_opaque(Source::new(&FLAGS).file(&COMPACT));
        let input = (self.len, self.count, self, labels, &share_counts);
        let program = source.build(ctx)?;
        program.launch("compact", groups, (input, &out.indices, &out.values))?;
        Ok(out)
    }
}

impl Entries {
    /// Cells over `len` positions.
    pub fn spread(&self, ctx: &Context, len: u32, spare: Spare) -> Result<Cells> {
        if self.count == len {
            return Ok(Cells::full(len, self.values.clone()));
        }
        let ty = self.values.stored_type();
        let out = spare.cells(ctx, ty, len, Some(self.count))?;
        let source = self.values.declare_opaque(Source::new(&SPREAD));
        let arguments = (self.count, &self.indices, &self.values, len, &out);
        let groups = ctx.groups(len / 4);
        source.build(ctx)?.launch("spread", groups, arguments)?;
        Ok(out)
    }
}

impl Slots {
    pub fn to_entries(&self, ctx: &Context) -> Result<Entries> {
        match self {
            Self::Sparse(entries) => Ok(entries.clone()),
            Self::Dense(cells) => cells.compact(ctx, None),
        }
    }

    pub fn to_cells(&self, ctx: &Context, len: u32) -> Result<Cells> {
        match self {
            Self::Sparse(entries) => entries.spread(ctx, len, Spare::default()),
            Self::Dense(cells) => Ok(cells.clone()),
        }
    }

    /// The same cells, in arrays that may be written: its own if they are `spare`, or else copies.
    pub fn to_writable_cells(&self, ctx: &Context, len: u32, spare: Spare) -> Result<Cells> {
        let mut cells = self.to_cells(ctx, len)?;
        let fresh = cells.spare();
        if spare.values.is_none() && fresh.values.is_none() {
            cells.values = cells.values.copied(ctx, len)?;
        }
        if spare.flags.is_none() && fresh.flags.is_none() {
            let copy = |flags| Values::of(flags).copied(ctx, len)?.to_array(ctx, len);
            cells.flags = cells.present().map(copy).transpose()?;
        }
        Ok(cells)
    }
}
