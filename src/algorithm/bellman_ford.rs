//! Shortest paths where weights are negative, by Bellman-Ford. It stops as soon as the vertices'
//! predecessors form a cycle.
//!
//! A length is the sum of two floats, so a small weight still counts beside a great distance. What
//! even two cannot hold is rounded up, so that adding never makes a cycle negative. The edges that
//! this could drown are searched again on their own, so that it hides no cycle either.
//!
//! Bellman, "On a routing problem", 1958; Ford, "Network flow theory", 1956.

use super::{Filter, Lookup, is_float};
use crate::prelude::*;
use crate::{Number, Result};

/// The nearest `T`, and what that leaves over, which for integers is 0. Such pairs are in the
/// order of their sums.
type Length<T> = (T, T);

/// A path's length, and its last vertex but one.
pub(crate) type Path<T> = (Length<T>, u32);

/// The path to a vertex, if one has reached it.
type Known<T> = Option<Path<T>>;

/// How far a weight may be from the number that was meant, in gaps between floats. It is just under
/// a half, so that neighbouring floats do not cancel.
pub(crate) const ROUNDING: f64 = 0.499;

/// The distances, and the edges with which the paths end.
type Found<T> = (ClVector<T>, ClMatrix<T>);

/// `start` holds 0 at the source, which must reach every edge. `None` stands for a negative cycle.
pub(super) fn bellman_ford<T: Number>(
    graph: &ClMatrix<T>,
    start: &ClVector<T>,
) -> Result<Option<Found<T>>> {
    let mut paths = search(graph, start, 0.0)?;
    // As floats, 0.3, -0.1 and -0.2 add up to less than 0. So paths are chosen again with each
    // weight as great as it may have been meant, and then measured with the weights as they are.
    if paths.is_none()
        && is_float::<T>()
        && let Some(chosen) = search(graph, start, ROUNDING)?
    {
        paths = search(&last_edges(graph, &chosen)?, start, 0.0)?;
    }
    let Some(paths) = paths else {
        return Ok(None);
    };
    let distances = paths.map(&op!(|path| path.map(|((nearest, _), _)| nearest)))?;
    let tree = last_edges(graph, &paths)?;
    let has_cycle = is_float::<T>() && hides_cycle(graph.clone(), paths)?;
    Ok((!has_cycle).then_some((distances, tree)))
}

/// Whether there is a negative cycle of edges that are faint beside the length of the paths to them.
/// Those paths begin anew after each edge that is not.
fn hides_cycle<T: Number>(mut graph: ClMatrix<T>, mut paths: ClVector<Path<T>>) -> Result<bool> {
    loop {
        let edges = graph.nnz();
        graph = graph.map_indexed(&is_faint(paths.lookup()))?;
        if graph.nnz() == edges || graph.entries().min()?.is_none_or(|w| w >= T::zero()) {
            return Ok(false);
        }
        let continued = last_edges(&graph, &paths)?.columns().count()?;
        match search(&graph, &paths.map2(&continued, &begins_anew())?, ROUNDING)? {
            Some(anew) => paths = anew,
            None => return Ok(true),
        }
    }
}

/// Keeps the edges that are faint beside the path to their source.
pub(crate) fn is_faint<T: Number>(path: Lookup<Path<T>>) -> Filter<T> {
    let (size, faint) = (magnitude::<T>(), epsilon::<T>() * T::from(16).unwrap_or_default());
    op!(|from, _, w| {
        let ((nearest, _), _) = path(from)?;
        (size(w) < size(nearest) * faint).then_some(w)
    })
}

/// 0 where a path ends with none of the counted edges.
pub(crate) fn begins_anew<T: Number>() -> Op<(Known<T>, Option<u32>), Option<T>> {
    op!(|path: Option<Path<T>>, edge: Option<u32>| {
        path.filter(|_| edge.is_none()).and(Some(T::zero()))
    })
}

/// The edges with which the paths end.
fn last_edges<T: Number>(graph: &ClMatrix<T>, paths: &ClVector<Path<T>>) -> Result<ClMatrix<T>> {
    graph.map_indexed(&ends_path(paths.lookup()))
}

pub(crate) fn ends_path<T: Number>(path: Lookup<Path<T>>) -> Filter<T> {
    op!(|from, to, w| (path(to)?.1 == from).then_some(w))
}

/// What begins a path at each 0, what extends paths and picks among them, and what keeps a nearer one.
type Rules<T, P = Path<T>> =
    (Op<(Option<T>,), Option<P>>, Semiring<P, T, P>, Op<(Option<P>, P), Option<P>>);

/// With each weight raised by `gaps`.
pub(crate) fn rules<T: Number>(gaps: f64) -> Rules<T> {
    let (add, gap, gaps) = (add_rounding_up(), gap_if_rounded(), fraction::<T>(gaps));
    let extend = op!(|_, from, _, (length, _): Path<T>, weight: T| {
        (add(add(length, weight), gaps * gap(weight)), from)
    });
    let shortest = Semiring::multiply_indexed(extend).reduce(op!(|p, q| if q < p { q } else { p }));
    let nearer = op!(|old: Option<Path<T>>, new: Path<T>| {
        old.is_none_or(|old| new.0 < old.0).then_some(new)
    });
    (op!(|zero| Some(((zero?, zero?), u32::MAX))), shortest, nearer)
}

/// A shortest path to each vertex, with each weight raised by `gaps`, or `None` for a negative cycle.
fn search<T: Number>(
    graph: &ClMatrix<T>,
    start: &ClVector<T>,
    gaps: f64,
) -> Result<Option<ClVector<Path<T>>>> {
    let (begin, shortest, nearer) = rules(gaps);
    let mut paths = start.map(&begin)?;
    let (mut frontier, mut rounds) = (paths.clone(), 0);
    while frontier.nnz() > 0 {
        // Checking after twice as many rounds each time costs next to nothing.
        let propagation = paths.propagation(&frontier, graph, &shortest, &nearer);
        let ended = propagation.max_rounds(rounds + 16).run()?;
        (frontier, rounds) = (ended.frontier, rounds + ended.rounds);
        if rounds > paths.nnz() || has_cycle(paths.map(&op!(|path| Some(path?.1)))?)? {
            return Ok(None);
        }
    }
    Ok(Some(paths))
}

/// Integers saturate, and floats become infinite.
fn add_rounding_up<T: Number>() -> Op<(Length<T>, T), Length<T>> {
    // Knuth's exact sum of two floats.
    let two_sum = op!(|p: T, q: T| {
        let sum = p.saturating_add(q);
        let from_q = sum - p;
        let left_over = (p - (sum - from_q)) + (q - from_q);
        let is_within = T::min_value() < sum && sum < T::max_value();
        (sum, if is_within { left_over } else { T::zero() })
    });
    let (size, epsilon) = (magnitude::<T>(), epsilon::<T>());
    op!(|(nearest, rest): Length<T>, weight: T| {
        let (nearest, left_over) = two_sum(nearest, weight);
        let (mut rest, lost) = two_sum(rest, left_over);
        if lost > T::zero() {
            rest += size(rest) * epsilon;
        }
        two_sum(nearest, rest)
    })
}

/// The gap from a weight to the next float towards 0. It is 0 for a whole number whose neighbours
/// are floats too, which is taken to be exact.
fn gap_if_rounded<T: Number>() -> Op<(T,), T> {
    // A weight times this rounds to one gap.
    let (magnitude, nudge) = (magnitude::<T>(), epsilon::<T>() * fraction(0.625));
    op!(|weight: T| {
        let size = magnitude(weight);
        let gap = size - (size - size * nudge);
        let is_exact = gap <= T::one() && size.cast::<u64>().cast::<T>() == size;
        if is_exact { T::zero() } else { gap }
    })
}

fn magnitude<T: Number>() -> Op<(T,), T> {
    op!(|value: T| value.max(T::zero() - value))
}

fn epsilon<T: Number>() -> T {
    match size_of::<T>() {
        4 => fraction(f32::EPSILON.into()),
        _ => fraction(f64::EPSILON),
    }
}

/// A number below 1, which for integers is 0.
fn fraction<T: Number>(value: f64) -> T {
    num_traits::cast(value).unwrap_or_default()
}

/// Whether some vertex has an ancestor however far back one looks.
fn has_cycle(mut ancestors: ClVector<u32>) -> Result<bool> {
    for _ in 0..=ancestors.nnz().ilog2() + 1 {
        let ancestor = ancestors.lookup();
        ancestors = ancestors.map(&op!(|vertex| ancestor(vertex?)))?;
    }
    Ok(ancestors.nnz() > 0)
}
