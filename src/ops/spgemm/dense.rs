//! Products with a dense right operand. Every row of A that has entries gives a dense row of C.

use super::factors::{PRODUCT_ENTRIES, by_sparse_rows};
use super::plan::{Product, is_worth_dense};
use crate::Result;
use crate::device::{Arguments, ClFile, Schedule, cl_file};
use crate::primitive::{Cells, Filter, Outline, Slots, Spare, Values, gather_indices, narrow};
use crate::storage::{Body, Coordinates, Lines, Matrix, Order};

static DENSE: ClFile = cl_file!(scheduled "spgemm_dense.cl");

/// A GPU reads A together only across a row of the result. If that is narrower than this, and
/// A's rows are this many times longer, dot products read them better.
const NARROW: u32 = 8;

impl Product<'_> {
    /// Gives `None` if dense rows do not suit the result or the mask.
    pub(super) fn times_dense(&self) -> Result<Option<Matrix>> {
        let (ctx, width) = (self.ctx(), self.shape().1);
        let (a, b) = (self.rows_in_use()?, self.b.store.slots());
        let profile = a.outline.profile(ctx)?;
        let drops =
            self.drops() || self.mask.is_some() || a.slots.present().or(b.present()).is_some();
        let count = u64::from(profile.occupied) * u64::from(width);
        let count = (!drops)
            .then(|| narrow(PRODUCT_ENTRIES, count))
            .transpose()?;
        let len = a.outline.lines.checked_mul(width);
        let Some(len) = len.filter(|_| self.mask.is_none() || a.outline.ids.is_none()) else {
            return Ok(None);
        };

        let products = u64::from(a.slots.len()) * u64::from(width);
        let is_scattered = ctx.schedule() == Schedule::Gpu
            && a.slots.indices().is_some()
            && width < NARROW
            && a.slots.len() / profile.occupied >= NARROW * width;
        if is_scattered || self.would_stall(profile.longest, products) {
            if self.mask.is_some() {
                return Ok(None);
            }
            let everywhere = self.with_rows(&a.outline, Cells::full(len, Values::PATTERN))?;
            let (_, b_order) = self.cheapest_dots(&everywhere)?;
            return self.dot_products(&everywhere, b_order).map(Some);
        }
        let out = Spare::default().cells(ctx, Some(self.sum.ty), len, count)?;
        let cells = self.fill_dense_rows(&a, out, drops, products)?;
        self.with_rows(&a.outline, cells).map(Some)
    }

    /// A matrix of the result's shape, with `cells` in the rows that `outline` holds.
    fn with_rows(&self, outline: &Outline, cells: Cells) -> Result<Matrix> {
        let (ctx, shape) = (self.ctx(), self.shape());
        let held = Matrix::new(
            ctx,
            Order::Rows,
            (outline.lines, shape.1),
            Body::Dense(cells),
        );
        let Some(ids) = &outline.ids else {
            return Ok(held);
        };
        let Coordinates { majors, entries } = held.coordinates(Order::Rows)?;
        let majors = gather_indices(ctx, ids, &majors, entries.count)?;
        Ok(Coordinates { majors, entries }.into_matrix(ctx, Order::Rows, shape))
    }

    /// A's rows: only those with entries, if most have none.
    fn rows_in_use(&self) -> Result<Lines> {
        if is_worth_dense(&self.a) {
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

    /// Whether the device would idle while one work-item walks the longest row.
    fn would_stall(&self, longest: u32, products: u64) -> bool {
        let ctx = self.ctx();
        let lanes = self.sum.units(ctx) * ctx.group_size() as u64;
        ctx.groups(longest) > 1 && u64::from(longest) * lanes > products
    }

    /// The mask, over the result's cells.
    fn filter(&self) -> Result<Filter> {
        let Some(mask) = &self.mask else {
            return Ok(Filter::default());
        };
        let cells = mask.with_values(Values::PATTERN).to_dense()?;
        Ok(Filter {
            stored: Some(cells.lines(Order::Rows)?.slots),
            negated: self.negated,
        })
    }

    fn fill_dense_rows(
        &self,
        a: &Lines,
        mut out: Cells,
        drops: bool,
        products: u64,
    ) -> Result<Cells> {
        let (ctx, width) = (self.ctx(), self.shape().1);
        let b: Slots = self.b.lines(Order::Rows)?.slots;
        let source = self
            .source(&a.slots, &b)
            .file(&DENSE)
            .define("DROPS", drops);
        let program = self.sum.declare(source).build(ctx)?;

        let mut groups = ctx.groups(products + u64::from(out.len));
        let mut inputs = Arguments::of((a, &b, self.filter()?));
        if ctx.schedule() == Schedule::Cpu {
            // Rows are shared out first, and columns only if the rows are too few.
            let strips = groups.div_ceil(a.outline.lines.div_ceil(16));
            groups -= groups % strips;
            inputs.push(&strips);
        }
        let status = program.status(drops)?;
        let arguments = (inputs, width, &out, &status, program.closures(&status));
        program.launch("times_dense", groups, arguments)?;
        out.count = status.read()?.unwrap_or(out.count);
        Ok(out)
    }
}
