//! The division of a matrix's entries into lines: its rows, or its columns.

use std::sync::{Arc, OnceLock};

use super::{Cells, Profile, count_present, dwarfs, gather_indices, narrow};
use crate::Result;
use crate::cl::prelude::operand;
use crate::cl::primitive::outline as cl;
use crate::device::{Argument, Arguments, Buffer, Context, Footprint};

/// Line `i` holds the entries from `offsets[i]` up to `offsets[i + 1]`.
///
/// One that was [`implied`](Self::implied) has no offsets, and serves only the kernels that go
/// through it with `cl/primitive/lines.cl`.
#[derive(Clone)]
pub(crate) struct Outline {
    pub lines: u32,
    width: u32,
    /// The index of each line, if only those in use are held. With no offsets, of each entry's.
    pub ids: Option<Buffer<u32>>,
    pub offsets: Option<Buffer<u32>>,
    profile: Arc<OnceLock<Profile>>,
}

impl Outline {
    pub fn new(lines: u32, ids: Option<Buffer<u32>>, offsets: Buffer<u32>) -> Self {
        Self { offsets: Some(offsets), ..Self::implied(lines, 0, ids) }
    }

    /// Lines that the sorted `majors` of their entries tell, or else that are each `width` long.
    pub fn implied(lines: u32, width: u32, majors: Option<Buffer<u32>>) -> Self {
        Self { lines, width, ids: majors, offsets: None, profile: Arc::default() }
    }

    /// The offsets of its `count` entries, which are found now if they were only implied.
    pub fn to_offsets(&self, ctx: &Context, count: u32) -> Result<Buffer<u32>> {
        let len = u64::from(self.lines) + 1;
        match (&self.offsets, &self.ids) {
            (Some(offsets), _) => Ok(offsets.clone()),
            (None, None) => Self::multiples(ctx, len, count / self.lines.max(1)),
            (None, Some(majors)) => {
                let (lines, offsets) = (self.lines, ctx.allocate(len)?);
                let kernel = cl::FindOffsets { majors, count, lines, offsets: &offsets };
                cl::Unit.build(ctx)?.launch_over(len, kernel)?;
                Ok(offsets)
            }
        }
    }

    /// `0, step, 2·step, …`
    pub fn multiples(ctx: &Context, count: impl Into<u64>, step: u32) -> Result<Buffer<u32>> {
        let count = count.into();
        let out = ctx.allocate(count)?;
        cl::Unit.build(ctx)?.launch_over(count, cl::Multiples { count, step, out: &out })?;
        Ok(out)
    }

    /// Lines of `width` entries each.
    pub fn even(ctx: &Context, lines: u32, width: u32) -> Result<Self> {
        let outline = Self::new(lines, None, Self::multiples(ctx, u64::from(lines) + 1, width)?);
        let occupied = if width > 0 { lines } else { 0 };
        outline.profile.get_or_init(|| Profile { longest: width, occupied });
        Ok(outline)
    }

    /// The lines of a dense matrix. One with no cells holds none, however many it has.
    pub fn dense(ctx: &Context, lines: u32, width: u32) -> Result<Self> {
        match width {
            0 => Ok(Self::new(0, Some(ctx.allocate(0_u32)?), ctx.repeat(0, 1_u32)?)),
            _ => Self::even(ctx, lines, width),
        }
    }

    /// The lines of sorted `majors`: all `lines` of them, unless those dwarf the entries.
    pub fn of_sorted(ctx: &Context, majors: &Buffer<u32>, count: u32, lines: u32) -> Result<Self> {
        if dwarfs(lines, count) {
            Self::of_lines_in_use(ctx, majors, count)
        } else {
            Self::of_every_line(ctx, majors, count, lines)
        }
    }

    pub fn of_every_line(
        ctx: &Context,
        majors: &Buffer<u32>,
        count: u32,
        lines: u32,
    ) -> Result<Self> {
        let offsets = Self::implied(lines, 0, Some(majors.clone())).to_offsets(ctx, count)?;
        Ok(Self::new(lines, None, offsets))
    }

    pub fn of_lines_in_use(ctx: &Context, majors: &Buffer<u32>, count: u32) -> Result<Self> {
        let len = narrow("the number of entries", u64::from(count) + 1)?;
        let begins = ctx.allocate(len)?;
        let kernel = cl::FlagBeginnings { majors, count, begins: &begins };
        cl::Unit.build(ctx)?.launch_over(len, kernel)?;
        let count = count_present(&begins, len, ctx.status(true)?)?;
        let offsets = Cells { count, ..Cells::uncounted(len, begins) }.compact(ctx, None)?.indices;
        let ids = gather_indices(ctx, majors, &offsets, count - 1)?;
        Ok(Self::new(count - 1, Some(ids), offsets))
    }

    /// The line index of each of the `count` entries.
    pub fn expand(&self, ctx: &Context, count: u32) -> Result<Buffer<u32>> {
        let majors = ctx.allocate(count)?;
        let kernel = cl::ExpandLines { outline: self, count, majors: &majors };
        cl::Unit.build(ctx)?.launch_over(count, kernel)?;
        Ok(majors)
    }

    /// What planning needs to know of the lines' lengths. Measured once, at the cost of one wait.
    pub fn profile(&self, ctx: &Context) -> Result<Profile> {
        if let Some(profile) = self.profile.get() {
            return Ok(*profile);
        }
        let profile = &ctx.repeat(0, 1_u32)?;
        let kernel = cl::ProfileLines { outline: self, profile };
        cl::Unit.build(ctx)?.launch_over(self.lines, kernel)?;
        let measured = ctx.download(profile, 1)?[0];
        Ok(*self.profile.get_or_init(|| measured))
    }
}

impl Argument for Outline {
    fn push_to(&self, list: &mut Arguments) {
        let (ids, offsets) = (self.ids.as_ref(), self.offsets.as_ref());
        list.push(&operand::Outline { lines: self.lines, width: self.width, ids, offsets });
    }
}

impl Footprint for Outline {
    fn bytes(&self) -> u64 {
        self.ids.bytes() + self.offsets.bytes()
    }
}
