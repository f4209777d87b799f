use sparsecl::Error;
use sparsecl::algorithm::spanning_forest;
use sparsecl::prelude::*;

use super::graphs;
use super::trees::{awkward_trees, thin_graphs};
use crate::model::strategy::{any_axis, check};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_context};

#[test]
fn every_layout_breaks_ties_alike() {
    check(16, graphs(any_axis()), |graph| {
        for (layout, uploaded) in graph.every_layout(&contexts()[0]) {
            graph.spanning_forest().assert_is(spanning_forest(&uploaded), layout);
        }
    });
}

#[test]
fn trees_may_be_many_and_deep() {
    check(8, thin_graphs(), |graph| {
        for ctx in contexts() {
            let forest = spanning_forest(&graph.upload(&ctx, Layout::BY_ROWS));
            graph.spanning_forest().assert_is(forest, &ctx);
        }
    });
}

#[test]
fn rounds_are_few_whatever_the_weights() {
    let ctx = fresh_context();
    for (name, tree) in awkward_trees(5000) {
        let (graph, before) = (tree.upload(&ctx, Layout::BY_ROWS), ctx.stats().waits);
        let forest = spanning_forest(&graph).unwrap();
        let waits = ctx.stats().waits - before;
        assert!(forest.nnz() == 4999 && waits < 80, "{name}: {waits} waits");
    }
}

#[test]
#[ignore = "slow"]
fn neither_zero_nor_the_greatest_weight_is_taken_for_no_edge() {
    let graph = Matrix::new((4, 4), [(0, 1, 0), (1, 2, 4), (2, 0, 6), (3, 2, u32::MAX)]);
    let forest = Matrix::new((4, 4), [(0, 1, 0), (1, 2, 4), (2, 3, u32::MAX)]);
    for graph in crate::cases::everywhere(&graph) {
        forest.assert_is(spanning_forest(&graph), &graph);
    }
}

#[test]
fn an_infinite_edge_connects_nothing_and_its_negative_is_the_lightest() {
    const CLOSED: f32 = f32::INFINITY;
    let one_way = [(0, 1, CLOSED), (1, 0, 2.0)];
    let triangle = [(2, 3, 1.0), (3, 4, 1.0), (4, 2, -CLOSED)];
    let graph = Matrix::new((5, 5), [&one_way[..], &triangle, &[(1, 2, CLOSED)]].concat());
    let forest = Matrix::new((5, 5), [(0, 1, 2.0), (2, 3, 1.0), (2, 4, -CLOSED)]);
    for ctx in contexts() {
        forest.assert_is(spanning_forest(&graph.upload(&ctx, Layout::BY_ROWS)), &ctx);
    }
}

#[test]
fn bad_graphs_are_errors() {
    let [ctx, _] = contexts();
    let nan = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 1.0), (2, 1, f32::NAN)]).unwrap();
    assert_error!(
        spanning_forest(&nan),
        Error::InvalidArgument { .. },
        "invalid weights: one is NaN"
    );
    let wide = ClMatrix::<i32>::empty(&ctx, (2, 3)).unwrap();
    assert_error!(spanning_forest(&wide), Error::NotSquare { .. });
}
