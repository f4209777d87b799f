//! Some of a matrix's lines, laid end to end, so that their entries can be shared out evenly.

use super::{Entries, Filter, Outline, scan};
use crate::Result;
use crate::cl::prelude::operand;
use crate::cl::primitive::{copy_lines, select_lines as cl};
use crate::device::{Argument, Arguments, Buffer, Context, Status};

/// Entry `p` of the selection, in its line `i`, is entry `starts[i] + p - offsets[i]` of the matrix.
#[derive(Clone)]
pub(crate) struct Selection {
    pub lines: u32,
    pub starts: Buffer<u32>,
    /// The lines' lengths, until [`Self::lay_out`] has run.
    pub offsets: Buffer<u32>,
}

impl Selection {
    /// Room for a kernel to write starts and lengths.
    pub fn allocate(ctx: &Context, lines: u32) -> Result<Self> {
        let (starts, offsets) = (ctx.allocate(lines)?, ctx.allocate(u64::from(lines) + 1)?);
        Ok(Self { lines, starts, offsets })
    }

    /// The lines at the indices of `chosen`, or else all; emptied where `filter` rules them out.
    pub fn measure(
        ctx: &Context,
        all: &Outline,
        chosen: Option<&Entries>,
        filter: &Filter,
    ) -> Result<Self> {
        let lines = chosen.map_or(all.lines, |chosen| chosen.count);
        let out = Self::allocate(ctx, lines)?;
        let chosen = chosen.map(|chosen| &chosen.indices);
        let kernel = cl::SelectLines { all, chosen, filter, out: &out };
        cl::Unit.build(ctx)?.launch_over(lines, kernel)?;
        Ok(out)
    }

    /// Turns lengths into offsets, and tells `status` the number of entries.
    pub fn lay_out(&self, status: &Status) -> Result<()> {
        scan(&self.offsets, self.lines, status)
    }

    /// Its entries among `all`, once it is laid out. They fill the `room` exactly, unless their
    /// `total` is given. Then they are copied if they fit.
    pub fn copy(
        &self,
        ctx: &Context,
        all: &Entries,
        room: u32,
        total: Option<&Buffer<u64>>,
    ) -> Result<Entries> {
        let out = Entries::allocate(ctx, all.values.stored_type(), room)?;
        let kernel = copy_lines::CopyLines { all, chosen: self, total, out: &out };
        copy_lines::Unit { value: all.values.moved_type() }
            .build(ctx)?
            .launch_over(room, kernel)?;
        Ok(out)
    }
}

impl Argument for Selection {
    fn push_to(&self, list: &mut Arguments) {
        let Self { lines, starts, offsets } = self;
        list.push(&operand::Selection { lines: *lines, starts, offsets });
    }
}
