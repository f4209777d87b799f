//! Breadth-first search. Each level is one masked boolean product, which pushes from a small
//! frontier and pulls into the few vertices that a large one leaves.

use super::vertex_count;
use crate::prelude::*;
use crate::{Element, Result};

/// The number of edges on a shortest path from `source`, for each vertex that it reaches.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let graph = ClMatrix::from_triplets(&ctx, (4, 4), [(1, 2, true), (2, 0, true), (3, 1, true)])?;
/// let levels = sparsecl::algorithm::bfs(&graph, 1)?;
/// assert_eq!(levels.to_pairs()?, [(0, 2), (1, 0), (2, 1)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn bfs<T: Element>(graph: &ClMatrix<T>, source: usize) -> Result<ClVector<u32>> {
    let (ctx, vertices) = (graph.context(), vertex_count("bfs", graph)?);
    let mut frontier = ClVector::from_pairs(ctx, vertices, [(source, true)])?.pattern();
    let mut levels = ClVector::from_pairs(ctx, vertices, [(source, 0)])?;
    // Dense levels are updated at the frontier's cost, but must be in proportion to the graph.
    if vertices / 16 <= graph.nnz() {
        levels = levels.to_dense()?;
    }
    let mut depth = 0_u32;
    while frontier.nnz() > 0 {
        depth += 1;
        frontier = frontier.spmspv_masked_bool(graph, &op!(|_, _| true), Mask::not(&levels))?;
        levels.map2_in_place(&frontier, &op!(|level, new| level.or(new.map(|_| depth))))?;
    }
    Ok(levels)
}
