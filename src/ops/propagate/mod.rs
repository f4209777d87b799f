//! The frontier loop. From a frontier, repeat: `c = frontier·A`; where `update(state[j], c[j])`
//! gives a value, store it and put `j` in the next frontier.
//!
//! [`small`] rounds run in one work-group, many to a launch. A [`large`] round is an ordinary
//! product. Both need a dense state, so a graph that dwarfs its entries is [`renumbered`] first.
//! Entries that are not yet due wait in [`buckets`]. [`rows`] runs many loops side by side, and a
//! [`sweep`] goes through levels that are known already.

mod buckets;
mod large;
mod plan;
mod renumbered;
mod rows;
mod small;
mod state;
mod sweep;

use buckets::{Buckets, Queue, Split};
use state::State;
pub use sweep::Levels;

use super::ensure_alike;
use super::semiring::Operands;
use super::wide::Wide;
use crate::cl::propagate::queue;
use crate::closure::Presence;
use crate::primitive::{dwarfs, narrow};
use crate::storage::{Lines, Matrix, Order, Vector, span, widen_shape};
use crate::{ClMatrix, ClVector, Element, Error, Op, Result, Semiring, op};

type Update<S, C> = Op<(Option<S>, C), Option<S>>;
/// The new state, and how the loop ended.
type Ended<S> = (ClVector<S>, Propagated<S>);

/// A frontier loop that has yet to run, made by [`ClVector::propagation`].
#[derive(Debug)]
#[must_use = "a propagation does nothing until `run`"]
pub struct Propagation<'a, S: Element, A: Element, C: Element> {
    state: &'a mut ClVector<S>,
    start: &'a ClVector<S>,
    rules: Rules<'a, S, A, C>,
}

/// How a frontier loop ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Propagated<S: Element> {
    /// The number of rounds that ran.
    pub rounds: usize,
    /// The number of entries in all of their frontiers.
    pub visits: usize,
    /// What was still waiting when a limit was reached, and otherwise empty.
    /// A propagation that starts from it carries on where this one stopped.
    pub frontier: ClVector<S>,
}

#[derive(Debug)]
struct Rules<'a, S: Element, A: Element, C: Element> {
    a: &'a ClMatrix<A>,
    semiring: &'a Semiring<S, A, C>,
    update: &'a Update<S, C>,
    bucket: Option<&'a Op<(S,), u32>>,
    joins: Option<&'a Op<(S,), bool>>,
    prunes: bool,
    allowance: Allowance,
}

/// What a loop may still do.
#[derive(Clone, Copy, Debug)]
struct Allowance {
    rounds: usize,
    /// A round that begins may overdraw this.
    visits: usize,
    visited: usize,
}

impl Allowance {
    const UNLIMITED: Self = Self { rounds: usize::MAX, visits: usize::MAX, visited: 0 };

    fn spend(&mut self, rounds: u32, visits: u32) {
        self.rounds -= rounds as usize;
        self.visits = self.visits.saturating_sub(visits as usize);
        self.visited += visits as usize;
    }
}

/// The entries that wait for a round.
struct Waiting {
    entries: Vector,
    /// How many edges the next round follows, if they have been counted.
    edges: Option<u32>,
    /// The same entries by bucket, if the lowest has been found.
    split: Option<Split>,
    /// The queue, once the entries are in one.
    queue: Option<Queue>,
}

impl Waiting {
    fn new(entries: Vector) -> Self {
        Self { entries, edges: None, split: None, queue: None }
    }

    /// How many entries the next round takes, as far as is known.
    fn due(&self) -> u32 {
        self.split.as_ref().map_or(&self.entries, |split| &split.due).count()
    }
}

impl<S: Element> ClVector<S> {
    /// From the frontier `start`, repeats `c = frontier·A`. Wherever `c` is present and
    /// `update(self[j], c[j])` gives a value, that is stored here, and is the next frontier's
    /// entry `j`. It ends when the frontier is empty. On an error, this vector is unchanged.
    ///
    /// If `update` never changes a present entry, this vector acts as a mask.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let pipes = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 9), (1, 2, 5), (0, 2, 2)])?;
    /// let source = ClVector::from_pairs(&ctx, 3, [(0, 99)])?;
    /// let wider = op!(|old: Option<i32>, new| old.is_none_or(|old| new > old).then_some(new));
    ///
    /// let mut widest = source.clone();
    /// widest.propagate(&source, &pipes, &Semiring::max_min(), &wider)?;
    /// assert_eq!(widest.to_pairs()?, [(0, 99), (1, 9), (2, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn propagate<A: Element, C: Element>(
        &mut self,
        start: &Self,
        a: &ClMatrix<A>,
        semiring: &Semiring<S, A, C>,
        update: &Op<(Option<S>, C), Option<S>>,
    ) -> Result<Propagated<S>> {
        self.propagation(start, a, semiring, update).run()
    }

    /// [`propagate`](Self::propagate) in the order of priorities. Of the entries that wait, each
    /// round takes only those whose value is in the lowest `bucket`. A new value for a waiting
    /// entry replaces the old one.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let roads = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 4_u32), (1, 2, 3), (0, 2, 25)])?;
    /// let source = ClVector::from_pairs(&ctx, 3, [(0, 0)])?;
    /// let nearer = op!(|old: Option<u32>, new| old.is_none_or(|old| new < old).then_some(new));
    ///
    /// let mut distances = source.clone();
    /// distances.propagate_by(&source, &roads, &Semiring::min_plus(), &nearer, &op!(|d| d / 10))?;
    /// assert_eq!(distances.to_pairs()?, [(0, 0), (1, 4), (2, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn propagate_by<A: Element, C: Element>(
        &mut self,
        start: &Self,
        a: &ClMatrix<A>,
        semiring: &Semiring<S, A, C>,
        update: &Op<(Option<S>, C), Option<S>>,
        bucket: &Op<(S,), u32>,
    ) -> Result<Propagated<S>> {
        self.propagation(start, a, semiring, update).by(bucket).run()
    }

    /// [`propagate`](Self::propagate) with settings, such as a limit on the rounds.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let ring = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 2), (1, 0, 3)])?;
    /// let start = ClVector::from_pairs(&ctx, 2, [(0, 1)])?;
    /// let (times, always) = (Semiring::plus_times(), op!(|_, new| Some(new)));
    ///
    /// let mut state = start.clone();
    /// let end = state.propagation(&start, &ring, &times, &always).max_rounds(3).run()?;
    /// assert_eq!(state.to_pairs()?, [(0, 6), (1, 12)]);
    /// assert_eq!(end.frontier.to_pairs()?, [(1, 12)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn propagation<'a, A: Element, C: Element>(
        &'a mut self,
        start: &'a Self,
        a: &'a ClMatrix<A>,
        semiring: &'a Semiring<S, A, C>,
        update: &'a Op<(Option<S>, C), Option<S>>,
    ) -> Propagation<'a, S, A, C> {
        Propagation { state: self, start, rules: Rules::new(a, semiring, update) }
    }
}

impl<'a, S: Element, A: Element, C: Element> Propagation<'a, S, A, C> {
    /// Runs the lowest bucket first, as [`ClVector::propagate_by`] does.
    pub fn by(mut self, bucket: &'a Op<(S,), u32>) -> Self {
        self.rules.bucket = Some(bucket);
        self
    }

    /// Lets only those new values into the frontier for which `joins` holds. The others are stored
    /// all the same, and one that replaces a waiting entry ends its wait.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// // A task is ready once it waits for no other. Tasks 3 and 4 wait for each other.
    /// let before = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (4, 3)].map(|(i, j)| (i, j, true));
    /// let before = ClMatrix::from_triplets(&ctx, (5, 5), before)?;
    /// let (first, mut waits) = (ClVector::from_pairs(&ctx, 5, [(0, 0)])?, before.columns().count()?);
    ///
    /// let (done, fewer) = (Semiring::plus_pair(), op!(|waits: Option<u32>, done: u32| Some(waits? - done)));
    /// waits.propagation(&first, &before, &done, &fewer).frontier_if(&op!(|waits| waits == 0)).run()?;
    /// assert_eq!(waits.to_pairs()?, [(1, 0), (2, 0), (3, 1), (4, 1)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn frontier_if(mut self, joins: &'a Op<(S,), bool>) -> Self {
        self.rules.joins = Some(joins);
        self
    }

    /// Stops after this many rounds, even if the frontier is not empty.
    pub fn max_rounds(mut self, rounds: usize) -> Self {
        self.rules.allowance.rounds = rounds;
        self
    }

    /// Stops once the frontiers of its rounds have had this many entries in all.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let ring = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 2), (1, 0, 3)])?;
    /// let start = ClVector::from_dense(&ctx, &[1, 1])?;
    /// let (mut state, times, always) = (start.clone(), Semiring::plus_times(), op!(|_, c| Some(c)));
    /// let end = state.propagation(&start, &ring, &times, &always).max_visits(5).run()?;
    /// assert_eq!((end.rounds, end.visits), (3, 6));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn max_visits(mut self, entries: usize) -> Self {
        self.rules.allowance.visits = entries;
        self
    }

    /// Promises that a term which `update` would refuse by itself can be left out of its sum with no
    /// change to the result, as where the sum takes the best term and `update` keeps improvements.
    /// Such terms then cost less. If the promise is broken, the result may depend on the device.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let roads = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 4), (1, 2, 3), (0, 2, 5)])?;
    /// let source = ClVector::from_pairs(&ctx, 3, [(0, 0)])?;
    /// let nearer = op!(|old: Option<i32>, new| old.is_none_or(|old| new < old).then_some(new));
    ///
    /// let mut distances = source.clone();
    /// distances.propagation(&source, &roads, &Semiring::min_plus(), &nearer).pruned().run()?;
    /// assert_eq!(distances.to_pairs()?, [(0, 0), (1, 4), (2, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn pruned(mut self) -> Self {
        self.rules.prunes = true;
        self
    }

    /// Runs the loop. On an error, the state is unchanged.
    pub fn run(self) -> Result<Propagated<S>> {
        let _span = span("propagate", &[self.state, self.start, self.rules.a]);
        let Self { state, start, rules } = self;
        rules.ensure_fits(state, "a state as long as the matrix is tall")?;
        rules.ensure_fits(start, "a frontier as long as the matrix is tall")?;
        let ended;
        (*state, ended) =
            rules.exactly(|rules| rules.run(state, start), |wide| wide.run(state, start))?;
        Ok(ended)
    }
}

/// Refuses a graph that has no vertex for each column of `rows`.
fn ensure_graph_fits(operation: &'static str, rows: &Matrix, a: &Matrix) -> Result<()> {
    a.ctx().ensure_same(rows.ctx(), operation)?;
    let (left, right) = (widen_shape(rows.shape()), widen_shape(a.shape()));
    if right.0 != right.1 {
        return Err(Error::NotSquare { operation, shape: right });
    }
    if left.1 == right.0 {
        return Ok(());
    }
    Err(Error::ShapeMismatch { operation, expected: "a column for each vertex", left, right })
}

impl Matrix {
    /// Its rows or its columns, with an offset even for one that has no entries.
    fn every_line(&self, order: Order) -> Result<Lines> {
        match self.lines(order)? {
            lines if lines.outline.ids.is_none() => Ok(lines),
            _ => self.to_compressed(order)?.lines(order),
        }
    }
}

impl<'a, S: Element, A: Element, C: Element> Rules<'a, S, A, C> {
    fn new(a: &'a ClMatrix<A>, semiring: &'a Semiring<S, A, C>, update: &'a Update<S, C>) -> Self {
        Self {
            a,
            semiring,
            update,
            bucket: None,
            joins: None,
            prunes: false,
            allowance: Allowance::UNLIMITED,
        }
    }

    /// [`Semiring::exactly`] for a whole loop.
    fn exactly<V>(
        &self,
        run: impl FnOnce(Rules<S, A, C>) -> Result<V>,
        rerun: impl FnOnce(Rules<S, A, Wide>) -> Result<V>,
    ) -> Result<V> {
        let Rules { a, update, bucket, joins, prunes, allowance, .. } = *self;
        self.semiring.exactly(
            Operands { left: None, right: a.erased(), share: 1.0 },
            |semiring| run(Rules { semiring, ..*self }),
            |(semiring, narrow)| {
                // A sum that the state masks is not needed, so it cannot overflow.
                let update = &match self.masks() {
                    true => op!(|old: Option<S>, sum| match old {
                        Some(_) => None,
                        None => update(None, narrow(Some(sum))?),
                    }),
                    false => op!(|old, sum| update(old, narrow(Some(sum))?)),
                };
                rerun(Rules { a, semiring, update, bucket, joins, prunes, allowance })
            },
        )
    }

    fn run(&self, state: &ClVector<S>, start: &ClVector<S>) -> Result<Ended<S>> {
        let held = self.a.erased().store.slots().len() as u64
            + u64::from(state.erased().slots.len())
            + start.nnz() as u64;
        match dwarfs(narrow("a length", state.len())?, held) {
            true => self.run_renumbered(state, start),
            false => self.run_dense(state, start),
        }
    }

    fn ensure_fits(&self, vector: &ClVector<S>, expected: &'static str) -> Result<()> {
        let (operation, shape) = ("propagate", self.a.shape());
        self.a.context().ensure_same(vector.context(), operation)?;
        if shape.0 != shape.1 {
            return Err(Error::NotSquare { operation, shape });
        }
        if vector.len() == shape.0 {
            return Ok(());
        }
        Err(Error::ShapeMismatch { operation, expected, left: (1, vector.len()), right: shape })
    }

    /// Whether `update` leaves every present entry alone.
    fn masks(&self) -> bool {
        let when_present = self.update.closure().outcome(&[true]);
        when_present.presence == Presence::Never && !when_present.can_fail
    }

    fn run_dense(&self, state: &ClVector<S>, start: &ClVector<S>) -> Result<Ended<S>> {
        let mut state = State::copy_of(&state.erased())?;
        let ended = self.run_on(&mut state, start, None)?;
        Ok((state.vector().typed(), ended))
    }

    /// `edges` is the number that leave `start`, if that is known.
    fn run_on(
        &self,
        state: &mut State,
        start: &ClVector<S>,
        edges: Option<u32>,
    ) -> Result<Propagated<S>> {
        let (ctx, rows) = (self.a.context(), self.a.erased().every_line(Order::Rows)?);
        let buckets = self.bucket.map(|bucket| Buckets {
            ctx,
            unit: queue::Unit { state: S::TYPE, bucket: Some(bucket.closure()) },
            rows: &rows.outline,
        });
        let buckets = buckets.as_ref();
        let small = self.small_rounds(&rows, buckets, 1)?;
        let mut waiting = Waiting { edges, ..Waiting::new(start.erased()) };
        let (mut left, mut is_held) = (self.allowance, false);
        while waiting.entries.count() > 0 && left.rounds > 0 && left.visits > 0 {
            if let Some(small) = small.as_ref().filter(|small| !is_held && small.suit(&waiting)) {
                (waiting, is_held) = (small.run(state, waiting, &mut left)?, true);
            } else if let (Some(buckets), None) = (buckets, &waiting.split) {
                let cells = match waiting.queue {
                    Some(queue) => queue.cells,
                    None => buckets.set_aside(&waiting.entries.to_entries()?)?,
                };
                waiting = buckets.split(cells, ctx.status(true)?)?.0;
            } else {
                left.spend(1, waiting.due());
                waiting = self.large_round(state, &rows.outline, buckets, waiting)?;
                is_held = false;
            }
        }
        let (rounds, visits) = (self.allowance.rounds - left.rounds, left.visited);
        Ok(Propagated { rounds, visits, frontier: waiting.entries.typed() })
    }
}
