//! Entries in the layout of `cl/primitive/even_slices.gpu.cl`, for many sums over their lines.

use super::{Entries, Outline, Values, gather_indices};
use crate::Result;
use crate::cl::primitive::even_slices as cl;
use crate::device::{Buffer, Context, Footprint};

#[derive(Clone)]
pub(crate) struct EvenSlices {
    pub entries: Entries,
    piece_entries: u32,
    lines: u32,
    ids: Option<Buffer<u32>>,
    cuts: Buffer<cl::Cut>,
}

impl EvenSlices {
    /// For some entries, and an outline that has every line.
    pub fn of(ctx: &Context, all: &Outline, entries: &Entries, piece_entries: u32) -> Result<Self> {
        let (count, cut_count) = (entries.count, entries.count.div_ceil(piece_entries) + 1);
        let in_use = match all.profile(ctx)?.occupied == all.lines {
            true => all.clone(),
            false => Outline::of_lines_in_use(ctx, &all.expand(ctx, count)?, count)?,
        };
        let (offsets, order) = (&in_use.to_offsets(ctx, count)?, &ctx.allocate(count)?);
        let (lines, ids, cuts) = (in_use.lines, in_use.ids, ctx.allocate(cut_count)?);
        let slices = Self { entries: entries.clone(), piece_entries, lines, ids, cuts };
        let kernel = cl::CutEvenly { offsets, slices: slices.for_kernels(), cut_count, order };
        cl::Unit.build(ctx)?.launch_over(count, kernel)?;
        let indices = gather_indices(ctx, &entries.indices, order, count)?;
        let values = entries.values.gather(ctx, order, count)?;
        Ok(Self { entries: Entries { count, indices, values }, ..slices })
    }

    pub fn pattern(&self) -> Self {
        Self { entries: self.entries.with_values(Values::PATTERN), ..self.clone() }
    }

    pub(super) fn for_kernels(&self) -> cl::EvenSlices<'_> {
        let Self { entries, piece_entries, lines, ids, cuts } = self;
        let (count, piece_entries, lines) = (entries.count, *piece_entries, *lines);
        cl::EvenSlices { count, piece_entries, lines, ids: ids.as_ref(), cuts }
    }
}

impl Footprint for EvenSlices {
    fn bytes(&self) -> u64 {
        let Self { entries, ids, cuts, .. } = self;
        entries.indices.bytes() + entries.values.bytes() + ids.bytes() + cuts.bytes()
    }
}
