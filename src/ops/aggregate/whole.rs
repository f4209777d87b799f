//! A fold over all entries, as one long line whose indices count row after row.

use super::fold::{Fold, Indexing};
use crate::cl::aggregate::fold_grid::Grid;
use crate::primitive::{Entries, Slots};
use crate::storage::{Matrix, Order};
use crate::{Element, Result};

/// The result, if there are entries or the fold `fills`.
pub(super) fn fold_whole<R: Element>(
    matrix: &Matrix,
    fold: &Fold,
    fills: bool,
) -> Result<Option<R>> {
    let (ctx, has_entries) = (matrix.ctx(), matrix.count() > 0);
    if !has_entries && !fills {
        return Ok(None);
    }
    let faults = ctx.status(fold.sum().add.can_fail() || fold.finish_can_fail())?;
    let state = if has_entries {
        let (slots, indexing) = as_one_line(matrix, fold)?;
        let terms = fold.grid_terms(&slots, indexing);
        Grid::line(slots.len()).sum_columns(fold, terms, &faults)?
    } else {
        Slots::Sparse(Entries::empty(ctx, fold.sum().ty)?).to_cells(ctx, 1)?
    };
    let result = fold.finish(ctx, &Slots::Dense(state), 1, &faults)?;
    faults.read()?;
    Ok(result.download(ctx, 1)?.pop())
}

/// The entries as they are stored, unless the fold needs them row after row.
fn as_one_line(matrix: &Matrix, fold: &Fold) -> Result<(Slots, Indexing)> {
    let is_one_line = matrix.store.height == 1;
    let order = match fold.in_order && !is_one_line {
        true => Order::Rows,
        false => matrix.order,
    };
    let slots = match order == matrix.order {
        true => matrix.store.slots(),
        false => matrix.lines(order)?.slots,
    };
    let columns = matrix.shape().1;
    let indexing = match slots {
        _ if !fold.reads_index => Indexing::Position,
        Slots::Dense(_) if is_one_line || order == Order::Rows => Indexing::Position,
        Slots::Dense(_) => Indexing::Transposed { height: columns },
        Slots::Sparse(_) if is_one_line => Indexing::MINOR,
        Slots::Sparse(_) => Indexing::Listed {
            majors: Some(matrix.coordinates(order)?.majors),
            steps: order.arrange((columns, 1)),
        },
    };
    Ok((slots, indexing))
}
