use proptest::strategy::Strategy;
use sparsecl::Error;
use sparsecl::algorithm::shortest_paths;
use sparsecl::prelude::*;

use super::graphs;
use crate::model::strategy::{any_axis, check};
use crate::model::{Layout, Matrix, Storage, Vector};
use crate::support::{assert_error, contexts};

/// Bellman-Ford. `None` stands for a negative cycle.
fn sequential(graph: &Matrix<i32>, source: usize) -> Option<Vector<i32>> {
    let mut distances = Vector::new(graph.shape.0, [(source, 0)]);
    for _ in 0..=graph.shape.0.min(graph.entries.len() + 1) {
        let before = distances.clone();
        for (&(from, to), weight) in &graph.entries {
            if let Some(distance) = before.get(from) {
                let known = distances.entries.entry(to).or_insert(i32::MAX);
                *known = (distance + weight).min(*known);
            }
        }
        if distances == before {
            return Some(distances);
        }
    }
    None
}

fn check_graphs(cases: u32, reweigh: impl Fn((usize, usize, i32)) -> i32) {
    let with_a_vertex = graphs(any_axis()).prop_filter("no vertex", |graph| graph.shape.0 > 0);
    check(cases, with_a_vertex, |graph| {
        let edges = graph.triplets().into_iter();
        let graph = Matrix::new(
            graph.shape,
            edges.map(|edge| (edge.0, edge.1, reweigh(edge))),
        );
        let source = graph.entries.keys().last().map_or(0, |edge| edge.0);
        let expected = sequential(&graph, source);
        for ctx in contexts() {
            let found = shortest_paths(&graph.upload(&ctx, Layout::Plain(Storage::Coo)), source);
            match &expected {
                Some(expected) => drop(expected.verified(found, source)),
                None => assert_error!(found, Error::NegativeCycle { .. }),
            }
        }
    });
}

#[test]
fn weights_may_be_zero() {
    check_graphs(32, |(.., weight)| weight.abs().pow(3));
}

#[test]
fn negative_weights_give_the_distances_or_name_a_cycle() {
    // Differences of a potential add nothing to any cycle.
    let potential = |vertex: usize| (vertex % 11) as i32;
    check_graphs(16, |(from, to, weight)| {
        weight.abs() + potential(from) - potential(to)
    });
    check_graphs(16, |(.., weight)| weight + 3);
}

#[test]
fn a_negative_cycle_is_found_long_before_every_vertex_has_had_a_round() {
    const LEN: usize = 20_000;
    let ctx = crate::support::fresh_context();
    let edges = (1..LEN).flat_map(|to| [(0, to, 1), (to, 0, -2)]);
    let star = ClMatrix::from_triplets(&ctx, (LEN, LEN), edges).unwrap();
    assert_error!(
        shortest_paths(&star, 0),
        Error::NegativeCycle { from: 0, .. },
        "a cycle of negative weight can be reached from vertex 0"
    );
    assert!(ctx.stats().launches < 500, "{:?}", ctx.stats());
}

#[test]
fn a_long_path_of_negative_weights_is_no_cycle() {
    let [ctx, _] = contexts();
    let path = ClMatrix::from_triplets(&ctx, (128, 128), (1..128).map(|to| (to - 1, to, -1)));
    let expected = Vector::from_fn(128, |vertex| Some(-(vertex as i32)));
    expected.assert_is(shortest_paths(&path.unwrap(), 0), "path");
}

#[test]
fn rounding_makes_no_cycle_negative() {
    let [ctx, _] = contexts();
    // (0.1 + 0.4) - 0.4 is less than 0.1. The path keeps the search going until it looks for cycles.
    let cycle = [(0, 1, 0.1), (1, 2, 0.4), (2, 1, -0.4), (0, 3, 1.0)];
    let edges = cycle.into_iter().chain((4..40).map(|to| (to - 1, to, 1.0)));
    let graph = ClMatrix::from_triplets(&ctx, (40, 40), edges).unwrap();
    let distances = shortest_paths(&graph, 0).unwrap().to_pairs().unwrap();
    assert_eq!(distances[1..4], [(1, 0.1), (2, 0.5), (3, 1.0)]);
    assert_eq!(distances[39], (39, 37.0));
}

#[test]
fn distances_that_have_no_value_are_errors() {
    let [ctx, _] = contexts();
    for (weight, limit) in [(2_000_000_000, i32::MAX), (-2_000_000_000, i32::MIN)] {
        let path = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, weight), (1, 2, weight)]);
        assert_error!(
            shortest_paths(&path.unwrap(), 0),
            Error::InvalidArgument { .. },
            format!("invalid weights: a distance reaches {limit}, the limit of their type")
        );
    }
    let path = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, f64::MAX / 1.5), (1, 2, 1e308)]);
    assert_error!(
        shortest_paths(&path.unwrap(), 0),
        Error::InvalidArgument { .. },
        "invalid weights: a distance reaches inf, the limit of their type"
    );
    for weight in [f64::NAN, f64::NEG_INFINITY] {
        let path = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, weight), (1, 2, 1.0)]);
        assert_error!(
            shortest_paths(&path.unwrap(), 0),
            Error::InvalidArgument { .. },
            format!("invalid weights: one is {weight}")
        );
    }
}
