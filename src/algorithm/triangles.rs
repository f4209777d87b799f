//! The number of triangles. With each edge pointing one way and no cycles, U·U masked by U counts
//! each triangle once, at the edge from its first vertex to its last.
//!
//! Where there are hubs, edges point to the end of higher degree, which leaves every row short.
//! A closure looks the degrees up, so nothing is sorted or relabelled.
//!
//! Wolf et al., "Fast linear algebra-based triangle counting with KokkosKernels", 2017.

use super::{Filter, Lookup, vertex_count};
use crate::prelude::*;
use crate::{Element, Result};

/// A degree must exceed twice the mean by this much before ordering by degree pays.
const HUB: usize = 32;

/// The number of triangles, ignoring direction and self-loops.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let edges = [(0, 1, true), (1, 2, true), (2, 0, true), (2, 2, true), (2, 3, true)];
/// let graph = ClMatrix::from_triplets(&ctx, (4, 4), edges)?;
/// assert_eq!(sparsecl::algorithm::triangle_count(&graph)?, 1);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn triangle_count<T: Element>(graph: &ClMatrix<T>) -> Result<u64> {
    vertex_count("triangle_count", graph)?;
    count_in(&undirected(graph)?)
}

/// [`triangle_count`] of a graph that stores each edge both ways, which saves a transposition.
///
/// That is checked, unless the graph [knows it](ClMatrix::is_symmetric). Any other graph is counted
/// as by [`triangle_count`].
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let complete = ClMatrix::from_dense(&ctx, (4, 4), &[true; 16])?;
/// assert_eq!(sparsecl::algorithm::triangle_count_symmetric(&complete)?, 4);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn triangle_count_symmetric<T: Element>(graph: &ClMatrix<T>) -> Result<u64> {
    vertex_count("triangle_count_symmetric", graph)?;
    let edges = graph.pattern().to_sparse()?;
    if edges.is_symmetric()? { count_in(&edges) } else { triangle_count(&edges) }
}

fn count_in(symmetric: &ClMatrix<bool>) -> Result<u64> {
    let forward = oriented(symmetric)?;
    let closing: ClMatrix<u32> =
        forward.spgemm_masked(&forward, &Semiring::plus_pair(), Mask::of(&forward))?;
    Ok(closing.entries().sum_as::<u64>()?.unwrap_or(0))
}

/// The pattern of the graph with each edge both ways.
pub(super) fn undirected<T: Element>(graph: &ClMatrix<T>) -> Result<ClMatrix<bool>> {
    let edges = graph.pattern().to_sparse()?;
    Ok(edges.map2(&edges.t(), &op!(|out, back| out.or(back)))?.pattern())
}

/// The same with no self-loops.
pub(super) fn simple<T: Element>(graph: &ClMatrix<T>) -> Result<ClMatrix<bool>> {
    undirected(graph)?.map_indexed(&op!(|i, j, edge| (i != j).then_some(edge)))
}

/// Each edge of a symmetric matrix in one direction, so that no cycles or self-loops are left.
pub(super) fn oriented<T: Element>(symmetric: &ClMatrix<T>) -> Result<ClMatrix<T>> {
    if symmetric.nnz() <= HUB * HUB {
        return symmetric.tril(-1);
    }
    let degrees = symmetric.rows().count()?;
    let mean = symmetric.nnz() / degrees.nnz().max(1);
    if degrees.max()?.unwrap_or(0) as usize <= 2 * mean + HUB {
        return symmetric.tril(-1);
    }
    let degree = degrees.lookup();
    symmetric.map_indexed(&towards_higher_degree([degree.clone(), degree]))
}

/// From the degrees of the edges' sources and of their targets.
pub(crate) fn towards_higher_degree<T: Element>([source, target]: [Lookup<u32>; 2]) -> Filter<T> {
    op!(|i, j, edge| {
        let (from, to) = (source(i).unwrap_or(0), target(j).unwrap_or(0));
        (from < to || (from == to && i > j)).then_some(edge)
    })
}
