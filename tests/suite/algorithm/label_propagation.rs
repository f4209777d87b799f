use std::cmp::Reverse;
use std::collections::BTreeMap;

use sparsecl::Error;
use sparsecl::algorithm::label_propagation;
use sparsecl::prelude::*;

use super::graphs;
use crate::model::strategy::{check, small_axis};
use crate::model::{Layout, Matrix, Vector};
use crate::support::{assert_error, contexts};

fn sequential(graph: &Matrix<i32>, iterations: usize) -> Vector<u32> {
    let mut labels: Vec<_> = (0..graph.shape.0 as u32).collect();
    for _ in 0..iterations {
        let mut votes = vec![BTreeMap::new(); labels.len()];
        for &(from, to) in graph.entries.keys() {
            *votes[from].entry(labels[to]).or_insert(0) += 1;
            *votes[to].entry(labels[from]).or_insert(0) += 1;
        }
        for (label, votes) in labels.iter_mut().zip(votes) {
            let winner = votes.into_iter().min_by_key(|&(_, count)| Reverse(count));
            *label = winner.map_or(*label, |(winner, _)| winner);
        }
    }
    Vector::new(labels.len(), labels.into_iter().enumerate())
}

#[test]
fn each_edge_votes_at_both_its_ends() {
    check(16, (graphs(small_axis()), 0..4_usize), |(graph, rounds)| {
        let both_ways = [graph.triplets(), graph.t().triplets()].concat();
        for graph in [Matrix::new(graph.shape, both_ways), graph] {
            let expected = sequential(&graph, rounds);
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

#[test]
fn a_graph_must_be_square() {
    let wide = ClMatrix::<i32>::empty(&contexts()[0], (2, 3)).unwrap();
    assert_error!(label_propagation(&wide, 1), Error::NotSquare { .. });
}
