//! A round on the whole device: a product, which pushes or pulls, and one pass over its result.

use super::{Rules, State, Waiting};
use crate::closure::Closure;
use crate::device::{ClFile, Source, cl_file};
use crate::primitive::{Outline, Slots, Spare};
use crate::storage::Vector;
use crate::{ClVector, Element, Mask, Result, op};

static LARGE: ClFile = cl_file!("propagate_large.cl");

impl<S: Element, A: Element, C: Element> Rules<'_, S, A, C> {
    pub(super) fn large_round(
        &self,
        state: &mut State,
        rows: &Outline,
        waiting: Waiting,
    ) -> Result<Waiting> {
        let (edges, waiting) = (waiting.edges, waiting.entries.typed::<S>());
        let Some(bucket) = self.bucket else {
            return self.advance(state, rows, &waiting, edges);
        };
        let buckets = waiting.map(&op!(|value| Some(bucket(value?))))?;
        let lowest = buckets.min()?.unwrap_or(0);
        let is_due = op!(|value: S| bucket(value) == lowest);
        let frontier = waiting.map(&op!(|value| value.filter(|value| is_due(*value))))?;
        let changed = self.advance(state, rows, &frontier, edges)?.entries.typed();
        let newest = op!(|old: Option<S>, new: Option<S>| new.or(old.filter(|old| !is_due(*old))));
        Ok(Waiting {
            entries: waiting.map2(&changed, &newest)?.erased(),
            edges: None,
        })
    }

    /// Gives the entries that changed.
    fn advance(
        &self,
        state: &mut State,
        rows: &Outline,
        frontier: &ClVector<S>,
        edges: Option<u32>,
    ) -> Result<Waiting> {
        let known = state.vector().typed();
        let mask = self.masks().then_some(Mask::not(&known));
        let candidates = frontier.along_edges(self.a, self.semiring, mask, edges)?;
        state.update(&candidates.erased().slots, self.update.closure(), rows)
    }
}

impl State {
    fn update(&mut self, candidates: &Slots, update: &Closure, rows: &Outline) -> Result<Waiting> {
        let (ctx, slots) = (&self.ctx, candidates.len());
        let source = Source::new(&LARGE).element("State", self.values.ty);
        let source = candidates.values().declare("Sum", source);
        let source = source.define("C_FORM", candidates.form());
        let program = source.closure("update", update).build(ctx)?;

        let mut changed = Spare::default().cells(ctx, Some(self.values.ty), slots, None)?;
        let (report, status) = (ctx.repeat::<u32>(0, 4_u32)?, program.status(false)?);
        let outputs = (&changed.flags, &changed.values, &report);
        let arguments = (
            candidates,
            &rows.offsets,
            &*self,
            outputs,
            program.closures(&status),
        );
        program.launch_over("update_state", slots, arguments)?;
        let report = ctx.download(&report, 4)?;
        status.read()?;
        changed.count = report[1];
        self.count += report[2];
        let entries = match candidates.indices() {
            None => Vector::dense(ctx, changed),
            labels => Vector::sparse(ctx, self.len, changed.compact(ctx, labels)?),
        };
        let edges = Some(report[3]);
        Ok(Waiting { entries, edges })
    }
}
