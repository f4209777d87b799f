//! Rounds that are too small for the whole device. One work-group runs many in each launch, with
//! no trip to the host between them, and with frontiers that are lists in no order.

use super::buckets::Buckets;
use super::plan::Limits;
use super::{Rules, State, Waiting};
use crate::cl::propagate::counts::Counts;
use crate::cl::propagate::small as cl;
use crate::cl::propagate::work::{self, Candidate, Deferred};
use crate::closure::{Closure, Presence};
use crate::device::{Context, Program, Record};
use crate::element::Type;
use crate::primitive::{Entries, Sorted, Sum, sort};
use crate::storage::{Lines, Vector};
use crate::{Element, Result, Value, op};

pub(super) struct SmallRounds<'a> {
    ctx: &'a Context,
    rows: &'a Lines,
    /// From the source, the target, the frontier's value and the edge's to an option.
    multiply: Closure,
    sum: Sum<'a>,
    update: &'a Closure,
    buckets: Option<&'a Buckets<'a>>,
    masks: bool,
    limits: Limits,
}

impl<S: Element, A: Element, C: Element> Rules<'_, S, A, C> {
    /// `None` if edges from outside the frontier count too, which makes every round a large one.
    pub(super) fn small_rounds<'a>(
        &'a self,
        rows: &'a Lines,
        buckets: Option<&'a Buckets>,
    ) -> Option<SmallRounds<'a>> {
        let multiply = &self.semiring.multiply;
        let from_outside = multiply.closure().outcome(&[false, true]);
        let along = op!(|source: u32, target: u32, x: S, a: A| {
            multiply(Some(x), Some(a), 0, source, target)
        });
        let (ctx, sum, masks) = (self.a.context(), self.semiring.untyped_sum(), self.masks());
        let scratch_bytes = Candidate::bytes(Some(C::TYPE)) + 4 * Deferred::bytes(Some(S::TYPE));
        (from_outside.presence == Presence::Never && !from_outside.can_fail).then(|| SmallRounds {
            ctx,
            rows,
            multiply: along.closure().clone(),
            sum,
            update: self.update.closure(),
            buckets,
            masks,
            limits: Limits::plan(ctx.machine(), self.a.erased().sizes(), sum, masks, scratch_bytes),
        })
    }
}

impl SmallRounds<'_> {
    /// Runs until nothing waits, the next round is large or needs entries set aside, or `limit`
    /// rounds have run. Gives the number of rounds.
    pub fn run(&self, state: &mut State, waiting: &mut Waiting, limit: usize) -> Result<usize> {
        let (ctx, len, ty) = (self.ctx, state.cells.len, state.cells.values.ty);
        let Limits { most_edges, room, budget } = self.limits;
        // If not all that wait have room, the later buckets stay aside.
        let (start, aside, last_bucket) = match &waiting.split {
            Some(split) if waiting.entries.count() > room => {
                (&split.due, Some(&split.later), split.last_bucket)
            }
            _ => (&waiting.entries, None, u32::MAX),
        };
        if start.count() > room || waiting.edges > Some(most_edges) {
            return Ok(0);
        }

        let (a, longest) = (self.rows, self.rows.outline.profile(ctx)?.longest);
        let mut start = start.to_entries()?;
        start.values = start.values.stored(ctx, start.count)?;
        let program = self.program(ty)?;
        let mut frontier = Entries::allocate(ctx, Some(ty), 2 * room)?;
        let edges_before = &ctx.allocate(room + 1)?;
        // A candidate that is not masked has no value yet, so its number can take that place.
        // This saves a cache miss for each vertex.
        let candidate_of = &match self.masks && ty == u32::TYPE {
            true => state.cells.values.to_array(ctx, len)?,
            false => ctx.allocate(len)?,
        };
        let candidates = &Candidate::allocate(ctx, Some(self.sum.ty), room)?;
        let deferred_at = self.buckets.map(|_| ctx.allocate(len)).transpose()?;
        let deferred =
            self.buckets.map(|_| Deferred::allocate(ctx, Some(ty), 2 * room)).transpose()?;
        let mut rounds = 0;
        loop {
            let work = work::Work {
                a,
                longest,
                state: &state.cells,
                frontier: &frontier,
                edges_before,
                candidate_of,
                candidates,
                deferred_at: deferred_at.as_ref(),
                deferred: deferred.as_ref(),
            };
            let status = ctx.status(true)?;
            let kernel = cl::SmallRounds {
                start: &start,
                work,
                aside: aside.and_then(|aside| aside.flags.as_ref()),
                last_bucket,
                most_rounds: u32::try_from(limit - rounds).unwrap_or(u32::MAX),
                most_edges,
                room,
                budget,
                status: &status,
            };
            program.launch(1, kernel)?;
            let (ran, counts) = status.read_with_notes::<Counts>()?;
            frontier.count = counts.next;
            state.count += counts.added;
            rounds += ran.unwrap_or(0) as usize;
            waiting.edges = Some(counts.edges).filter(|&edges| edges > most_edges);
            if rounds == 0 {
                return Ok(0);
            }
            let goes_on = (1..=room).contains(&frontier.count) && waiting.edges.is_none();
            if goes_on && aside.is_none() && rounds < limit {
                start = frontier.clone();
                continue;
            }
            match self.buckets.filter(|_| frontier.count > 0 || aside.is_some()) {
                Some(buckets) => *waiting = buckets.set_aside(&frontier, aside)?,
                None => {
                    waiting.entries = Vector::sparse(ctx, len, sorted(ctx, frontier, len)?);
                    waiting.split = None;
                }
            }
            return Ok(rounds);
        }
    }

    fn program(&self, state: Type) -> Result<Program<'_>> {
        let (a, multiply) = (&self.rows.slots, &self.multiply);
        let work = work::Unit {
            sum: self.sum.unit(),
            state,
            a: a.stored_type(),
            a_form: a.form(),
            a_is_read: multiply.reads(3),
            masks: self.masks,
            takes_first: self.sum.add.outcome(&[true, true]).passes_through == Some(0),
            multiply,
        };
        let bucket = self.buckets.map(|buckets| buckets.unit.bucket);
        cl::Unit { work, update: self.update, bucket }.build(self.ctx)
    }
}

fn sorted(ctx: &Context, Entries { count, indices, values }: Entries, len: u32) -> Result<Entries> {
    if count == 0 {
        return Entries::empty(ctx, values.ty);
    }
    let Sorted { keys, order } = sort(ctx, indices, None, count, len - 1)?;
    Ok(Entries { count, indices: keys, values: values.gather(ctx, &order, count)? })
}
