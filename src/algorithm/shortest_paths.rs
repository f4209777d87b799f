//! Single-source shortest paths: a propagation under min-plus that keeps each improvement.
//! Running near vertices first, in buckets, makes it delta-stepping.
//!
//! Meyer and Sanders, "Δ-stepping: a parallelizable shortest path algorithm", 2003. Here light and
//! heavy edges are not kept apart.

use super::bellman_ford::bellman_ford;
use super::{bfs, invalid_weights, vertex_count};
use crate::prelude::*;
use crate::{Error, Number, Result};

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
    let vertices = vertex_count("shortest_paths", graph)?;
    let start = ClVector::from_pairs(graph.context(), vertices, [(source, T::zero())])?;
    let least_or_nan = op!(|p: T, q| if p < q || p != p { p } else { q });
    let distances = match graph.entries().reduce(&least_or_nan)? {
        None => return Ok(start),
        Some(lightest) if lightest >= T::zero() => delta_stepping(graph, &start)?,
        Some(lightest) if lightest >= T::min_value() => {
            let graph = within_reach(&open_edges(graph)?, source)?;
            match graph.entries().min()? {
                Some(lightest) if lightest < T::zero() => {
                    bellman_ford(&graph, &start)?.ok_or(Error::NegativeCycle { from: source })?
                }
                _ => delta_stepping(&graph, &start)?,
            }
        }
        Some(lightest) => return Err(invalid_weights(format!("one is {lightest}"))),
    };
    let has_saturated = op!(|d: T| d >= T::max_value() || (d < T::zero() && d <= T::min_value()));
    match distances.map(&op!(|d| d.filter(|d| has_saturated(*d))))?.max()? {
        Some(limit) => {
            Err(invalid_weights(format!("a distance reaches {limit}, the limit of their type")))
        }
        None => Ok(distances),
    }
}

fn open_edges<T: Number>(graph: &ClMatrix<T>) -> Result<ClMatrix<T>> {
    graph.map(&op!(|w| w.filter(|w| *w <= T::max_value())))
}

/// The edges that some path from `source` takes.
fn within_reach<T: Number>(graph: &ClMatrix<T>, source: usize) -> Result<ClMatrix<T>> {
    let level = bfs(graph, source)?.lookup();
    graph.map_indexed(&op!(|from, _, w| level(from).and(Some(w))))
}

fn delta_stepping<T: Number>(graph: &ClMatrix<T>, start: &ClVector<T>) -> Result<ClVector<T>> {
    let mean_of = |graph: &ClMatrix<T>| graph.entries().mean_as::<f32>();
    let (mut graph, mut mean_weight) = (graph.clone(), mean_of(graph)?);
    if mean_weight.is_some_and(|mean| !mean.is_finite()) {
        graph = open_edges(&graph)?;
        mean_weight = mean_of(&graph)?;
    }
    // The more edges a vertex has, the more is lost by leaving it too early.
    let degree = (graph.nnz() as f32 / start.len() as f32).max(1.0);
    let buckets_per_unit = degree * degree / (48.0 * mean_weight.unwrap_or(1.0));
    let bucket = op!(|d: T| (d.cast::<f32>() * buckets_per_unit) as u32);

    let nearer = op!(|old: Option<T>, new| old.is_none_or(|old| new < old).then_some(new));
    let mut distances = start.clone();
    // A path that is too long is no error while a shorter one may yet be found.
    let extend = Semiring::multiply(op!(|d: T, weight| d.saturating_add(weight)));
    let shortest = extend.reduce(op!(|p, q| p.min(q)));
    distances.propagate_by(start, &graph, &shortest, &nearer, &bucket)?;
    Ok(distances)
}
