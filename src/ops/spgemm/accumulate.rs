//! Products on a CPU: each core adds up whole rows in a dense accumulator of its own.

use super::factors::Factors;
use super::plan::Product;
use crate::Result;
use crate::device::{Buffer, ClFile, Context, Program, cl_file};
use crate::primitive::{Spare, Values};
use crate::storage::{Lines, Matrix, Order};

static ROWS: ClFile = cl_file!("cpu/spgemm_rows.cl");
static ACCUMULATE: ClFile = cl_file!("cpu/spgemm_accumulate.cl");
static AT_MASK: ClFile = cl_file!("cpu/spgemm_at_mask.cl");
static THIN: ClFile = cl_file!("cpu/spgemm_thin.cl");

/// Enough that the last chunk leaves the other cores idle only briefly.
const CHUNKS_FOR_A_WORKER: u32 = 256;

/// The longest row that `spgemm_thin.cl` compares at once, and a mean at which few are longer.
const THIN_ROW: u32 = 4;
const THIN_MEAN: f64 = 2.5;

impl Product<'_> {
    fn row_program(&self, factors: &Factors, files: &[&'static ClFile]) -> Result<Program<'_>> {
        let source = self.source(&factors.a.slots, &factors.b.slots).file(&ROWS);
        let source = files.iter().fold(source, |source, file| source.file(file));
        let is_read = factors.b.slots.values().array.is_some() && self.multiply.reads(1);
        let source = source
            .define("B_IS_READ", is_read)
            .define("MASKED", factors.mask.is_some())
            .define(
                "CELLS_MASKED",
                factors.mask.is_none() && self.mask.is_some(),
            );
        self.sum
            .declare(source.define("DROPS", self.drops()))
            .build(self.ctx())
    }

    /// `CLAIM_PARAMS`, for one launch over `lines` lines.
    fn claims(&self, workers: u32, lines: u32) -> Result<(u32, Buffer<u32>)> {
        let chunks = if workers == 1 {
            1
        } else {
            lines.min(workers * CHUNKS_FOR_A_WORKER)
        };
        Ok((chunks, self.ctx().repeat(0, 1_u32)?))
    }

    /// With no mask, or a negated one.
    pub(super) fn accumulate(&self, factors: &Factors, workers: u32) -> Result<Matrix> {
        let (ctx, program) = (self.ctx(), self.row_program(factors, &[&ACCUMULATE])?);
        let words = u64::from(self.shape().1.div_ceil(64));
        let for_all = |each: u64| u64::from(workers) * each;
        let scratch = (
            words,
            Values::allocate(ctx, self.sum.ty, for_all(words * 64))?,
            ctx.allocate::<bool>(if self.drops() { for_all(words * 64) } else { 0 })?,
            ctx.allocate::<u32>(for_all(words * 65 + 16))?,
            ctx.allocate::<u64>(for_all(words * 3))?,
        );
        let status = program.status(false)?;
        let rows = self.count_and_fill(factors, |rows| {
            let inputs = (
                factors,
                self.claims(workers, factors.a.outline.lines)?,
                &scratch,
            );
            if rows.entries.is_none() && !self.drops() {
                return program.launch("count_rows", workers, (inputs, &rows.offsets));
            }
            program.launch(
                "fill_rows",
                workers,
                (inputs, rows, program.closures(&status)),
            )
        })?;
        status.read()?;
        Matrix::of_lines(ctx, Order::Rows, self.shape(), rows)
    }

    /// The result is a subset of `mask`, so it needs no symbolic pass.
    pub(super) fn accumulate_at_mask(
        &self,
        factors: &Factors,
        mask: &Matrix,
        workers: u32,
    ) -> Result<Matrix> {
        let (ctx, program) = (self.ctx(), self.row_program(factors, &[&AT_MASK, &THIN])?);
        let wanted = mask.lines(Order::Rows)?;
        let claims = self.claims(workers, wanted.outline.lines)?;
        let mut sums = Spare::default().cells(ctx, Some(self.sum.ty), mask.count(), None)?;
        let status = program.status(true)?;
        let out = (&sums, &status, program.closures(&status));
        // Sifting visits all of A, whatever the mask rules out.
        let sifts = factors.a.outline.ids.is_none() && self.a.count() / 8 <= mask.count();
        if sifts && is_thin(ctx, &wanted)? && is_thin(ctx, &factors.b)? {
            program.launch("sum_thin_rows", workers, (factors, claims, out))?;
        } else {
            let width = u64::from(self.shape().1).next_multiple_of(64);
            let scratch = (
                width,
                Values::allocate(ctx, self.sum.ty, u64::from(workers) * width)?,
                ctx.allocate::<u8>(u64::from(workers) * width)?,
            );
            program.launch("sum_at_mask", workers, (factors, claims, scratch, out))?;
        }
        sums.count = status.count()?;
        mask.with_cells(sums)
    }
}

/// Whether every line is held, and nearly all are short.
fn is_thin(ctx: &Context, Lines { outline, slots }: &Lines) -> Result<bool> {
    let profile = outline.profile(ctx)?;
    let mean = f64::from(slots.len()) / f64::from(profile.occupied);
    Ok(outline.ids.is_none() && (profile.longest <= THIN_ROW || mean <= THIN_MEAN))
}
