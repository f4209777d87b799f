//! A pull through the slices of a prepared matrix.

use super::{Product, Sums};
use crate::Result;
use crate::cl::product::sliced as cl;
use crate::primitive::{Output, Slots, Target};
use crate::storage::{Lines, Slices, TiledSlices};

impl Product<'_> {
    /// The slices, unless rows can be skipped or left early, which they have no way to do.
    pub(super) fn slices_for(&self, x: &Slots) -> Option<&Slices> {
        let reads_all = self.filter.is_none() && self.sum.settled.is_none() && !self.sum.is_pattern;
        self.a.slices().filter(|_| reads_all && x.indices().is_none())
    }

    pub(super) fn pull_slices(
        &self,
        slices: &TiledSlices,
        rows: &Lines,
        x: &Slots,
        are_total: bool,
        target: Target,
    ) -> Result<Sums<'_>> {
        let (ctx, len, adds) = (self.ctx(), self.len(), target.onto.is_some());
        let are_total = are_total && self.sum.never_drops();
        let (multiply, store) = (self.unit(&rows.slots), target.unit(self.sum));
        let program = cl::Unit { multiply, store, x_form: x.form(), are_total }.build(ctx)?;
        let is_marked = !are_total || self.sum.unit().identity_bits.is_none();
        let marks = is_marked.then(|| ctx.allocate(len)).transpose()?;

        let count = are_total.then_some(rows.outline.profile(ctx)?.occupied);
        let output = Output::new(program.status(false)?, target, Some(self.sum.ty), len, count)?;
        let (out, onto, status) = (&output.cells, output.onto(), &output.status);
        let sums = &if adds { out.values.allocate_like(ctx, len)? } else { out.values.clone() };
        let (words, values, marks) = (&slices.words, &slices.values, marks.as_ref());
        let (rows, at) = (&rows.outline, cl::Sliced { words, values, x, sums, marks });
        let kernel = cl::SumSlices { rows, tiles: slices.tiles(), at, out, onto, status };
        program.launch(slices.tiling.bands, kernel)?;
        Ok(Sums::new(output, None))
    }
}
