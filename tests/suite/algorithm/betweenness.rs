use sparsecl::algorithm::{betweenness, betweenness_from};
use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::graphs;
use crate::model::strategy::{check, small_axis};
use crate::model::*;
use crate::support::{assert_error, builder, contexts, fresh_contexts, open};

/// The distance to each vertex that `source` reaches, and the number of shortest paths.
fn shortest_paths(graph: &Matrix<i32>, source: usize) -> Vec<Option<(usize, f64)>> {
    let (mut found, mut queue) = (vec![None; graph.shape.0], vec![source]);
    found[source] = Some((0, 1.0));
    let mut next = 0;
    while let Some(&from) = queue.get(next) {
        let (distance, paths) = found[from].unwrap();
        for (to, _) in graph.row(from) {
            let (known, count) = found[to].get_or_insert_with(|| {
                queue.push(to);
                (distance + 1, 0.0)
            });
            *count += if *known == distance + 1 { paths } else { 0.0 };
        }
        next += 1;
    }
    found
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    for (v, (found, expected)) in found.iter().zip(expected).enumerate() {
        let is_close = (found - expected).abs() <= 1e-10 * expected;
        assert!(is_close, "{v}: {found} is not {expected}");
    }
}

#[track_caller]
fn assert_centrality(
    found: sparsecl::Result<ClVector<f64>>,
    graph: &Matrix<i32>,
    sources: &[usize],
) {
    let found = found.unwrap().to_pairs().unwrap();
    let found = Vec::from_iter(found.into_iter().map(|pair| pair.1));
    assert_close(&found, &graph.betweenness(sources));
}

/// The model and the device both use Brandes's recurrence, so this checks the recurrence itself.
#[test]
fn the_model_agrees_with_the_definition() {
    check(14, graphs(small_axis()), |graph| {
        let all = Vec::from_iter(0..graph.shape.0);
        let paths = Vec::from_iter(all.iter().map(|&from| shortest_paths(&graph, from)));
        let share = |s: usize, v: usize, t: usize| {
            let (whole, before, after) = (paths[s][t]?, paths[s][v]?, paths[v][t]?);
            (s != v && t != v && before.0 + after.0 == whole.0)
                .then(|| before.1 * after.1 / whole.1)
        };
        let through = |v| {
            let from = |&s| all.iter().filter_map(move |&t| share(s, v, t));
            all.iter().flat_map(from).sum()
        };
        let defined = Vec::from_iter((0..all.len()).map(through));
        assert_close(&graph.betweenness(&all), &defined);
    });
}

/// Layers of `width` vertices, each joined to all of the next.
fn layers(count: usize, width: usize) -> Matrix<i32> {
    let side = count * width;
    Matrix::from_fn((side, side), |i, j| (j / width == i / width + 1).then_some(0))
}

#[test]
fn centrality_follows_the_model() {
    check(14, graphs(small_axis()), |graph| {
        let all: Vec<_> = (0..graph.shape.0).collect();
        let twice = all.iter().rev().step_by(40).chain(all.last());
        let some: Vec<_> = twice.copied().collect();
        for ctx in contexts() {
            let [rows, columns] = Layout::BOTH_WAYS.map(|layout| graph.upload(&ctx, layout));
            assert_centrality(betweenness(&rows), &graph, &all);
            assert_centrality(betweenness_from(&columns, &some), &graph, &some);
        }
    });
}

#[test]
fn a_deep_graph_reads_back_a_few_scalars_for_each_level() {
    let (graph, sources) = (layers(40, 3), [0, 4, 119]);
    for ctx in fresh_contexts() {
        let ours = graph.upload(&ctx, Layout::BY_ROWS);
        let centrality = betweenness_from(&ours, &sources);
        assert!(ctx.stats().bytes_downloaded < 40 * 400, "{:?}", ctx.stats());
        assert_centrality(centrality, &graph, &sources);
    }
}

#[test]
fn a_long_path_takes_few_launches() {
    const LEN: usize = 10_000;
    let path = Matrix::new((LEN, LEN), (1..LEN).map(|to| (to - 1, to, 0)));
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = open(builder(schedule).work_group_size(16).grain(2048));
        let found = betweenness_from::<f64>(&path.upload(&ctx, Layout::BY_ROWS), &[0]);
        assert!(ctx.stats().launches < 60, "{:?}", ctx.stats());
        let beyond = |v| Some(if v == 0 { 0.0 } else { (LEN - 1 - v) as f64 });
        Vector::from_fn(LEN, beyond).assert_is(found, schedule);
    }
}

#[test]
fn more_paths_than_a_float_can_count_are_still_shared_out() {
    // 4⁵¹⁹ paths reach the last layer, and each vertex has a quarter of those that pass its layer.
    let graph = layers(520, 4).upload(&contexts()[0], Layout::BY_ROWS);
    let centrality = betweenness_from::<f64>(&graph, &[0]).unwrap();
    let beyond = |v: usize| if v < 4 { 0.0 } else { (519 - v / 4) as f64 };
    let expected = Vec::from_iter((0..2080).map(|v| (v, beyond(v))));
    assert_eq!(centrality.to_pairs().unwrap(), expected);
}

#[test]
fn counts_of_very_different_sizes_may_share_a_level() {
    // Beside 3⁹⁹ paths through the layers runs a single one, and both lead to the last vertex.
    let lone = (300..400).map(|to| (if to == 300 { 0 } else { to - 1 }, to, 0));
    let joining = [(297, 399, 0), (298, 399, 0)];
    let edges = layers(100, 3).triplets().into_iter().chain(lone);
    let graph = Matrix::new((400, 400), edges.chain(joining));
    for ctx in contexts() {
        let graph = graph.upload(&ctx, Layout::BY_ROWS);
        let plain = betweenness_from::<f64>(&graph, &[0, 200]).unwrap();
        let scaled = betweenness_from::<f32>(&graph, &[0, 200]).unwrap();
        let [plain, scaled] = [plain.to_pairs().unwrap(), widened(scaled)];
        assert_eq!(plain.len(), scaled.len());
        for ((v, plain), (_, scaled)) in plain.into_iter().zip(scaled) {
            assert!((scaled - plain).abs() <= 1e-4 * plain + 1e-9, "{v}: {scaled} is not {plain}");
        }
    }
}

fn widened(centrality: ClVector<f32>) -> Vec<(usize, f64)> {
    let pairs = centrality.to_pairs().unwrap().into_iter();
    pairs.map(|(v, share)| (v, share.into())).collect()
}

#[test]
fn bad_arguments_are_errors() {
    let [ctx, _] = contexts();
    let wide = ClMatrix::<i32>::empty(&ctx, (2, 3)).unwrap();
    assert_error!(betweenness::<f64>(&wide), Error::NotSquare { .. });
    let graph = layers(2, 4).upload(&ctx, Layout::BY_ROWS);
    assert_error!(betweenness_from::<f64>(&graph, &[0, 8]), Error::IndexOutOfRange { .. });
}
