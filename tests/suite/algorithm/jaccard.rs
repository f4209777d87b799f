use proptest::sample::select;
use sparsecl::Error;
use sparsecl::algorithm::{jaccard, jaccard_top_k};
use sparsecl::prelude::*;

use super::graphs;
use crate::model::strategy::{check, small_axis};
use crate::model::*;
use crate::support::{assert_error, contexts};

#[test]
fn similarities_follow_the_model() {
    check(16, (graphs(small_axis()), select(&[0, 1, 3, usize::MAX][..])), |(graph, k)| {
        let ([cpu, gpu], on_edges, best) = (contexts(), graph.jaccard(), graph.jaccard_top_k(k));
        let on_gpu = (Layout::BY_ROWS, graph.upload(&gpu, Layout::BY_ROWS));
        for (layout, uploaded) in graph.every_layout(&cpu).into_iter().chain([on_gpu]) {
            on_edges.assert_is(jaccard(&uploaded), layout);
            best.assert_is(jaccard_top_k(&uploaded, k), (layout, k));
        }
    });
}

#[test]
fn the_neighbours_of_a_hub_miss_none_of_their_best() {
    const LEN: usize = 400;
    let spokes = (2..LEN).map(|v| (usize::from(v % 8 == 0), v, 0));
    let chords = (2..LEN).filter(|v| v % 5 < 3).map(|v| (v, 2 + v * v % 397, 0));
    let graph = Matrix::new((LEN, LEN), spokes.chain(chords).chain([(0, 1, 0), (0, 8, 0)]));
    for k in [1, 4] {
        let expected = graph.jaccard_top_k(k);
        for ctx in contexts() {
            expected.assert_is(jaccard_top_k(&graph.upload(&ctx, Layout::BY_ROWS), k), k);
        }
    }
}

#[test]
fn a_graph_must_be_square() {
    let wide = ClMatrix::<i32>::empty(&contexts()[0], (2, 3)).unwrap();
    assert_error!(jaccard::<f64>(&wide), Error::NotSquare { .. });
    assert_error!(jaccard_top_k::<f64>(&wide, 1), Error::NotSquare { .. });
}
