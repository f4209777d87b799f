//! Push on a GPU, or into a very long result: list the products, sort them by index, and add up
//! each run. The sort is stable, so terms keep their order.

use super::{MULTIPLY_ENTRY, Product, Sums};
use crate::Result;
use crate::device::{ClFile, Schedule, Source, cl_file};
use crate::primitive::{
    Cells, Entries, Filter, Runs, Selection, Slots, Spare, Tally, Values, count_present, dwarfs,
    sort,
};
use crate::storage::Lines;

static EXPAND: ClFile = cl_file!("push_expand.cl");

/// Scratch for each product, beside two values: indices and orders for the sort, and flags.
const BYTES_FOR_A_PRODUCT: u64 = 18;

impl Product<'_> {
    /// Gives `None` if the products would not fit the scratch allowance.
    pub(super) fn push_by_expanding(
        &self,
        columns: &Lines,
        x: Entries,
        filter: &Filter,
    ) -> Result<Option<Sums>> {
        let (ctx, len) = (self.ctx(), self.len());
        let marks = self.sum.is_pattern
            && ctx.schedule() == Schedule::Gpu
            && !dwarfs(len, self.entries())
            && !dwarfs(len, 1024 * self.expected_products());
        let source = self.declare(&columns.slots, Source::new(&MULTIPLY_ENTRY).file(&EXPAND));
        let source = source.values("Sum", self.sum.ty, !self.sum.is_pattern);
        let program = source.define("MARKS", marks).build(ctx)?;

        let selection = Selection::measure(ctx, &columns.outline, Some(&x), &Filter::default())?;
        let total = ctx.status(!marks && self.products.is_none())?;
        selection.lay_out(ctx, &total)?;
        let x = Slots::Sparse(x);
        let operands = (
            &selection.starts,
            &selection.offsets,
            &columns.slots,
            &x,
            filter,
        );

        let Some(count) = total.read()?.or(self.products).filter(|_| !marks) else {
            let (present, status) = (ctx.repeat(0, len)?, ctx.status(true)?);
            let arguments = (operands, &present, program.closures(&status));
            let most_products =
                u64::from(x.count()) * u64::from(columns.outline.profile(ctx)?.longest);
            program.launch_over(
                "mark_products",
                most_products.clamp(1, self.entries().into()),
                arguments,
            )?;
            count_present(ctx, &present, len, &status)?;
            let cells = Cells {
                len,
                count: status.count()?,
                values: Values::PATTERN,
                flags: Some(present),
            };
            return Ok(Some(Sums::new(cells, None)));
        };
        let scratch = u64::from(count) * (BYTES_FOR_A_PRODUCT + 2 * self.sum.ty.size() as u64);
        if scratch > ctx.scratch_allowance(columns.slots.data_bytes()) {
            return Ok(None);
        }
        if count == 0 {
            return self.nothing().map(Some);
        }

        let terms = Spare::default().cells(ctx, self.sum.stored_type(), count, None)?;
        let (indices, tally) = (ctx.allocate(count)?, Tally::new(ctx, self.report, true)?);
        let arguments = (operands, &indices, &terms, program.closures(&tally));
        program.launch_over("list_products", count, arguments)?;
        let sorted = sort(ctx, indices, None, count, len - 1)?;
        let runs = Runs::find(ctx, None, &sorted.keys, count, &ctx.status(false)?)?;
        let status = match tally {
            Tally::Now(status) => status,
            Tally::Later(_) => ctx.status(self.sum.add.can_fail())?,
        };
        let sums = runs.sum(ctx, terms, &sorted.order, self.sum, status)?;
        Ok(Some(Sums::new(sums, Some(sorted.keys))))
    }
}
