//! Sums that need no outline and no transposition: each worker computes a part of every sum, and
//! the parts are merged in order.

use super::fold::{Fold, Indexing};
use super::plan::Split;
use crate::Result;
use crate::cl::aggregate::fold_grid::{self, Grid};
use crate::cl::aggregate::{fold_sparse, parts};
use crate::closure::Closure;
use crate::device::{Buffer, Context, Program, Status};
use crate::element::{Scalar, Type};
use crate::primitive::{Cells, Spare, Sum, Terms, Values};
use crate::storage::{Lines, Matrix};

/// No grid is empty.
impl Grid {
    pub(super) fn line(height: u32) -> Self {
        Self { slabs: 1, height, width: 1 }
    }

    /// The sum of each column of each grid, with their count.
    pub(super) fn sum_and_count(
        self,
        ctx: &Context,
        fold: &Fold,
        terms: (Terms, &Closure),
    ) -> Result<Cells> {
        let has_gaps = !terms.0.are_total;
        let status =
            ctx.status(has_gaps || fold.sum().add.can_fail() || terms.0.recipe.can_fail())?;
        let mut sums = self.sum_columns(fold, terms, None, &status)?;
        sums.count = status.read()?.filter(|_| has_gaps).unwrap_or(sums.len);
        Ok(sums)
    }

    /// The sum of each column of each grid. If the terms have gaps, `status` is told how many
    /// sums are present, and the caller sets that count. A single sum can be finished too.
    pub(super) fn sum_columns(
        self,
        fold: &Fold,
        (terms, append): (Terms, &Closure),
        finish: Option<(&Closure, &Values)>,
        status: &Status,
    ) -> Result<Cells> {
        let (finish, finished) = finish.unzip();
        let (ctx, sum, terms, has_gaps) = (status.ctx(), fold.sum(), &terms, !terms.are_total);
        let loops = terms.recipe.loops() || sum.add.loops();
        let (split, band) = Split::of_grid(ctx.machine(), sum, self, loops);
        let widest = sum.ty.leaves().into_iter().max_by_key(|leaf| leaf.size());
        let word = Type::Scalar(widest.map_or(Scalar::U8, Scalar::unsigned));
        let parts = parts::Unit {
            terms: terms.unit(),
            sum: sum.unit(),
            parts_have_gaps: has_gaps,
            finish,
            finished: finished.map(|it| it.ty),
        };
        let program = fold_grid::Unit { parts, append, band, word }.build(ctx)?;
        let mut sums = Parts::allocate(ctx, sum, self.slabs * self.width, split.parts, has_gaps)?;
        sums.finished = finished.cloned().unwrap_or(Values::PATTERN);
        let (parts, in_order) = (sums.all(), fold.in_order);
        let kernel = fold_grid::FoldGrid { grid: self, in_order, terms, parts, status };
        program.launch(split.groups, kernel)?;
        if split.parts > 1 {
            sums.merge(&program, status)?;
        }
        Ok(sums.first)
    }
}

/// The sum at each minor index of a sparse matrix, by scattering into parts.
pub(super) fn sum_by_minor(matrix: &Matrix, fold: &Fold) -> Result<Cells> {
    let (ctx, sum, Lines { outline, slots }) = (matrix.ctx(), fold.sum(), &matrix.store.lines()?);
    let split = Split::of_scatter(ctx.machine(), sum, matrix.sizes());
    let terms = &fold.terms(slots, Indexing::Position);
    let parts = parts::Unit {
        terms: terms.unit(),
        sum: sum.unit(),
        parts_have_gaps: true,
        finish: None,
        finished: None,
    };
    let (reads_index, empty_sum) = (fold.reads_index, fold.empty.as_ref());
    let unit = fold_sparse::Unit { parts, reads_index, empty_sum };
    let (program, counted) = (unit.build(ctx)?, ctx.status(true)?);
    let sums = Parts::allocate(ctx, sum, matrix.store.width, split.parts, true)?;
    let (count, minors, parts, status) = (slots.len(), slots.indices(), sums.all(), &counted);
    let kernel = fold_sparse::FoldSparse { outline, count, minors, terms, parts, status };
    program.launch(split.groups, kernel)?;
    sums.merge(&program, status)?;
    Ok(Cells { count: counted.count()?, ..sums.first })
}

struct Parts {
    count: u32,
    stride: u64,
    first: Cells,
    later_present: Option<Buffer<bool>>,
    later_sums: Values,
    finished: Values,
}

impl Parts {
    fn allocate(ctx: &Context, sum: Sum, len: u32, count: u32, has_gaps: bool) -> Result<Self> {
        let stride = u64::from(len).next_multiple_of(64);
        let later = stride * u64::from(count - 1);
        Ok(Self {
            count,
            stride,
            first: Spare::default().cells(ctx, Some(sum.ty), len, (!has_gaps).then_some(len))?,
            later_present: has_gaps.then(|| ctx.allocate(later)).transpose()?,
            later_sums: Values::allocate(ctx, sum.ty, later)?,
            finished: Values::PATTERN,
        })
    }

    fn all(&self) -> parts::Parts<'_> {
        let Self { count, stride, ref first, ref later_sums, ref finished, .. } = *self;
        let later_present = self.later_present.as_ref();
        parts::Parts { count, stride, first, later_present, later_sums, finished }
    }

    fn merge(&self, program: &Program, status: &Status) -> Result<()> {
        let work = u64::from(self.first.len) * u64::from(self.count);
        program.launch_over(work, parts::MergeParts { parts: self.all(), status })
    }
}
