use sparsecl::Error;
use sparsecl::algorithm::components;
use sparsecl::prelude::*;

use super::graphs;
use super::trees::{awkward_trees, thin_graphs};
use crate::model::strategy::{check, small_axis};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_context};

#[test]
fn every_layout_gives_the_smallest_vertices() {
    check(16, graphs(small_axis()), |graph| {
        for (layout, uploaded) in graph.every_layout(&contexts()[0]) {
            graph.components().assert_is(components(&uploaded), layout);
        }
    });
}

#[test]
fn components_may_be_many_and_deep() {
    check(12, thin_graphs(), |graph| {
        for ctx in contexts() {
            graph.components().assert_is(components(&graph.upload(&ctx, Layout::BY_ROWS)), &ctx);
        }
    });
}

#[test]
fn it_waits_once_whatever_the_numbering() {
    const VERTICES: usize = 20_000;
    let ctx = fresh_context();
    for (name, tree) in awkward_trees(VERTICES) {
        let (graph, before) = (tree.upload(&ctx, Layout::BY_ROWS), ctx.stats().waits);
        let found = components(&graph);
        assert_eq!(ctx.stats().waits - before, 1, "{name}");
        Vector::from_fn(VERTICES, |_| Some(0)).assert_is(found, name);
    }
}

#[test]
fn a_graph_must_be_square() {
    let wide = ClMatrix::<i32>::empty(&contexts()[0], (2, 3)).unwrap();
    assert_error!(components(&wide), Error::NotSquare { .. });
}
