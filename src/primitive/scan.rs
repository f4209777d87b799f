//! Prefix sums.

use crate::Result;
use crate::cl::primitive::scan as cl;
use crate::device::{Buffer, Status};

/// `items[i] = Σ items[..i]` for `i` up to and including `count`. The total goes to `status` too.
pub(crate) fn scan(items: &Buffer<u32>, count: impl Into<u64>, status: &Status) -> Result<()> {
    let (ctx, count) = (status.ctx(), count.into());
    let (program, groups) = (cl::Unit.build(ctx)?, ctx.groups(count / 4));
    let share_sums = &ctx.allocate(groups)?;
    if groups > 1 {
        program.launch(groups, cl::SumShares { items, count, share_sums })?;
    }
    program.launch(groups, cl::ScanShares { items, count, share_sums, status })
}
