//! A propagation for each row of a matrix. The rows are independent, so their small rounds run side
//! by side in one launch. A row that comes to a large round goes on alone, with the whole device.
//!
//! That needs a dense state. While one would be out of proportion, a round is a product of matrices.

use super::small::{Batch, Stopped, sorted};
use super::{Allowance, Rules, State};
use crate::device::Context;
use crate::primitive::{Cells, Entries, Values, count_present, dwarfs};
use crate::storage::{Body, Matrix, Order, span};
use crate::{ClMatrix, ClVector, Element, Error, Mask, Op, Result, Semiring, op};

impl<S: Element> ClMatrix<S> {
    /// [`ClVector::propagate`] for each row of this matrix, from the same row of `start`. A round is
    /// the product of matrices `frontier·A`, so an indexed multiplication sees the row.
    /// On an error, this matrix is unchanged.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let pipes = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 9), (1, 2, 5), (0, 2, 2)])?;
    /// let sources = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 7), (1, 1, 3)])?;
    /// let wider = op!(|old: Option<i32>, new| old.is_none_or(|old| new > old).then_some(new));
    ///
    /// let mut widest = sources.clone();
    /// widest.propagate_rows(&sources, &pipes, &Semiring::max_min(), &wider)?;
    /// assert_eq!(widest.to_options()?, [Some(7), Some(7), Some(5), None, Some(3), Some(3)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn propagate_rows<A: Element, C: Element>(
        &mut self,
        start: &Self,
        a: &ClMatrix<A>,
        semiring: &Semiring<S, A, C>,
        update: &Op<(Option<S>, C), Option<S>>,
    ) -> Result<()> {
        let operation = "propagate_rows";
        let _span = span(operation, &[self, start, a]);
        super::ensure_graph_fits(operation, &self.erased(), &a.erased())?;
        super::ensure_alike(operation, &self.erased(), &start.erased())?;
        let rules = Rules::new(a, semiring, update);
        *self = rules
            .exactly(|rules| rules.run_rows(self, start), |wide| wide.run_rows(self, start))?;
        Ok(())
    }
}

impl<S: Element, A: Element, C: Element> Rules<'_, S, A, C> {
    fn run_rows(&self, state: &ClMatrix<S>, start: &ClMatrix<S>) -> Result<ClMatrix<S>> {
        let (mut state, mut frontier, update) = (state.clone(), start.clone(), self.update);
        while frontier.nnz() > 0 {
            if self.may_be_dense(&state.erased()) {
                return self.run_dense_rows(&state.erased(), &frontier).map(Matrix::typed);
            }
            let product = frontier.times(self.a, self.semiring);
            let sums =
                if self.masks() { product.mask(Mask::not(&state)) } else { product }.eval()?;
            frontier = state.map2(&sums, &op!(|old, sum| update(old, sum?)))?;
            state = state.map2(&frontier, &op!(|old, new| new.or(old)))?;
        }
        Ok(state)
    }

    /// A single row is dense unless it dwarfs the graph. Many must fit the scratch allowance too.
    fn may_be_dense(&self, state: &Matrix) -> bool {
        let (a, Ok(cells)) = (self.a.erased(), u32::try_from(state.positions())) else {
            return false;
        };
        let bytes = u64::from(cells) * (S::TYPE.size() as u64 + 1);
        let fits = bytes <= a.ctx().machine().scratch_allowance(a.sizes().bytes);
        !dwarfs(cells, state.store.slots().len()) || (fits && !dwarfs(a.shape().0, a.sizes().held))
    }

    /// The semiring for rows that are numbered from `first`, which multiplies present pairs alone.
    fn numbering_from(&self, first: u32) -> Semiring<S, A, C> {
        let (mut semiring, multiply) = (self.semiring.clone(), &self.semiring.multiply);
        semiring.multiply = op!(|x, a, i: u32, k, j| multiply(Some(x?), Some(a?), first + i, k, j));
        semiring
    }

    fn run_dense_rows(&self, state: &Matrix, start: &ClMatrix<S>) -> Result<Matrix> {
        let (ctx, shape @ (rows, vertices)) = (self.a.context(), state.shape());
        let mut state = State::copy_of(&state.in_order(Order::Rows)?.flatten()?)?;
        let starts = start.erased().to_compressed(Order::Rows)?.lines(Order::Rows)?;
        let entries = starts.slots.to_entries(ctx)?;
        let entries = &entries.with_values(entries.values.stored(ctx, entries.count)?);
        let edges = self.a.erased().every_line(Order::Rows)?;
        let together = Rules { semiring: &self.numbering_from(0), ..*self };

        let mut first_row = 0;
        while first_row < rows {
            // Each batch is planned anew, since rows that went on alone may have left the columns.
            let small = together.small_rounds(&edges, None, rows - first_row)?;
            let small = small.ok_or(Error::invalid("semiring", "it multiplies absent entries"))?;
            let (rows, room, starts) = (small.plan.batch, small.plan.room, &starts.outline.offsets);
            let batch =
                Batch { first_row, rows, start: entries, starts: starts.as_ref(), queue: None };
            let Stopped { counts, frontiers, progress } =
                small.run_batch(&mut state, batch, &mut { Allowance::UNLIMITED })?;
            let held =
                if counts.next > 0 { ctx.download(&progress, rows as usize)? } else { vec![] };
            for (place, held) in (0..).zip(held).filter(|(_, row)| row.count > 0) {
                let row = first_row + place;
                let frontier = match held.count > room {
                    true => start.row(row as usize)?,
                    false => {
                        let first = u64::from(place) * (u64::from(room) + 1);
                        sorted(ctx, part_of(ctx, &frontiers, first, held.count)?, vertices)?.typed()
                    }
                };
                let edges = Some(held.edges).filter(|&edges| edges > 0);
                self.run_alone(&mut state, row, &frontier, edges)?;
            }
            first_row += rows;
        }
        let cells = Cells { count: state.count, ..state.cells };
        Ok(Matrix::new(ctx, Order::Rows, shape, Body::Dense(cells)))
    }

    fn run_alone(
        &self,
        all: &mut State,
        row: u32,
        frontier: &ClVector<S>,
        edges: Option<u32>,
    ) -> Result<()> {
        let (ctx, len) = (self.a.context(), frontier.erased().len);
        let first = u64::from(row) * u64::from(len);
        let flags_of = |cells: &Cells| cells.flags.as_ref().map_or(Values::PATTERN, Values::of);
        let flags = flags_of(&all.cells).part(ctx, first, len)?.to_array(ctx, len)?;
        let values = all.cells.values.part(ctx, first, len)?;
        let count = count_present(&flags, len, ctx.status(true)?)?;

        let cells = Cells { values, ..Cells::uncounted(len, flags) };
        let mut own = State { ctx: ctx.clone(), count, cells };
        let rules = Rules { semiring: &self.numbering_from(row), ..*self };
        rules.run_on(&mut own, frontier, edges)?;
        all.count += own.count - count;
        flags_of(&own.cells).copy_range(ctx, 0, (&flags_of(&all.cells), first), len)?;
        own.cells.values.copy_range(ctx, 0, (&all.cells.values, first), len)
    }
}

/// `count` entries from `first` on.
fn part_of(ctx: &Context, all: &Entries, first: u64, count: u32) -> Result<Entries> {
    let indices = Values::of(&all.indices).part(ctx, first, count)?.to_array(ctx, count)?;
    Ok(Entries { count, indices, values: all.values.part(ctx, first, count)? })
}
