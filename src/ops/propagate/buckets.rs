//! Finding the lowest bucket with the whole device. The later ones stay set aside in a cell for
//! each vertex, where a new value replaces an old one with no search. Kernels change those cells in
//! place, and only [`Buckets::split`] counts them.

use super::Waiting;
use crate::Result;
use crate::cl::propagate::buckets as cl;
use crate::cl::propagate::counts::Counts;
use crate::device::{Context, Status};
use crate::primitive::{Cells, Entries, Outline, Values};
use crate::storage::Vector;

pub(super) struct Buckets<'a> {
    pub ctx: &'a Context,
    pub unit: cl::Unit<'a>,
    /// A line for each vertex.
    pub rows: &'a Outline,
}

/// The entries that wait, in two parts.
pub(super) struct Split {
    /// The lowest bucket.
    pub due: Vector,
    pub later: Cells,
    /// The highest bucket that is below all of `later`.
    pub last_bucket: u32,
}

impl Buckets<'_> {
    /// Adds a list, in any order, to those that are set aside already, and splits them all.
    pub fn set_aside(&self, list: &Entries, aside: Option<&Cells>) -> Result<Waiting> {
        let (ctx, len) = (self.ctx, self.rows.lines);
        let waiting = match aside {
            Some(aside) => aside,
            None => &Cells {
                values: Values::allocate(ctx, self.unit.state, len)?,
                ..Cells::uncounted(len, ctx.repeat(0, len)?)
            },
        };
        let list = &list.with_values(list.values.stored(ctx, list.count)?);
        self.unit.build(ctx)?.launch_over(list.count, cl::SetAside { list, waiting })?;
        Ok(self.split(waiting, ctx.status(true)?)?.0)
    }

    /// Its one wait also reads what earlier launches have left in `report`.
    pub fn split(&self, waiting: &Cells, report: Status) -> Result<(Waiting, Counts)> {
        let Self { ctx, unit, rows } = *self;
        let (program, len, status) = (unit.build(ctx)?, waiting.len, &report);
        let (due, later) = (&ctx.allocate(len)?, &ctx.allocate(len)?);
        program.launch_over(len, cl::FindLowest { waiting, status })?;
        program.launch_over(len, cl::SplitLowest { waiting, rows, due, later, status })?;

        let (_, counts) = report.read_with_notes::<Counts>()?;
        let due = Cells { count: counts.next, flags: Some(due.clone()), ..waiting.clone() };
        let later = Cells { flags: Some(later.clone()), ..waiting.clone() };
        let last_bucket = !counts.follows - u32::from(counts.later > 0);
        let split = Split { due: Vector::dense(ctx, due), later, last_bucket };
        let count = counts.next + counts.later;
        let entries = Vector::dense(ctx, Cells { count, ..waiting.clone() });
        Ok((Waiting { entries, edges: Some(counts.edges), split: Some(split) }, counts))
    }
}
