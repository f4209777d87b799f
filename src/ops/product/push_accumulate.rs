//! Push on a CPU: each worker scatters into a dense accumulator of its own. Nothing is sorted,
//! and nothing is atomic.

use super::{MULTIPLY_ENTRY, Product, Sums};
use crate::Result;
use crate::device::{ClFile, Schedule, Source, cl_file};
use crate::primitive::{Entries, Filter, Slots, Tally, Values, dwarfs};
use crate::storage::Lines;

static PUSH: ClFile = cl_file!("cpu/push.cl");

/// How many positions can be cleared and scanned, as bits, in the time that sorting takes
/// for one product, and in the time that its launches take.
const POSITIONS_FOR_A_PRODUCT: u64 = 1024;
const POSITIONS_FOR_FREE: u64 = 4 << 20;
/// A further accumulator costs little if it has a term for every so many positions.
const POSITIONS_FOR_A_TERM: u64 = 2;

impl Product<'_> {
    /// How many accumulators to use: none where they would cost more than sorting.
    pub(super) fn accumulators(&self, columns: &Lines) -> u32 {
        let (ctx, len, products) = (self.ctx(), u64::from(self.len()), self.expected_products());
        if ctx.schedule() != Schedule::Cpu
            || dwarfs(self.len(), self.entries())
            || len > POSITIONS_FOR_A_PRODUCT * products + POSITIONS_FOR_FREE
        {
            return 0;
        }
        let private_bytes = len * self.sum.stored_type().map_or(0, |ty| ty.size() as u64) + len / 8;
        let enough = len / POSITIONS_FOR_A_TERM;
        let bytes = (private_bytes, columns.slots.data_bytes());
        (self.sum.accumulators(ctx, products, enough, bytes))
            .min(self.x.count())
            .min((products / len.div_ceil(128)).clamp(1, 1024) as u32)
    }

    pub(super) fn push_by_accumulating(
        &self,
        columns: &Lines,
        x: Entries,
        filter: &Filter,
        workers: u32,
    ) -> Result<Sums> {
        let ctx = self.ctx();
        let source = self.declare(&columns.slots, Source::new(&MULTIPLY_ENTRY).file(&PUSH));
        let source = self
            .sum
            .declare(source.define("MASKED", filter.stored.is_some()));
        let program = source
            .define("SUM_DROPS", !self.sum.never_drops())
            .build(ctx)?;

        let words = u64::from(self.len().div_ceil(64));
        let sums = |rows: u32| match self.sum.stored_type() {
            Some(ty) => Values::allocate(ctx, ty, u64::from(rows) * words * 64),
            None => Ok(Values::PATTERN),
        };
        let (first_sums, other_sums) = (sums(1)?, sums(workers - 1)?);
        let seen = ctx.allocate::<u64>(u64::from(workers) * words)?;
        let accumulators = (words, &seen, &first_sums, &other_sums);

        // Guessing the result's size saves a wait. A guess that is too small costs a second listing.
        let guess = 2 * self.expected_products() + 64;
        let mut room = self.filter.allowed(self.len());
        // Under a report there is no second listing, but a guess from known products is a bound.
        if self.report.is_none() || self.products.is_some() {
            room = guess.min(room.into()) as u32;
        }
        let mut y = Entries::allocate(ctx, &first_sums, room)?;
        let groups = if workers == 1 { 1 } else { ctx.groups(guess) };
        let share_counts = ctx.allocate::<u32>(groups)?;
        let list = |y: &Entries| {
            let arguments = (accumulators, &share_counts, y.count, &y.indices, &y.values);
            program.launch("list_sums", groups, arguments)
        };

        let tally = Tally::new(ctx, self.report, true)?;
        let report = (&tally, program.closures(&tally));
        let operands = (columns, Slots::Sparse(x), filter);
        let arguments = (operands, accumulators, room, &y.indices, &y.values, &report);
        program.launch("accumulate", workers, arguments)?;
        if workers > 1 {
            let arguments = (accumulators, workers, &share_counts, &report);
            program.launch("merge_workers", groups, arguments)?;
            list(&y)?;
        }
        y.count = tally.read()?.unwrap_or(room);
        if y.count > room {
            y = Entries::allocate(ctx, &first_sums, y.count)?;
            list(&y)?;
        }
        Ok(Sums {
            is_list: self.report.is_some(),
            ..Sums::of(y)
        })
    }
}
