//! The union of two sparse vectors' indices.

use crate::Result;
use crate::device::{Buffer, ClFile, Context, Source, cl_file};
use crate::primitive::{Entries, Spare};

static UNITE: ClFile = cl_file!("unite.cl");

/// The count and the sorted indices. The two counts together must fit in `u32`.
pub(super) fn unite(ctx: &Context, left: &Entries, right: &Entries) -> Result<(u32, Buffer<u32>)> {
    let len = left.count + right.count;
    let merged = ctx.allocate(len)?;
    let mut kept = Spare::default().cells(ctx, None, len, None)?;
    let status = ctx.status(true)?;
    let lists = (left.count, &left.indices, right.count, &right.indices);
    let program = Source::new(&UNITE).build(ctx)?;
    program.launch_over("merge_indices", len, (lists, &kept.flags, &merged, &status))?;
    kept.count = status.count()?;
    Ok((kept.count, kept.compact(ctx, Some(&merged))?.indices))
}
