//! From entries in any order to sorted ones with no position repeated, on the device.

use super::{Coordinates, SortedPositions, narrow_position};
use crate::closure::Closure;
use crate::device::Context;
use crate::device::host_memory::ensure_host_room;
use crate::primitive::{Cells, Entries, Sum, Values, narrow};
use crate::{Element, Error, Result};

/// Uploads the entries, each checked against the shape, and sorts them by row and then column.
/// Repeats are an error, or are combined by `add` in their given order.
pub(super) fn assemble<T: Element>(
    ctx: &Context,
    shape: (u32, u32),
    triplets: impl Iterator<Item = (usize, usize, T)>,
    add: Option<&Closure>,
) -> Result<Coordinates> {
    let (mut rows, mut columns, mut values) = (Vec::new(), Vec::new(), Vec::new());
    let (mut previous, mut is_ascending) = (None, true);
    for (row, column, value) in triplets {
        let (row, column) = narrow_position((row, column), shape)?;
        is_ascending &= previous.replace((row, column)) < Some((row, column));
        if rows.len() == rows.capacity() {
            ensure_host_room::<(u32, u32, T)>(rows.len())?; // For all three to double.
        }
        rows.push(row);
        columns.push(column);
        values.push(value);
    }
    let count = narrow("the number of entries", values.len())?;
    let (majors, indices) = (ctx.upload(rows.into_iter())?, ctx.upload(columns.into_iter())?);
    let values = Values::of(&ctx.upload(values.into_iter())?);
    let given = Coordinates { majors, entries: Entries { count, indices, values } };
    if is_ascending { Ok(given) } else { sort_and_combine(ctx, given, shape, add) }
}

/// Sorts entries by row and then column, and combines repeats in their given order.
pub(crate) fn sort_and_combine(
    ctx: &Context,
    Coordinates { majors, entries }: Coordinates,
    shape: (u32, u32),
    add: Option<&Closure>,
) -> Result<Coordinates> {
    let Entries { count, indices, values } = entries;
    let sorted = SortedPositions::sort(ctx, majors, indices, count, shape)?;
    let status = ctx.status(true)?;
    let runs = sorted.runs(&status)?;
    match (status.count()?, add) {
        (0, _) => sorted.with_values(ctx, &values),
        (_, Some(add)) if add.is_associative() => {
            let sum = Sum::new(values.ty, add);
            sorted.sum(&runs, &Cells::full(count, values), sum, ctx.status(true)?)
        }
        (_, Some(add)) => {
            let terms = (&values, &sorted.order);
            sorted.present_in(ctx, &runs.fold(None, terms, add, ctx.status(true)?)?)
        }
        (_, None) => Err(first_repeat(ctx, &sorted)?),
    }
}

fn first_repeat(ctx: &Context, sorted: &SortedPositions) -> Result<Error> {
    let rows = ctx.download(&sorted.majors, sorted.count as usize)?;
    let columns = ctx.download(&sorted.minors, sorted.count as usize)?;
    let position = |k: usize| (rows[k] as usize, columns[k] as usize);
    let repeat = (1..rows.len()).find(|&k| position(k) == position(k - 1));
    Ok(Error::DuplicateEntry { index: position(repeat.unwrap_or(0)) })
}
