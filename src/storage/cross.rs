//! Transposition in memory: from a matrix's stored lines to those that run across them.

use super::store::Store;
use super::{Lines, Matrix, convert::Coordinates};
use crate::Result;
use crate::device::{ClFile, Context, Schedule, Source, cl_file};
use crate::element::Type;
use crate::primitive::{Cells, Entries, Outline, Slots, dwarfs, gather_indices, scan, sort};

static COUNTING: ClFile = cl_file!("cpu/cross.cl");
static DENSE: ClFile = cl_file!(scheduled "cross_dense.cl");

/// A bucket of this many entries fits a core's own cache, and so do the ends of this many buckets.
const BUCKET_ENTRIES: u32 = 16_384;
const MOST_BUCKETS: u32 = 2048;

impl Matrix {
    /// The same sparse matrix, stored the other way. It keeps nothing, and never waits.
    pub fn turned(&self) -> Result<Self> {
        let (ctx, store, order) = (self.ctx(), &self.store, self.order.flipped());
        if !dwarfs(store.height.max(store.width), self.count()) {
            return Self::of_lines(ctx, order, self.shape(), store.cross()?);
        }
        let crossed = self.coordinates(self.order)?.cross(ctx, store.width)?;
        Ok(crossed.into_matrix(ctx, order, self.shape()))
    }
}

impl Coordinates {
    /// By minor index, which is below `width`. The sort is stable, so each new line keeps its
    /// indices in order.
    fn cross(self, ctx: &Context, width: u32) -> Result<Self> {
        let (Self { majors, entries }, largest) = (self, width.saturating_sub(1));
        let count = entries.count;
        let sorted = sort(ctx, entries.indices, None, count, largest)?;
        Ok(Self {
            majors: sorted.keys,
            entries: Entries {
                count,
                indices: gather_indices(ctx, &majors, &sorted.order, count)?,
                values: entries.values.gather(ctx, &sorted.order, count)?,
            },
        })
    }
}

impl Store {
    pub(super) fn cross(&self) -> Result<Lines> {
        let (ctx, lines) = (&self.ctx, self.lines()?);
        let entries = match &lines.slots {
            Slots::Dense(cells) => return self.cross_dense(cells),
            Slots::Sparse(entries) => entries,
        };
        let is_vast = dwarfs(self.width, entries.count);
        if is_vast && self.height == 1 {
            self.cross_one_line(entries)
        } else if !is_vast && ctx.schedule() == Schedule::Cpu {
            self.cross_by_counting(&lines.outline, entries)
        } else {
            self.cross_by_sorting(Coordinates::of(ctx, &lines, self.width)?)
        }
    }

    /// Each entry becomes a line. A vector keeps no other orientation, so this must not wait.
    fn cross_one_line(&self, entries: &Entries) -> Result<Lines> {
        let mut outline = Outline::even(&self.ctx, entries.count, 1)?;
        outline.ids = Some(entries.indices.clone());
        let indices = self.ctx.repeat(0, entries.count)?;
        let slots = Slots::Sparse(Entries {
            indices,
            ..entries.clone()
        });
        Ok(Lines { outline, slots })
    }

    fn cross_by_counting(&self, outline: &Outline, entries: &Entries) -> Result<Lines> {
        let (ctx, width, count) = (&self.ctx, self.width, entries.count);
        let source = Source::new(&COUNTING).define("MOST_BUCKETS", MOST_BUCKETS);
        let program = entries.values.declare_opaque(source).build(ctx)?;

        let shares = ctx.groups(count / 4);
        let wanted = (count / BUCKET_ENTRIES).max(shares).clamp(2, MOST_BUCKETS);
        let shift = width.div_ceil(wanted).next_power_of_two().ilog2();
        let buckets = width.div_ceil(1 << shift).max(1);
        let places = ctx.allocate::<u32>(buckets * shares + 1)?;
        let value_bytes = entries.values.stored_type().map_or(0, Type::size);
        let moving_bytes = u64::from(count) * (8 + value_bytes.next_multiple_of(4) as u64);
        let moving = ctx.allocate::<u8>(moving_bytes)?;
        let offsets = ctx.allocate(u64::from(width) + 1)?;
        let out = Entries::allocate(ctx, &entries.values, count)?;

        let (minors, bucketing) = ((count, &entries.indices), (shift, buckets, &places));
        program.launch("count_buckets", shares, (minors, bucketing))?;
        scan(ctx, &places, buckets * shares, &ctx.status(false)?)?;
        let arguments = (outline, minors, &entries.values, bucketing, &moving);
        program.launch("fill_buckets", shares, arguments)?;
        let output = (&offsets, &out.indices, &out.values);
        let arguments = (width, shift, shares, &places, &moving, output);
        program.launch("sort_buckets", buckets, arguments)?;
        Ok(Lines {
            outline: Outline::new(width, None, offsets),
            slots: Slots::Sparse(out),
        })
    }

    fn cross_by_sorting(&self, coordinates: Coordinates) -> Result<Lines> {
        let Coordinates { majors, entries } = coordinates.cross(&self.ctx, self.width)?;
        Ok(Lines {
            outline: Outline::of_sorted(&self.ctx, &majors, entries.count, self.width)?,
            slots: Slots::Sparse(entries),
        })
    }

    fn cross_dense(&self, cells: &Cells) -> Result<Lines> {
        let ctx = &self.ctx;
        let mut out = cells.clone();
        if self.height > 1 && self.width > 1 {
            out.values = cells.values.allocate_like(ctx, cells.len)?;
            out.flags = cells
                .present()
                .map(|_| ctx.allocate(cells.len))
                .transpose()?;
            let source = Source::new(&DENSE);
            let program = cells.values.declare_opaque(source).build(ctx)?;
            let arguments = (self.height, self.width, cells, &out);
            program.launch_over("cross_dense", cells.len, arguments)?;
        }
        Ok(Lines {
            outline: Outline::dense(ctx, self.width, self.height)?,
            slots: Slots::Dense(out),
        })
    }
}
