//! The union of two sparse vectors' indices.

use crate::Result;
use crate::device::{Buffer, ClFile, Context, Source, cl_file};
use crate::primitive::Entries;

static UNITE: ClFile = cl_file!("unite.cl");

/// The indices of both in order, twice where both have one, so that no count is waited for.
/// The two counts together must fit in `u32`.
pub(super) fn unite(ctx: &Context, left: &Entries, right: &Entries) -> Result<(u32, Buffer<u32>)> {
    let count = left.count + right.count;
    let merged = ctx.allocate(count)?;
    let lists = (left.count, &left.indices, right.count, &right.indices);
    let program = Source::new(&UNITE).build(ctx)?;
    program.launch_over("merge_indices", count, (lists, &merged))?;
    Ok((count, merged))
}
