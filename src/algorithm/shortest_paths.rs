//! Single-source shortest paths: a propagation under min-plus that keeps each improvement.
//! Running near vertices first, in buckets, makes it delta-stepping. With negative weights it is
//! Bellman-Ford, which stops as soon as the vertices' predecessors form a cycle.

use super::{invalid_weights, vertex_count};
use crate::prelude::*;
use crate::{Error, Number, Result};

/// The length of a shortest path from `source`, for each vertex that it reaches.
///
/// Weights may be negative. A negative cycle that `source` reaches is an error, and so are
/// a weight of NaN and a distance that is infinite or at the limit of its type.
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
        Some(lightest) if lightest >= T::min_value() => bellman_ford(graph, &start, source)?,
        Some(lightest) => return Err(invalid_weights(format!("one is {lightest}"))),
    };
    let has_saturated = op!(|d: T| d >= T::max_value() || (d < T::zero() && d <= T::min_value()));
    match distances
        .map(&op!(|d| d.filter(|d| has_saturated(*d))))?
        .max()?
    {
        Some(limit) => Err(invalid_weights(format!(
            "a distance reaches {limit}, the limit of their type"
        ))),
        None => Ok(distances),
    }
}

fn delta_stepping<T: Number>(graph: &ClMatrix<T>, start: &ClVector<T>) -> Result<ClVector<T>> {
    // The more edges a vertex has, the more is lost by leaving it too early.
    let degree = (graph.nnz() as f32 / start.len() as f32).max(1.0);
    let mean_weight = graph.entries().mean_as::<f32>()?.unwrap_or(1.0);
    let buckets_per_unit = degree * degree / (48.0 * mean_weight);
    let bucket = op!(|d: T| (d.cast::<f32>() * buckets_per_unit) as u32);

    let nearer = op!(|old: Option<T>, new| old.is_none_or(|old| new < old).then_some(new));
    let mut distances = start.clone();
    // A path that is too long is no error while a shorter one may yet be found.
    let extend = Semiring::multiply(op!(|d: T, weight| d.saturating_add(weight)));
    let shortest = extend.reduce(op!(|p, q| p.min(q)));
    distances.propagate_by(start, graph, &shortest, &nearer, &bucket)?;
    Ok(distances)
}

fn bellman_ford<T: Number>(
    graph: &ClMatrix<T>,
    start: &ClVector<T>,
    source: usize,
) -> Result<ClVector<T>> {
    // A path is a bound on its length, that length, and its last vertex but one. The bound is
    // rounded up, so that rounding never makes a cycle look negative. For integers, ε is 0.
    let epsilon = if size_of::<T>() == 4 {
        f32::EPSILON.into()
    } else {
        f64::EPSILON
    };
    let epsilon: T = num_traits::cast(epsilon).unwrap_or_default();
    let extend = op!(|_, from, _, (bound, length, _): (T, T, u32), weight: T| {
        let bound = bound.saturating_add(weight);
        let bound = (bound * (T::one() + epsilon)).max(bound * (T::one() - epsilon));
        (bound, length.saturating_add(weight), from)
    });
    let shortest = Semiring::multiply_indexed(extend).reduce(op!(|p, q| if q < p { q } else { p }));
    let nearer = op!(|old: Option<(T, T, u32)>, new: (T, T, u32)| {
        old.is_none_or(|old| new.0 < old.0).then_some(new)
    });
    let mut paths = start.map(&op!(|zero| Some((zero?, zero?, u32::MAX))))?;
    let (mut frontier, mut rounds) = (paths.clone(), 0);
    loop {
        // Checking after twice as many rounds each time costs next to nothing.
        let propagation = paths.propagation(&frontier, graph, &shortest, &nearer);
        let ended = propagation.max_rounds(rounds + 16).run()?;
        (frontier, rounds) = (ended.frontier, rounds + ended.rounds);
        if frontier.nnz() == 0 {
            return paths.map(&op!(|path| Some(path?.1)));
        }
        if rounds > paths.nnz() || has_cycle(paths.map(&op!(|path| Some(path?.2)))?)? {
            return Err(Error::NegativeCycle { from: source });
        }
    }
}

/// Whether some vertex has an ancestor however far back one looks.
fn has_cycle(mut ancestors: ClVector<u32>) -> Result<bool> {
    for _ in 0..=ancestors.nnz().ilog2() + 1 {
        let ancestor = ancestors.lookup();
        ancestors = ancestors.map(&op!(|vertex| ancestor(vertex?)))?;
    }
    Ok(ancestors.nnz() > 0)
}
