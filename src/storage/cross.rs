//! Transposition in memory: from a matrix's stored lines to those that run across them.

use super::plan::{Counting, Sample};
use super::store::Store;
use super::{Lines, Matrix, convert::Coordinates};
use crate::Result;
use crate::cl::storage::{cross, cross_dense};
use crate::device::{Context, Record};
use crate::primitive::{Cells, Entries, Outline, Slots, Sorted, dwarfs, gather_indices, sort};

impl Matrix {
    /// The same sparse matrix, stored the other way. It keeps nothing, and waits only if it is large.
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
        let Entries { count, indices: minors, values } = self.entries;
        let Sorted { keys, order } = sort(ctx, minors, None, count, width.saturating_sub(1))?;
        let indices = gather_indices(ctx, &self.majors, &order, count)?;
        let values = values.gather(ctx, &order, count)?;
        Ok(Self { majors: keys, entries: Entries { count, indices, values } })
    }
}

/// How many entries of the sample have a minor index far from those of the ones before them.
fn count_far_entries(ctx: &Context, entries: &Entries, sample: Sample) -> Result<u32> {
    let program = cross::Unit { value: entries.values.moved_type() }.build(ctx)?;
    let (count, minors, status) = (entries.count, &entries.indices, ctx.status(true)?);
    let kernel = cross::CountFarEntries { count, minors, sampled: sample.entries, status: &status };
    program.launch(sample.shares, kernel)?;
    status.count()
}

impl Store {
    pub(super) fn cross(&self) -> Result<Lines> {
        let (ctx, width, lines) = (&self.ctx, self.width, self.lines()?);
        let entries = match &lines.slots {
            Slots::Dense(cells) => return self.cross_dense(cells),
            Slots::Sparse(entries) => entries,
        };
        if self.height == 1 && dwarfs(width, entries.count) {
            return self.cross_one_line(entries);
        }
        let count_far = |sample| count_far_entries(ctx, entries, sample);
        if let Some(plan) = Counting::plan(ctx.machine(), (width, entries.count), count_far)? {
            return self.cross_by_counting(&lines, entries, plan);
        }
        let Coordinates { majors, entries } =
            Coordinates::of(ctx, &lines, width)?.cross(ctx, width)?;
        let outline = Outline::of_sorted(ctx, &majors, entries.count, width)?;
        Ok(Lines { outline, slots: Slots::Sparse(entries) })
    }

    /// Each entry becomes a line. A vector keeps no other orientation, so this must not wait.
    fn cross_one_line(&self, entries: &Entries) -> Result<Lines> {
        let mut outline = Outline::even(&self.ctx, entries.count, 1)?;
        outline.ids = Some(entries.indices.clone());
        let indices = self.ctx.repeat(0, entries.count)?;
        let slots = Slots::Sparse(Entries { indices, ..entries.clone() });
        Ok(Lines { outline, slots })
    }

    fn cross_by_counting(&self, a: &Lines, entries: &Entries, plan: Counting) -> Result<Lines> {
        let (ctx, width, Counting { shares, keys, shift }) = (&self.ctx, self.width, plan);
        let (count, minors, value) = (entries.count, &entries.indices, entries.values.moved_type());
        let program = cross::Unit { value }.build(ctx)?;
        let stride = u64::from(keys).next_multiple_of(16);
        let places = &ctx.allocate(stride * u64::from(shares))?;
        let (before, mut offsets) = (&ctx.allocate(shares * shares)?, ctx.allocate(stride + 1)?);
        let counters = cross::Counters { shift, keys, stride, places, before, offsets: &offsets };
        let moving = (shift > 0).then(|| cross::Moving::allocate(ctx, value, count)).transpose()?;
        let moved = Entries::allocate(ctx, a.slots.stored_type(), count)?;
        let (moving, out) = (moving.as_ref(), &moved);

        if shares == 1 && moving.is_none() {
            program.launch(1, cross::CrossAlone { a, counters, out })?;
        } else {
            program.launch(shares, cross::CountKeys { count, minors, counters })?;
            program.launch(shares, cross::PlaceKeys { counters })?;
            program.launch(shares, cross::MoveEntries { a, counters, moving, out })?;
        }
        if let Some(moving) = moving {
            let out_offsets = &ctx.allocate(u64::from(width) + 1)?;
            program
                .launch(keys, cross::SortBuckets { width, counters, moving, out_offsets, out })?;
            offsets = out_offsets.clone();
        }
        Ok(Lines { outline: Outline::new(width, None, offsets), slots: Slots::Sparse(moved) })
    }

    fn cross_dense(&self, cells: &Cells) -> Result<Lines> {
        let Self { ref ctx, height, width, .. } = *self;
        let mut out = cells.clone();
        if height > 1 && width > 1 {
            out.values = cells.values.allocate_like(ctx, cells.len)?;
            out.flags = cells.present().map(|_| ctx.allocate(cells.len)).transpose()?;
            let program = cross_dense::Unit { value: cells.values.moved_type() }.build(ctx)?;
            let kernel = cross_dense::CrossDense { height, width, cells, out: &out };
            program.launch_over(cells.len, kernel)?;
        }
        Ok(Lines { outline: Outline::dense(ctx, width, height)?, slots: Slots::Dense(out) })
    }
}
