//! Pull: each wanted row gathers from `x` and adds up its own sum.

use super::{MULTIPLY_ENTRY, Product, Sums};
use crate::Result;
use crate::closure::Presence;
use crate::device::{Arguments, ClFile, Source, cl_file};
use crate::primitive::{Form, LineSums, Segments, Slots, Spare, Terms, dwarfs};
use crate::storage::Order;

static PULL: ClFile = cl_file!("pull.cl");

impl Product<'_> {
    pub(super) fn pull(&self, spare: &mut Spare) -> Result<Sums> {
        let (ctx, rows) = (self.ctx(), self.a.lines(Order::Rows)?);
        // A bound rather than a guess, so that a mask of a few long rows still fills the device.
        let longest = rows.outline.profile(ctx)?.longest;
        let entries = u64::from(self.filter.allowed(self.len())) * u64::from(longest);
        let entries = entries.min(self.entries().into());
        // A sparse x is searched only when spreading it out would cost more than that.
        let x = if dwarfs(self.x.len, 4 * entries + u64::from(self.x.count())) {
            self.x.slots.clone()
        } else {
            Slots::Dense(self.x.to_cells()?)
        };

        let filter;
        let (segments, labels) = match self.chosen_rows() {
            Some(chosen) => (
                Segments::Chosen(&rows.outline, chosen),
                Some(&chosen.indices),
            ),
            None if self.filter.stored.is_none() => {
                (Segments::All(&rows.outline), rows.outline.ids.as_ref())
            }
            None => {
                filter = self.filter_for(rows.outline.lines.into())?;
                (
                    Segments::Allowed(&rows.outline, &filter),
                    rows.outline.ids.as_ref(),
                )
            }
        };
        let is_total = |has_x| self.multiply.outcome(&[true, has_x]).presence == Presence::Always;
        let source = Source::new(&MULTIPLY_ENTRY).file(&PULL);
        let terms = Terms {
            source: self.declare(&rows.slots, source.define("X_FORM", x.form())),
            arguments: Arguments::of((labels, &rows.slots, &x)),
            are_total: rows.slots.form() != Form::Bitmap
                && is_total(true)
                && (self.x.is_full() || is_total(false)),
        };
        let sums = LineSums {
            segments,
            entries,
            terms,
            sum: self.sum,
        };
        let spare = labels.map_or_else(|| std::mem::take(spare), |_| Spare::default());
        let cells = sums.run_under(ctx, spare, self.report)?;
        Ok(Sums::new(cells, labels.cloned()))
    }
}
