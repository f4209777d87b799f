//! Single-source shortest paths: a propagation under min-plus that keeps each improvement. A round
//! waits for every process, so all improved vertices go on at once, with no buckets.

use super::bellman_ford::bellman_ford;
use super::{bfs, bfs_parents, start_at, vertex_count};
use crate::algorithm::invalid_weights;
use crate::algorithm::shortest_paths::{
    ensure_within_limits, is_open, is_tight, least_or_nan, nearer, shortest,
};
use crate::distributed::{DistMatrix, DistVector};
use crate::{Error, Number, Result, op};

/// The length of a shortest path from `source`, for each vertex that it reaches. Weights mean what
/// they do [on one device](crate::algorithm::shortest_paths()), and may be negative.
pub fn shortest_paths<T: Number>(graph: &DistMatrix<T>, source: usize) -> Result<DistVector<T>> {
    Ok(search("shortest_paths", graph, source)?.0)
}

/// Shortest paths from one source. Both vectors have an entry for each vertex that it reaches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PathTree<T: Number> {
    /// The length of each path.
    pub distances: DistVector<T>,
    /// The vertex before the last on each path. The source is its own parent.
    pub parents: DistVector<u32>,
}

/// [`shortest_paths`], with the paths themselves.
pub fn shortest_path_tree<T: Number>(graph: &DistMatrix<T>, source: usize) -> Result<PathTree<T>> {
    let (distances, last_edges) = search("shortest_path_tree", graph, source)?;
    let ends = || Ok([graph.row_lookup(&distances)?, graph.column_lookup(&distances)?]);
    let last_edges = last_edges.map_or_else(|| graph.map_indexed(&is_tight(ends()?)), Ok)?;
    Ok(PathTree { distances, parents: bfs_parents(&last_edges, source)? })
}

/// The distances; and the edges with which the paths end, unless adding their weights tells those.
fn search<T: Number>(
    operation: &'static str,
    graph: &DistMatrix<T>,
    source: usize,
) -> Result<(DistVector<T>, Option<DistMatrix<T>>)> {
    vertex_count(operation, graph)?;
    let start = start_at(graph, [(source, T::zero())])?;
    let open = graph.map(&is_open())?;
    let open = if open.nnz() < graph.nnz() { open } else { graph.clone() };
    let (graph, has_negative) = match lightest(graph)? {
        weight if weight >= T::zero() => (open, false),
        weight if weight >= T::min_value() => {
            let level = open.row_lookup(&bfs(&open, source)?)?;
            let within_reach = open.map_indexed(&op!(|from, _, w| level(from).and(Some(w))))?;
            let has_negative = lightest(&within_reach)? < T::zero();
            (within_reach, has_negative)
        }
        weight => return Err(invalid_weights(format!("one is {weight}"))),
    };
    let (distances, last_edges) = if !has_negative {
        let mut distances = start.clone();
        distances.propagate(&start, &graph, &shortest(), &nearer())?;
        (distances, None)
    } else {
        let found = bellman_ford(&graph, &start)?.ok_or(Error::NegativeCycle { from: source })?;
        (found.0, Some(found.1))
    };
    ensure_within_limits(distances.max()?)?;
    ensure_within_limits(distances.min()?)?;
    Ok((distances, last_edges))
}

/// It is NaN if any weight is, and 0 if there is none.
pub(super) fn lightest<T: Number>(graph: &DistMatrix<T>) -> Result<T> {
    let (cluster, least) = (graph.cluster(), least_or_nan());
    let lightest = || cluster.reduced(graph.block()?.entries().reduce(&least)?, &least);
    Ok(cluster.together(lightest)?.unwrap_or_default())
}
