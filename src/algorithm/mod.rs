//! Graph algorithms, written on the public API alone.
//!
//! A graph is a square matrix whose stored entry (i, j) is an edge from i to j.

pub(crate) mod bellman_ford;
mod betweenness;
mod bfs;
mod clustering;
mod components;
mod cores;
mod jaccard;
mod label_propagation;
mod leiden;
pub(crate) mod pagerank;
mod path_counts;
mod peeling;
pub(crate) mod shortest_paths;
mod spanning_forest;
mod strong_components;
pub(crate) mod triangles;
mod truss;

pub use betweenness::{betweenness, betweenness_from};
pub use bfs::{bfs, bfs_from_any, bfs_from_each, bfs_parents};
pub use clustering::clustering_coefficients;
pub use components::components;
pub use cores::core_numbers;
pub use jaccard::{jaccard, jaccard_top_k};
pub use label_propagation::{label_propagation, label_propagation_until_stable};
pub use leiden::{Leiden, modularity};
pub use pagerank::{PageRank, Seeds};
pub use shortest_paths::{PathTree, shortest_path_tree, shortest_paths};
pub use spanning_forest::spanning_forest;
pub use strong_components::strong_components;
pub use triangles::{triangle_count, triangle_count_symmetric};
pub use truss::k_truss;

use crate::{ClMatrix, ClVector, Element, Error, Float, Number, Op, Result, Semiring, op};

#[cfg(doctest)]
#[doc = include_str!("../../docs/algorithms.md")]
struct Manual;

/// A vector's entry at an index, as from `lookup`.
pub(crate) type Lookup<T> = Op<(u32,), Option<T>>;
/// Keeps some of a matrix's entries, in `map_indexed`.
pub(crate) type Filter<T> = Op<(u32, u32, T), Option<T>>;

pub(crate) fn vertex_count<T: Element>(
    operation: &'static str,
    graph: &ClMatrix<T>,
) -> Result<usize> {
    match graph.shape() {
        (rows, columns) if rows == columns => Ok(rows),
        shape => Err(Error::NotSquare { operation, shape }),
    }
}

/// The matrix with only the rows at which `vertices` has an entry, at the cost of those.
fn rows_at(matrix: &ClMatrix<bool>, vertices: &ClVector<u32>) -> Result<ClMatrix<bool>> {
    matrix.extract_rows(&vertices.map_indexed(&op!(|vertex, _| Some(vertex)))?)
}

/// For each vertex, the smallest that has its label. Every vertex has one, which is a vertex.
fn named_by_smallest(labels: &ClVector<u32>) -> Result<ClVector<u32>> {
    let (ctx, vertices) = (labels.context(), labels.len());
    let mut smallest = ClVector::fill(ctx, vertices, u32::MAX)?;
    smallest.scatter(labels, &ClVector::iota(ctx, vertices)?, &op!(|p, q| p.min(q)))?;
    smallest.gather(labels)
}

/// The number of terms. None exceeds a dimension, so none needs a check.
fn counting<L: Element, R: Element>() -> Semiring<L, R, u32> {
    Semiring::multiply(op!(|_, _| 1)).reduce(op!(|p, q| p + q))
}

/// The sum wherever either has an entry.
fn added<T: Number>(left: &ClMatrix<T>, right: &ClMatrix<T>) -> Result<ClMatrix<T>> {
    let or_zero = op!(|value: Option<T>| value.unwrap_or(T::zero()));
    left.map2(right, &op!(|p: Option<T>, q| p.or(q).map(|_| or_zero(p) + or_zero(q))))
}

pub(crate) fn invalid_weights(reason: String) -> Error {
    Error::invalid("weights", reason)
}

/// Refuses a weight that is negative, infinite or NaN, in the argument of this `name`.
fn ensure_strengths<T: Number>(of: &ClMatrix<T>, name: &'static str, method: &str) -> Result<()> {
    refuse_weakness(first_weakness(of)?, name, method)
}

/// The least weight that is no strength.
pub(crate) fn first_weakness<T: Number>(of: &ClMatrix<T>) -> Result<Option<T>> {
    let is_valid = op!(|w: T| w >= T::zero() && w <= T::max_value());
    of.map(&op!(|w| w.filter(|w| !is_valid(*w))))?.entries().min()
}

pub(crate) fn refuse_weakness(
    weight: Option<impl Number>,
    name: &'static str,
    method: &str,
) -> Result<()> {
    let Some(weight) = weight else {
        return Ok(());
    };
    let reason = format!("one is {weight}, but {method} needs them finite and not negative");
    Err(Error::invalid(name, reason))
}

/// A weight over the greatest, in a type that need not hold either.
fn ratio<R: Float, T: Number>() -> Op<(T, T), R> {
    match is_float::<T>() && size_of::<T>() > size_of::<R>() {
        true => op!(|w: T, greatest: T| (w / greatest).cast::<R>()),
        false => op!(|w: T, greatest: T| w.cast::<R>() / greatest.cast::<R>()),
    }
}

pub(crate) fn is_float<T: Number>() -> bool {
    T::one() / (T::one() + T::one()) > T::zero()
}

/// A one-to-one hash that keeps 0.
fn scrambled() -> Op<(u64,), u64> {
    op!(|key: u64| {
        let spread = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (spread ^ (spread >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}
