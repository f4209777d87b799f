//! Some of a matrix's lines, laid end to end, so that their entries can be shared out evenly.

use super::{Entries, Filter, Outline, scan};
use crate::Result;
use crate::device::{Buffer, ClFile, Context, Source, Status, cl_file};

static SELECT: ClFile = cl_file!("select_lines.cl");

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
        Ok(Self {
            lines,
            starts: ctx.allocate(lines)?,
            offsets: ctx.allocate(u64::from(lines) + 1)?,
        })
    }

    /// The lines at the indices of `chosen`, or else all; emptied where `filter` rules them out.
    pub fn measure(
        ctx: &Context,
        outline: &Outline,
        chosen: Option<&Entries>,
        filter: &Filter,
    ) -> Result<Self> {
        let lines = chosen.map_or(outline.lines, |chosen| chosen.count);
        let out = Self::allocate(ctx, lines)?;
        let chosen = chosen.map(|chosen| &chosen.indices);
        let arguments = (outline, lines, chosen, filter, &out.starts, &out.offsets);
        let program = Source::new(&SELECT).build(ctx)?;
        program.launch_over("select_lines", lines, arguments)?;
        Ok(out)
    }

    /// Turns lengths into offsets, and tells `status` the number of entries.
    pub fn lay_out(&self, ctx: &Context, status: &Status) -> Result<()> {
        scan(ctx, &self.offsets, self.lines, status)
    }
}
