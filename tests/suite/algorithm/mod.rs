//! Graph algorithms against the host model.

mod betweenness;
mod bfs;
mod clustering;
mod components;
mod cores;
mod downloads;
mod jaccard;
mod label_propagation;
mod leiden;
mod pagerank;
mod shortest_paths;
mod spanning_forest;
mod strong_components;
mod trees;
mod triangles;

use proptest::strategy::Strategy;

use crate::model::Matrix;
use crate::model::strategy::{Axis, matrix, small_integer};

/// Directed graphs, from empty to complete, with hubs, self-loops and weights from -4 to 4.
fn graphs(axes: impl Strategy<Value = Axis>) -> impl Strategy<Value = Matrix<i32>> {
    axes.prop_flat_map(|vertices| matrix(&vertices, &vertices, small_integer))
}
