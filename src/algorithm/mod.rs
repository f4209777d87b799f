//! Graph algorithms, written on the public API alone.
//!
//! A graph is a square matrix whose stored entry (i, j) is an edge from i to j.

mod bellman_ford;
mod betweenness;
mod bfs;
mod clustering;
mod components;
mod label_propagation;
mod pagerank;
mod path_counts;
mod peeling;
mod shortest_paths;
mod spanning_forest;
mod triangles;
mod truss;

pub use betweenness::{betweenness, betweenness_from};
pub use bfs::{bfs, bfs_from_any, bfs_from_each, bfs_parents};
pub use clustering::clustering_coefficients;
pub use components::components;
pub use label_propagation::{label_propagation, label_propagation_until_stable};
pub use pagerank::PageRank;
pub use shortest_paths::shortest_paths;
pub use spanning_forest::spanning_forest;
pub use triangles::{triangle_count, triangle_count_symmetric};
pub use truss::k_truss;

use crate::{ClMatrix, Element, Error, Number, Op, Result, op};

#[cfg(doctest)]
#[doc = include_str!("../../docs/algorithms.md")]
struct Manual;

fn vertex_count<T: Element>(operation: &'static str, graph: &ClMatrix<T>) -> Result<usize> {
    match graph.shape() {
        (rows, columns) if rows == columns => Ok(rows),
        shape => Err(Error::NotSquare { operation, shape }),
    }
}

fn invalid_weights(reason: String) -> Error {
    Error::invalid("weights", reason)
}

fn is_float<T: Number>() -> bool {
    T::one() / (T::one() + T::one()) > T::zero()
}

/// A one-to-one hash that keeps 0.
fn scrambled() -> Op<(u64,), u64> {
    op!(|key: u64| {
        let spread = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (spread ^ (spread >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}
