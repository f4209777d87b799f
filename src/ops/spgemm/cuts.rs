//! Cutting the heavy rows into batches on the device, so that the host reads only the cuts.

use std::ops::Range;

use super::expand::Survey;
use super::factors::sizes_program;
use crate::Result;
use crate::device::Context;
use crate::primitive::{Outline, scan};

/// The words that `cut_batches` leaves for each.
const WORDS: usize = 5;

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
        Self {
            rows,
            entries,
            columns: 0..u32::MAX,
            products,
        }
    }
}

impl Survey {
    /// Batches of at most `most_products`, or else of one row. Waits once.
    pub fn cut(&self, ctx: &Context, rows: &Outline, most_products: u64) -> Result<Vec<Batch>> {
        let (program, lines) = (sizes_program(ctx)?, u64::from(rows.lines));
        // Loads are in a unit that keeps their total within 32 bits, even if each is rounded up.
        let unit = (self.heavy_products).div_ceil((u32::MAX - rows.lines).max(1).into());
        let unit = unit.min(u32::MAX.into());
        let (total, limit) = (self.heavy_products / unit, most_products / unit);
        let loads = ctx.allocate(lines + 1)?;
        let arguments = (&self.products, rows.lines, self.tile, unit as u32, &loads);
        program.launch_over("weigh_rows", lines, arguments)?;
        scan(ctx, &loads, lines, &ctx.status(false)?)?;

        // Any two batches in a row exceed the limit.
        let rounding = if unit > 1 { lines } else { 0 };
        let room = (2 * (total + rounding) / (limit + 1) + 1).min(lines) * WORDS as u64;
        let cuts = ctx.repeat::<u32>(0, room)?;
        program.launch("cut_batches", 1, (rows, &loads, limit as u32, &cuts))?;
        let cuts = ctx.download(&cuts, room as usize)?;
        let used = cuts.chunks(WORDS).take_while(|cut| cut[4] > 0);
        let batch =
            |cut: &[u32]| Batch::of(cut[0]..cut[1], cut[2]..cut[3], (unit == 1).then(|| cut[4]));
        Ok(used.map(batch).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Schedule;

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
                tile,
                products: ctx.upload(products.iter().copied()).unwrap(),
                heavy_products: heavy(0..48),
            };
            let batches = survey.cut(&ctx, &Outline::even(&ctx, 48, 3).unwrap(), most);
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
