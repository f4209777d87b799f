//! Products on a CPU: each core adds up whole rows in a dense accumulator of its own.

use super::factors::Factors;
use crate::Result;
use crate::cl::spgemm::accumulate::{self, BIT_SETS, CountRows, FillRows, LIST_PADDING};
use crate::cl::spgemm::factors::Rows;
use crate::cl::spgemm::light::{ENTRY_BITS, KEYS, Light};
use crate::cl::spgemm::rows::Claims;
use crate::cl::spgemm::thin::LANES;
use crate::cl::spgemm::{at_mask, thin};
use crate::device::{Buffer, Context};
use crate::primitive::{Accumulators, Outline, Output, Target};
use crate::storage::Matrix;

/// Enough that the last chunk leaves the other cores idle only briefly.
const CHUNKS_FOR_A_WORKER: u32 = 256;

/// A mean length at which few rows are too long for `cl/spgemm/thin.cpu.cl` to compare at once.
const THIN_MEAN: f64 = 2.5;

impl Factors<'_> {
    pub fn accumulate(&self, workers: u32) -> Result<Matrix> {
        if let Some(wanted) = &self.wanted {
            return self.accumulate_at(wanted, workers, false);
        }
        let Self { product, ctx, a, b, mask, .. } = self;
        let program = self.accumulating_unit().build(ctx)?;
        let (accumulators, lists) = &self.accumulators_and_lists(workers)?;
        let all = accumulators.all();
        let (keys, faults) = (&ctx.allocate(workers * KEYS)?, program.status(false)?);
        let light = self.light(keys);
        let pass = |out: Rows| {
            let (claimed, status) = (ctx.repeat(0, 1_u32)?, &faults);
            let claims = claims(&claimed, workers, a.outline.lines);
            match out.indices.is_some() || product.drops() {
                true => program.launch(
                    workers,
                    FillRows { a, b, mask, claims, all, lists, light, out, status },
                ),
                false => program
                    .launch(workers, CountRows { a, b, mask, claims, all, lists, light, out }),
            }
        };
        let result = self.fill(&self.count(pass)?, pass)?;
        faults.read().map(|_| result)
    }

    /// The result is a subset of `wanted`, so it needs no symbolic pass. If that `is_pattern`, the
    /// result has all of its positions, and no product falls outside them.
    pub fn accumulate_at(&self, wanted: &Matrix, workers: u32, is_pattern: bool) -> Result<Matrix> {
        let Self { product, ctx, a, b, .. } = self;
        let (mask, len) = (&wanted.filter(false)?, wanted.count());
        let outline = wanted.store.lines()?.outline;
        // Sifting visits all of A, whatever the mask rules out.
        let sifts = !is_pattern && a.outline.ids.is_none() && a.slots.count() / 8 <= len;
        let sifts =
            sifts && is_thin(ctx, &outline, len)? && is_thin(ctx, &b.outline, b.slots.count())?;
        let factors = self.unit();
        let program = match sifts {
            true => thin::Unit { factors }.build(ctx)?,
            false => at_mask::Unit { factors, is_pattern }.build(ctx)?,
        };
        let (faults, count) = (program.status(false)?, is_pattern.then_some(len));
        let output = Output::new(faults, Target::default(), Some(product.sum.ty), len, count)?;
        let (claimed, out, status) = (ctx.repeat(0, 1_u32)?, &output.cells, &output.status);
        let claims = claims(&claimed, workers, outline.lines);
        if sifts {
            program.launch(workers, thin::SumThinRows { a, b, mask, claims, out, status })?;
        } else {
            let accumulators = self.accumulators(workers, at_mask::BIT_SETS)?;
            let (all, keys) = (accumulators.all(), &ctx.allocate(workers * KEYS)?);
            let light = self.light(keys);
            program.launch(
                workers,
                at_mask::SumAtMask { a, b, mask, claims, all, light, out, status },
            )?;
        }
        wanted.with_cells(output.wait()?)
    }

    pub fn accumulating_unit(&self) -> accumulate::Unit<'_> {
        let (masked, cells_masked) =
            (self.mask.rows.is_some(), self.mask.stored.present().is_some());
        accumulate::Unit { factors: self.unit(), masked, cells_masked }
    }

    /// What the workers of that unit add up rows in.
    pub fn accumulators_and_lists(&self, workers: u32) -> Result<(Accumulators, Buffer<u32>)> {
        let accumulators = self.accumulators(workers, BIT_SETS)?;
        let list_len = accumulators.all().words * 65 + u64::from(LIST_PADDING);
        Ok((accumulators, self.ctx.allocate(u64::from(workers) * list_len)?))
    }

    fn light<'k>(&self, keys: &'k Buffer<u32>) -> Light<'k> {
        let entry_bits = self.product.shape().1.leading_zeros().saturating_sub(1).min(ENTRY_BITS);
        Light { entry_bits, keys }
    }

    fn accumulators(&self, workers: u32, bit_sets: u32) -> Result<Accumulators> {
        let Self { product, ctx, .. } = self;
        Accumulators::allocate(ctx, product.sum, product.shape().1, workers, bit_sets)
    }
}

/// For one launch over so many lines. `claimed` starts at zero.
pub(super) fn claims(claimed: &Buffer<u32>, workers: u32, lines: u32) -> Claims<'_> {
    let chunks = if workers == 1 { 1 } else { lines.min(workers * CHUNKS_FOR_A_WORKER) };
    Claims { chunks, claimed }
}

/// Whether every line is held, and nearly all are short.
fn is_thin(ctx: &Context, outline: &Outline, entries: u32) -> Result<bool> {
    let profile = outline.profile(ctx)?;
    let mean = f64::from(entries) / f64::from(profile.occupied);
    Ok(outline.ids.is_none() && (profile.longest <= LANES || mean <= THIN_MEAN))
}
