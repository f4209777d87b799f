//! The frontier loop. From a frontier, repeat: `c = frontier·A`; where `update(state[j], c[j])`
//! gives a value, store it and put `j` in the next frontier.
//!
//! [`small`] rounds run in one work-group, many to a launch. A [`large`] round is an ordinary
//! product. Both need a dense state, so a graph that dwarfs its entries is [`renumbered`] first.
//! Between them, [`buckets`] finds the entries whose turn it is.

mod buckets;
mod large;
mod plan;
mod renumbered;
mod small;
mod state;

use buckets::{Buckets, Split};
use state::State;

use super::semiring::Operands;
use crate::cl::propagate::buckets::Unit as BucketUnit;
use crate::closure::Presence;
use crate::primitive::{dwarfs, narrow};
use crate::storage::{Lines, Order, Vector, span};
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
    /// What was still waiting when the limit on rounds was reached, and otherwise empty.
    /// A propagation that starts from it carries on where this one stopped.
    pub frontier: ClVector<S>,
}

#[derive(Debug)]
struct Rules<'a, S: Element, A: Element, C: Element> {
    a: &'a ClMatrix<A>,
    semiring: &'a Semiring<S, A, C>,
    update: &'a Update<S, C>,
    bucket: Option<&'a Op<(S,), u32>>,
    max_rounds: usize,
}

/// The entries that wait for a round.
struct Waiting {
    entries: Vector,
    /// How many edges the next round follows, if they have been counted.
    edges: Option<u32>,
    /// The same entries by bucket, if the lowest has been found.
    split: Option<Split>,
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
        let rules = Rules { a, semiring, update, bucket: None, max_rounds: usize::MAX };
        Propagation { state: self, start, rules }
    }
}

impl<'a, S: Element, A: Element, C: Element> Propagation<'a, S, A, C> {
    /// Runs the lowest bucket first, as [`ClVector::propagate_by`] does.
    pub fn by(mut self, bucket: &'a Op<(S,), u32>) -> Self {
        self.rules.bucket = Some(bucket);
        self
    }

    /// Stops after this many rounds, even if the frontier is not empty.
    pub fn max_rounds(mut self, rounds: usize) -> Self {
        self.rules.max_rounds = rounds;
        self
    }

    /// Runs the loop. On an error, the state is unchanged.
    pub fn run(self) -> Result<Propagated<S>> {
        let _span = span("propagate", &[self.state, self.start, self.rules.a]);
        let Self { state, start, rules } = self;
        rules.ensure_fits(state, "a state as long as the matrix is tall")?;
        rules.ensure_fits(start, "a frontier as long as the matrix is tall")?;
        let ended;
        (*state, ended) = rules.semiring.exactly(
            Operands { left: None, right: rules.a.erased(), share: 1.0 },
            |semiring| Rules { semiring, ..rules }.run(state, start),
            |(semiring, narrow)| {
                // A sum that the state masks is not needed, so it cannot overflow.
                let Rules { a, update, bucket, max_rounds, .. } = rules;
                let update = &match rules.masks() {
                    true => op!(|old: Option<S>, sum| match old {
                        Some(_) => None,
                        None => update(None, narrow(Some(sum))?),
                    }),
                    false => op!(|old, sum| update(old, narrow(Some(sum))?)),
                };
                Rules { a, semiring, update, bucket, max_rounds }.run(state, start)
            },
        )?;
        Ok(ended)
    }
}

impl<S: Element, A: Element, C: Element> Rules<'_, S, A, C> {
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

    /// The edges from each vertex, with an offset even for one that has none.
    fn every_row(&self) -> Result<Lines> {
        let a = self.a.erased();
        match a.lines(Order::Rows)? {
            rows if rows.outline.ids.is_none() => Ok(rows),
            _ => a.to_compressed(Order::Rows)?.lines(Order::Rows),
        }
    }

    fn run_dense(&self, state: &ClVector<S>, start: &ClVector<S>) -> Result<Ended<S>> {
        let mut state = State::copy_of(&state.erased())?;
        let rows = self.every_row()?;
        let buckets = self.bucket.map(|bucket| Buckets {
            ctx: self.a.context(),
            unit: BucketUnit { state: S::TYPE, bucket: bucket.closure() },
            rows: &rows.outline,
        });
        let buckets = buckets.as_ref();
        let small = self.small_rounds(&rows, buckets);
        let mut waiting = Waiting { entries: start.erased(), edges: None, split: None };
        let mut rounds = 0;
        while waiting.entries.count() > 0 && rounds < self.max_rounds {
            let ran = match &small {
                Some(small) => small.run(&mut state, &mut waiting, self.max_rounds - rounds)?,
                None => 0,
            };
            if ran > 0 {
                rounds += ran;
            } else if let (Some(buckets), None) = (buckets, &waiting.split) {
                waiting = buckets.set_aside(&waiting.entries.to_entries()?, None)?;
            } else {
                waiting = self.large_round(&mut state, &rows.outline, buckets, waiting)?;
                rounds += 1;
            }
        }
        let frontier = waiting.entries.typed();
        Ok((state.vector().typed(), Propagated { rounds, frontier }))
    }
}
