//! From entries in any order to sorted ones with no position repeated, on the device.

use super::convert::Coordinates;
use crate::closure::Closure;
use crate::device::{Buffer, Context};
use crate::primitive::{Cells, Entries, Runs, Sorted, Sum, Values, gather_indices, narrow, sort};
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

    /// Sorts by row, then column. Repeats are an error, or are added up in their given order.
    pub fn assemble(self, ctx: &Context, add: Option<&Closure>) -> Result<Coordinates> {
        if self.is_ascending {
            return Ok(self.coordinates);
        }
        let Sorted { keys: rows, order } = self.sort(ctx)?;
        let Entries {
            count,
            indices,
            values,
        } = self.coordinates.entries;
        let columns = gather_indices(ctx, &indices, &order, count)?;

        let status = ctx.status(true)?;
        let runs = Runs::find(ctx, Some(&rows), &columns, count, &status)?;
        if status.count()? == 0 {
            let entries = Entries {
                count,
                indices: columns,
                values: values.gather(ctx, &order, count)?,
            };
            return Ok(Coordinates {
                majors: rows,
                entries,
            });
        }
        let Some(add) = add else {
            return Err(first_repeat(ctx, &rows, &columns, count)?);
        };
        let sum = Sum::new(values.ty, add);
        let sums = runs.sum(
            ctx,
            Cells::full(count, values),
            &order,
            sum,
            ctx.status(true)?,
        )?;
        let kept = sums.compact(ctx, None)?;
        Ok(Coordinates {
            majors: gather_indices(ctx, &rows, &kept.indices, kept.count)?,
            entries: Entries {
                indices: gather_indices(ctx, &columns, &kept.indices, kept.count)?,
                ..kept
            },
        })
    }

    /// The sorted rows: a stable sort by row, after one by column.
    fn sort(&self, ctx: &Context) -> Result<Sorted> {
        let Coordinates { majors, entries } = &self.coordinates;
        let (count, (rows, columns)) = (entries.count, self.shape);
        if columns == 1 {
            return sort(ctx, majors.clone(), None, count, rows - 1);
        }
        let order = sort(ctx, entries.indices.clone(), None, count, columns - 1)?.order;
        let keys = gather_indices(ctx, majors, &order, count)?;
        sort(ctx, keys, Some(order), count, rows - 1)
    }
}

fn first_repeat(
    ctx: &Context,
    rows: &Buffer<u32>,
    columns: &Buffer<u32>,
    count: u32,
) -> Result<Error> {
    let rows = ctx.download(rows, count as usize)?;
    let columns = ctx.download(columns, count as usize)?;
    let position = |k: usize| (rows[k] as usize, columns[k] as usize);
    let repeat = (1..rows.len()).find(|&k| position(k) == position(k - 1));
    Ok(Error::DuplicateEntry {
        index: position(repeat.unwrap_or(0)),
    })
}
