//! A fold over all entries, as one long line whose indices count row after row.

use super::fold::{Fold, Indexing};
use crate::cl::aggregate::fold_grid::Grid;
use crate::closure::Closure;
use crate::device::Context;
use crate::primitive::{Entries, Slots, Terms, Values};
use crate::storage::{Matrix, Order};
use crate::{Element, Result};

/// The result, if there are entries or the fold `fills`.
pub(super) fn fold_whole<R: Element>(
    matrix: &Matrix,
    fold: &Fold,
    fills: bool,
) -> Result<Option<R>> {
    let ctx = matrix.ctx();
    if matrix.count() > 0 {
        let (slots, indexing) = as_one_line(matrix, fold)?;
        return fold_line(ctx, slots.len(), fold, fold.grid_terms(&slots, indexing));
    } else if !fills {
        return Ok(None);
    }
    let state = Slots::Sparse(Entries::empty(ctx, fold.sum().ty)?).to_cells(ctx, 1)?;
    let faults = ctx.status(fold.finish_can_fail())?;
    let result = fold.finish(ctx, &Slots::Dense(state), 1, &faults)?;
    faults.read()?;
    Ok(result.download(ctx, 1)?.pop())
}

/// The result for `len` terms, of which some are present. The kernel that ends the sum finishes it.
pub(super) fn fold_line<R: Element>(
    ctx: &Context,
    len: u32,
    fold: &Fold,
    terms: (Terms, &Closure),
) -> Result<Option<R>> {
    let can_fail = fold.sum().add.can_fail() || fold.finish_can_fail() || terms.0.recipe.can_fail();
    let (faults, finish) = (ctx.status(can_fail)?, fold.finish.as_ref());
    let finished = finish.map(|(_, ty)| Values::allocate(ctx, *ty, 1_u32)).transpose()?;
    let finish = finish.map(|(finish, _)| finish).zip(finished.as_ref());
    let state = Grid::line(len).sum_columns(fold, terms, finish, &faults)?;
    faults.read()?;
    Ok(finished.unwrap_or(state.values).download(ctx, 1)?.pop())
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
