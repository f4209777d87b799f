//! A fold over each row or each column: the choice of kernel for every format and major order.

use super::fold::{Fold, Indexing};
use super::parts::{Grid, sum_by_minor};
use crate::device::{ClFile, Schedule, Source, cl_file};
use crate::primitive::{Cells, Entries, LineSums, Outline, Segments, Slots, Spare, dwarfs};
use crate::storage::{Lines, Matrix, Order, Vector};
use crate::{Context, Result, Value};

static LENGTHS: ClFile = cl_file!("line_lengths.cl");

/// From this length on, a dense line is worth the whole width of a vector unit or a work-group.
pub(super) const LONG_LINE: u32 = 256;

/// Whether dense lines of this length are each summed as a grid of one column, with no outline.
pub(super) fn suits_grid(ctx: &Context, length: u32, fold: &Fold) -> bool {
    !fold.in_order && (length >= LONG_LINE || ctx.schedule() == Schedule::Gpu)
}

/// The result of each line that has entries or, if the fold `fills`, of every line.
pub(super) fn fold_lines(
    matrix: &Matrix,
    order: Order,
    fold: &Fold,
    fills: bool,
) -> Result<Vector> {
    let (ctx, len) = (matrix.ctx(), order.arrange(matrix.shape()).0);
    finish_lines(ctx, len, &states(matrix, order, fold)?, fold, fills)
}

/// The same, from the merged states of `len` lines.
pub(super) fn finish_lines(
    ctx: &Context,
    len: u32,
    states: &Slots,
    fold: &Fold,
    fills: bool,
) -> Result<Vector> {
    let status = ctx.status(fold.finish_can_fail())?;
    let results = match states {
        Slots::Sparse(entries) if !fills => {
            fold.finish(ctx, &Slots::Dense(states.held()), entries.count, &status)?
        }
        _ => fold.finish(ctx, states, len, &status)?,
    };
    status.read()?;
    let slots = match fills {
        true => Slots::Dense(Cells::full(len, results)),
        false => states.with_values(results),
    };
    let ctx = ctx.clone();
    Ok(Vector { ctx, len, slots })
}

/// The merged state of each line. The plan never depends on which orientations are cached.
fn states(matrix: &Matrix, order: Order, fold: &Fold) -> Result<Slots> {
    let (ctx, slots) = (matrix.ctx(), matrix.store.slots());
    let (lines, length) = order.arrange(matrix.shape());
    let is_across = order != matrix.order;
    let grid = |slabs, width| {
        let grid = Grid {
            slabs,
            height: length,
            width,
        };
        let terms = fold.grid_terms(&slots, Indexing::Position);
        grid.sum_and_count(ctx, fold, terms).map(Slots::Dense)
    };
    match &slots {
        _ if slots.count() == 0 => Entries::empty(ctx, fold.sum().ty).map(Slots::Sparse),
        Slots::Dense(_) if is_across => grid(1, lines),
        Slots::Dense(_) if suits_grid(ctx, length, fold) => grid(lines, 1),
        Slots::Sparse(_) if scatters(matrix, order) => sum_by_minor(matrix, fold).map(Slots::Dense),
        _ => along(matrix, &matrix.lines(order)?, fold),
    }
}

/// Whether a sparse matrix's entries go straight into an array over the lines. Otherwise the
/// lines are walked, after a sort if they are not the stored ones.
fn scatters(matrix: &Matrix, order: Order) -> bool {
    order != matrix.order
        && matrix.ctx().schedule() == Schedule::Cpu
        && !dwarfs(matrix.store.width, matrix.count())
}

fn along(matrix: &Matrix, Lines { outline, slots }: &Lines, fold: &Fold) -> Result<Slots> {
    let indexing = match slots {
        Slots::Sparse(_) => Indexing::MINOR,
        Slots::Dense(_) => Indexing::Position,
    };
    let sums = LineSums {
        segments: Segments::All(outline),
        entries: slots.len().into(),
        terms: fold.terms(slots, indexing),
        sum: fold.sum(),
    };
    by_index(matrix, outline, sums.run(matrix.ctx(), Spare::default())?)
}

/// A cell for each line of the outline, as a vector over all lines.
fn by_index(matrix: &Matrix, outline: &Outline, cells: Cells) -> Result<Slots> {
    Ok(match &outline.ids {
        None => Slots::Dense(cells),
        ids => Slots::Sparse(cells.compact(matrix.ctx(), ids.as_ref())?),
    })
}

/// The number of entries in each line that has any, where an outline tells it at no extra cost.
pub(super) fn line_lengths(matrix: &Matrix, order: Order) -> Result<Option<Vector>> {
    if matrix.is_dense() || (scatters(matrix, order) && !matrix.has_lines(order)) {
        return Ok(None);
    }
    let (ctx, outline) = (matrix.ctx(), matrix.lines(order)?.outline);
    let occupied = outline.profile(ctx)?.occupied;
    let out = Spare::default().cells(ctx, Some(u32::TYPE), outline.lines, Some(occupied))?;
    let program = Source::new(&LENGTHS).build(ctx)?;
    program.launch_over("line_lengths", outline.lines, (&outline, &out))?;
    Ok(Some(Vector {
        ctx: ctx.clone(),
        len: order.arrange(matrix.shape()).0,
        slots: by_index(matrix, &outline, out)?,
    }))
}
