//! A round on the whole device: a product, which pushes or pulls, and one pass over its result.
//! The host waits once, for both.

use super::buckets::Buckets;
use super::{Rules, State, Waiting};
use crate::cl::propagate::counts::Counts;
use crate::cl::propagate::large as cl;
use crate::ops::product::{Product, Sums};
use crate::ops::times::Call;
use crate::primitive::{Cells, Outline, Output, Spare};
use crate::storage::{Matrix, Vector};
use crate::{Element, Op, Result};

impl<S: Element, A: Element, C: Element> Rules<'_, S, A, C> {
    /// With `buckets`, those that wait must have been split.
    pub(super) fn large_round(
        &self,
        state: &mut State,
        rows: &Outline,
        buckets: Option<&Buckets>,
        waiting: Waiting,
    ) -> Result<Waiting> {
        let ctx = self.a.context();
        let (frontier, later) = match waiting.split {
            Some(split) => (split.due, Some(split.later)),
            None => (waiting.entries, None),
        };
        let mut call = Call::new("propagate", &frontier.typed::<S>(), self.a);
        call.mask = self.masks().then(|| (Matrix::column(state.vector()), true));
        let mut product = Product::new(&call, self.semiring)?;
        product.products = waiting.edges;
        let Sums { output: Output { cells: c, status, .. }, labels, is_list } = product.start()?;

        let unit = cl::Unit {
            state: S::TYPE,
            sum: c.values.stored_type(),
            labelled: labels.is_some(),
            has_gaps: c.present().is_some(),
            sets_aside: later.is_some(),
            update: self.update.closure(),
            joins: self.joins.map(Op::closure),
        };
        let changed =
            later.map_or_else(|| Spare::default().cells(ctx, Some(S::TYPE), c.len, None), Ok)?;
        let status = status.or_live(true)?;
        let kernel = cl::UpdateState {
            c: &c,
            labels: labels.as_ref(),
            is_list,
            counted_before: status.counted_before(),
            rows,
            state: &state.cells,
            changed: &changed,
            status: &status,
        };
        unit.build(ctx)?.launch_over(c.len, kernel)?;
        if let Some(buckets) = buckets {
            let (waiting, counts) = buckets.split(changed, status)?;
            state.count += counts.added;
            return Ok(waiting);
        }
        let (listed, counts) = status.read_with_notes::<Counts>()?;
        state.count += counts.added;
        let len = listed.filter(|_| is_list).unwrap_or(c.len);
        let next = Cells { len, count: counts.next, ..changed };
        let entries = Vector::labelled(ctx, state.cells.len, next, labels)?;
        Ok(Waiting { edges: Some(counts.edges), ..Waiting::new(entries) })
    }
}
