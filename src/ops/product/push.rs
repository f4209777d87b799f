//! Push: each entry of `x` sends its products along its column.

use super::{Product, Sums};
use crate::Result;
use crate::cl::primitive::list_runs::{self, ListRuns};
use crate::cl::product::push_accumulate::{self, Accumulate, ListSums, MergeWorkers};
use crate::cl::product::push_expand::{self, ListProducts, MarkProducts, Products};
use crate::device::{Context, Program, Status};
use crate::primitive::{
    Accumulators, Cells, Entries, Filter, Output, Runs, Selection, Spare, count_present, sort,
};
use crate::storage::{Lines, Order};

/// Scratch for each sorted product, beside two values: indices and orders for the sort, and flags.
const BYTES_FOR_A_PRODUCT: u64 = 18;

pub(super) struct Push<'a> {
    product: &'a Product<'a>,
    ctx: &'a Context,
    columns: Lines,
    x: Entries,
    filter: Filter,
    /// About how many products there are.
    expected: u64,
}

impl Product<'_> {
    pub(super) fn push(&self, expected: u64) -> Result<Push<'_>> {
        let (columns, x) = (self.a.lines(Order::Columns)?, self.x.to_entries()?);
        let filter = self.filter_for(expected)?;
        Ok(Push { product: self, ctx: self.ctx(), columns, x, filter, expected })
    }
}

impl<'a> Push<'a> {
    /// Each worker scatters into an accumulator of its own. Nothing is sorted, and nothing is atomic.
    pub fn accumulate(&self, workers: u32, may_wait: bool) -> Result<Sums<'a>> {
        let Self { product, ctx, columns: ref a, ref x, ref filter, .. } = *self;
        let (sum, masked) = (product.sum, product.filter.is_some());
        let multiply = product.unit(&a.slots);
        let program = push_accumulate::Unit { multiply, sum: sum.unit(), masked }.build(ctx)?;
        let accumulators = Accumulators::allocate(ctx, sum, product.len(), workers, 1)?;

        // Guessing the result's size saves a wait. A guess that is too small costs a second listing,
        // but one from a known number of products is a bound.
        let (guess, mut room) = (2 * self.expected + 64, product.allowed());
        if may_wait || product.products.is_some() {
            room = guess.min(room.into()) as u32;
        }
        let mut y = Entries::allocate(ctx, sum.stored_type(), room)?;
        let groups = if workers == 1 { 1 } else { ctx.groups(guess) };
        let (all, share_counts) = (accumulators.all(), &ctx.allocate(groups)?);
        let list = |out: &Entries| program.launch(groups, ListSums { all, share_counts, out });
        let status = ctx.status(true)?;
        program.launch(workers, Accumulate { a, x, filter, all, out: &y, status: &status })?;
        if workers > 1 {
            program.launch(groups, MergeWorkers { all, workers, share_counts, status: &status })?;
            list(&y)?;
        }
        if !may_wait {
            return Ok(Sums::listed(y, status));
        }
        y.count = status.count()?;
        if y.count > room {
            y = Entries::allocate(ctx, sum.stored_type(), y.count)?;
            list(&y)?;
        }
        Ok(Sums::of(ctx, y))
    }

    pub fn mark(&self) -> Result<Sums<'a>> {
        let (ctx, len) = (self.ctx, self.product.len());
        let (program, columns) = self.expand(true, &ctx.no_status())?;
        let (present, status) = (ctx.repeat(0, len)?, ctx.status(true)?);
        let most = u64::from(self.x.count) * u64::from(self.columns.outline.profile(ctx)?.longest);
        let products = self.products(&columns);
        let kernel = MarkProducts { products, present: &present, status: &status };
        program.launch_over(most.clamp(1, self.columns.slots.len().into()), kernel)?;
        let count = count_present(&present, len, status)?;
        let cells = Cells { count, ..Cells::uncounted(len, present) };
        Ok(Sums::new(Output::done(ctx, cells), None))
    }

    /// Lists the products, sorts them by index, and adds up each run. The sort is stable, so terms
    /// keep their order. Gives `None` if they would not fit the scratch allowance.
    pub fn sort(&self, may_wait: bool) -> Result<Option<Sums<'a>>> {
        let (ctx, product, sum) = (self.ctx, self.product, self.product.sum);
        let total = ctx.status(product.products.is_none())?;
        let (program, columns) = self.expand(false, &total)?;
        let count = product.products.map_or_else(|| total.count(), Ok)?;
        let scratch = u64::from(count) * (BYTES_FOR_A_PRODUCT + 2 * sum.ty.size() as u64);
        if scratch > ctx.machine().scratch_allowance(self.columns.slots.data_bytes()) {
            return Ok(None);
        }
        if count == 0 {
            return product.nothing().map(Some);
        }

        let out = &Spare::default().cells(ctx, sum.stored_type(), count, None)?;
        let (indices, status) = (ctx.allocate(count)?, ctx.status(true)?);
        let products = self.products(&columns);
        let kernel = ListProducts { products, indices: &indices, out, status: &status };
        program.launch_over(count, kernel)?;
        let sorted = sort(ctx, indices, None, count, product.len() - 1)?;
        if ctx.groups(count) == 1 {
            let (keys, order) = (&sorted.keys, &sorted.order);
            let mut y = Entries::allocate(ctx, sum.stored_type(), count)?;
            let unit = list_runs::Unit { sum: sum.stored_type(), add: sum.add };
            let kernel = ListRuns { keys, order, terms: out, out: &y, status: &status };
            unit.build(ctx)?.launch(1, kernel)?;
            if !may_wait {
                return Ok(Some(Sums::listed(y, status)));
            }
            y.count = status.count()?;
            return Ok(Some(Sums::of(ctx, y)));
        }
        let runs = Runs::find(None, &sorted.keys, count, &ctx.no_status(), &ctx.no_status())?;
        let sums = runs.sum(out, &sorted.order, sum, status)?;
        Ok(Some(Sums::new(sums, Some(sorted.keys))))
    }

    /// Lays the columns that `x` meets end to end, and tells `total` how many entries they have.
    fn expand(&self, marks: bool, total: &Status) -> Result<(Program<'a>, Selection)> {
        let Self { product, ctx, ref columns, .. } = *self;
        let (multiply, sum) = (product.unit(&columns.slots), product.sum.stored_type());
        let program = push_expand::Unit { multiply, sum, marks }.build(ctx)?;
        let met = Selection::measure(ctx, &columns.outline, Some(&self.x), &Filter::EVERYWHERE)?;
        met.lay_out(total)?;
        Ok((program, met))
    }

    fn products<'s>(&'s self, columns: &'s Selection) -> Products<'s> {
        Products { columns, a: &self.columns.slots, x: &self.x, filter: &self.filter }
    }
}
