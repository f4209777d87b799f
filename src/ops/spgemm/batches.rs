//! Rows whose products are listed and sorted in global memory, as many at a time as the scratch
//! allowance holds. A row that exceeds it alone is split by columns.

use std::ops::Range;

use super::cuts::Batch;
use super::expand::Survey;
use super::factors::{Factors, Rows, sizes_program};
use super::plan::Product;
use crate::Result;
use crate::device::{Arguments, ClFile, Program, cl_file};
use crate::primitive::{LineSums, Outline, Segments, Selection, Spare, Sum, Terms};
use crate::storage::{Coordinates, SortedPositions};

static BATCH: ClFile = cl_file!("spgemm_batch.cl");
static POSITION: ClFile = cl_file!("spgemm_position.cl");

/// Scratch for each product, beside three values: positions, and their copies while sorting.
const BYTES_FOR_A_PRODUCT: u64 = 44;

/// A batch's part of the result, with rows counted from its first.
struct Part {
    coordinates: Coordinates,
    outline: Outline,
}

pub(super) struct Batches<'a> {
    product: &'a Product<'a>,
    factors: &'a Factors,
    survey: Survey,
    most_products: u32,
    /// In the result's order. The symbolic pass splits those that turn out too large.
    batches: Vec<Batch>,
    /// The part of a lone batch, which the numeric pass need not compute again.
    kept: Option<Part>,
}

impl<'a> Batches<'a> {
    pub fn plan(product: &'a Product<'a>, factors: &'a Factors, survey: Survey) -> Result<Self> {
        let each = BYTES_FOR_A_PRODUCT + 3 * product.sum.ty.size() as u64;
        let most_products = (product.allowance() / each).clamp(1, (u32::MAX / 2).into());
        let (rows, entries) = (&factors.a.outline, factors.a.slots.len());
        let batches = match survey.heavy_products {
            0 => Vec::new(),
            all if all <= most_products => {
                vec![Batch::of(0..rows.lines, 0..entries, Some(all as u32))]
            }
            _ => survey.cut(product.ctx(), rows, most_products)?,
        };
        Ok(Self {
            product,
            factors,
            survey,
            most_products: most_products as u32,
            batches,
            kept: None,
        })
    }

    fn program(&self) -> Result<Program<'a>> {
        let source = self
            .product
            .source(&self.factors.a.slots, &self.factors.b.slots);
        source
            .element("Sum", self.product.sum.ty)
            .file(&BATCH)
            .build(self.product.ctx())
    }

    pub fn pass(&mut self, out: &Rows) -> Result<()> {
        match out.entries {
            None => self.count(out),
            Some(_) => self.fill(out),
        }
    }

    fn count(&mut self, out: &Rows) -> Result<()> {
        let mut waiting = std::mem::take(&mut self.batches);
        waiting.reverse();
        while let Some(batch) = waiting.pop() {
            let (met, products) = self.clip(&batch)?;
            let Range { start, end } = batch.columns;
            let end = end.min(self.product.shape().1);
            if products > self.most_products && end - start > 1 {
                let middle = start.midpoint(end);
                let halves = [middle..end, start..middle];
                waiting.extend(halves.map(|columns| Batch {
                    columns,
                    products: None,
                    ..batch.clone()
                }));
            } else if products > 0 {
                let part = self.multiply(&batch, &met, products)?;
                let rows = (batch.rows.start, part.outline.lines, &part.outline.offsets);
                self.program()?.launch_over(
                    "count_batch",
                    part.outline.lines,
                    (rows, &out.offsets),
                )?;
                self.kept = (waiting.is_empty() && self.batches.is_empty()).then_some(part);
                self.batches.push(Batch {
                    products: Some(products),
                    ..batch
                });
            }
        }
        Ok(())
    }

    fn fill(&mut self, out: &Rows) -> Result<()> {
        let (mut row, mut filled) = (None, 0);
        for batch in &self.batches {
            let Part {
                coordinates,
                outline,
            } = match self.kept.take() {
                Some(part) => part,
                None => {
                    let (met, products) = self.clip(batch)?;
                    self.multiply(batch, &met, products)?
                }
            };
            if row.replace(batch.rows.start) != Some(batch.rows.start) {
                filled = 0;
            }
            let Coordinates { majors, entries } = coordinates;
            let part = (entries.count, majors, entries.indices, entries.values);
            let arguments = (batch.rows.start, filled, &outline.offsets, part, out);
            self.program()?
                .launch_over("place_batch", entries.count, arguments)?;
            filled += entries.count;
        }
        Ok(())
    }

    /// The steps of each of the batch's entries, and the number of products.
    fn clip(&self, batch: &Batch) -> Result<(Selection, u32)> {
        let (ctx, count) = (self.product.ctx(), batch.entries.len() as u32);
        let (met, total) = (
            Selection::allocate(ctx, count)?,
            ctx.status(batch.products.is_none())?,
        );
        let heavy = (&self.survey.products, self.survey.tile);
        let bounds = (
            batch.entries.start,
            count,
            batch.columns.start,
            batch.columns.end,
        );
        let arguments = (self.factors, heavy, bounds, &met.starts, &met.offsets);
        sizes_program(ctx)?.launch_over("measure_steps", count, arguments)?;
        met.lay_out(ctx, &total)?;
        Ok((met, batch.products.map_or_else(|| total.count(), Ok)?))
    }

    fn multiply(&self, batch: &Batch, met: &Selection, products: u32) -> Result<Part> {
        let coordinates = if products > self.most_products {
            self.sum_one_position(batch, met)?
        } else {
            self.sort_and_sum(batch, met, products)?
        };
        let (majors, count) = (&coordinates.majors, coordinates.entries.count);
        Ok(Part {
            outline: Outline::of_every_line(
                self.product.ctx(),
                majors,
                count,
                batch.rows.len() as u32,
            )?,
            coordinates,
        })
    }

    fn sort_and_sum(&self, batch: &Batch, met: &Selection, products: u32) -> Result<Coordinates> {
        let (ctx, sum, program) = (self.product.ctx(), self.product.sum, self.program()?);
        let (rows, columns) = (ctx.allocate(products)?, ctx.allocate(products)?);
        let terms = Spare::default().cells(ctx, Some(sum.ty), products, None)?;
        let status = ctx.status(true)?;
        let entries = (
            batch.rows.start,
            batch.entries.start,
            met.lines,
            &met.starts,
            &met.offsets,
        );
        let arguments = (
            self.factors,
            entries,
            &rows,
            &columns,
            &terms,
            program.closures(&status),
        );
        program.launch_over("list_products", products, arguments)?;

        let shape = (batch.rows.len() as u32, self.product.shape().1);
        let sorted = SortedPositions::sort(ctx, rows, columns, products, shape)?;
        let runs = sorted.runs(ctx, &ctx.status(false)?)?;
        sorted.sum(ctx, &runs, terms, sum, status)
    }

    /// A batch that cannot be split further needs no sorting, and so no list of its products.
    fn sum_one_position(&self, batch: &Batch, met: &Selection) -> Result<Coordinates> {
        let (ctx, factors) = (self.product.ctx(), self.factors);
        let row = (batch.rows.start, batch.entries.start);
        let sum = LineSums {
            segments: Segments::Passing(&Outline::even(ctx, 1, met.lines)?),
            entries: met.lines.into(),
            terms: Terms {
                source: self
                    .product
                    .source(&factors.a.slots, &factors.b.slots)
                    .file(&POSITION),
                arguments: Arguments::of((factors, row, &met.starts, &met.offsets)),
                are_total: false,
            },
            sum: Sum {
                settled: None,
                ..self.product.sum
            },
        };
        let column = ctx.upload([batch.columns.start].into_iter())?;
        Ok(Coordinates {
            majors: ctx.repeat(0, 1_u32)?,
            entries: sum
                .run(ctx, Spare::default())?
                .compact(ctx, Some(&column))?,
        })
    }
}
