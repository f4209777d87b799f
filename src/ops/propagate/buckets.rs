//! The queue of the entries that wait for their buckets. A new value replaces an old one with no
//! search. Small rounds take the lowest bucket by the queue's tree, and the whole device by a pass.

use super::Waiting;
use crate::Result;
use crate::cl::propagate::buckets as cl;
use crate::cl::propagate::counts::Counts;
use crate::cl::propagate::queue::{self, FAN};
use crate::device::{Buffer, Context, Status};
use crate::primitive::{Cells, Entries, Outline, Values};
use crate::storage::Vector;

pub(super) struct Buckets<'a> {
    pub ctx: &'a Context,
    pub unit: queue::Unit<'a>,
    /// A line for each vertex.
    pub rows: &'a Outline,
}

/// Kernels change it in place. Its cells are left uncounted.
#[derive(Clone)]
pub(super) struct Queue {
    pub cells: Cells,
    /// Small rounds that are held up may leave these invalid, and a split makes them anew.
    bounds: Buffer<u32>,
}

/// The entries of a queue, in two parts.
pub(super) struct Split {
    /// The lowest bucket.
    pub due: Vector,
    pub later: Cells,
}

impl Queue {
    pub fn for_kernels(&self) -> queue::Queue<'_> {
        let first_leaf = first_leaf(self.cells.len);
        let height = (FAN * first_leaf - 1).ilog(FAN) + 2;
        queue::Queue { waiting: &self.cells, first_leaf, height, bounds: Some(&self.bounds) }
    }

    /// That which waits, once `count` entries are here.
    pub fn holding(self, ctx: &Context, count: u32) -> Waiting {
        let entries = Vector::dense(ctx, Cells { count, ..self.cells.clone() });
        Waiting { queue: Some(self), ..Waiting::new(entries) }
    }
}

/// Every node but the root is a child, so there are `FAN - 1` times as many leaves as others.
fn first_leaf(vertices: u32) -> u32 {
    vertices.div_ceil(FAN * (FAN - 1))
}

impl Buckets<'_> {
    fn padded_len(&self) -> u64 {
        u64::from(first_leaf(self.rows.lines)) * u64::from(FAN * (FAN - 1))
    }

    fn unbounded(&self, cells: Cells) -> Result<Queue> {
        Ok(Queue { cells, bounds: self.ctx.repeat(u8::MAX, FAN * first_leaf(self.rows.lines))? })
    }

    pub fn empty_queue(&self) -> Result<Queue> {
        let (ctx, padded) = (self.ctx, self.padded_len());
        let values = Values::allocate(ctx, self.unit.state, padded)?;
        let flags = ctx.repeat(0, padded)?;
        self.unbounded(Cells { values, ..Cells::uncounted(self.rows.lines, flags) })
    }

    /// The cells of a queue that holds a list.
    pub fn set_aside(&self, list: &Entries) -> Result<Cells> {
        let (ctx, waiting) = (self.ctx, self.empty_queue()?.cells);
        let list = &list.with_values(list.values.stored(ctx, list.count)?);
        let program = cl::Unit { queue: self.unit }.build(ctx)?;
        program.launch_over(list.count, cl::SetAside { list, waiting: &waiting })?;
        Ok(waiting)
    }

    /// Splits the cells of a queue. Its one wait also reads what earlier launches left in `report`.
    pub fn split(&self, cells: Cells, report: Status) -> Result<(Waiting, Counts)> {
        let Self { ctx, unit, rows } = *self;
        let (program, len, status) = (cl::Unit { queue: unit }.build(ctx)?, cells.len, &report);
        let (due, later) = (&ctx.allocate(len)?, &ctx.allocate(self.padded_len())?);
        let whole = self.unbounded(cells.clone())?;
        let queue = whole.for_kernels();
        program.launch_over(len, cl::FindBounds { queue, status })?;
        program.launch_over(len, cl::SplitLowest { queue, rows, due, later, status })?;

        let (_, counts) = report.read_with_notes::<Counts>()?;
        let due = Cells { count: counts.next, flags: Some(due.clone()), ..cells.clone() };
        let later = Cells { flags: Some(later.clone()), ..cells };
        let split = Some(Split { due: Vector::dense(ctx, due), later });
        let waiting = whole.holding(ctx, counts.next + counts.later);
        Ok((Waiting { edges: Some(counts.edges), split, ..waiting }, counts))
    }
}
