//! Breadth-first search: a propagation in which a vertex keeps the first value that reaches it.
//! So the state is a mask, and a large round pulls into the few vertices that are left.
//!
//! Beamer, Asanović and Patterson, "Direction-optimizing breadth-first search", 2012.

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
    bfs_from_any(graph, &[source])
}

/// The number of edges on a shortest path from the nearest of the `sources`.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let path = ClMatrix::from_triplets(&ctx, (4, 4), [(0, 1, true), (1, 2, true), (2, 3, true)])?;
/// let levels = sparsecl::algorithm::bfs_from_any(&path, &[0, 2])?;
/// assert_eq!(levels.to_pairs()?, [(0, 0), (1, 1), (2, 0), (3, 1)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn bfs_from_any<T: Element>(graph: &ClMatrix<T>, sources: &[usize]) -> Result<ClVector<u32>> {
    let sources = std::collections::BTreeSet::from_iter(sources);
    let start = sources.into_iter().map(|&source| (source, 0));
    search(graph, start, one_level_on())
}

/// The vertex before each on a shortest path from `source`: the lowest, if there are several.
/// The source is its own parent.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let diamond = [(0, 1, true), (0, 2, true), (1, 3, true), (2, 3, true)];
/// let graph = ClMatrix::from_triplets(&ctx, (4, 4), diamond)?;
/// let parents = sparsecl::algorithm::bfs_parents(&graph, 0)?;
/// assert_eq!(parents.to_pairs()?, [(0, 0), (1, 0), (2, 0), (3, 1)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn bfs_parents<T: Element>(graph: &ClMatrix<T>, source: usize) -> Result<ClVector<u32>> {
    let parent = Semiring::multiply_indexed(op!(|_, from, _, _, _| from)).first();
    search(graph, [(source, source as u32)], parent)
}

fn search<T: Element>(
    graph: &ClMatrix<T>,
    start: impl IntoIterator<Item = (usize, u32)>,
    step: Semiring<u32, bool, u32>,
) -> Result<ClVector<u32>> {
    let start = ClVector::from_pairs(graph.context(), vertex_count("bfs", graph)?, start)?;
    let mut reached = start.clone();
    reached.propagate(&start, &graph.pattern(), &step, &keep_first())?;
    Ok(reached)
}

/// A search from each of the `sources` at once. Row `s` holds the levels from `sources[s]`.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let path = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, true), (1, 2, true)])?;
/// let levels = sparsecl::algorithm::bfs_from_each(&path, &[2, 1])?;
/// assert_eq!(levels.to_triplets()?, [(0, 2, 0), (1, 1, 0), (1, 2, 1)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn bfs_from_each<T: Element>(graph: &ClMatrix<T>, sources: &[usize]) -> Result<ClMatrix<u32>> {
    let shape = (sources.len(), vertex_count("bfs", graph)?);
    let start = sources.iter().enumerate().map(|(row, &source)| (row, source, 0));
    let start = ClMatrix::from_triplets(graph.context(), shape, start)?;
    let mut levels = start.clone();
    levels.propagate_rows(&start, &graph.pattern(), &one_level_on(), &keep_first())?;
    Ok(levels)
}

fn one_level_on() -> Semiring<u32, bool, u32> {
    Semiring::multiply(op!(|level, _| level + 1)).first()
}

fn keep_first() -> Op<(Option<u32>, u32), Option<u32>> {
    op!(|old, new| old.xor(Some(new)))
}
