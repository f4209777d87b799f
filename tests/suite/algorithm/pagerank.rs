use sparsecl::Error;
use sparsecl::algorithm::PageRank;
use sparsecl::prelude::*;

use super::graphs;
use crate::model::strategy::{check, skewed_square, small_axis, small_integer};
use crate::model::*;
use crate::support::{assert_error, contexts};

#[track_caller]
fn assert_ranks(ranks: sparsecl::Result<ClVector<f64>>, expected: &[f64], tolerance: f64) {
    let ranks = ranks.unwrap().to_pairs().unwrap();
    assert_eq!(ranks.len(), expected.len());
    let distance: f64 = ranks.iter().map(|&(i, rank)| (rank - expected[i]).abs()).sum();
    assert!(distance <= tolerance, "{ranks:?} is not {expected:?}");
}

#[test]
fn pagerank_spreads_the_rank_of_dangling_vertices() {
    let [ctx, _] = contexts();
    check(24, graphs(small_axis()), |graph| {
        let expected = graph.map_values(|_| 1).pagerank(0.7, 5);
        for layout in Layout::BOTH_WAYS {
            let settings = PageRank::new().damping(0.7).iterations(5);
            assert_ranks(settings.run(&graph.upload(&ctx, layout)), &expected, 1e-12);
        }
    });
}

#[test]
fn pagerank_converges_and_ends_even_below_rounding() {
    let model = skewed_square(60, 200, small_integer);
    let model = Matrix::new(model.shape, model.triplets().into_iter().filter(|t| t.0 > 9));
    let limit = model.map_values(|_| 1).pagerank(0.85, 300);
    for ctx in contexts() {
        let graph = model.upload(&ctx, Layout::BY_ROWS);
        assert_ranks(PageRank::default().run(&graph), &limit, 1e-8);
        assert_ranks(PageRank::new().tolerance(1e-30).run(&graph), &limit, 1e-13);
        assert_ranks(PageRank::new().damping(0.0).run(&graph), &[1.0 / 60.0; 60], 1e-13);
    }
}

#[test]
fn weights_share_a_rank_out_and_a_total_of_zero_dangles() {
    check(16, graphs(small_axis()), |graph| {
        let graph = graph.map_values(|weight| weight.max(0));
        let expected = graph.pagerank(0.7, 5);
        let settings = PageRank::new().damping(0.7).weighted().iterations(5);
        for ctx in contexts() {
            for layout in Layout::BOTH_WAYS {
                assert_ranks(settings.run(&graph.upload(&ctx, layout)), &expected, 1e-12);
            }
        }
    });
}

#[test]
fn jumps_and_stranded_rank_go_to_the_seeds() {
    check(12, graphs(small_axis()), |graph| {
        let (graph, vertices) = (graph.map_values(|weight| weight.max(0)), graph.shape.0);
        let seed = |row, v: usize| v.is_multiple_of(7 + 20 * row).then_some(1.0 + v as f64);
        let seeds = Matrix::from_fn((vertices.min(3), vertices), seed);
        let settings = PageRank::new().damping(0.7).iterations(5);
        let of_row = |graph: &Matrix<i32>, row| {
            let seeds = Vec::from_iter((0..vertices).map(|v| seed(row, v).unwrap_or(0.0)));
            graph.personalised_pagerank(&seeds, 0.7, 5)
        };
        for (ctx, layout) in contexts().iter().zip(Layout::BOTH_WAYS) {
            let (uploaded, all) = (graph.upload(ctx, layout), seeds.upload(ctx, Layout::BY_ROWS));
            let weighted = settings.clone().weighted().personalised(&uploaded, &all).unwrap();
            for row in 0..seeds.shape.0 {
                assert_ranks(weighted.row(row), &of_row(&graph, row), 1e-12);
                let single = settings.personalised(&uploaded, &all.row(row).unwrap());
                assert_ranks(single, &of_row(&graph.map_values(|_| 1), row), 1e-12);
            }
        }
    });
}

#[test]
fn every_ranking_converges_and_needs_a_seed() {
    let [ctx, _] = contexts();
    let model = Matrix::from_fn((9, 9), |i, j| (i > 0 && j == i % 8 + 1).then_some(1));
    let graph = model.upload(&ctx, Layout::BY_ROWS);
    let rank = |width, seeds: &[_]| {
        let seeds = ClMatrix::from_triplets(&ctx, (2, width), seeds.iter().copied())?;
        PageRank::new().personalised(&graph, &seeds)?.row(1)
    };
    // The first ranking is at rest from the start.
    let limit =
        model.personalised_pagerank(&[0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], 0.85, 300);
    assert_ranks(rank(9, &[(0, 0, 1.0), (1, 1, 1e300)]), &limit, 1e-8);
    for bad in [0.0, -1.0, f64::NAN] {
        assert_error!(
            rank(9, &[(0, 0, 1.0), (1, 1, bad)]),
            Error::InvalidArgument { name: "seeds", .. }
        );
    }
    assert_error!(rank(8, &[(0, 0, 1.0), (1, 1, 1.0)]), Error::ShapeMismatch { .. });
}

/// Vertex 0 has weights of 9 to 1, and the others link back to it.
fn assert_nine_to_one<R: Float, T: Number>(weights: [T; 4]) {
    let edges = [(0, 1), (0, 2), (1, 0), (2, 0)].into_iter().zip(weights);
    let edges = edges.map(|((from, to), weight)| (from, to, weight));
    let graph = ClMatrix::from_triplets(&contexts()[0], (3, 3), edges).unwrap();
    let ranks = PageRank::new().weighted().run::<R>(&graph).unwrap();
    assert_eq!(ranks.nnz(), 3);
    for (vertex, rank) in ranks.to_pairs().unwrap() {
        let expected = [0.486_486, 0.422_162, 0.091_351][vertex];
        let error = (rank.to_f64().unwrap() - expected).abs();
        assert!(error < 1e-5, "{weights:?} give {vertex} a rank of {rank}");
    }
}

#[test]
fn the_scale_of_a_vertex_s_weights_does_not_matter() {
    let (least, most) = (f64::from_bits(1), f64::MAX);
    for weights in
        [[9.0, 1.0, 1.0, 1.0], [most, most / 9.0, least, 1.0], [9.0 * least, least, most, least]]
    {
        assert_nine_to_one::<f64, _>(weights);
        assert_nine_to_one::<f32, _>(weights);
    }
    assert_nine_to_one::<f64, _>([i32::MAX, i32::MAX / 9, 1, 1]);
}

#[test]
fn weights_that_are_no_strengths_are_errors() {
    let [ctx, _] = contexts();
    for weight in [-0.5, f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let graph = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 0, 2.0), (0, 1, weight)]).unwrap();
        assert_error!(
            PageRank::new().weighted().run::<f64>(&graph),
            Error::InvalidArgument { .. },
            format!(
                "invalid weights: one is {weight}, but PageRank needs them finite and not negative"
            )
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
