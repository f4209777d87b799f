use sparsecl::Error;
use sparsecl::algorithm::clustering_coefficients;
use sparsecl::prelude::*;

use super::graphs;
use crate::model::strategy::{check, skewed_square, small_axis, small_integer};
use crate::model::*;
use crate::support::{assert_error, contexts};

fn check_coefficients(graph: Matrix<i32>) {
    let expected = graph.clustering_coefficients();
    for ctx in contexts() {
        let graph = graph.upload(&ctx, Layout::BY_ROWS);
        expected.assert_is(clustering_coefficients(&graph), &graph);
    }
}

#[test]
fn coefficients_count_directed_edges_among_all_neighbours() {
    check(20, graphs(small_axis()), check_coefficients);
    check_coefficients(skewed_square(200, 1000, small_integer));
}

#[test]
fn a_graph_must_be_square() {
    let wide = ClMatrix::<i32>::empty(&contexts()[0], (2, 3)).unwrap();
    assert_error!(clustering_coefficients::<f64>(&wide), Error::NotSquare { .. });
}
