//! Products by expanding, sorting and compressing (Bell, Dalton and Olson, "Exposing fine-grained
//! parallelism in algebraic multigrid methods", 2012), which needs no memory in proportion to the
//! width. On a GPU, rows are binned by their number of products, and those that fit are done in
//! local memory. The rest go in batches, as all do on a CPU that has no room for accumulators.

use super::batches::{Batches, Part};
use super::cuts::Batch;
use super::factors::{Counted, Factors};
use crate::Result;
use crate::cl::spgemm::factors::Rows;
use crate::cl::spgemm::sizes::{self, BINS, FIRST_BIN, SurveyRows};
use crate::cl::spgemm::tiles;
use crate::device::{Buffer, Status};
use crate::primitive::{Selection, sort};
use crate::storage::Matrix;

/// The work in each row.
pub(super) struct Survey {
    /// The most products of a row that is done in local memory, and of a batch.
    pub tile: u32,
    pub batch: u32,
    /// The number of products in each row.
    pub products: Buffer<u32>,
    /// The number of products in all rows that have more than `tile`.
    pub heavy_products: u64,
}

/// The rows that fit a tile. Bin `b`, from 1 on, has those of up to 2ᵇ products.
pub(super) struct Bins {
    /// The steps of each entry of A.
    met: Selection,
    rows: Buffer<u32>,
    sizes: Vec<u32>,
}

/// All that the symbolic pass finds out.
pub(super) struct Expansion {
    survey: Survey,
    bins: Option<Bins>,
    batches: Vec<Batch>,
    counted: Counted,
}

impl Factors<'_> {
    pub fn expand(&self, tile: u32, batch: u32) -> Result<Matrix> {
        let (expansion, lone_part, faults) = self.count_expanded(tile, batch)?;
        self.fill_expanded(&expansion, lone_part, faults)
    }

    /// Also gives the part of a lone batch, which the numeric pass need not compute again, and a
    /// status that it has to read.
    pub fn count_expanded(
        &self,
        tile: u32,
        batch: u32,
    ) -> Result<(Expansion, Option<Part>, Status<'_>)> {
        let (survey, bins) = self.survey(tile, batch)?;
        let faults = self.ctx.status(bins.is_some() && self.can_fail())?;
        let (mut batches, mut lone_part) = (Vec::new(), None);
        let counted = self.count(|out| {
            self.multiply_tiles(tile, bins.as_ref(), out, &faults)?;
            (batches, lone_part) = Batches { factors: self, survey: &survey }.count(out)?;
            Ok(())
        })?;
        Ok((Expansion { survey, bins, batches, counted }, lone_part, faults))
    }

    pub fn fill_expanded(
        &self,
        expansion: &Expansion,
        lone_part: Option<Part>,
        faults: Status,
    ) -> Result<Matrix> {
        let Expansion { survey, bins, batches, counted } = expansion;
        let faults = faults.or_live(bins.is_some() && self.can_fail())?;
        let result = self.fill(counted, |out| {
            self.multiply_tiles(survey.tile, bins.as_ref(), out, &faults)?;
            Batches { factors: self, survey }.fill(batches, lone_part, out)
        })?;
        faults.read().map(|_| result)
    }

    fn can_fail(&self) -> bool {
        self.product.multiply.can_fail() || self.product.sum.add.can_fail()
    }

    pub fn survey(&self, tile: u32, batch: u32) -> Result<(Survey, Option<Bins>)> {
        let (Self { ctx, a, b, mask, .. }, rows) = (self, &self.a.outline);
        let (program, met) = (sizes::Unit.build(ctx)?, Selection::allocate(ctx, a.slots.len())?);
        let (first, low, high) = (0, 0, u32::MAX);
        let kernel =
            sizes::MeasureSteps { a, b, mask, products: None, tile, first, low, high, out: &met };
        program.launch_over(met.lines, kernel)?;
        met.lay_out(&ctx.no_status())?;

        let (products, bins) = (ctx.allocate(rows.lines)?, ctx.allocate(rows.lines)?);
        let (entry_offsets, summary) = (&met.offsets, &ctx.repeat(0, FIRST_BIN + BINS)?);
        let kernel =
            SurveyRows { rows, entry_offsets, tile, products: &products, bins: &bins, summary };
        program.launch_over(rows.lines, kernel)?;
        let mut total = ctx.download(summary, (FIRST_BIN + BINS) as usize)?;
        let sizes = total.split_off(FIRST_BIN as usize);
        let heavy_products = u64::from(total[1]) << 32 | u64::from(total[0]);
        let survey = Survey { tile, batch, products, heavy_products };
        if sizes[0] == rows.lines {
            return Ok((survey, None));
        }
        let rows = sort(ctx, bins, None, rows.lines, BINS - 1)?.order;
        Ok((survey, Some(Bins { met, rows, sizes })))
    }

    fn multiply_tiles(
        &self,
        tile: u32,
        bins: Option<&Bins>,
        out: Rows,
        status: &Status,
    ) -> Result<()> {
        let Some(Bins { met, rows: rows_by_bin, sizes }) = bins else {
            return Ok(());
        };
        let Self { ctx, a, b, mask, .. } = self;
        let program = tiles::Unit { factors: self.unit(), tile }.build(ctx)?;
        let mut first = sizes[0];
        for (bin, &row_count) in sizes.iter().enumerate().skip(1) {
            let capacity = 1 << bin;
            let kernel = tiles::MultiplyTiles {
                a,
                b,
                mask,
                met,
                rows_by_bin,
                first,
                row_count,
                capacity,
                out,
                status,
            };
            program.launch_over(u64::from(row_count) << bin, kernel)?;
            first += row_count;
        }
        Ok(())
    }
}
