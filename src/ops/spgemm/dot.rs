//! One dot product for each entry of a mask. The work is shared out by terms, so a long dot
//! product is spread over the device as well as many short ones are.

use super::factors::{by_sparse_rows, total};
use super::product::Product;
use crate::Result;
use crate::cl::spgemm::{dot, dot_setup, dots, sampled};
use crate::primitive::{Cells, LineSums, Segments, Selection, Spare, Terms, Values};
use crate::storage::{Matrix, Order};

/// Scratch for each dot product, beside its value: two extents, a start, an offset and a flag.
const BYTES_FOR_A_DOT: u64 = 28;

impl Product<'_> {
    /// For full operands, each of whose dot products has a sum.
    pub(super) fn sampled_products(&self, mask: &Matrix, groups: u32) -> Result<Matrix> {
        let (ctx, wanted, inner) = (self.ctx(), by_sparse_rows(mask)?, self.a.shape().1);
        let (a, b) = (&self.a.lines(Order::Rows)?.slots, &self.b.lines(Order::Columns)?.slots);
        let program = sampled::Unit { factors: self.unit(a, b) }.build(ctx)?;
        let (mask, status) = (&wanted.lines(Order::Rows)?, program.status(false)?);
        let out = Values::allocate(ctx, self.sum.ty, wanted.count())?;
        let kernel = sampled::SampleProducts { mask, inner, a, b, out: &out, status: &status };
        program.launch(groups, kernel)?;
        status.read().map(|_| wanted.with_values(out))
    }

    /// With B by rows, each entry of A's row looks for the column in the row of B that it meets.
    pub(super) fn dot_products(&self, mask: &Matrix, b_order: Order) -> Result<Matrix> {
        let (ctx, by_rows) = (self.ctx(), b_order == Order::Rows);
        let (a, b) = (&self.a.lines(Order::Rows)?, &self.b.lines(b_order)?);
        let mask = by_sparse_rows(mask)?;
        let (positions, dot_count) = (mask.coordinates(Order::Rows)?, mask.count());
        let factors = self.unit(&a.slots, &b.slots);
        let setup = dot_setup::Unit { factors }.build(ctx)?;
        let mut longest = a.outline.profile(ctx)?.longest;
        if !by_rows {
            longest = longest.min(b.outline.profile(ctx)?.longest);
        }

        // As many of `count` dots as have a number of terms that fits in 32 bits.
        let batch = |first: u32, mut count: u32| loop {
            let (extents, out) = (&ctx.allocate(count)?, &Selection::allocate(ctx, count)?);
            let (rows, columns) = (&positions.majors, &positions.entries.indices);
            let dots = dots::Dots { a, b, by_rows, first, rows, columns, extents };
            setup.launch_over(count, dot_setup::MeasureDots { dots, out })?;
            let most_terms = u64::from(count) * u64::from(longest);
            if most_terms > u32::MAX.into() && total(ctx, &out.offsets, count)? > u32::MAX.into() {
                count /= 2;
                continue;
            }
            let terms = Terms::new(dot::Unit { factors }.recipe(), dot::Terms { dots }, false);
            let segments = Segments::Selected(out);
            return LineSums { segments, entries: most_terms, terms, sum: self.sum }.run(ctx);
        };

        let fitting = self.planner().allowance() / (BYTES_FOR_A_DOT + self.sum.ty.size() as u64);
        let mut sums = batch(0, fitting.clamp(1, dot_count.into()) as u32)?;
        if sums.len == dot_count {
            return mask.with_cells(sums);
        }
        let all = Spare::default().cells(ctx, Some(self.sum.ty), dot_count, None)?;
        let (mut first, mut count) = (0, 0);
        loop {
            setup.launch_over(sums.len, dot_setup::PlaceDots { first, sums: &sums, out: &all })?;
            count += sums.count;
            first += sums.len;
            if first == dot_count {
                return mask.with_cells(Cells { count, ..all });
            }
            sums = batch(first, sums.len.min(dot_count - first))?;
        }
    }
}
