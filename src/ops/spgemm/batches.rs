//! Rows whose products are listed and sorted in global memory, as many at a time as the scratch
//! allowance holds. A row that exceeds it alone is split by columns.

use std::ops::Range;

use super::cuts::Batch;
use super::expand::Survey;
use super::factors::Factors;
use crate::Result;
use crate::cl::spgemm::batch::{self as cl, CountBatch, ListBatch, PlaceBatch};
use crate::cl::spgemm::factors::Rows;
use crate::cl::spgemm::{position, sizes};
use crate::device::Program;
use crate::primitive::{LineSums, Outline, Segments, Selection, Spare, Sum, Terms};
use crate::storage::{Coordinates, SortedPositions};

/// A batch's part of the result, with rows counted from its first.
pub(super) struct Part {
    coordinates: Coordinates,
    outline: Outline,
}

pub(super) struct Batches<'a> {
    pub factors: &'a Factors<'a>,
    pub survey: &'a Survey,
}

impl Batches<'_> {
    fn program(&self) -> Result<Program<'_>> {
        cl::Unit { factors: self.factors.unit() }.build(self.factors.ctx)
    }

    /// The batches in the result's order, with those split that turn out too large. If there is
    /// only one, its part too.
    pub fn count(&self, out: Rows) -> Result<(Vec<Batch>, Option<Part>)> {
        let (Factors { ctx, a, product, .. }, most) = (self.factors, self.survey.limits.batch);
        let mut waiting = match self.survey.heavy_products {
            0 => Vec::new(),
            all if all <= most.into() => {
                vec![Batch::of(0..a.outline.lines, 0..a.slots.len(), Some(all as u32))]
            }
            _ => self.survey.cut(ctx, &a.outline)?,
        };
        waiting.reverse();
        let (mut batches, mut lone_part) = (Vec::new(), None);
        while let Some(batch) = waiting.pop() {
            let (met, products) = self.clip(&batch)?;
            let Range { start, end } = batch.columns;
            let end = end.min(product.shape().1);
            if products > most && end - start > 1 {
                let middle = start.midpoint(end);
                for columns in [middle..end, start..middle] {
                    waiting.push(Batch { columns, products: None, ..batch.clone() });
                }
            } else if products > 0 {
                let part = self.multiply(&batch, &met, products)?;
                let (first_row, outline) = (batch.rows.start, &part.outline);
                let kernel = CountBatch { first_row, outline, out };
                self.program()?.launch_over(outline.lines, kernel)?;
                lone_part = (waiting.is_empty() && batches.is_empty()).then_some(part);
                batches.push(Batch { products: Some(products), ..batch });
            }
        }
        Ok((batches, lone_part))
    }

    pub fn fill(&self, batches: &[Batch], mut lone_part: Option<Part>, out: Rows) -> Result<()> {
        let (mut row, mut filled) = (None, 0);
        for batch in batches {
            let compute = || {
                self.clip(batch).and_then(|(met, products)| self.multiply(batch, &met, products))
            };
            let Part { coordinates, outline } = &lone_part.take().map_or_else(compute, Ok)?;
            let Coordinates { majors: rows, entries } = coordinates;
            let first_row = batch.rows.start;
            if row.replace(first_row) != Some(first_row) {
                filled = 0;
            }
            let kernel = PlaceBatch { first_row, filled, outline, rows, entries, out };
            self.program()?.launch_over(entries.count, kernel)?;
            filled += entries.count;
        }
        Ok(())
    }

    /// The steps of each of the batch's entries, and the number of products.
    fn clip(&self, batch: &Batch) -> Result<(Selection, u32)> {
        let Factors { ctx, a, b, mask, .. } = self.factors;
        let met = Selection::allocate(ctx, batch.entries.len() as u32)?;
        let total = ctx.status(batch.products.is_none())?;
        let (products, binned) = (Some(&self.survey.products), self.survey.limits.binned);
        let (first, Range { start: low, end: high }) = (batch.entries.start, batch.columns.clone());
        let kernel =
            sizes::MeasureSteps { a, b, mask, products, binned, first, low, high, out: &met };
        sizes::Unit.build(ctx)?.launch_over(met.lines, kernel)?;
        met.lay_out(&total)?;
        Ok((met, batch.products.map_or_else(|| total.count(), Ok)?))
    }

    fn multiply(&self, batch: &Batch, met: &Selection, products: u32) -> Result<Part> {
        let coordinates = match products > self.survey.limits.batch {
            true => self.sum_one_position(batch, met)?,
            false => self.sort_and_sum(batch, met, products)?,
        };
        let (majors, count) = (&coordinates.majors, coordinates.entries.count);
        let outline =
            Outline::of_every_line(self.factors.ctx, majors, count, batch.rows.len() as u32)?;
        Ok(Part { coordinates, outline })
    }

    fn sort_and_sum(&self, batch: &Batch, met: &Selection, products: u32) -> Result<Coordinates> {
        let Factors { product, ctx, a, b, mask, .. } = self.factors;
        let (majors, minors) = (ctx.allocate(products)?, ctx.allocate(products)?);
        let faults = ctx.status(true)?;
        let out = &Spare::default().cells(ctx, Some(product.sum.ty), products, None)?;
        let (first_row, first) = (batch.rows.start, batch.entries.start);
        let (rows, columns, status) = (&majors, &minors, &faults);
        let kernel = ListBatch { a, b, mask, first_row, first, met, rows, columns, out, status };
        self.program()?.launch_over(products, kernel)?;
        let shape = (batch.rows.len() as u32, product.shape().1);
        let sorted = SortedPositions::sort(ctx, majors, minors, products, shape)?;
        sorted.sum(&sorted.runs(&ctx.no_status())?, out, product.sum, faults)
    }

    /// A batch that cannot be split further needs no sorting, and so no list of its products.
    fn sum_one_position(&self, batch: &Batch, met: &Selection) -> Result<Coordinates> {
        let Factors { product, ctx, a, b, mask, .. } = self.factors;
        let (row, first) = (batch.rows.start, batch.entries.start);
        let recipe = position::Unit { factors: self.factors.unit() }.recipe();
        let sum = LineSums {
            segments: Segments::Passing(&Outline::even(ctx, 1, met.lines)?),
            entries: met.lines.into(),
            terms: Terms::new(recipe, position::Terms { a, b, mask, row, first, met }, false),
            sum: Sum { settled: None, ..product.sum },
        };
        let column = ctx.upload([batch.columns.start].into_iter())?;
        let majors = ctx.repeat(0, 1_u32)?;
        Ok(Coordinates { majors, entries: sum.run(ctx)?.compact(ctx, Some(&column))? })
    }
}
