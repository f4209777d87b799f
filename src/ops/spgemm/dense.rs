//! Products with a dense right operand. Every row of A that has entries gives a dense row of C.

use super::factors::{PRODUCT_ENTRIES, by_sparse_rows};
use super::plan::{Blocks, is_worth_dense};
use super::product::Product;
use crate::Result;
use crate::cl::spgemm::{dense as cl, factors};
use crate::primitive::{Cells, Filter, Outline, Output, Target, Values, gather_indices, narrow};
use crate::storage::{Body, Coordinates, Lines, Matrix, Order};

impl Product<'_> {
    /// Gives `None` if dense rows do not suit the result or the mask.
    pub(super) fn times_dense(&self, target: &mut Target) -> Result<Option<Matrix>> {
        let (ctx, width) = (self.ctx(), self.shape().1);
        let (a, b) = (self.rows_in_use()?, self.b.store.slots());
        let profile = a.outline.profile(ctx)?;
        let drops =
            self.drops() || self.mask.is_some() || a.slots.present().or(b.present()).is_some();
        let count = u64::from(profile.occupied) * u64::from(width);
        let count = (!drops).then(|| narrow(PRODUCT_ENTRIES, count)).transpose()?;
        let len = a.outline.lines.checked_mul(width);
        let Some(len) = len.filter(|_| self.mask.is_none() || a.outline.ids.is_none()) else {
            return Ok(None);
        };

        let (planner, is_sparse) = (self.planner(), a.slots.indices().is_some());
        let blocks = planner.blocks(a.outline.lines, a.slots.len(), is_sparse, profile);
        let Some(Blocks { groups, strips, columns }) = blocks else {
            if self.mask.is_some() {
                return Ok(None);
            }
            let everywhere = self.with_rows(&a.outline, Cells::full(len, Values::PATTERN))?;
            return self.dot_products(&everywhere, planner.cheapest_dots(len)?.1).map(Some);
        };
        let mut target = if a.outline.ids.is_none() { target.take() } else { Target::default() };
        let waves = self.waves(u64::from(a.slots.len()) * u64::from(width));
        target.spare = target.spare.unless(waves > 1);
        let (a, b) = (&a, &self.b.lines(Order::Rows)?.slots);
        let factors = factors::Unit { drops, ..self.unit(&a.slots, b) };
        let store = target.unit(self.sum);
        let program = cl::Unit { factors, store, block_columns: columns }.build(ctx)?;
        let mask = &match &self.mask {
            Some((mask, negated)) => {
                mask.with_values(Values::PATTERN).to_dense()?.filter(*negated)?
            }
            None => Filter::EVERYWHERE,
        };
        let output = Output::new(program.status(false)?, target, Some(self.sum.ty), len, count)?;
        let (out, onto, status) = (&output.cells, output.onto(), &output.status);
        let kernel = cl::TimesDense { a, b, mask, width, strips, out, onto, status };
        program.launch_in_waves(groups * waves, groups, kernel)?;
        self.with_rows(&a.outline, output.wait()?).map(Some)
    }

    /// A matrix of the result's shape, with `cells` in the rows that `outline` holds.
    fn with_rows(&self, outline: &Outline, cells: Cells) -> Result<Matrix> {
        let (ctx, shape) = (self.ctx(), self.shape());
        let held = Matrix::new(ctx, Order::Rows, (outline.lines, shape.1), Body::Dense(cells));
        let Some(ids) = &outline.ids else {
            return Ok(held);
        };
        let Coordinates { majors, entries } = held.coordinates(Order::Rows)?;
        let majors = gather_indices(ctx, ids, &majors, entries.count)?;
        Ok(Coordinates { majors, entries }.into_matrix(ctx, Order::Rows, shape))
    }

    /// A's rows: only those with entries, if most have none.
    pub(super) fn rows_in_use(&self) -> Result<Lines> {
        if is_worth_dense(self.a.sizes()) {
            return self.a.lines(Order::Rows);
        }
        let (ctx, a) = (self.ctx(), by_sparse_rows(&self.a)?);
        let mut rows = a.lines(Order::Rows)?;
        if rows.outline.profile(ctx)?.occupied < rows.outline.lines / 4 {
            let majors = a.coordinates(Order::Rows)?.majors;
            rows.outline = Outline::of_lines_in_use(ctx, &majors, a.count())?;
        }
        Ok(rows)
    }
}
