//! Disjoint sets of vertices, as a vector of parents. A root is its own parent, or has none.

use crate::Result;
use crate::prelude::*;

/// Each vertex's parent, which is its root if the trees are flat.
pub(super) fn parent_in(parents: &ClVector<u32>) -> Op<(u32,), u32> {
    let parent = parents.lookup();
    op!(|vertex: u32| parent(vertex).unwrap_or(vertex))
}

/// The parent of each of `vertices`.
pub(super) fn parents_of(
    vertices: &ClVector<u32>,
    parents: &ClVector<u32>,
) -> Result<ClVector<u32>> {
    let up = parent_in(parents);
    vertices.map(&op!(|vertex| Some(up(vertex?))))
}

/// Gives some vertices the new parents in `hooks`, and then points them straight at their roots.
/// A round divides their depth by six, and costs only those that have yet to arrive.
pub(super) fn hook(parents: &mut ClVector<u32>, mut hooks: ClVector<u32>) -> Result<()> {
    while hooks.nnz() > 0 {
        if hooks.nnz() < hooks.len() / 4 {
            hooks = hooks.to_sparse()?;
        }
        parents.map2_in_place(&hooks, &op!(|old, new| new.or(old)))?;
        let up = parent_in(parents);
        hooks = hooks.map(&op!(|parent| {
            let ancestor = up(up(up(up(up(parent?)))));
            (ancestor != parent?).then_some(ancestor)
        }))?;
    }
    Ok(())
}
