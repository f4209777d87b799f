//! Copying ranges of arrays: a part of one, or several end to end.

use super::{Values, narrow};
use crate::Result;
use crate::cl::primitive::copy as cl;
use crate::device::Context;

impl Values {
    /// Writes so many values, from `from_first` on, into an array from its given position on.
    pub fn copy_range(
        &self,
        ctx: &Context,
        from_first: u64,
        (to, to_first): (&Self, u64),
        count: u32,
    ) -> Result<()> {
        let kernel = cl::CopyRange { from: self, from_first, to, to_first, count };
        cl::Unit { value: self.moved_type() }.build(ctx)?.launch_over(count, kernel)
    }

    /// So many values of an array, from `first` on.
    pub fn part(&self, ctx: &Context, first: u64, count: u32) -> Result<Self> {
        let part = self.allocate_like(ctx, count)?;
        self.copy_range(ctx, first, (&part, 0), count).map(|()| part)
    }

    /// Arrays of one type, each with its length, end to end, and the length of that.
    pub fn joined(ctx: &Context, parts: &[(Self, u32)]) -> Result<(Self, u32)> {
        let total: u64 = parts.iter().map(|part| u64::from(part.1)).sum();
        let total = narrow("the number of entries", total)?;
        let Some(ty) = parts.iter().find_map(|part| part.0.stored_type()) else {
            return Ok((Self::PATTERN, total));
        };
        let (all, mut first) = (Self::allocate(ctx, ty, total)?, 0);
        for (values, count) in parts.iter().filter(|part| part.1 > 0) {
            values.stored(ctx, *count)?.copy_range(ctx, 0, (&all, first), *count)?;
            first += u64::from(*count);
        }
        Ok((all, total))
    }
}
