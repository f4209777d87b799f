//! Sorting a vector by value: a radix sort of each entry's distance from the first rank, so that
//! the passes follow the spread of the values and not their type.

use super::ordering::{End, Ranking};
use crate::device::Buffer;
use crate::element::methods::NumberMethods;
use crate::primitive::{Cells, Entries, Outline, Values, gather_indices, sort};
use crate::storage::{Vector, span};
use crate::{ClVector, Context, Number, Result, op};

/// Which way [`ClVector::sort`] and [`ClVector::argsort`] run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SortOrder {
    /// The least value first.
    Ascending,
    /// The greatest value first.
    Descending,
}

impl SortOrder {
    pub(super) fn first(self) -> End {
        match self {
            Self::Ascending => End::Least,
            Self::Descending => End::Greatest,
        }
    }
}

impl<T: Number> ClVector<T> {
    /// The present values in order, as a full vector of length [`nnz`](Self::nnz).
    ///
    /// Either way, NaN comes last, and equal values keep the order of their indices. That goes for
    /// -0 and 0 too.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 9, [(1, 5), (4, -2), (7, 3)])?;
    /// assert_eq!(x.sort(SortOrder::Ascending)?.to_pairs()?, [(0, -2), (1, 3), (2, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn sort(&self, order: SortOrder) -> Result<Self> {
        self.in_order(order, |entries| entries.values)
    }

    /// The index that each value of [`sort`](Self::sort) comes from. With it,
    /// [`gather`](Self::gather) gives those values without sorting again.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 9, [(1, 3), (4, 8), (7, 3)])?;
    /// assert_eq!(x.argsort(SortOrder::Descending)?.to_pairs()?, [(0, 4), (1, 1), (2, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn argsort(&self, order: SortOrder) -> Result<ClVector<u32>> {
        self.in_order(order, |entries| Values::of(&entries.indices))
    }

    /// Some `part` of each entry, in the order of the values.
    fn in_order<U: Number>(
        &self,
        order: SortOrder,
        part: fn(Entries) -> Values,
    ) -> Result<ClVector<U>> {
        let _span = span("sort", &[self]);
        let (ctx, entries) = (self.context(), self.erased().to_entries()?);
        let count = entries.count;
        let positions = sorted_positions::<T>(ctx, &entries, order)?;
        let sorted = part(entries).gather(ctx, &positions, count)?;
        Ok(Vector::dense(ctx, Cells::full(count, sorted)).typed())
    }
}

/// The position of each of the entries, in the order of their values.
pub(super) fn sorted_positions<T: Number>(
    ctx: &Context,
    entries: &Entries,
    order: SortOrder,
) -> Result<Buffer<u32>> {
    let count = entries.count;
    let values = Vector::dense(ctx, Cells::full(count, entries.values.clone())).typed::<T>();
    let rank = Ranking::<T>::new(order.first(), true).rank_with_ties;
    let Some((lowest, highest)) = values.entries().bounds(&rank)? else {
        return ctx.allocate(count);
    };
    let highest = highest.cast::<u64>();
    let keys = |shift: u32| {
        let distance = op!(|value: T| highest.wrapping_sub(rank(value).cast::<u64>()));
        let keys = values.map(&op!(|value| Some((distance(value?) >> shift) as u32)))?;
        keys.erased().slots.values().to_array(ctx, count)
    };
    let spread = highest.wrapping_sub(lowest.cast());
    if let Ok(spread) = u32::try_from(spread) {
        return Ok(sort(ctx, keys(0)?, None, count, spread)?.order);
    }
    let by_low = sort(ctx, keys(0)?, None, count, u32::MAX)?.order;
    let high = gather_indices(ctx, &keys(32)?, &by_low, count)?;
    Ok(sort(ctx, high, Some(by_low), count, (spread >> 32) as u32)?.order)
}

/// The positions of `count` entries line by line, and within each line as they are in `order`.
pub(super) fn by_line(
    ctx: &Context,
    order: Buffer<u32>,
    outline: &Outline,
    count: u32,
) -> Result<Buffer<u32>> {
    if outline.lines <= 1 {
        return Ok(order);
    }
    let numbered = Outline::new(outline.lines, None, outline.to_offsets(ctx, count)?);
    let lines = gather_indices(ctx, &numbered.expand(ctx, count)?, &order, count)?;
    Ok(sort(ctx, lines, Some(order), count, outline.lines - 1)?.order)
}
