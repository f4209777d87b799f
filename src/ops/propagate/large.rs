//! A round on the whole device: a product, which pushes or pulls, and one pass over its result.
//! The host waits once, for both.

use super::buckets::Buckets;
use super::counts::{Counts, REPORT};
use super::{Rules, State, Waiting};
use crate::device::{Argument, ClFile, Source, cl_file};
use crate::ops::product::Sums;
use crate::primitive::{Outline, Report, Spare};
use crate::{Element, Mask, Result};

static LARGE: ClFile = cl_file!("propagate_large.cl");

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
        let report = Report::new(ctx)?;
        let (frontier, later) = match waiting.split {
            Some(split) => (split.due, Some(split.later)),
            None => (waiting.entries, None),
        };
        let known = state.vector().typed();
        let mask = self.masks().then_some(Mask::not(&known));
        let sums =
            (frontier.typed()).along_edges(self.a, self.semiring, mask, waiting.edges, &report)?;

        if let Some((buckets, later)) = buckets.zip(later) {
            self.update_state(state, rows, &sums, &later, &report)?;
            let (waiting, counts) = buckets.split(state, &later, report)?;
            state.count += counts.added;
            return Ok(waiting);
        }
        let mut cells = Spare::default().cells(ctx, Some(S::TYPE), sums.cells.len, None)?;
        self.update_state(state, rows, &sums, (&cells.flags, &cells.values), &report)?;
        let counts = Counts::read(report)?;
        state.count += counts.added;
        cells.count = counts.next;
        if sums.is_list {
            cells.len = counts.sums_or_rounds;
        }
        Ok(Waiting {
            entries: Sums::new(cells, sums.labels).into_vector(ctx, state.len)?,
            edges: Some(counts.edges),
            split: None,
        })
    }

    fn update_state(
        &self,
        state: &State,
        rows: &Outline,
        sums: &Sums,
        changed: impl Argument,
        report: &Report,
    ) -> Result<()> {
        let Sums { cells, labels, .. } = sums;
        let source = (Source::new(&REPORT).file(&LARGE))
            .element("State", S::TYPE)
            .define("LABELLED", labels.is_some())
            .define("HAS_GAPS", cells.present().is_some())
            .define("PARKS", self.bucket.is_some())
            .closure("update", self.update.closure());
        let program = cells.values.declare("Sum", source).build(&state.ctx)?;
        let arguments = (
            (cells.len, sums.is_list, labels, cells),
            (&rows.offsets, state, changed),
            (report, program.closures(report)),
        );
        program.launch_over("update_state", cells.len, arguments)
    }
}
