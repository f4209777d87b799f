//! Products on a CPU: each core adds up whole rows in a dense accumulator of its own.

use super::factors::Factors;
use super::plan::{Product, mean_length};
use crate::Result;
use crate::device::{Buffer, ClFile, Program, cl_file};
use crate::primitive::{Spare, Values};
use crate::storage::{Matrix, Order};

static ROWS: ClFile = cl_file!("cpu/spgemm_rows.cl");
static ACCUMULATE: ClFile = cl_file!("cpu/spgemm_accumulate.cl");
static AT_MASK: ClFile = cl_file!("cpu/spgemm_at_mask.cl");

/// Enough that the last chunk leaves the other cores idle only briefly.
const CHUNKS_FOR_A_WORKER: u32 = 256;

/// Up to this mean length, rows of B are compared with the mask's rather than accumulated.
const THIN_ROW: f64 = 3.5;

impl Product<'_> {
    fn row_program(&self, factors: &Factors, file: &'static ClFile) -> Result<Program<'_>> {
        let source = self
            .source(&factors.a.slots, &factors.b.slots)
            .file(&ROWS)
            .file(file);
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
        let (ctx, program) = (self.ctx(), self.row_program(factors, &ACCUMULATE)?);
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
        let (ctx, program) = (self.ctx(), self.row_program(factors, &AT_MASK)?);
        let width = u64::from(self.shape().1).next_multiple_of(64);
        let scratch = (
            width,
            Values::allocate(ctx, self.sum.ty, u64::from(workers) * width)?,
            ctx.allocate::<u8>(u64::from(workers) * width)?,
        );
        let claims = self.claims(workers, mask.lines(Order::Rows)?.outline.lines)?;
        let mut sums = Spare::default().cells(ctx, Some(self.sum.ty), mask.count(), None)?;
        let status = program.status(true)?;
        let arguments = (
            factors,
            claims,
            scratch,
            mean_length(&self.b, Order::Rows)? <= THIN_ROW,
            &sums,
            &status,
            program.closures(&status),
        );
        program.launch("sum_at_mask", workers, arguments)?;
        sums.count = status.count()?;
        mask.with_cells(sums)
    }
}
