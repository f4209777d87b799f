//! Products by expanding, sorting and compressing (Bell, Dalton and Olson, "Exposing fine-grained
//! parallelism in algebraic multigrid methods", 2012), which needs no memory in proportion to the
//! width. On a GPU, only the rows that no [bin](super::bins) takes go in such batches. On a CPU
//! that has no room for accumulators, all do.

use super::batches::{Batches, Part};
use super::bins::Bins;
use super::cuts::Batch;
use super::factors::{Counted, Factors};
use super::plan::Limits;
use crate::Result;
use crate::cl::spgemm::sizes::{self, BINS, FIRST_BIN, SurveyRows};
use crate::device::{Buffer, Status};
use crate::primitive::{Selection, sort};
use crate::storage::Matrix;

/// The work in each row.
pub(super) struct Survey {
    pub limits: Limits,
    /// The number of products in each row.
    pub products: Buffer<u32>,
    /// The number of products in all rows that are too heavy for a bin.
    pub heavy_products: u64,
}

/// All that the symbolic pass finds out.
pub(super) struct Expansion {
    survey: Survey,
    bins: Option<Bins>,
    batches: Vec<Batch>,
    counted: Counted,
}

impl Factors<'_> {
    pub fn expand(&self, limits: Limits) -> Result<Matrix> {
        let (expansion, lone_part, faults) = self.count_expanded(limits)?;
        self.fill_expanded(&expansion, lone_part, faults)
    }

    /// Also gives the part of a lone batch, which the numeric pass need not compute again, and a
    /// status that it has to read.
    pub fn count_expanded(&self, limits: Limits) -> Result<(Expansion, Option<Part>, Status<'_>)> {
        let (survey, bins) = self.survey(limits)?;
        let faults = self.ctx.status(bins.is_some() && self.can_fail())?;
        let (mut batches, mut lone_part) = (Vec::new(), None);
        let counted = self.count(|out| {
            bins.iter().try_for_each(|bins| bins.multiply(self, limits, out, &faults))?;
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
            bins.iter().try_for_each(|bins| bins.multiply(self, survey.limits, out, &faults))?;
            Batches { factors: self, survey }.fill(batches, lone_part, out)
        })?;
        faults.read().map(|_| result)
    }

    fn can_fail(&self) -> bool {
        self.product.multiply.can_fail() || self.product.sum.add.can_fail()
    }

    pub fn survey(&self, limits: Limits) -> Result<(Survey, Option<Bins>)> {
        let (Self { ctx, a, b, mask, .. }, rows) = (self, &self.a.outline);
        let (program, met) = (sizes::Unit.build(ctx)?, Selection::allocate(ctx, a.slots.len())?);
        let (Limits { tile, binned, .. }, first, low, high) = (limits, 0, 0, u32::MAX);
        let kernel =
            sizes::MeasureSteps { a, b, mask, products: None, binned, first, low, high, out: &met };
        program.launch_over(met.lines, kernel)?;
        met.lay_out(&ctx.no_status())?;

        let (products, bins) = (ctx.allocate(rows.lines)?, ctx.allocate(rows.lines)?);
        let (entry_offsets, summary) = (&met.offsets, &ctx.repeat(0, FIRST_BIN + BINS)?);
        let kernel = SurveyRows {
            rows,
            entry_offsets,
            tile,
            binned,
            products: &products,
            bins: &bins,
            summary,
        };
        program.launch_over(rows.lines, kernel)?;
        let mut total = ctx.download(summary, (FIRST_BIN + BINS) as usize)?;
        let sizes = total.split_off(FIRST_BIN as usize);
        let heavy_products = u64::from(total[1]) << 32 | u64::from(total[0]);
        let survey = Survey { limits, products, heavy_products };
        if sizes[0] == rows.lines {
            return Ok((survey, None));
        }
        let rows = sort(ctx, bins, None, rows.lines, BINS - 1)?.order;
        Ok((survey, Some(Bins { met, rows, sizes, summary: summary.clone() })))
    }
}
