//! Products by expanding, sorting and compressing, which needs no memory in proportion to the
//! width. On a GPU, rows are binned by their number of products, and those that fit are done in
//! local memory. The rest, and all rows of a very wide product on a CPU, go in batches.

use super::batches::Batches;
use super::factors::{BINS, Factors, Rows, sizes_program};
use super::plan::Product;
use crate::Result;
use crate::device::{Buffer, ClFile, Program, Schedule, Status, cl_file};
use crate::primitive::{Selection, sort};
use crate::storage::{Matrix, Order};

static TILES: ClFile = cl_file!("gpu/spgemm_tiles.cl");

/// Local memory for each product in a tile, beside its value: a key and a share of the ranks.
const BYTES_FOR_A_SLOT: usize = 9;

/// The work in each row.
pub(super) struct Survey {
    /// The most products of a row that is done in local memory.
    pub tile: u32,
    /// The number of products in each row.
    pub products: Buffer<u32>,
    /// The number of products in all rows that have more than `tile`.
    pub heavy_products: u64,
}

/// The rows that fit a tile. Bin `b`, from 1 on, has those of up to 2ᵇ products.
struct Bins<'a> {
    program: Program<'a>,
    /// The steps of each entry of A.
    met: Selection,
    rows: Buffer<u32>,
    sizes: Vec<u32>,
}

impl Product<'_> {
    pub(super) fn expand(&self, factors: &Factors) -> Result<Matrix> {
        let ctx = self.ctx();
        let (survey, bins) = self.survey(factors)?;
        let mut batches = Batches::plan(self, factors, survey)?;
        let status = ctx.status(bins.as_ref().is_some_and(|bins| bins.program.can_fail()))?;
        let rows = self.count_and_fill(factors, |rows| {
            if let Some(bins) = &bins {
                self.multiply_tiles(factors, bins, rows, &status)?;
            }
            batches.pass(rows)
        })?;
        status.read()?;
        Matrix::of_lines(ctx, Order::Rows, self.shape(), rows)
    }

    fn survey(&self, factors: &Factors) -> Result<(Survey, Option<Bins<'_>>)> {
        let (ctx, outline) = (self.ctx(), &factors.a.outline);
        let tile = match ctx.schedule() {
            Schedule::Cpu => 0,
            Schedule::Gpu => ctx.tile(BYTES_FOR_A_SLOT + self.sum.ty.size()),
        };
        let met = Selection::allocate(ctx, factors.a.slots.len())?;
        let everything = (None::<Buffer<u32>>, tile, 0_u32, met.lines, 0_u32, u32::MAX);
        let arguments = (factors, everything, &met.starts, &met.offsets);
        sizes_program(ctx)?.launch_over("measure_steps", met.lines, arguments)?;
        met.lay_out(ctx, &ctx.status(false)?)?;

        let (products, bins) = (ctx.allocate(outline.lines)?, ctx.allocate(outline.lines)?);
        let summary = ctx.repeat::<u32>(0, 2 + BINS)?;
        let inputs = (outline, &met.offsets, tile);
        sizes_program(ctx)?.launch_over(
            "survey_rows",
            outline.lines,
            (inputs, &products, &bins, &summary),
        )?;
        let mut summary = ctx.download(&summary, 2 + BINS as usize)?;
        let sizes = summary.split_off(2);
        let survey = Survey {
            tile,
            products,
            heavy_products: u64::from(summary[1]) << 32 | u64::from(summary[0]),
        };
        if sizes[0] == outline.lines {
            return Ok((survey, None));
        }
        let source = self.source(&factors.a.slots, &factors.b.slots).file(&TILES);
        let source = source.define("TILE", tile).define("DROPS", self.drops());
        let bins = Bins {
            program: self.sum.declare(source).build(ctx)?,
            met,
            rows: sort(ctx, bins, None, outline.lines, BINS - 1)?.order,
            sizes,
        };
        Ok((survey, Some(bins)))
    }

    fn multiply_tiles(
        &self,
        factors: &Factors,
        bins: &Bins,
        out: &Rows,
        status: &Status,
    ) -> Result<()> {
        let Bins { program, met, .. } = bins;
        let mut first = bins.sizes[0];
        for (bin, &size) in bins.sizes.iter().enumerate().skip(1) {
            let rows = (&bins.rows, first, size, 1_u32 << bin);
            let arguments = (
                factors,
                &met.starts,
                &met.offsets,
                rows,
                out,
                program.closures(status),
            );
            program.launch_over("multiply_tiles", u64::from(size) << bin, arguments)?;
            first += size;
        }
        Ok(())
    }
}
