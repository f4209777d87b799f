//! A round on the whole device: a product, which pushes or pulls, and one pass over its result.

use super::{Rules, State};
use crate::closure::Closure;
use crate::device::{ClFile, Source, cl_file};
use crate::primitive::{Slots, Spare};
use crate::storage::Vector;
use crate::{ClVector, Element, Mask, Result, op};

static LARGE: ClFile = cl_file!("propagate_large.cl");

impl<S: Element, A: Element, C: Element> Rules<'_, S, A, C> {
    /// Gives what waits afterwards.
    pub(super) fn large_round(
        &self,
        state: &mut State,
        waiting: &ClVector<S>,
    ) -> Result<ClVector<S>> {
        let Some(bucket) = self.bucket else {
            return self.advance(state, waiting);
        };
        let buckets = waiting.map(&op!(|value| Some(bucket(value?))))?;
        let lowest = buckets.min()?.unwrap_or(0);
        let is_due = op!(|value: S| bucket(value) == lowest);
        let frontier = waiting.map(&op!(|value| value.filter(|value| is_due(*value))))?;
        let changed = self.advance(state, &frontier)?;
        waiting.map2(
            &changed,
            &op!(|old, new| new.or(old.filter(|old| !is_due(*old)))),
        )
    }

    /// Gives the entries that changed.
    fn advance(&self, state: &mut State, frontier: &ClVector<S>) -> Result<ClVector<S>> {
        let candidates = if self.masks() {
            let known: ClVector<S> = state.vector().typed();
            frontier.spmspv_masked(self.a, self.semiring, Mask::not(&known))?
        } else {
            frontier.spmspv(self.a, self.semiring)?
        };
        let changed = state.update(&candidates.erased().slots, self.update.closure())?;
        Ok(changed.typed())
    }
}

impl State {
    fn update(&mut self, candidates: &Slots, update: &Closure) -> Result<Vector> {
        let (ctx, slots) = (&self.ctx, candidates.len());
        let source = Source::new(&LARGE).element("State", self.values.ty);
        let source = candidates.values().declare("Sum", source);
        let source = source.define("C_FORM", candidates.form());
        let program = source.closure("update", update).build(ctx)?;

        let mut changed = Spare::default().cells(ctx, Some(self.values.ty), slots, None)?;
        let (report, status) = (ctx.repeat::<u32>(0, 3_u32)?, program.status(false)?);
        let outputs = (&changed.flags, &changed.values, &report);
        let arguments = (candidates, &*self, outputs, program.closures(&status));
        program.launch_over("update_state", slots, arguments)?;
        let report = ctx.download(&report, 3)?;
        status.read()?;
        changed.count = report[1];
        self.count += report[2];
        Ok(match candidates.indices() {
            None => Vector::dense(ctx, changed),
            labels => Vector::sparse(ctx, self.len, changed.compact(ctx, labels)?),
        })
    }
}
