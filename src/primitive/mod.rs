//! Device arrays, and the few parallel steps that every operation is made of.

mod accumulators;
mod compact;
mod even_slices;
mod filter;
mod gather;
mod outline;
mod output;
mod plan;
mod ranges;
mod reduce_lines;
mod runs;
mod scan;
mod select_lines;
mod slots;
mod sort;
mod sum;

pub(crate) use accumulators::Accumulators;
pub(crate) use compact::count_present;
pub(crate) use even_slices::EvenSlices;
pub(crate) use filter::Filter;
pub(crate) use gather::gather_indices;
pub(crate) use outline::Outline;
pub(crate) use output::{Output, Spare, Target};
pub(crate) use reduce_lines::{LineSums, Segments, Terms};
pub(crate) use runs::{Runs, Start};
pub(crate) use scan::scan;
pub(crate) use select_lines::Selection;
pub(crate) use slots::{Cells, Entries, Slots, Values};
pub(crate) use sort::{Sorted, sort};
pub(crate) use sum::{Addition, Sum, partial_with_none_as_identity, with_none_as_identity};

pub(crate) use crate::cl::prelude::operand::Form;
pub(crate) use crate::cl::primitive::outline::Profile;

use crate::{Error, Result};

/// Whether an array over `dimension` would be out of all proportion to `entries`.
pub(crate) fn dwarfs(dimension: u32, entries: impl Into<u64>) -> bool {
    u64::from(dimension) > 16 * entries.into() + 1024
}

/// Narrows a dimension or a number of entries to what the device counts with.
pub(crate) fn narrow(what: &'static str, size: impl TryInto<u128>) -> Result<u32> {
    let size = size.try_into().unwrap_or(u128::MAX);
    size.try_into().or(Err(Error::TooLarge { what, size }))
}
