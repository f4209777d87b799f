//! Rounds that are too small for the whole device. One work-group runs many in each launch, with
//! no trip to the host between them, and with frontiers that are lists in no order.

use super::buckets::Buckets;
use super::counts::{Counts, REPORT};
use super::{Rules, State, Waiting};
use crate::closure::{Closure, Presence};
use crate::device::{ClFile, Context, Program, Schedule, Source, cl_file};
use crate::element::Type;
use crate::primitive::{Entries, Report, Slots, Sum, sort};
use crate::storage::{Lines, Vector};
use crate::{Element, Result, Value, op};

static CANDIDATES: ClFile = cl_file!("propagate_candidates.cl");
static EXPAND: ClFile = cl_file!(scheduled "propagate_expand.cl");
static SHELF: ClFile = cl_file!("propagate_shelf.cl");
static SMALL: ClFile = cl_file!("propagate_small.cl");

/// The work of one launch, in grains. It keeps a launch well below a display driver's watchdog.
const GRAINS_FOR_A_LAUNCH: u64 = 512;

pub(super) struct SmallRounds<'a> {
    ctx: &'a Context,
    rows: &'a Lines,
    /// From the source, the target, the frontier's value and the edge's to an option.
    multiply: Closure,
    sum: Sum<'a>,
    update: &'a Closure,
    bucket: Option<&'a Closure>,
    masks: bool,
}

impl<S: Element, A: Element, C: Element> Rules<'_, S, A, C> {
    /// `None` if edges from outside the frontier count too, which makes every round a large one.
    pub(super) fn small_rounds<'a>(&'a self, rows: &'a Lines) -> Option<SmallRounds<'a>> {
        let multiply = &self.semiring.multiply;
        let from_outside = multiply.closure().outcome(&[false, true]);
        let along = op!(|source: u32, target: u32, x: S, a: A| {
            multiply(Some(x), Some(a), 0, source, target)
        });
        (from_outside.presence == Presence::Never && !from_outside.can_fail).then(|| SmallRounds {
            ctx: self.a.context(),
            rows,
            multiply: along.closure().clone(),
            sum: self.semiring.sum(),
            update: self.update.closure(),
            bucket: self.bucket.map(|bucket| bucket.closure()),
            masks: self.masks(),
        })
    }
}

impl SmallRounds<'_> {
    /// Runs until nothing waits, the next round is large or needs parked entries, or `most_rounds`
    /// have run. Gives the number of rounds.
    pub fn run(
        &self,
        state: &mut State,
        buckets: Option<&Buckets>,
        waiting: &mut Waiting,
        most_rounds: usize,
    ) -> Result<usize> {
        let (ctx, len) = (self.ctx, state.len);
        // No smaller than a `Candidate` and a `Shelved`, which have two words beside their value.
        let record = |size: usize| size.next_multiple_of(8) as u64 + 8;
        let (candidate, shelved) = (record(self.sum.ty.size()), record(state.values.ty.size()));
        let most_edges = self.most_edges(candidate + 4 * shelved);
        let room = most_edges.min(len);
        // If not all that wait have room, the later buckets stay parked.
        let (start, parked, last_bucket) = match &waiting.split {
            Some(split) if waiting.entries.count() > room => {
                (&split.due, Some(&split.later), split.last_bucket)
            }
            _ => (&waiting.entries, None, u32::MAX),
        };
        if start.count() > room || waiting.edges > Some(most_edges) {
            return Ok(0);
        }

        let Lines { outline, slots } = self.rows;
        let edges = (&outline.offsets, outline.profile(ctx)?.longest, slots);
        let mut start = start.to_entries()?;
        start.values.array = Some(start.values.to_array(ctx, start.count)?);
        let program = self.program(start.values.ty)?;
        let mut frontier = Entries::allocate(ctx, &state.values, 2 * room)?;
        let edges_before = ctx.allocate::<u32>(room + 1)?;
        let records = |count: u32, size: u64| ctx.allocate::<u8>(u64::from(count) * size);
        // A candidate that is not masked has no value yet, so its number can take that place.
        // This saves a cache miss for each vertex.
        let candidate_of = match &state.values.array {
            Some(array) if self.masks && state.values.ty == u32::TYPE => array.cast(),
            _ => ctx.allocate::<u32>(len)?,
        };
        let candidates = (candidate_of, records(room, candidate)?);
        let shelf = match self.bucket {
            Some(_) => (ctx.allocate::<u32>(len)?, records(2 * room, shelved)?),
            None => candidates.clone(),
        };
        let mut rounds = 0;
        loop {
            let rounds_left = u32::try_from(most_rounds - rounds).unwrap_or(u32::MAX);
            let budget = GRAINS_FOR_A_LAUNCH.saturating_mul(ctx.grain());
            let report = Report::new(ctx)?;
            let arguments = (
                (Slots::Sparse(start), edges, &*state),
                (&frontier.indices, &frontier.values, &edges_before),
                (&candidates, &shelf),
                (parked.map(|parked| &parked.waits), last_bucket),
                (rounds_left, most_edges, room, budget),
                (&report, program.closures(&report)),
            );
            program.launch("small_rounds", 1, arguments)?;
            let counts = Counts::read(report)?;
            frontier.count = counts.next;
            state.count += counts.added;
            rounds += counts.sums_or_rounds as usize;
            waiting.edges = Some(counts.edges).filter(|&edges| edges > most_edges);
            if rounds == 0 {
                return Ok(0);
            }
            let goes_on = (1..=room).contains(&frontier.count) && waiting.edges.is_none();
            if goes_on && parked.is_none() && rounds < most_rounds {
                start = frontier.clone();
                continue;
            }
            match buckets.filter(|_| frontier.count > 0 || parked.is_some()) {
                Some(buckets) => *waiting = buckets.park(state, &frontier, parked)?,
                None => {
                    waiting.entries = Vector::sparse(ctx, len, sorted(ctx, frontier, len)?);
                    waiting.split = None;
                }
            }
            return Ok(rounds);
        }
    }

    /// The size up to which one work-group beats a product, if each edge needs `scratch_bytes`.
    fn most_edges(&self, scratch_bytes: u64) -> u32 {
        let (ctx, vertices) = (self.ctx, u64::from(self.rows.outline.lines));
        // On a CPU, a product passes over all vertices for each core. A mask lets it pull.
        let worthwhile = match ctx.schedule() {
            Schedule::Gpu => ctx.grain().saturating_mul(8),
            Schedule::Cpu if self.masks => vertices / 16,
            Schedule::Cpu => vertices / 2 / self.sum.units(ctx),
        };
        let fitting = ctx.scratch_allowance(self.rows.slots.data_bytes()) / scratch_bytes;
        let edges = worthwhile.max(ctx.grain()).min(fitting);
        edges.min((u32::MAX / 2).into()) as u32
    }

    fn program(&self, state: Type) -> Result<Program<'_>> {
        let (ctx, rows) = (self.ctx, self.rows);
        let takes_first = self.sum.add.outcome(&[true, true]).passes_through == Some(0);
        let source = Source::new(&REPORT)
            .file(&CANDIDATES)
            .file(&EXPAND)
            .file(&SHELF)
            .file(&SMALL)
            .element("State", state)
            .define("A_FORM", rows.slots.form())
            .define("A_IS_READ", self.multiply.reads(3))
            .define("MASKS", self.masks)
            .define("TAKES_FIRST", takes_first)
            .define("SUM_DROPS", !self.sum.never_drops())
            .define("BUCKETS", self.bucket.is_some())
            .closure("multiply", &self.multiply)
            .closure("update", self.update);
        let source = self.sum.declare(rows.slots.values().declare("A", source));
        match self.bucket {
            Some(bucket) => source.closure("bucket", bucket).build(ctx),
            None => source.build(ctx),
        }
    }
}

fn sorted(ctx: &Context, list: Entries, len: u32) -> Result<Entries> {
    if list.count == 0 {
        return Entries::empty(ctx, list.values.ty);
    }
    let sorted = sort(ctx, list.indices, None, list.count, len - 1)?;
    Ok(Entries {
        count: list.count,
        indices: sorted.keys,
        values: list.values.gather(ctx, &sorted.order, list.count)?,
    })
}
