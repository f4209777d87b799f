use sparsecl::algorithm::strong_components;
use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::graphs;
use super::trees::{awkward_trees, thin_graphs};
use crate::model::strategy::{check, small_axis};
use crate::model::*;
use crate::support::{assert_error, builder, contexts, open};

#[test]
fn a_component_is_the_vertices_that_reach_each_other() {
    check(16, graphs(small_axis()), |graph| {
        let reached = Vec::from_iter((0..graph.shape.0).map(|vertex| graph.bfs(&[vertex])));
        let are_joined = |u: usize, v: usize| reached[u].get(v).and(reached[v].get(u)).is_some();
        let smallest = |v| (0..=v).find(|&u| are_joined(u, v)).map(|u| u as u32);
        let expected = Vector::from_fn(graph.shape.0, smallest);
        assert_eq!(graph.strong_components(), expected);
        for (layout, uploaded) in graph.every_layout(&contexts()[0]) {
            expected.assert_is(strong_components(&uploaded), layout);
        }
    });
}

#[test]
fn components_may_be_many() {
    check(8, thin_graphs(), |graph| {
        let back = graph.filter(|i, j| (i + j) % 2 == 0).t();
        let graph = graph.map2(&back, Option::or);
        for ctx in contexts() {
            let found = strong_components(&graph.upload(&ctx, Layout::BY_ROWS));
            graph.strong_components().assert_is(found, &ctx);
        }
    });
}

#[test]
fn chains_of_components_take_few_phases() {
    let ctx = open(builder(Schedule::Cpu).grain(4096));
    for (name, tree) in awkward_trees(20_000) {
        let cycles =
            tree.map2(&tree.map_indexed(|_, _, k| (k % 3 == 1).then_some(k)).t(), Option::or);
        for graph in [tree, cycles] {
            let (uploaded, before) = (graph.upload(&ctx, Layout::BY_ROWS), ctx.stats().waits);
            let found = strong_components(&uploaded);
            let waits = ctx.stats().waits - before;
            assert!(waits < 700, "{name}: {waits} waits");
            graph.strong_components().assert_is(found, name);
        }
    }
}

#[test]
fn a_graph_must_be_square() {
    let wide = ClMatrix::<i32>::empty(&contexts()[0], (2, 3)).unwrap();
    assert_error!(strong_components(&wide), Error::NotSquare { .. });
}
