use sparsecl::Error;
use sparsecl::algorithm::PageRank;
use sparsecl::prelude::*;

use super::graphs;
use crate::model::strategy::{check, skewed_square, small_axis, small_integer};
use crate::model::{Layout, Matrix};
use crate::support::{assert_error, contexts};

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
    assert_error!(PageRank::new().run::<f64>(&wide), Error::NotSquare { .. });
    for (settings, culprit) in [
        (PageRank::new().damping(1.5), "damping"),
        (PageRank::new().damping(f64::NAN), "damping"),
        (PageRank::new().damping(1.0), "damping"),
        (PageRank::new().tolerance(0.0), "tolerance"),
        (PageRank::new().tolerance(f64::NAN), "tolerance"),
    ] {
        let error = settings.run::<f64>(&square).unwrap_err();
        assert!(matches!(error, Error::InvalidArgument { name, .. } if name == culprit));
    }
}
