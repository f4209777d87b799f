//! A sparse vector merged into a dense one in place, at the cost of the sparse one.

use super::Zip;
use crate::Result;
use crate::device::{Buffer, ClFile, Source, Status, cl_file};
use crate::ops::presence::Cases;
use crate::primitive::{Cells, Slots, Spare};
use crate::storage::Vector;

static UPDATE: ClFile = cl_file!("update.cl");

impl Zip {
    /// The result, given the spare arrays of the left operand, which it replaces.
    pub fn update(&self, spare: Spare) -> Result<Vector> {
        let wanted = self.cases_to_visit()?;
        let left_only = self.combiner.outcome(true, false);
        let keeps_left = left_only.passes_through == Some(0) && !left_only.can_fail;
        match (&self.left.slots, &self.right.slots) {
            // A target that is shared has to be copied, which a visit to every position does.
            (Slots::Dense(cells), Slots::Sparse(_))
                if keeps_left
                    && !wanted.neither
                    && spare.values.is_some()
                    && (spare.flags.is_some() || cells.present().is_none()) =>
            {
                self.update_at_entries(cells.clone())
            }
            (Slots::Dense(_), _) => self.visit(
                Cases {
                    neither: true,
                    ..wanted
                },
                spare,
            ),
            _ => self.visit(wanted, spare),
        }
    }

    fn update_at_entries(&self, mut cells: Cells) -> Result<Vector> {
        let (ctx, left, right) = (&self.left.ctx, &self.left.slots, &self.right.slots);
        let program = self
            .combiner
            .declare(left, right, Source::new(&UPDATE))
            .build(ctx)?;
        let launch = |writes: bool, present: Option<&Buffer<bool>>, status: Status| {
            let report = (&status, program.closures(&status));
            let arguments = (writes, present, &cells.values, right, report);
            program.launch_over("update", right.count(), arguments)?;
            status.read()
        };
        // A rehearsal finds any fault and the count at once, so the writing then reports nothing.
        let rehearsed = if program.can_fail() {
            launch(false, cells.present(), ctx.status(true)?)?
        } else {
            None
        };
        let met = Cases::possible(left, right, cells.len.into()).filter(|_, has_right| has_right);
        let recounts = met.right_only || self.combiner.drops(met);
        let status = ctx.status(recounts && rehearsed.is_none())?;
        let present = match cells.present() {
            None if recounts => Some(ctx.repeat(1, cells.len)?),
            present => present.cloned(),
        };
        let change = launch(true, present.as_ref(), status)?.or(rehearsed);
        cells.count = cells.count.wrapping_add(change.unwrap_or(0));
        cells.flags = present.or(cells.flags);
        Ok(Vector::dense(ctx, cells))
    }
}
