//! Sorting (major, minor) positions, and adding up the values of those that repeat.

use super::Coordinates;
use crate::Result;
use crate::device::{Buffer, Context, Status};
use crate::primitive::{Cells, Entries, Runs, Sorted, Sum, Values, gather_indices, sort};

/// Positions in order, with equal ones as they were given.
pub(crate) struct SortedPositions {
    pub count: u32,
    pub majors: Buffer<u32>,
    pub minors: Buffer<u32>,
    /// Where each was given.
    pub order: Buffer<u32>,
}

impl SortedPositions {
    /// A stable sort by major index after one by minor index, each only if it can change anything.
    pub fn sort(
        ctx: &Context,
        majors: Buffer<u32>,
        minors: Buffer<u32>,
        count: u32,
        (height, width): (u32, u32),
    ) -> Result<Self> {
        let (majors, minors, order) = if width == 1 {
            let Sorted { keys, order } = sort(ctx, majors, None, count, height - 1)?;
            (keys, minors, order)
        } else if height == 1 {
            let Sorted { keys, order } = sort(ctx, minors, None, count, width - 1)?;
            (majors, keys, order)
        } else {
            let order = sort(ctx, minors.clone(), None, count, width - 1)?.order;
            let keys = gather_indices(ctx, &{ majors }, &order, count)?;
            let Sorted { keys, order } = sort(ctx, keys, Some(order), count, height - 1)?;
            (keys, gather_indices(ctx, &minors, &order, count)?, order)
        };
        Ok(Self { count, majors, minors, order })
    }

    /// Where no position repeats. `values` are in the order in which the positions were given.
    pub fn with_values(self, ctx: &Context, values: &Values) -> Result<Coordinates> {
        let Self { count, majors, minors: indices, order } = self;
        let values = values.gather(ctx, &order, count)?;
        Ok(Coordinates { majors, entries: Entries { count, indices, values } })
    }

    /// Tells `status` how many positions repeat the one before them.
    pub fn runs(&self, status: &Status) -> Result<Runs> {
        Runs::find(Some(&self.majors), &self.minors, self.count, status, &status.ctx().no_status())
    }

    /// Each position whose `terms`, which are in the given order, have a sum.
    /// The one wait also reads the faults in `status`.
    pub fn sum(&self, runs: &Runs, terms: &Cells, sum: Sum, status: Status) -> Result<Coordinates> {
        self.present_in(status.ctx(), &runs.sum(terms, &self.order, sum, status)?.wait()?)
    }

    /// Those that have a value among `cells`, which are in the sorted order.
    pub fn present_in(&self, ctx: &Context, cells: &Cells) -> Result<Coordinates> {
        let kept = cells.compact(ctx, None)?;
        let majors = gather_indices(ctx, &self.majors, &kept.indices, kept.count)?;
        let indices = gather_indices(ctx, &self.minors, &kept.indices, kept.count)?;
        Ok(Coordinates { majors, entries: Entries { indices, ..kept } })
    }
}
