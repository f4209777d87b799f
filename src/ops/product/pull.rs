//! Pull: each wanted row gathers from `x` and adds up its own sum.

use super::{Product, Sums};
use crate::Result;
use crate::cl::product::pull as cl;
use crate::closure::Presence;
use crate::primitive::{Form, LineSums, Segments, Slots, Target, Terms, dwarfs};
use crate::storage::{Order, Slices};

impl Product<'_> {
    pub(super) fn pull(&self, target: &mut Target) -> Result<Sums<'_>> {
        let (ctx, rows) = (self.ctx(), self.a.lines(Order::Rows)?);
        // A bound rather than a guess, so that a mask of a few long rows still fills the device.
        let longest = rows.outline.profile(ctx)?.longest;
        let entries = u64::from(self.allowed()) * u64::from(longest);
        let entries = entries.min(rows.slots.len().into());
        // A sparse x is searched only when spreading it out would cost more than that.
        let x = if dwarfs(self.x.len, 4 * entries + u64::from(self.x.count())) {
            self.x.slots.clone()
        } else {
            Slots::Dense(self.x.to_cells()?)
        };

        let outline = &rows.outline;
        let filter = self.filter.as_ref().filter(|_| self.chosen_rows().is_none());
        let filter = filter.map(|_| self.filter_for(outline.lines.into())).transpose()?;
        let (segments, labels) = match (self.chosen_rows(), &filter) {
            (Some(chosen), _) => (Segments::Chosen(outline, chosen), Some(&chosen.indices)),
            (_, Some(filter)) => (Segments::Allowed(outline, filter), outline.ids.as_ref()),
            _ => (Segments::All(outline), outline.ids.as_ref()),
        };
        let is_total = |has_x| self.multiply.outcome(&[true, has_x]).presence == Presence::Always;
        let are_total = rows.slots.form() != Form::Bitmap
            && is_total(true)
            && (self.x.is_full() || is_total(false));
        let (segments, a) = match self.slices_for(&x) {
            Some(Slices::Tiled(slices)) => {
                return self.pull_slices(slices, &rows, &x, are_total, target.take());
            }
            Some(Slices::Even(slices)) => {
                (Segments::Sliced(outline, slices), &Slots::Sparse(slices.entries.clone()))
            }
            None => (segments, &rows.slots),
        };
        let recipe = cl::Unit { multiply: self.unit(&rows.slots), x_form: x.form() }.recipe();
        let terms = Terms::new(recipe, cl::Terms { labels, a, x: &x }, are_total);
        let target = if labels.is_none() { target.take() } else { Target::default() };
        let sums = LineSums { segments, entries, terms, sum: self.sum };
        Ok(Sums::new(sums.start(target, ctx.no_status())?, labels.cloned()))
    }
}
