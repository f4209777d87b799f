//! From entries in any order to sorted ones with no position repeated, on the device.

use super::{Coordinates, SortedPositions};
use crate::closure::Closure;
use crate::device::Context;
use crate::device::host_memory::ensure_host_room;
use crate::primitive::{Cells, Entries, Sum, Values, narrow};
use crate::{Element, Error, Result};

/// Entries on the device, in the order in which they were given.
pub(super) struct Unsorted {
    shape: (u32, u32),
    coordinates: Coordinates,
    /// Whether each position came after the one before, so that nothing is left to do.
    is_ascending: bool,
}

impl Unsorted {
    /// Checks each position against the shape.
    pub fn upload<T: Element>(
        ctx: &Context,
        shape: (u32, u32),
        triplets: impl Iterator<Item = (usize, usize, T)>,
    ) -> Result<Self> {
        let (mut rows, mut columns, mut values) = (Vec::new(), Vec::new(), Vec::new());
        let (mut previous, mut is_ascending) = (None, true);
        for (row, column, value) in triplets {
            if row >= shape.0 as usize || column >= shape.1 as usize {
                return Err(Error::IndexOutOfRange {
                    index: (row, column),
                    shape: (shape.0 as usize, shape.1 as usize),
                });
            }
            is_ascending &= previous.replace((row, column)) < Some((row, column));
            if rows.len() == rows.capacity() {
                ensure_host_room::<(u32, u32, T)>(rows.len())?; // For all three to double.
            }
            rows.push(row as u32);
            columns.push(column as u32);
            values.push(value);
        }
        let count = narrow("the number of entries", values.len())?;
        let coordinates = Coordinates {
            majors: ctx.upload(rows.into_iter())?,
            entries: Entries {
                count,
                indices: ctx.upload(columns.into_iter())?,
                values: Values::of(&ctx.upload(values.into_iter())?),
            },
        };
        Ok(Self {
            shape,
            coordinates,
            is_ascending,
        })
    }

    /// Sorts by row, then column. Repeats are an error, or are combined in their given order.
    pub fn assemble(self, ctx: &Context, add: Option<&Closure>) -> Result<Coordinates> {
        if self.is_ascending {
            return Ok(self.coordinates);
        }
        let Coordinates { majors, entries } = self.coordinates;
        let (count, values) = (entries.count, entries.values);
        let sorted = SortedPositions::sort(ctx, majors, entries.indices, count, self.shape)?;
        let status = ctx.status(true)?;
        let runs = sorted.runs(ctx, &status)?;
        match (status.count()?, add) {
            (0, _) => sorted.with_values(ctx, &values),
            (_, Some(add)) if add.is_associative() => {
                let sum = Sum::new(values.ty, add);
                sorted.sum(
                    ctx,
                    &runs,
                    Cells::full(count, values),
                    sum,
                    ctx.status(true)?,
                )
            }
            (_, Some(add)) => {
                let terms = (&values, &sorted.order);
                sorted.present_in(ctx, &runs.fold(ctx, None, terms, add, ctx.status(true)?)?)
            }
            (_, None) => Err(first_repeat(ctx, &sorted)?),
        }
    }
}

fn first_repeat(ctx: &Context, sorted: &SortedPositions) -> Result<Error> {
    let rows = ctx.download(&sorted.majors, sorted.count as usize)?;
    let columns = ctx.download(&sorted.minors, sorted.count as usize)?;
    let position = |k: usize| (rows[k] as usize, columns[k] as usize);
    let repeat = (1..rows.len()).find(|&k| position(k) == position(k - 1));
    Ok(Error::DuplicateEntry {
        index: position(repeat.unwrap_or(0)),
    })
}
