//! A product's result as its plan leaves it.

use crate::Result;
use crate::device::{Buffer, Context};
use crate::primitive::{Cells, Entries};
use crate::storage::Vector;

/// Cell `k` is the result's entry `labels[k]`, or else `k`. Only absent cells repeat a label.
pub(crate) struct Sums {
    /// Under a report, they may not have been counted.
    pub cells: Cells,
    pub labels: Option<Buffer<u32>>,
    /// Whether only the first cells are in use: as many as the report counts.
    pub is_list: bool,
}

impl Sums {
    pub fn new(cells: Cells, labels: Option<Buffer<u32>>) -> Self {
        Self {
            cells,
            labels,
            is_list: false,
        }
    }

    pub fn of(entries: Entries) -> Self {
        let cells = Cells::full(entries.count, entries.values);
        Self::new(cells, Some(entries.indices))
    }

    /// The cells must have been counted.
    pub fn into_vector(self, ctx: &Context, len: u32) -> Result<Vector> {
        Ok(match &self.labels {
            None => Vector::dense(ctx, self.cells),
            Some(labels) => Vector::sparse(ctx, len, self.cells.compact(ctx, Some(labels))?),
        })
    }
}
