//! A fold over each row or each column, in every format and major order.

use super::fold::{Fold, Indexing};
use super::parts::sum_by_minor;
use super::plan::Plan;
use crate::cl::aggregate::line_lengths as cl;
use crate::primitive::{Cells, Entries, LineSums, Segments, Slots, Spare};
use crate::storage::{Lines, Matrix, Order, Vector};
use crate::{Result, Value};

/// From the merged state of each line, the result of each that has entries or, if the fold
/// `fills`, of every line.
pub(super) fn finish_lines(states: Vector, fold: &Fold, fills: bool) -> Result<Vector> {
    let Vector { ref ctx, len, ref slots } = states;
    let status = ctx.status(fold.finish_can_fail())?;
    let results = match slots {
        Slots::Sparse(entries) if !fills => {
            fold.finish(ctx, &Slots::Dense(slots.held()), entries.count, &status)?
        }
        _ => fold.finish(ctx, slots, len, &status)?,
    };
    status.read()?;
    let slots = match fills {
        true => Slots::Dense(Cells::full(len, results)),
        false => slots.with_values(results),
    };
    Ok(Vector { slots, ..states })
}

/// The merged state of each line.
pub(super) fn line_states(matrix: &Matrix, order: Order, fold: &Fold) -> Result<Vector> {
    let (ctx, len) = (matrix.ctx(), order.arrange(matrix.shape()).0);
    if matrix.count() == 0 {
        return Ok(Vector::sparse(ctx, len, Entries::empty(ctx, fold.sum().ty)?));
    }
    match Plan::new(ctx.machine(), matrix.sizes(), order, fold.in_order) {
        Plan::Grid(grid) => {
            let terms = fold.grid_terms(&matrix.store.slots(), Indexing::Position);
            Ok(Vector::dense(ctx, grid.sum_and_count(ctx, fold, terms)?))
        }
        Plan::Scatter => Ok(Vector::dense(ctx, sum_by_minor(matrix, fold)?)),
        Plan::Along => {
            let Lines { outline, slots } = matrix.lines(order)?;
            let indexing = if matrix.is_dense() { Indexing::Position } else { Indexing::MINOR };
            let (segments, terms) = (Segments::All(&outline), fold.terms(&slots, indexing));
            let sums = LineSums { segments, entries: slots.len().into(), terms, sum: fold.sum() };
            Vector::labelled(ctx, len, sums.run(ctx)?, outline.ids.clone())
        }
    }
}

/// The number of entries in each line that has any, where an outline tells it at no extra cost.
pub(super) fn line_lengths(matrix: &Matrix, order: Order) -> Result<Option<Vector>> {
    let plan = Plan::new(matrix.ctx().machine(), matrix.sizes(), order, false);
    if matrix.is_dense() || (plan == Plan::Scatter && !matrix.has_lines(order)) {
        return Ok(None);
    }
    let (ctx, outline) = (matrix.ctx(), matrix.lines(order)?.outline);
    let occupied = outline.profile(ctx)?.occupied;
    let out = Spare::default().cells(ctx, Some(u32::TYPE), outline.lines, Some(occupied))?;
    let kernel = cl::LineLengths { outline: &outline, out: &out };
    cl::Unit.build(ctx)?.launch_over(outline.lines, kernel)?;
    Vector::labelled(ctx, order.arrange(matrix.shape()).0, out, outline.ids).map(Some)
}
