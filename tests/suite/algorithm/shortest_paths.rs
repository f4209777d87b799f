use proptest::strategy::Strategy;
use sparsecl::algorithm::{shortest_path_tree, shortest_paths};
use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::graphs;
use crate::model::strategy::{any_axis, check, small_axis};
use crate::model::*;
use crate::support::{assert_error, builder, contexts, open};

fn check_graphs(cases: u32, reweigh: impl Fn((usize, usize, i32)) -> i32) {
    let with_a_vertex = graphs(any_axis()).prop_filter("no vertex", |graph| graph.shape.0 > 0);
    check(cases, with_a_vertex, |graph| {
        let edges = graph.triplets().into_iter();
        let graph = Matrix::new(graph.shape, edges.map(|edge| (edge.0, edge.1, reweigh(edge))));
        let source = graph.entries.keys().last().map_or(0, |edge| edge.0);
        let expected = graph.shortest_paths(source);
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
    check_graphs(16, |(from, to, weight)| weight.abs() + potential(from) - potential(to));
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

/// From vertex 0, among the vertices up to the greatest in `edges`.
fn distances<T: Number>(ctx: &Context, edges: &[(usize, usize, T)]) -> sparsecl::Result<Vec<T>> {
    let side = edges.iter().map(|edge| edge.0.max(edge.1) + 1).max();
    let side = side.unwrap();
    let graph = ClMatrix::from_triplets(ctx, (side, side), edges.iter().copied())?;
    let reached = shortest_paths(&graph, 0)?.to_pairs()?;
    Ok(reached.into_iter().map(|pair| pair.1).collect())
}

fn without_f64() -> [Context; 2] {
    [Schedule::Cpu, Schedule::Gpu].map(|schedule| open(builder(schedule).allow_f64(false)))
}

#[test]
fn a_negative_weight_costs_no_digits() {
    for ctx in without_f64() {
        let near_tie = [(0, 1, 8e6), (1, 2, 1.0), (2, 3, 1.0), (0, 3, 8_000_003_f32)];
        for negative in [(4, 5, -1.0), (0, 4, -1.0)] {
            let found = distances(&ctx, &[&near_tie[..], &[negative]].concat()).unwrap();
            assert_eq!(found[..4], [0.0, 8e6, 8_000_001.0, 8_000_002.0]);
        }
        let cancelling = [(0, 1, 1e8), (1, 2, 1.25), (2, 3, -1e8), (0, 3, 1.5_f32)];
        assert_eq!(distances(&ctx, &cancelling).unwrap()[3], 1.25);
    }
}

#[test]
fn a_million_unit_edges_beat_a_slightly_longer_one() {
    const LEN: usize = 1_000_000;
    let ctx = open(builder(Schedule::Cpu).grain(4096));
    for from in [LEN + 1, 0] {
        let others = [(0, LEN, 1_040_000_f32), (from, LEN + 2, -1.0)];
        let edges = (0..LEN).map(|from| (from, from + 1, 1.0)).chain(others);
        assert_eq!(distances(&ctx, &Vec::from_iter(edges)).unwrap()[LEN], 1e6);
    }
}

/// The distances, and the launches that they take. A launch of small rounds does bounded work.
fn with_launches(schedule: Schedule, edges: &[(usize, usize, f32)]) -> (Vec<f32>, u64) {
    let ctx = open(builder(schedule).work_group_size(16).grain(1024));
    (distances(&ctx, edges).unwrap(), ctx.stats().launches)
}

#[test]
fn shortcuts_that_are_too_long_cost_no_more_than_their_edges() {
    for (schedule, len) in [(Schedule::Cpu, 30_000), (Schedule::Gpu, 10_000)] {
        let shortcuts = (2..len).map(|to| (0, to, 2.0 * to as f32));
        let edges = Vec::from_iter((1..len).map(|to| (to - 1, to, 1.0)).chain(shortcuts));
        let (found, launches) = with_launches(schedule, &edges);
        assert!(found.into_iter().eq((0..len).map(|vertex| vertex as f32)));
        assert!(launches < 100, "{launches} launches on {schedule}");
    }
}

#[test]
fn one_huge_weight_adds_no_work() {
    const SIDE: usize = 300;
    let weight = |v: usize, turn: usize| (1 + ((v * 2_654_435_761) >> turn) % 255) as f32;
    let pairs = (0..SIDE * SIDE).flat_map(|v| [(v, v + 1), (v, v + SIDE)]);
    let pairs = pairs.filter(|&(v, to)| to < SIDE * SIDE && (to > v + 1 || to % SIDE > 0));
    let both_ways = |(v, to)| [(v, to, weight(v, (to - v) % 8)), (to, v, weight(v, (to - v) % 8))];
    let mut edges = Vec::from_iter(pairs.flat_map(both_ways));
    let (plain, launches) = with_launches(Schedule::Cpu, &edges);
    edges.push((0, SIDE * SIDE - 1, 1e15));
    assert_eq!(with_launches(Schedule::Cpu, &edges), (plain, launches));
}

#[test]
fn a_cycle_is_negative_however_far_away_it_is() {
    for ctx in without_f64() {
        for far in [0.0, 5e6, 1e8, 1e30, -1e30_f32] {
            for (out, back) in [(1.0, -2.0), (16e6, -16_000_001.0), (0.1, -0.1_f32.next_up())] {
                let found = distances(&ctx, &[(0, 1, far), (1, 2, out), (2, 1, back)]);
                assert_error!(found, Error::NegativeCycle { .. });
            }
        }
    }
}

#[test]
fn a_cycle_is_negative_behind_weights_of_many_sizes() {
    let [ctx, _] = contexts();
    for sign in [1.0, -1.0] {
        let far = [1e36, 1e27, 1e18, 1e9_f32].map(|weight| sign * weight);
        let path = Vec::from_iter((0..4).map(|from| (from, from + 1, far[from])));
        let with = |back| distances(&ctx, &[&path[..], &[(4, 5, 1.0), (5, 4, back)]].concat());
        assert_error!(with(-2.0), Error::NegativeCycle { .. });
        assert_eq!(with(-1.0).unwrap()[5], far[0]);
    }
}

#[test]
fn a_cycle_that_adds_up_to_zero_as_written_is_not_negative() {
    fn check_cycles<T: Float>(ctx: &Context) {
        let real = |value: f64| T::from(value).unwrap();
        for cycle in [[1, 2, -3], [3, -1, -2], [7, 3, -10], [-9, 2, 7], [5, 5, -10]] {
            let [a, b, c] = cycle.map(|tenths| real(f64::from(tenths) / 10.0));
            for far in [0.0, 0.7, 5e6, 1e30].map(real) {
                let found = distances(ctx, &[(0, 1, far), (1, 2, a), (2, 3, b), (3, 1, c)]);
                assert_eq!(found.unwrap()[..3], [T::zero(), far, far + a], "{cycle:?}");
            }
        }
    }
    without_f64().iter().for_each(check_cycles::<f32>);
    check_cycles::<f64>(&contexts()[0]);
}

#[test]
fn decimal_weights_agree_with_whole_ones() {
    let [ctx, _] = contexts();
    let potential = |vertex: u32| (vertex * vertex % 97) as i32;
    let with_a_vertex = graphs(small_axis()).prop_filter("no vertex", |graph| graph.shape.0 > 0);
    check(48, (with_a_vertex, -1..1), |(graph, least)| {
        // Many cycles add up to 0 and, if `least` is -1, some to less.
        let tenths = graph.map_indexed(|from, to, weight| {
            let own = if weight == -4 { least } else { weight.abs() % 2 };
            Some(own + potential(from) - potential(to))
        });
        let graph = tenths.map_values(|weight| weight as f32 / 10.0);
        let found = shortest_paths(&graph.upload(&ctx, Layout::BY_ROWS), 0);
        let Some(expected) = tenths.shortest_paths(0) else {
            return assert_error!(found, Error::NegativeCycle { .. });
        };
        let found = found.unwrap().to_pairs().unwrap();
        assert_eq!(found.len(), expected.entries.len());
        for (vertex, distance) in found {
            assert!((distance * 10.0 - expected.entries[&vertex] as f32).abs() < 1e-3);
        }
    });
}

#[test]
fn no_path_takes_an_infinite_edge() {
    const CLOSED: f32 = f32::INFINITY;
    for ctx in contexts() {
        for last in [2.5, -2.5] {
            // Beyond the closed road lies a negative cycle, if the last weight is negative.
            let roads = [(0, 1, 1.0), (1, 2, CLOSED), (2, 2, last), (1, 3, CLOSED), (0, 3, last)];
            let roads = Matrix::new((4, 4), roads);
            let expected = Vector::new(4, [(0, 0.0), (1, 1.0), (3, last)]);
            for layout in [Layout::BY_COLUMNS, Layout::Plain(Storage::Dense)] {
                expected.assert_is(shortest_paths(&roads.upload(&ctx, layout), 0), layout);
            }
        }
        assert_eq!(distances(&ctx, &[(0, 1, CLOSED)]).unwrap(), [0.0]);
    }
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
    for (weight, limit) in [(1e308, f64::INFINITY), (-1e308, f64::NEG_INFINITY)] {
        assert_error!(
            distances(&ctx, &[(0, 1, weight), (1, 2, weight), (2, 3, -1.0)]),
            Error::InvalidArgument { .. },
            format!("invalid weights: a distance reaches {limit}, the limit of their type")
        );
    }
    for weight in [f64::NAN, f64::NEG_INFINITY] {
        let path = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, weight), (1, 2, 1.0)]);
        assert_error!(
            shortest_paths(&path.unwrap(), 0),
            Error::InvalidArgument { .. },
            format!("invalid weights: one is {weight}")
        );
    }
}

#[test]
fn parents_form_a_tree_of_shortest_paths() {
    check(24, graphs(small_axis()), |graph| {
        let Some(source) = graph.entries.keys().next().map(|edge| edge.0) else { return };
        let lengths = graph.map_values(|weight| weight.max(0));
        // Differences of a potential make some weights negative, and no cycle.
        let shifted = lengths.map_indexed(|i, j, w| Some(w + (i % 5) as i32 - (j % 5) as i32));
        for (ctx, layout) in contexts().iter().zip(Layout::BOTH_WAYS) {
            let tree = shortest_path_tree(&lengths.upload(ctx, layout), source).unwrap();
            lengths.path_parents(source).assert_is(Ok(tree.parents), layout);

            let tree = shortest_path_tree(&shifted.upload(ctx, layout), source).unwrap();
            let parents = Vector::new(graph.shape.0, tree.parents.to_pairs().unwrap());
            let kept = shifted.filter(|i, j| parents.get(j) == Some(i as u32));
            assert_eq!(kept.shortest_paths(source), shifted.shortest_paths(source));
            assert_eq!(parents.entries.len(), tree.distances.nnz());
            kept.shortest_paths(source).unwrap().assert_is(Ok(tree.distances), layout);
        }
    });
}
