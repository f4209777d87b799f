//! Prefix sums.

use crate::Result;
use crate::device::{Buffer, ClFile, Context, Source, Status, cl_file};

static SCAN: ClFile = cl_file!("scan.cl");

/// `items[i] = Σ items[..i]` for `i` up to and including `count`. The total goes to `status` too.
pub(crate) fn scan(
    ctx: &Context,
    items: &Buffer<u32>,
    count: impl Into<u64>,
    status: &Status,
) -> Result<()> {
    let count = count.into();
    let program = Source::new(&SCAN).build(ctx)?;
    let groups = ctx.groups(count / 4);
    let share_sums = ctx.allocate::<u32>(groups)?;
    if groups > 1 {
        program.launch("sum_shares", groups, (items, count, &share_sums))?;
    }
    program.launch("scan_shares", groups, (items, count, &share_sums, status))
}
