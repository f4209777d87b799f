//! Graph algorithms against sequential references.

use std::collections::VecDeque;

use proptest::strategy::Strategy;
use sparsecl::Error;
use sparsecl::algorithm::{PageRank, bfs};
use sparsecl::prelude::*;

use crate::model::strategy::{
    Axis, any_axis, check, matrix, skewed_square, small_axis, small_integer,
};
use crate::model::{Layout, Matrix, Vector};
use crate::support::{assert_error, contexts};

fn graphs(axes: impl Strategy<Value = Axis>) -> impl Strategy<Value = Matrix<i32>> {
    axes.prop_flat_map(|vertices| matrix(&vertices, &vertices, small_integer))
}

fn sequential_bfs(graph: &Matrix<i32>, source: usize) -> Vector<u32> {
    let mut levels = Vector::new(graph.shape.0, [(source, 0)]);
    let mut queue = VecDeque::from([(source, 0)]);
    while let Some((from, level)) = queue.pop_front() {
        for (&(_, to), _) in graph.entries.range((from, 0)..(from + 1, 0)) {
            levels.entries.entry(to).or_insert_with(|| {
                queue.push_back((to, level + 1));
                level + 1
            });
        }
    }
    levels
}

fn sequential_pagerank(graph: &Matrix<i32>, damping: f64, iterations: usize) -> Vec<f64> {
    let (vertices, degrees) = (graph.shape.0, graph.row_counts());
    let mut ranks = vec![1.0 / vertices as f64; vertices];
    for _ in 0..iterations {
        let dangling = (0..vertices).filter(|&vertex| degrees.get(vertex).is_none());
        let stranded: f64 = dangling.map(|vertex| ranks[vertex]).sum();
        let mut next = vec![(1.0 - damping + damping * stranded) / vertices as f64; vertices];
        for &(from, to) in graph.entries.keys() {
            next[to] += damping * ranks[from] / f64::from(degrees.entries[&from]);
        }
        ranks = next;
    }
    ranks
}

#[track_caller]
fn assert_ranks(ranks: sparsecl::Result<ClVector<f64>>, expected: &[f64], tolerance: f64) {
    let ranks = ranks.unwrap().to_pairs().unwrap();
    assert_eq!(ranks.len(), expected.len());
    let distance: f64 = ranks
        .iter()
        .map(|&(i, rank)| (rank - expected[i]).abs())
        .sum();
    assert!(distance <= tolerance, "{ranks:?} is not {expected:?}");
}

#[test]
fn bfs_gives_the_levels() {
    let with_a_vertex = graphs(any_axis()).prop_filter("no vertex", |graph| graph.shape.0 > 0);
    check(24, with_a_vertex, |graph| {
        let source = graph.entries.keys().last().map_or(0, |edge| edge.0);
        let expected = sequential_bfs(&graph, source);
        for ctx in contexts() {
            for layout in graph.layouts().into_iter().filter(|l| l.is_sparse()) {
                expected.assert_is(bfs(&graph.upload(&ctx, layout), source), layout);
            }
        }
    });
}

#[test]
fn bfs_follows_the_edges_direction_whether_it_pushes_or_pulls() {
    let model = skewed_square(2000, 20_000, small_integer);
    for ctx in contexts() {
        let graph = model.upload(&ctx, Layout::BY_ROWS);
        sequential_bfs(&model, 1).assert_is(bfs(&graph, 1), "only rows");
        graph.to_format(Format::Csc).unwrap();
        sequential_bfs(&model, 1).assert_is(bfs(&graph, 1), "both orientations");
    }
}

#[test]
fn pagerank_spreads_the_rank_of_dangling_vertices() {
    let [ctx, _] = contexts();
    check(24, graphs(small_axis()), |graph| {
        let expected = sequential_pagerank(&graph, 0.7, 5);
        for layout in Layout::BOTH_WAYS {
            let settings = PageRank::new().damping(0.7).iterations(5);
            assert_ranks(settings.run(&graph.upload(&ctx, layout)), &expected, 1e-12);
        }
    });
}

#[test]
fn pagerank_converges_and_ends_even_below_rounding() {
    let model = skewed_square(60, 200, small_integer);
    let model = Matrix::new(
        model.shape,
        model.triplets().into_iter().filter(|t| t.0 > 9),
    );
    let limit = sequential_pagerank(&model, 0.85, 300);
    for ctx in contexts() {
        let graph = model.upload(&ctx, Layout::BY_ROWS);
        assert_ranks(PageRank::new().run(&graph), &limit, 1e-8);
        assert_ranks(PageRank::new().tolerance(1e-30).run(&graph), &limit, 1e-13);
        assert_ranks(
            PageRank::new().damping(0.0).run(&graph),
            &[1.0 / 60.0; 60],
            1e-13,
        );
    }
}

#[test]
fn bad_arguments_are_errors() {
    let [ctx, _] = contexts();
    let [square, wide] = [2, 3].map(|columns| ClMatrix::<i32>::empty(&ctx, (2, columns)).unwrap());
    assert_error!(
        bfs(&wide, 0),
        Error::NotSquare { .. },
        "bfs needs a square matrix, not one of 2×3"
    );
    assert_error!(bfs(&square, 2), Error::IndexOutOfRange { .. });
    assert_error!(
        PageRank::new().run::<f64, _>(&wide),
        Error::NotSquare { .. }
    );
    for (settings, culprit) in [
        (PageRank::new().damping(1.5), "damping"),
        (PageRank::new().damping(f64::NAN), "damping"),
        (PageRank::new().damping(1.0), "damping"),
        (PageRank::new().tolerance(0.0), "tolerance"),
        (PageRank::new().tolerance(f64::NAN), "tolerance"),
    ] {
        let error = settings.run::<f64, _>(&square).unwrap_err();
        assert!(matches!(error, Error::InvalidArgument { name, .. } if name == culprit));
    }
}
