use std::collections::BTreeMap;

use sparsecl::algorithm::{label_propagation, label_propagation_until_stable};
use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::graphs;
use crate::model::strategy::{check, small_axis};
use crate::model::*;
use crate::support::{assert_error, builder, contexts, open};

#[test]
fn each_edge_votes_at_both_its_ends() {
    check(16, (graphs(small_axis()), 0..4_usize), |(graph, rounds)| {
        let both_ways = [graph.triplets(), graph.t().triplets()].concat();
        for graph in [Matrix::new(graph.shape, both_ways), graph] {
            let expected = graph.label_propagation(rounds);
            for ctx in contexts() {
                for layout in Layout::BOTH_WAYS {
                    let labels = label_propagation(&graph.upload(&ctx, layout), rounds);
                    expected.assert_is(labels, layout);
                }
            }
        }
    });
}

#[test]
fn it_stops_once_nothing_changes() {
    let [ctx, _] = contexts();
    let triangle = Matrix::new((3, 3), [(0, 1, 0), (1, 2, 0), (2, 0, 0)]);
    let labels = label_propagation(&triangle.upload(&ctx, Layout::BY_ROWS), usize::MAX);
    Vector::from_fn(3, |_| Some(0)).assert_is(labels, "triangle");
}

/// The labels, once they are shown to be stable and to name each community's smallest vertex.
fn settled(graph: &Matrix<i32>, ctx: &Context, layout: Layout) -> Vec<usize> {
    let labels = label_propagation_until_stable(&graph.upload(ctx, layout)).unwrap();
    let labels = labels.to_pairs().unwrap();
    let labels = Vec::from_iter(labels.into_iter().map(|pair| pair.1 as usize));
    let mut votes = vec![BTreeMap::new(); graph.shape.0];
    for &(from, to) in graph.entries.keys().filter(|(from, to)| from != to) {
        *votes[from].entry(labels[to]).or_insert(0) += 1;
        *votes[to].entry(labels[from]).or_insert(0) += 1;
    }
    for (vertex, votes) in votes.iter().enumerate() {
        let label = labels[vertex];
        assert_eq!(votes.get(&label), votes.values().max(), "at {vertex}");
        assert!(label <= vertex && labels[label] == label, "at {vertex}");
    }
    labels
}

fn graph_of(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Matrix<i32> {
    let both_ways = edges.into_iter().flat_map(|(i, j)| [(i, j, 0), (j, i, 0)]);
    Matrix::new((vertices, vertices), both_ways)
}

#[test]
fn labels_settle_alike_in_every_format_and_on_both_schedules() {
    let [cpu, gpu] = contexts();
    check(24, graphs(small_axis()), |graph| {
        for graph in [graph_of(graph.shape.0, graph.entries.keys().copied()), graph] {
            let labels = settled(&graph, &cpu, Layout::BY_ROWS);
            assert_eq!(settled(&graph, &gpu, Layout::BY_COLUMNS), labels);
            assert_eq!(settled(&graph, &cpu, Layout::Plain(Storage::Dense)), labels);
        }
    });
}

#[test]
fn pairs_do_not_swap_and_bridged_cliques_stay_apart() {
    let [ctx, _] = contexts();
    let pairs = graph_of(5, [(0, 1), (2, 3)]);
    assert_eq!(settled(&pairs, &ctx, Layout::BY_ROWS), [0, 0, 2, 2, 4]);
    for size in [3, 4, 5, 10] {
        let vertices = 40 * size;
        let cliques = (0..vertices).flat_map(|i| (i - i % size..i).map(move |j| (i, j)));
        let bridges = (size..vertices).step_by(2 * size).map(|i| (i - 1, i));
        let barbells = graph_of(vertices, cliques.chain(bridges));
        let expected = Vec::from_iter((0..vertices).map(|v| v - v % size));
        assert_eq!(settled(&barbells, &ctx, Layout::BY_ROWS), expected);
    }
}

#[test]
fn regular_graphs_settle_in_few_rounds() {
    const SIDE: usize = 120;
    const LEN: usize = SIDE * SIDE;
    let across = (1..LEN).filter(|v| v % SIDE > 0).map(|v| (v - 1, v));
    let grid = across.chain((SIDE..LEN).map(|v| (v - SIDE, v)));
    let bipartite = (0..LEN).map(|k| (k / SIDE, SIDE + k % SIDE));
    let ctx = open(builder(Schedule::Cpu).grain(4096));
    for (name, graph) in [
        ("path", graph_of(LEN, (1..LEN).map(|v| (v - 1, v)))),
        ("star", graph_of(LEN, (1..LEN).map(|v| (0, v)))),
        ("grid", graph_of(LEN, grid)),
        ("bipartite", graph_of(2 * SIDE, bipartite)),
    ] {
        let before = ctx.stats().waits;
        settled(&graph, &ctx, Layout::BY_ROWS);
        let waits = ctx.stats().waits - before;
        assert!(waits < 300, "{name}: {waits} waits");
    }
}

#[test]
fn a_graph_must_be_square() {
    let wide = ClMatrix::<i32>::empty(&contexts()[0], (2, 3)).unwrap();
    assert_error!(label_propagation(&wide, 1), Error::NotSquare { .. });
    assert_error!(label_propagation_until_stable(&wide), Error::NotSquare { .. });
}
