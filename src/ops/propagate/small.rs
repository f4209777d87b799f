//! Rounds that need no trip to the host between them. A work-group for each row of the state runs
//! many in a launch, with frontiers that are lists in no order.

use super::buckets::{Buckets, Queue};
use super::plan::{Plan, Planner};
use super::{Allowance, Rules, State, Waiting};
use crate::cl::propagate::counts::Counts;
use crate::cl::propagate::queue::{self, FAN};
use crate::cl::propagate::small::{self as cl, Limits, Progress};
use crate::cl::propagate::work::{self, Candidate};
use crate::closure::{Closure, Presence};
use crate::device::{Buffer, Context, Program, Record};
use crate::element::Type;
use crate::primitive::{Cells, Entries, Sorted, Sum, Values, sort};
use crate::storage::{Lines, Order, Vector};
use crate::{Element, Op, Result, Value, op};

pub(super) struct SmallRounds<'a> {
    ctx: &'a Context,
    rows: &'a Lines,
    /// Only if the plan pulls.
    columns: Option<Lines>,
    /// From the row, the source, the target, the frontier's value and the edge's to an option.
    multiply: Closure,
    sum: Sum<'a>,
    update: &'a Closure,
    joins: Option<&'a Closure>,
    buckets: Option<&'a Buckets<'a>>,
    masks: bool,
    prunes: bool,
    pub plan: Plan,
}

/// The rows that share some launches, and what they begin with.
pub(super) struct Batch<'a> {
    pub first_row: u32,
    pub rows: u32,
    /// With `starts`, the offsets of all rows, these are the entries of all rows.
    pub start: &'a Entries,
    pub starts: Option<&'a Buffer<u32>>,
    /// A single row's queue, and the number of its entries.
    pub queue: Option<(&'a Queue, u32)>,
}

/// Where the rows of a batch have stopped.
pub(super) struct Stopped {
    /// Those of the last launch.
    pub counts: Counts,
    /// Room for one more than `Plan::room` entries for each row.
    pub frontiers: Entries,
    /// For each work-group. Rows that are held up have one each.
    pub progress: Buffer<Progress>,
}

impl<S: Element, A: Element, C: Element> Rules<'_, S, A, C> {
    /// `None` if edges from outside the frontier count too, which makes every round a large one.
    pub(super) fn small_rounds<'a>(
        &'a self,
        rows: &'a Lines,
        buckets: Option<&'a Buckets>,
        state_rows: u32,
    ) -> Result<Option<SmallRounds<'a>>> {
        let multiply = &self.semiring.multiply;
        let from_outside = multiply.closure().outcome(&[false, true]);
        if from_outside.presence != Presence::Never || from_outside.can_fail {
            return Ok(None);
        }
        let along = op!(|row: u32, source: u32, target: u32, x: S, a: A| {
            multiply(Some(x), Some(a), row, source, target)
        });
        let (ctx, a, update) = (self.a.context(), self.a.erased(), self.update.closure());
        let (sum, masks) = (self.semiring.untyped_sum(), self.masks());
        let (prunes, joins) = (self.prunes && !update.can_fail(), self.joins.map(Op::closure));
        let planner = Planner {
            machine: ctx.machine(),
            a: a.sizes(),
            sum,
            masks,
            prunes,
            may_pull: buckets.is_none() && joins.is_none() && a.has_lines(Order::Columns),
            entry_bytes: Candidate::bytes(Some(C::TYPE)) + S::TYPE.size() as u64 + 16,
            rows: state_rows,
            round_trip: ctx.round_trip()?,
        };
        let (plan, multiply) = (planner.plan(), along.closure().clone());
        let columns = plan.pull.map(|_| a.every_line(Order::Columns)).transpose()?;
        let small = SmallRounds {
            ctx,
            rows,
            columns,
            multiply,
            sum,
            update,
            joins,
            buckets,
            masks,
            prunes,
            plan,
        };
        Ok(Some(small))
    }
}

impl SmallRounds<'_> {
    /// Whether the next round is small, as far as is known.
    pub fn suit(&self, waiting: &Waiting) -> bool {
        let Plan { small_edges, room, .. } = self.plan;
        waiting.due() <= room.min(small_edges) && waiting.edges <= Some(small_edges)
    }

    /// Runs a state of one row until nothing waits, the next round is large, or the allowance is used.
    pub fn run(
        &self,
        state: &mut State,
        waiting: Waiting,
        left: &mut Allowance,
    ) -> Result<Waiting> {
        let (ctx, len, ty) = (self.ctx, state.cells.len, state.cells.values.ty);
        let (start, queue, queued) = match waiting.queue {
            Some(queue) => (Entries::empty(ctx, ty)?, Some(queue), waiting.entries.count()),
            None => {
                let queue = self.buckets.map(Buckets::empty_queue).transpose()?;
                (waiting.entries.to_entries()?, queue, 0)
            }
        };
        let batch = Batch {
            first_row: 0,
            rows: 1,
            start: &start.with_values(start.values.stored(ctx, start.count)?),
            starts: None,
            queue: queue.as_ref().map(|queue| (queue, queued)),
        };
        let rounds = left.rounds;
        let Stopped { counts, frontiers, .. } = self.run_batch(state, batch, left)?;
        if let Some(queue) = queue {
            // With no round run, the entries are as they were, and so is their split.
            let (edges, split) = match left.rounds == rounds {
                true => (waiting.edges, waiting.split),
                false => (None, None),
            };
            return Ok(Waiting { edges, split, ..queue.holding(ctx, counts.later) });
        }
        let entries = match left.rounds == rounds {
            true => waiting.entries,
            false => sorted(ctx, Entries { count: counts.next, ..frontiers }, len)?,
        };
        let edges = Some(counts.edges).filter(|&edges| edges > self.plan.most_edges);
        Ok(Waiting { edges, ..Waiting::new(entries) })
    }

    /// Launches until each row has ended or is held up.
    pub fn run_batch(
        &self,
        state: &mut State,
        batch: Batch,
        left: &mut Allowance,
    ) -> Result<Stopped> {
        let (ctx, a, ty) = (self.ctx, self.rows, state.cells.values.ty);
        let Plan { most_edges, room, pull, budget, .. } = self.plan;
        let (vertices, rows) = (u64::from(a.outline.lines), u64::from(batch.rows));
        let listed = (u64::from(room) + 1) * rows;
        let (indices, values) = (ctx.allocate(listed)?, Values::allocate(ctx, ty, listed)?);
        let frontiers = Entries { count: 0, indices, values };
        let candidate_bytes = listed * Candidate::bytes(Some(self.sum.ty));
        // A candidate that is not masked has no value yet, so its number can take that place.
        // This saves a cache miss for each vertex.
        let has_numbers = !self.masks || ty != u32::TYPE;
        let candidate_of = has_numbers.then(|| ctx.allocate(vertices * rows)).transpose()?;
        let nodes = batch.queue.map(|_| ctx.allocate(2 * listed + u64::from(FAN))).transpose()?;
        let bits = pull.map(|_| ctx.allocate(2 * vertices.div_ceil(64) * rows)).transpose()?;
        let waiting = &Cells::full(0, Values::PATTERN);
        let no_queue = queue::Queue { waiting, first_leaf: 0, height: 0, bounds: None };
        let all = work::Work {
            a,
            row: batch.first_row,
            room,
            state: &state.cells,
            frontier: &frontiers,
            candidates: &ctx.allocate::<u8>(candidate_bytes)?.cast(),
            edges_before: &ctx.allocate(listed)?,
            candidate_of: candidate_of.as_ref(),
            queue: batch.queue.map_or(no_queue, |(queue, _)| queue.for_kernels()),
            nodes: nodes.as_ref(),
        };

        let (parts, fewest_pulled, eagerness) =
            pull.map_or((1, 0, 0), |pull| (pull.parts, pull.fewest, pull.eagerness));
        let (program, groups) = (self.program(ty)?, batch.rows * parts);
        let (mut before, mut waiting) = (None, batch.queue.map_or(0, |(_, count)| count));
        loop {
            let [rounds, visits] = [left.rounds, left.visits].map(|n| n.try_into().unwrap_or(!0));
            let limits = Limits { rounds, visits, most_edges, fewest_pulled, eagerness, budget };
            // A launch must know what is left of a limit.
            let ahead = pull.filter(|_| rounds.min(visits) == !0).map_or(1, |pull| pull.launches);
            let (status, last) = (ctx.status(true)?, ctx.allocate(groups)?);
            for is_last in (1..=ahead).map(|launch| launch == ahead) {
                let after = if is_last { last.clone() } else { ctx.allocate(groups)? };
                let kernel = cl::SmallRounds {
                    all,
                    parts,
                    start: batch.start,
                    starts: batch.starts,
                    waiting,
                    columns: self.columns.as_ref().unwrap_or(a),
                    all_bits: bits.as_ref(),
                    before: before.as_ref(),
                    after: &after,
                    limits,
                    is_last,
                    status: &status,
                };
                program.launch(groups, kernel)?;
                before = Some(after);
            }
            let (ran, counts) = status.read_with_notes::<Counts>()?;
            state.count += counts.added;
            left.spend(ran.unwrap_or(0), counts.visits);
            if counts.goes_on == 0 || counts.next + counts.later == 0 {
                return Ok(Stopped { counts, frontiers: frontiers.clone(), progress: last });
            }
            waiting = counts.later;
        }
    }

    fn program(&self, state: Type) -> Result<Program<'_>> {
        let (a, multiply) = (&self.rows.slots, &self.multiply);
        let bucket = self.buckets.and_then(|buckets| buckets.unit.bucket);
        let work = work::Unit {
            sum: self.sum.unit(),
            queue: queue::Unit { state, bucket },
            a: a.stored_type(),
            a_form: a.form(),
            a_is_read: multiply.reads(4),
            masks: self.masks,
            prunes: self.prunes,
            takes_first: self.sum.add.outcome(&[true, true]).passes_through == Some(0),
            multiply,
            update: self.update,
            joins: self.joins,
            settled: self.plan.pull.and(self.sum.settled),
        };
        cl::Unit { work }.build(self.ctx)
    }
}

/// A list in no order, as a vector.
pub(super) fn sorted(ctx: &Context, list: Entries, len: u32) -> Result<Vector> {
    let Entries { count, indices, values } = list;
    if count == 0 {
        return Ok(Vector::sparse(ctx, len, Entries::empty(ctx, values.ty)?));
    }
    let Sorted { keys, order } = sort(ctx, indices, None, count, len - 1)?;
    let values = values.gather(ctx, &order, count)?;
    Ok(Vector::sparse(ctx, len, Entries { count, indices: keys, values }))
}
