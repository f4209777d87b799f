//! The graph algorithms of [`crate::algorithm`] that run on a cluster, with the same results.
//! PageRank is [`PageRank::run_distributed`](crate::algorithm::PageRank::run_distributed).

mod bellman_ford;
mod bfs;
mod components;
mod pagerank;
mod shortest_paths;
mod strong_components;
mod triangles;

pub use bfs::{bfs, bfs_from_any, bfs_parents};
pub use components::components;
pub use shortest_paths::{PathTree, shortest_path_tree, shortest_paths};
pub use strong_components::strong_components;
pub use triangles::triangle_count;

use super::{DistMatrix, DistVector};
use crate::{Element, Error, Result};

fn vertex_count<T: Element>(operation: &'static str, graph: &DistMatrix<T>) -> Result<usize> {
    let shape = graph.shape();
    (shape.0 == shape.1).then_some(shape.0).ok_or(Error::NotSquare { operation, shape })
}

/// The graph's pattern, whose lists the graph keeps for its next algorithm.
fn edges<T: Element>(graph: &DistMatrix<T>) -> Result<DistMatrix<bool>> {
    graph.tiles()?;
    Ok(graph.pattern())
}

/// A vector over the vertices, from pairs that every process gives.
fn start_at<T: Element, V: Element>(
    graph: &DistMatrix<T>,
    pairs: impl IntoIterator<Item = (usize, V)>,
) -> Result<DistVector<V>> {
    let once = pairs.into_iter().filter(|_| graph.cluster().rank() == 0);
    DistVector::from_pairs(graph.cluster(), graph.shape().0, once)
}
