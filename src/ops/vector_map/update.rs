//! A sparse vector merged into a dense one in place, at the cost of the sparse one.

use super::Zip;
use crate::Result;
use crate::device::{ClFile, Source, cl_file};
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
        let launch = |writes: bool, cells: &Cells, wants_count| {
            let status = program.status(wants_count)?;
            let present = cells
                .present()
                .or(cells.flags.as_ref().filter(|_| wants_count));
            let report = (&status, program.closures(&status));
            let arguments = (writes, present, &cells.values, right, report);
            program.launch_over("update", right.count(), arguments)?;
            status.read()
        };
        if program.can_fail() {
            launch(false, &cells, false)?;
        }
        let met = Cases::possible(left, right, cells.len.into()).filter(|_, has_right| has_right);
        let recounts = met.right_only || self.combiner.drops(met);
        if recounts && cells.present().is_none() {
            cells.flags = Some(ctx.repeat(1, cells.len)?);
        }
        let change = launch(true, &cells, recounts)?;
        cells.count = cells.count.wrapping_add(change.unwrap_or(0));
        Ok(Vector::dense(ctx, cells))
    }
}
