//! A graph whose dimension dwarfs its entries is run on the vertices in use, numbered in their
//! order, so that ties fall the same way.

use super::{Ended, Rules};
use crate::device::Buffer;
use crate::primitive::{Entries, Outline, Values, gather_indices};
use crate::storage::{Coordinates, Vector};
use crate::{ClVector, Element, Result, op};

impl<S: Element, A: Element, C: Element> Rules<'_, S, A, C> {
    pub(super) fn run_renumbered(
        &self,
        state: &ClVector<S>,
        start: &ClVector<S>,
    ) -> Result<Ended<S>> {
        let (ctx, a) = (state.context(), self.a.erased());
        let (len, either) = (a.shape().0, op!(|l: Option<bool>, r| l.or(r)));
        let used = (self.a.rows().count()?.pattern())
            .map2(&self.a.columns().count()?.pattern(), &either)?
            .map2(&start.pattern(), &either)?;
        let used = used.erased().to_entries()?;
        let vertices = ClVector::of_array(ctx, &used.indices, used.count);
        let numbers = Values::of(&Outline::multiples(ctx, used.count, 1)?);
        let number = Vector::sparse(ctx, len, used.with_values(numbers)).lookup::<u32>();
        let number_of = op!(|v: Option<u32>| number(v?).or(Some(0)));

        let renumber = |indices: &Buffer<u32>, count| {
            let numbers = ClVector::of_array(ctx, indices, count).map(&number_of)?;
            numbers.erased().to_cells()?.values.to_array(ctx, count)
        };
        let mut edges = a.coordinates(a.order)?;
        let Coordinates { majors, entries } = &mut edges;
        *majors = renumber(majors, entries.count)?;
        entries.indices = renumber(&entries.indices, entries.count)?;
        let a = edges.into_matrix(ctx, a.order, (used.count, used.count));

        let (vertex, multiply) = (vertices.lookup(), &self.semiring.multiply);
        let mut semiring = self.semiring.clone();
        semiring.multiply = op!(|x, a, i, k, j| {
            multiply(x, a, i, vertex(k).unwrap_or(0), vertex(j).unwrap_or(0))
        });
        let rules = Rules { a: &a.typed(), semiring: &semiring, ..*self };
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
