//! Cutting the heavy rows into batches on the device, so that the host reads only the cuts.

use std::ops::Range;

use super::expand::Survey;
use crate::Result;
use crate::cl::spgemm::sizes::{self, Cut};
use crate::device::Context;
use crate::primitive::{Outline, scan};

#[derive(Clone)]
pub(super) struct Batch {
    pub rows: Range<u32>,
    /// A's entries in those rows.
    pub entries: Range<u32>,
    pub columns: Range<u32>,
    /// Unknown at first for part of a row, or if all rows have too many to count in 32 bits.
    pub products: Option<u32>,
}

impl Batch {
    /// Whole rows.
    pub fn of(rows: Range<u32>, entries: Range<u32>, products: Option<u32>) -> Self {
        Self { rows, entries, columns: 0..u32::MAX, products }
    }
}

impl Survey {
    /// Batches of at most the limit, or else of one row. Waits once.
    pub fn cut(&self, ctx: &Context, rows: &Outline) -> Result<Vec<Batch>> {
        let (program, lines) = (sizes::Unit.build(ctx)?, u64::from(rows.lines));
        // Loads are in a unit that keeps their total within 32 bits, even if each is rounded up.
        let unit = (self.heavy_products).div_ceil((u32::MAX - rows.lines).max(1).into());
        let unit = u32::try_from(unit).unwrap_or(u32::MAX);
        let (total, limit) = (self.heavy_products / u64::from(unit), self.limits.batch / unit);
        let (products, binned, loads) =
            (&self.products, self.limits.binned, &ctx.allocate(lines + 1)?);
        let kernel = sizes::WeighRows { products, rows: rows.lines, binned, unit, loads };
        program.launch_over(lines, kernel)?;
        scan(loads, lines, &ctx.no_status())?;

        // Any two batches in a row exceed the limit.
        let rounding = if unit > 1 { lines } else { 0 };
        let room = (2 * (total + rounding) / (u64::from(limit) + 1) + 1).min(lines);
        let cuts = &ctx.repeat(0, room)?;
        program.launch(1, sizes::CutBatches { rows, load_before: loads, limit, cuts })?;
        let used = ctx.download(cuts, room as usize)?.into_iter().take_while(|cut| cut.load > 0);
        let batch = |Cut { first_row, end_row, first_entry, end_entry, load }| {
            Batch::of(first_row..end_row, first_entry..end_entry, (unit == 1).then_some(load))
        };
        Ok(used.map(batch).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Schedule;
    use crate::ops::spgemm::plan::Limits;

    #[test]
    fn more_products_than_32_bits_count_are_cut_within_the_limit() {
        let (most, tile) = (1 << 30, 100);
        let pattern = [300_000_007, 5, 299_999_999, 2_000_000_000, 101, 773_741_825];
        let products = pattern.repeat(8);
        let heavy = |rows: Range<u32>| -> u64 {
            let each = rows.map(|row| products[row as usize]);
            each.filter(|&count| count > tile).map(u64::from).sum()
        };
        for schedule in [Schedule::Cpu, Schedule::Gpu] {
            let ctx = Context::builder().schedule(schedule).build().unwrap();
            let survey = Survey {
                limits: Limits { tile, binned: tile, batch: most as u32 },
                products: ctx.upload(products.iter().copied()).unwrap(),
                heavy_products: heavy(0..48),
            };
            let batches = survey.cut(&ctx, &Outline::even(&ctx, 48, 3).unwrap());
            let (mut end, mut total) = (0, 0);
            for batch in batches.unwrap() {
                let rows = batch.rows;
                assert!(rows.start >= end && (heavy(rows.clone()) <= most || rows.len() == 1));
                assert_eq!(batch.entries, 3 * rows.start..3 * rows.end);
                assert_eq!(batch.products, None);
                (end, total) = (rows.end, total + heavy(rows));
            }
            assert_eq!(total, 26_989_935_456);
        }
    }
}
