use sparsecl::Error;
use sparsecl::algorithm::{betweenness, betweenness_from};
use sparsecl::prelude::*;

use super::graphs;
use crate::model::strategy::{check, small_axis};
use crate::model::{Layout, Matrix};
use crate::support::{assert_error, contexts, fresh_contexts};

/// The distance to each vertex that `source` reaches, and the number of shortest paths.
fn shortest_paths(graph: &Matrix<i32>, source: usize) -> Vec<Option<(usize, f64)>> {
    let (mut found, mut queue) = (vec![None; graph.shape.0], vec![source]);
    found[source] = Some((0, 1.0));
    let mut next = 0;
    while let Some(&from) = queue.get(next) {
        let (distance, paths) = found[from].unwrap();
        for (&(_, to), _) in graph.entries.range((from, 0)..(from + 1, 0)) {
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

/// By the definition, rather than by Brandes's recurrence.
#[track_caller]
fn assert_centrality(
    found: sparsecl::Result<ClVector<f64>>,
    graph: &Matrix<i32>,
    sources: &[usize],
) {
    let vertices = graph.shape.0;
    let paths: Vec<_> = (0..vertices)
        .map(|from| shortest_paths(graph, from))
        .collect();
    let found = found.unwrap().to_pairs().unwrap();
    assert_eq!(found.len(), vertices);
    for (v, found) in found {
        let share = |s: usize, t: usize| {
            let (whole, before, after) = (paths[s][t]?, paths[s][v]?, paths[v][t]?);
            (s != v && t != v && before.0 + after.0 == whole.0)
                .then(|| before.1 * after.1 / whole.1)
        };
        let shares = sources
            .iter()
            .flat_map(|&s| (0..vertices).filter_map(move |t| share(s, t)));
        let expected: f64 = shares.sum();
        assert!(
            (found - expected).abs() <= 1e-10 * expected,
            "{v}: {found} is not {expected}"
        );
    }
}

/// Layers of `width` vertices, each joined to all of the next.
fn layers(count: usize, width: usize) -> Matrix<i32> {
    let side = count * width;
    Matrix::from_fn((side, side), |i, j| {
        (j / width == i / width + 1).then_some(0)
    })
}

#[test]
fn centrality_agrees_with_its_definition() {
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
fn bad_arguments_and_uncountable_paths_are_errors() {
    let [ctx, _] = contexts();
    let wide = ClMatrix::<i32>::empty(&ctx, (2, 3)).unwrap();
    assert_error!(betweenness::<f64>(&wide), Error::NotSquare { .. });
    let graph = layers(520, 4).upload(&ctx, Layout::BY_ROWS);
    assert_error!(
        betweenness_from::<f64>(&graph, &[0, 2080]),
        Error::IndexOutOfRange { .. }
    );
    assert_error!(
        betweenness_from::<f64>(&graph, &[0]),
        Error::InvalidArgument { name: "graph", .. }
    );
}
