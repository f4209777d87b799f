//! The division of a matrix's entries into lines: its rows, or its columns.

use std::sync::{Arc, OnceLock};

use super::{Cells, Values, count_present, dwarfs, gather_indices, narrow};
use crate::Result;
use crate::device::{
    Argument, Arguments, Buffer, ClFile, Context, Footprint, Program, Source, cl_file,
};

static OUTLINE: ClFile = cl_file!("outline.cl");

/// Line `i` holds the entries from `offsets[i]` up to `offsets[i + 1]`.
#[derive(Clone)]
pub(crate) struct Outline {
    pub lines: u32,
    /// The index of each line, if only those in use are held.
    pub ids: Option<Buffer<u32>>,
    pub offsets: Buffer<u32>,
    profile: Arc<OnceLock<Profile>>,
}

/// What planning needs to know of the lines' lengths.
#[derive(Clone, Copy)]
pub(crate) struct Profile {
    pub longest: u32,
    /// How many are not empty.
    pub occupied: u32,
}

fn program(ctx: &Context) -> Result<Program<'_>> {
    Source::new(&OUTLINE).build(ctx)
}

impl Outline {
    pub fn new(lines: u32, ids: Option<Buffer<u32>>, offsets: Buffer<u32>) -> Self {
        Self {
            lines,
            ids,
            offsets,
            profile: Arc::default(),
        }
    }

    /// `0, step, 2·step, …`
    pub fn multiples(ctx: &Context, count: impl Into<u64>, step: u32) -> Result<Buffer<u32>> {
        let count = count.into();
        let out = ctx.allocate(count)?;
        program(ctx)?.launch_over("multiples", count, (count, step, &out))?;
        Ok(out)
    }

    /// Lines of `width` entries each.
    pub fn even(ctx: &Context, lines: u32, width: u32) -> Result<Self> {
        let offsets = Self::multiples(ctx, u64::from(lines) + 1, width)?;
        let outline = Self::new(lines, None, offsets);
        outline.profile.get_or_init(|| Profile {
            longest: width,
            occupied: if width > 0 { lines } else { 0 },
        });
        Ok(outline)
    }

    /// The lines of a dense matrix. One with no cells holds none, however many it has.
    pub fn dense(ctx: &Context, lines: u32, width: u32) -> Result<Self> {
        match width {
            0 => Ok(Self::new(
                0,
                Some(ctx.allocate(0_u32)?),
                ctx.repeat(0, 1_u32)?,
            )),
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
        let len = u64::from(lines) + 1;
        let offsets = ctx.allocate(len)?;
        program(ctx)?.launch_over("find_offsets", len, (majors, count, lines, &offsets))?;
        Ok(Self::new(lines, None, offsets))
    }

    pub fn of_lines_in_use(ctx: &Context, majors: &Buffer<u32>, count: u32) -> Result<Self> {
        let len = narrow("the number of entries", u64::from(count) + 1)?;
        let (begins, status) = (ctx.allocate(len)?, ctx.status(true)?);
        program(ctx)?.launch_over("flag_beginnings", len, (majors, count, &begins))?;
        count_present(ctx, &begins, len, &status)?;
        let begins = Cells {
            len,
            count: status.count()?,
            values: Values::PATTERN,
            flags: Some(begins),
        };
        let (lines, offsets) = (begins.count - 1, begins.compact(ctx, None)?.indices);
        let ids = gather_indices(ctx, majors, &offsets, lines)?;
        Ok(Self::new(lines, Some(ids), offsets))
    }

    /// The line index of each of the `count` entries.
    pub fn expand(&self, ctx: &Context, count: u32) -> Result<Buffer<u32>> {
        let majors = ctx.allocate(count)?;
        program(ctx)?.launch_over("expand_lines", count, (self, count, &majors))?;
        Ok(majors)
    }

    /// Measured once, at the cost of one wait.
    pub fn profile(&self, ctx: &Context) -> Result<Profile> {
        if let Some(profile) = self.profile.get() {
            return Ok(*profile);
        }
        let words = ctx.repeat::<u32>(0, 2_u32)?;
        program(ctx)?.launch_over("profile_lines", self.lines, (self, &words))?;
        let words = ctx.download(&words, 2)?;
        Ok(*self.profile.get_or_init(|| Profile {
            longest: words[0],
            occupied: words[1],
        }))
    }
}

/// `OUTLINE_PARAMS`.
impl Argument for Outline {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&(self.lines, &self.ids, &self.offsets));
    }
}

impl Footprint for Outline {
    fn bytes(&self) -> u64 {
        self.ids.bytes() + self.offsets.bytes()
    }
}
