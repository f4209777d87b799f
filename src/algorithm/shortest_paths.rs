//! Single-source shortest paths: a propagation under min-plus that keeps each improvement.
//! Running near vertices first, in buckets, makes it delta-stepping.
//!
//! Meyer and Sanders, "Δ-stepping: a parallelizable shortest path algorithm", 2003. Here light and
//! heavy edges are not kept apart. No one width suits every graph, so buckets are narrowed whenever
//! the vertices have been visited too often.

use super::bellman_ford::bellman_ford;
use super::{Filter, Lookup, bfs, bfs_parents, invalid_weights, vertex_count};
use crate::prelude::*;
use crate::{Error, Number, Result};

/// The visits, on average, after which buckets are taken to be too wide.
const VISITS_FOR_A_VERTEX: usize = 3;

/// The length of a shortest path from `source`, for each vertex that it reaches. No path takes
/// an edge of infinite weight.
///
/// Weights may be negative. A negative cycle that `source` reaches is an error, unless the rounding
/// of its own weights explains it, as with 0.3, -0.1 and -0.2. A weight of NaN or -∞ is an error,
/// and so is a distance that reaches the limit of its type.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let roads = ClMatrix::from_triplets(&ctx, (4, 4), [(0, 1, 2.0), (1, 2, 0.5), (0, 2, 4.0)])?;
/// let distances = sparsecl::algorithm::shortest_paths(&roads, 0)?;
/// assert_eq!(distances.to_pairs()?, [(0, 0.0), (1, 2.0), (2, 2.5)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn shortest_paths<T: Number>(graph: &ClMatrix<T>, source: usize) -> Result<ClVector<T>> {
    Ok(search("shortest_paths", graph, source)?.0)
}

/// Shortest paths from one source. Both vectors have an entry for each vertex that it reaches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PathTree<T: Number> {
    /// The length of each path.
    pub distances: ClVector<T>,
    /// The vertex before the last on each path. The source is its own parent.
    pub parents: ClVector<u32>,
}

/// [`shortest_paths`], with the paths themselves. Where no weight is negative, each is one with
/// the fewest edges, and then with the lowest parent.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let roads = ClMatrix::from_triplets(&ctx, (4, 4), [(0, 1, 2.0), (1, 2, 0.5), (0, 2, 4.0)])?;
/// let tree = sparsecl::algorithm::shortest_path_tree(&roads, 0)?;
/// assert_eq!(tree.parents.to_pairs()?, [(0, 0), (1, 0), (2, 1)]);
/// assert_eq!(tree.distances.get(2)?, Some(2.5));
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn shortest_path_tree<T: Number>(graph: &ClMatrix<T>, source: usize) -> Result<PathTree<T>> {
    let (distances, last_edges) = search("shortest_path_tree", graph, source)?;
    let distance = distances.lookup();
    let is_tight = is_tight([distance.clone(), distance]);
    // Tight edges of weight 0 can form cycles, which a search leaves out.
    let last_edges = last_edges.map_or_else(|| graph.map_indexed(&is_tight), Ok)?;
    Ok(PathTree { parents: bfs_parents(&last_edges, source)?, distances })
}

/// The distances; and the edges with which the paths end, unless adding their weights tells those.
fn search<T: Number>(
    operation: &'static str,
    graph: &ClMatrix<T>,
    source: usize,
) -> Result<(ClVector<T>, Option<ClMatrix<T>>)> {
    let vertices = vertex_count(operation, graph)?;
    let start = ClVector::from_pairs(graph.context(), vertices, [(source, T::zero())])?;
    if graph.nnz() == 0 {
        return Ok((start, None));
    }
    if let Some(typical) = typical_weight(graph)? {
        return Ok((delta_stepping(graph, &start, typical)?, None));
    }
    let lightest = graph.entries().reduce(&least_or_nan())?.unwrap_or_default();
    let graph = match lightest {
        _ if lightest >= T::zero() => graph.map(&is_open())?,
        _ if lightest >= T::min_value() => within_reach(&graph.map(&is_open())?, source)?,
        _ => return Err(invalid_weights(format!("one is {lightest}"))),
    };
    if let Some(typical) = typical_weight(&graph)? {
        return Ok((delta_stepping(&graph, &start, typical)?, None));
    }
    let (distances, last_edges) =
        bellman_ford(&graph, &start)?.ok_or(Error::NegativeCycle { from: source })?;
    ensure_within_limits(distances.max()?)?;
    ensure_within_limits(distances.min()?)?;
    Ok((distances, Some(last_edges)))
}

pub(crate) fn ensure_within_limits<T: Number>(distance: Option<T>) -> Result<()> {
    match distance.filter(|&d| d >= T::max_value() || (d < T::zero() && d <= T::min_value())) {
        Some(limit) => {
            Err(invalid_weights(format!("a distance reaches {limit}, the limit of their type")))
        }
        None => Ok(()),
    }
}

/// About the geometric mean, which a few huge weights do not move. A weight of 0 counts as 1.
/// It is `None` if a weight is negative or not finite.
fn typical_weight<T: Number>(graph: &ClMatrix<T>) -> Result<Option<f32>> {
    // The bits of a float are near enough its logarithm.
    let logarithm = op!(|weight: Option<T>| {
        let weight = weight?;
        let size = if weight == T::zero() { 1.0 } else { weight.cast::<f32>() };
        let is_plain = T::zero() <= weight && weight <= T::max_value();
        Some(if is_plain { size.to_bits() as i32 as f32 } else { f32::NAN })
    });
    let weights = if graph.format() == Format::Csc { graph.t() } else { graph.clone() }.values()?;
    let total = ClMatrix::from(weights).view().map(&logarithm).entries().sum()?;
    let mean = total.unwrap_or(0.0) / graph.nnz().max(1) as f32;
    Ok((!mean.is_nan()).then(|| f32::from_bits((mean as u32).min(f32::MAX.to_bits()))))
}

pub(crate) fn least_or_nan<T: Number>() -> Op<(T, T), T> {
    op!(|p: T, q| if p < q || p != p { p } else { q })
}

/// Keeps the edges that are not infinite.
pub(crate) fn is_open<T: Number>() -> Op<(Option<T>,), Option<T>> {
    op!(|w: Option<T>| w.filter(|w| *w <= T::max_value()))
}

/// Keeps the edges that lie on shortest paths, from the distances of their sources and targets.
pub(crate) fn is_tight<T: Number>([source, target]: [Lookup<T>; 2]) -> Filter<T> {
    op!(|i, j, w: T| (source(i)?.saturating_add(w) == target(j)?).then_some(w))
}

/// A path that is too long is no error while a shorter one may yet be found.
pub(crate) fn shortest<T: Number>() -> Semiring<T, T, T> {
    Semiring::multiply(op!(|d: T, weight| d.saturating_add(weight))).reduce(op!(|p, q| p.min(q)))
}

pub(crate) fn nearer<T: Number>() -> Op<(Option<T>, T), Option<T>> {
    op!(|old: Option<T>, new| old.is_none_or(|old| new < old).then_some(new))
}

/// The edges that some path from `source` takes.
fn within_reach<T: Number>(graph: &ClMatrix<T>, source: usize) -> Result<ClMatrix<T>> {
    let level = bfs(graph, source)?.lookup();
    graph.map_indexed(&op!(|from, _, w| level(from).and(Some(w))))
}

fn delta_stepping<T: Number>(
    graph: &ClMatrix<T>,
    start: &ClVector<T>,
    typical_weight: f32,
) -> Result<ClVector<T>> {
    let (shortest, nearer) = (shortest(), nearer());

    // The more edges a vertex has, the more is lost by leaving it too early.
    let vertices = start.len().min(graph.nnz() + 1);
    let degree = (graph.nnz() as f32 / vertices as f32).max(1.0);
    let width = 48.0 * typical_weight / (degree * degree);
    // Floats from this on are about a width apart, and farther as they grow, so buckets never run out.
    let mut offset = (width / f32::EPSILON).min(f32::MAX / 4.0);
    let (mut distances, mut frontier, mut nearest) = (start.clone(), start.clone(), T::zero());
    loop {
        let bucket = op!(|d: T| ((d - nearest).cast::<f32>() + offset).to_bits());
        let search = distances.propagation(&frontier, graph, &shortest, &nearer).by(&bucket);
        let ended = search.pruned().max_visits(VISITS_FOR_A_VERTEX * vertices).run()?;
        frontier = ended.frontier;
        if frontier.nnz() == 0 {
            ensure_within_limits(distances.max()?)?;
            return Ok(distances);
        }
        nearest = frontier.min()?.filter(|&d| d <= T::max_value()).unwrap_or(nearest);
        offset /= 8.0;
    }
}
