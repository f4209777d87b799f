//! A graph whose dimension dwarfs its entries is run on the vertices in use, numbered in their
//! order, so that ties fall the same way.

use super::{Propagated, Rules};
use crate::device::{Buffer, Context};
use crate::primitive::{Entries, Outline, Values, gather_indices};
use crate::storage::{Coordinates, Vector};
use crate::{ClVector, Element, Op, Result, op};

impl<S: Element, A: Element, C: Element> Rules<'_, S, A, C> {
    /// Gives the new state.
    pub(super) fn run_renumbered(
        &self,
        state: &ClVector<S>,
        start: &ClVector<S>,
    ) -> Result<(ClVector<S>, Propagated<S>)> {
        let (ctx, a) = (state.context(), self.a.erased());
        let (len, either) = (a.shape().0, op!(|l: Option<bool>, r| l.or(r)));
        let used = (self.a.rows().count()?.pattern())
            .map2(&self.a.columns().count()?.pattern(), &either)?
            .map2(&start.pattern(), &either)?;
        let used = used.erased().to_entries()?;
        let vertices = ClVector::of_array(ctx, &used.indices, used.count);
        let numbers = Values::of(&Outline::multiples(ctx, used.count, 1)?);
        let number_of = Vector::sparse(ctx, len, used.with_values(numbers)).lookup();

        let mut edges = a.coordinates(a.order)?;
        let Coordinates { majors, entries } = &mut edges;
        *majors = renumber(ctx, majors, entries.count, &number_of)?;
        entries.indices = renumber(ctx, &entries.indices, entries.count, &number_of)?;
        let a = edges.into_matrix(ctx, a.order, (used.count, used.count));

        let (vertex, multiply) = (vertices.lookup(), &self.semiring.multiply);
        let mut semiring = self.semiring.clone();
        semiring.multiply = op!(|x, a, i, k, j| {
            multiply(x, a, i, vertex(k).unwrap_or(0), vertex(j).unwrap_or(0))
        });
        let rules = Rules {
            a: &a.typed(),
            semiring: &semiring,
            ..*self
        };
        let (changed, mut ended) =
            rules.run_dense(&state.gather(&vertices)?, &start.gather(&vertices)?)?;

        let restore = |vector: &ClVector<S>| {
            let entries = vector.erased().to_entries()?;
            let indices = gather_indices(ctx, &used.indices, &entries.indices, entries.count)?;
            Result::Ok(Vector::sparse(ctx, len, Entries { indices, ..entries }).typed())
        };
        ended.frontier = restore(&ended.frontier)?;
        let state = state.map2(&restore(&changed)?, &op!(|old, new| new.or(old)))?;
        Ok((state, ended))
    }
}

fn renumber(
    ctx: &Context,
    indices: &Buffer<u32>,
    count: u32,
    number_of: &Op<(u32,), Option<u32>>,
) -> Result<Buffer<u32>> {
    let numbers =
        ClVector::of_array(ctx, indices, count).map(&op!(|v| number_of(v?).or(Some(0))))?;
    numbers.erased().to_cells()?.values.to_array(ctx, count)
}
