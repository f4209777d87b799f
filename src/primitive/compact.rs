//! Between cells and entries. Neither way waits for the device, since both know their count.

use super::{Cells, Entries, Outline, Slots, Spare};
use crate::Result;
use crate::cl::primitive::count_present::{self, CountShares};
use crate::cl::primitive::{compact, copy, spread};
use crate::device::{Buffer, Context, Status};

/// Adds the number of set flags to `status`, and waits for it.
pub(crate) fn count_present(present: &Buffer<bool>, len: u32, status: Status) -> Result<u32> {
    let ctx = status.ctx();
    let kernel = CountShares { present, len, share_counts: None, status: &status };
    count_present::Unit.build(ctx)?.launch(ctx.groups(len / 4), kernel)?;
    status.count()
}

impl Cells {
    /// The same in arrays of their own. With no `count`, they are uncounted, and so have flags.
    pub fn copied(&self, ctx: &Context, count: Option<u32>) -> Result<Self> {
        let to = Spare::default().cells(ctx, Some(self.values.ty), self.len, count)?;
        let program = copy::Unit { value: self.values.moved_type() }.build(ctx)?;
        program.launch_over(self.len, copy::CopyCells { from: self, to: &to })?;
        Ok(to)
    }

    /// The present cells, in order. Cell `i` gets the index `labels[i]`, or else `i`.
    pub fn compact(&self, ctx: &Context, labels: Option<&Buffer<u32>>) -> Result<Entries> {
        let Some(present) = self.present() else {
            let positions = || Outline::multiples(ctx, self.len, 1);
            let indices = labels.cloned().map_or_else(positions, Ok)?;
            return Ok(Entries { count: self.len, indices, values: self.values.clone() });
        };
        let out = Entries::allocate(ctx, self.values.stored_type(), self.count)?;
        if self.count == 0 {
            return Ok(out);
        }
        let groups = ctx.groups(self.len / 4);
        let share_counts = &ctx.allocate(groups)?;
        if groups > 1 {
            let (share_counts, status) = (Some(share_counts), &ctx.no_status());
            let kernel = CountShares { present, len: self.len, share_counts, status };
            count_present::Unit.build(ctx)?.launch(groups, kernel)?;
        }
        let kernel = compact::Compact { cells: self, labels, share_counts, out: &out };
        compact::Unit { value: self.values.moved_type() }.build(ctx)?.launch(groups, kernel)?;
        Ok(out)
    }
}

impl Entries {
    /// Cells over `len` positions.
    pub fn spread(&self, ctx: &Context, len: u32, spare: Spare) -> Result<Cells> {
        if self.count == len {
            return Ok(Cells::full(len, self.values.clone()));
        }
        let out = spare.cells(ctx, self.values.stored_type(), len, Some(self.count))?;
        let program = spread::Unit { value: self.values.moved_type() }.build(ctx)?;
        program.launch(ctx.groups(len / 4), spread::Spread { entries: self, out: &out })?;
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
        let cells = self.to_cells(ctx, len)?;
        let own = cells.spare();
        let has_flags = cells.present().is_none() || spare.flags.or(own.flags).is_some();
        if has_flags && spare.values.or(own.values).is_some() {
            return Ok(cells);
        }
        cells.copied(ctx, Some(cells.count))
    }
}
