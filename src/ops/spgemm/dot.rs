//! One dot product for each entry of a mask. The work is shared out by terms, so a long dot
//! product is spread over the device as well as many short ones are.

use super::factors::{by_sparse_rows, total};
use super::plan::Product;
use crate::Result;
use crate::device::{Arguments, ClFile, cl_file};
use crate::primitive::{LineSums, Segments, Selection, Spare, Terms};
use crate::storage::{Matrix, Order};

static DOT_SETUP: ClFile = cl_file!("spgemm_dot_setup.cl");
static DOT: ClFile = cl_file!("spgemm_dot.cl");

/// Scratch for each dot product, beside its value: two extents, a start, an offset and a flag.
const BYTES_FOR_A_DOT: u64 = 28;

impl Product<'_> {
    /// With B by rows, each entry of A's row looks for the column in the row of B that it meets.
    pub(super) fn dot_products(&self, mask: &Matrix, b_order: Order) -> Result<Matrix> {
        let (ctx, by_rows) = (self.ctx(), b_order == Order::Rows);
        let (a, b) = (self.a.lines(Order::Rows)?, self.b.lines(b_order)?);
        let mask = by_sparse_rows(mask)?;
        let (positions, dot_count) = (mask.coordinates(Order::Rows)?, mask.count());
        let setup = self.source(&a.slots, &b.slots).element("Sum", self.sum.ty);
        let setup = setup.file(&DOT_SETUP).build(ctx)?;
        let mut longest = a.outline.profile(ctx)?.longest;
        if !by_rows {
            longest = longest.min(b.outline.profile(ctx)?.longest);
        }

        // As many of `count` dots as have a number of terms that fits in 32 bits.
        let batch = |first: u32, mut count: u32| loop {
            let extents = ctx.allocate::<u32>(4 * u64::from(count))?;
            let dots = Selection::allocate(ctx, count)?;
            let at = (first, &positions.majors, &positions.entries.indices);
            let out = (&extents, &dots.starts, &dots.offsets);
            let arguments = (&a, &b, by_rows, at, count, out);
            setup.launch_over("measure_dots", count, arguments)?;
            let most_terms = u64::from(count) * u64::from(longest);
            if most_terms > u32::MAX.into() && total(ctx, &dots.offsets, count)? > u32::MAX.into() {
                count /= 2;
                continue;
            }
            let sums = LineSums {
                segments: Segments::Selected(&dots),
                entries: most_terms,
                terms: Terms {
                    source: self.source(&a.slots, &b.slots).file(&DOT),
                    arguments: Arguments::of((at, &extents, &a.slots, &b, by_rows)),
                    are_total: false,
                },
                sum: self.sum,
            };
            return sums.run(ctx, Spare::default());
        };

        let fitting = self.allowance() / (BYTES_FOR_A_DOT + self.sum.ty.size() as u64);
        let mut sums = batch(0, fitting.clamp(1, dot_count.into()) as u32)?;
        if sums.len == dot_count {
            return mask.with_cells(sums);
        }
        let mut all = Spare::default().cells(ctx, Some(self.sum.ty), dot_count, None)?;
        let mut first = 0;
        loop {
            let arguments = (first, sums.len, &sums, &all.flags, &all.values);
            setup.launch_over("place_dots", sums.len, arguments)?;
            all.count += sums.count;
            first += sums.len;
            if first == dot_count {
                return mask.with_cells(all);
            }
            sums = batch(first, sums.len.min(dot_count - first))?;
        }
    }
}
