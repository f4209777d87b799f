//! A product with stages, in memory that follows what they keep.
//!
//! A CPU picks each row's best entries straight from its accumulator. Any other product runs in
//! batches of rows, and the stages thin each batch out before the next begins.

use std::ops::Range;

use super::accumulate::claims;
use super::factors::{Factors, by_sparse_rows};
use super::plan::Limits;
use super::product::Product;
use crate::cl::spgemm::select as cl;
use crate::closure::{Closure, Composer, Port};
use crate::ops::aggregate::Best;
use crate::ops::times::stages::{Finish, Stage, apply};
use crate::primitive::{Cells, Entries, Outline, Selection, Slots, Target, Values, gather_indices};
use crate::storage::{Coordinates, Lines, Matrix, Order, Vector};
use crate::{Result, Value, op};

impl Product<'_> {
    /// The result of the stages. The product is by rows.
    pub fn staged(&self, stages: &[Stage]) -> Result<Matrix> {
        let (ctx, planner) = (self.ctx(), self.planner());
        let at_once = || apply(stages, self.rows(&mut Target::default())?, Order::Rows, None);
        // The result is no larger than a mask that lists its positions.
        if self.is_empty() || self.wanted().is_some() {
            return at_once();
        }
        let (most, (height, width)) = (planner.staged_batch(), self.shape());
        let is_small = u64::from(height) * u64::from(width) <= most.into();
        let (rows, batches, b): (_, Vec<_>, _) = if planner.suits_dense_rows() {
            if is_small {
                return at_once();
            }
            let (rows, step) = (self.rows_in_use()?.outline, (most / width).max(1));
            let batch = |first: u32| first..first.saturating_add(step).min(rows.lines);
            let batches = (0..rows.lines).step_by(step as usize).map(batch).collect();
            (rows, batches, self.b.clone())
        } else {
            let factors = Factors::of_any_size(self)?;
            let (finish, lines) = (Finish::of(stages, self.sum.ty, None), factors.a.outline.lines);
            if let [Stage::Best(best), rest @ ..] = finish.rest
                && let Some(workers) = planner.selectors(lines, best.k, finish.ty)?
            {
                return apply(rest, factors.select(&finish, best, workers)?, Order::Rows, None);
            }
            if is_small {
                return at_once();
            }
            let survey = factors.survey(Limits::batches_of(most))?.0;
            if survey.heavy_products <= most.into() {
                return at_once();
            }
            let batches = survey.cut(ctx, &factors.a.outline)?.into_iter().map(|batch| batch.rows);
            (factors.a.outline, batches.collect(), by_sparse_rows(&self.b)?)
        };
        let ids = rows.ids.map_or_else(|| Outline::multiples(ctx, rows.lines, 1), Ok)?;
        let whole = Product { a: self.a.in_order(Order::Rows)?, b, ..self.clone() };
        let part = |batch| whole.staged_rows(&Values::of(&ids), batch, stages);
        let parts = batches.into_iter().map(part).collect::<Result<Vec<_>>>()?;
        Ok(Coordinates::joined(ctx, &parts)?.into_matrix(ctx, Order::Rows, self.shape()))
    }

    /// What the stages keep of the rows that a range of `ids` lists.
    fn staged_rows(
        &self,
        ids: &Values,
        range: Range<u32>,
        stages: &[Stage],
    ) -> Result<Coordinates> {
        let (ctx, count) = (self.ctx(), range.len() as u32);
        let ids = ids.part(ctx, range.start.into(), count)?;
        let rows = Vector::dense(ctx, Cells::full(count, ids.clone()));
        let id = rows.clone().lookup::<u32>();
        let renumber = op!(|row| id(row).unwrap_or(0));
        let mask = match &self.mask {
            Some((mask, _)) => Some(mask.in_order(Order::Rows)?.extract(Order::Rows, &rows)?),
            None => None,
        };
        let batch = Product {
            a: self.a.extract(Order::Rows, &rows)?,
            mask: mask.filter(|mask| mask.count() > 0).map(|mask| (mask, true)),
            multiply: self.multiply_renumbered(renumber.closure()),
            ..self.clone()
        };
        let sums = batch.rows(&mut Target::default())?;
        let kept = apply(stages, sums, Order::Rows, Some(renumber.closure()))?;
        let Coordinates { majors, entries } = kept.coordinates(Order::Rows)?;
        let majors = gather_indices(ctx, &ids.to_array(ctx, count)?, &majors, entries.count)?;
        Ok(Coordinates { majors, entries })
    }

    /// The multiplication, which sees row `i` as `renumber(i)`.
    fn multiply_renumbered(&self, renumber: &Closure) -> Closure {
        let [a, b] = [&self.a, &self.b].map(|factor| Port::Optional(factor.element()));
        let index = Port::Plain(u32::TYPE);
        let (mut composer, [a, b, i, k, j]) =
            Composer::new([("a", a), ("b", b), ("i", index), ("k", index), ("j", index)]);
        let renumber = composer.inline("rows", renumber);
        let (i, multiply) = (composer.call(renumber, &[i]), composer.inline("own", &self.multiply));
        let product = composer.call(multiply, &[a, b, i, k, j]);
        composer.finish(product, Port::Optional(self.sum.ty))
    }
}

impl Factors<'_> {
    /// The best of each row, after `finish`. It waits once.
    fn select(&self, finish: &Finish, best: &Best, workers: u32) -> Result<Matrix> {
        let Self { product, ctx, a, b, mask, .. } = self;
        let (k, lines) = (best.k.min(product.shape().1), a.outline.lines);
        let accumulate = self.accumulating_unit();
        let unit = cl::Unit { accumulate, best: best.unit(), kept: finish.ty, finish: &finish.f };
        let (accumulators, lists) = &self.accumulators_and_lists(workers)?;
        let (all, heaps) = (accumulators.all(), &best.heaps(ctx, workers, k)?);
        let kept = &Selection::allocate(ctx, lines)?;
        let out = &Entries::allocate(ctx, Some(finish.ty), lines * k)?;
        let (claimed, counted) = (ctx.repeat(0, 1_u32)?, ctx.status(true)?);
        let (claims, status) = (claims(&claimed, workers, lines), &counted);
        let kernel = cl::SelectRows { a, b, mask, claims, all, lists, k, heaps, kept, out, status };
        unit.build(ctx)?.launch(workers, kernel)?;
        kept.lay_out(status)?;
        let entries = match counted.count()? {
            count if count == out.count => out.clone(),
            count => kept.copy(ctx, out, count, None)?,
        };
        let outline = Outline::new(lines, a.outline.ids.clone(), kept.offsets.clone());
        let rows = Lines { outline, slots: Slots::Sparse(entries) };
        Matrix::of_lines(ctx, Order::Rows, product.shape(), rows)
    }
}
