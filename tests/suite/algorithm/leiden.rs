use proptest::sample::select;
use sparsecl::algorithm::{Leiden, modularity};
use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::graphs;
use super::trees::regular_graphs;
use crate::model::strategy::{check, small_axis};
use crate::model::*;
use crate::support::{assert_error, builder, contexts, open};

/// The labels, once each is shown to be the smallest vertex of a connected community.
#[track_caller]
fn connected(graph: &Matrix<i32>, labels: sparsecl::Result<ClVector<u32>>) -> Vector<u32> {
    let labels = Vector::from_dense(&labels.unwrap().to_vec().unwrap());
    assert_eq!(graph.filter(|i, j| labels.get(i) == labels.get(j)).components(), labels);
    labels
}

/// Each edge once, at a weight of 1.
fn unweighted(graph: &Matrix<i32>) -> Matrix<i32> {
    graph.map2(&graph.t(), |l, r| l.or(r).and(Some(1))).filter(|i, j| i <= j)
}

/// Cliques in a ring, each with one edge to the next.
fn ring(cliques: usize, size: usize) -> Matrix<i32> {
    let vertices = cliques * size;
    let inner = (0..vertices).flat_map(|i| (i - i % size..i).map(move |j| (i, j, 1)));
    let bridges = (0..cliques).map(|c| (c * size, (c * size + size + 1) % vertices, 1));
    Matrix::new((vertices, vertices), inner.chain(bridges))
}

#[test]
fn communities_are_connected_and_the_same_in_every_layout() {
    check(12, (graphs(small_axis()), select(&[0.5, 1.0, 3.0][..])), |(graph, resolution)| {
        let ([cpu, gpu], leiden) = (contexts(), Leiden::new().resolution(resolution));
        let run = |ctx, layout| connected(&graph, leiden.run(&graph.upload(ctx, layout)));
        let labels = run(&cpu, Layout::BY_ROWS);
        for layout in [Layout::BY_ROWS, Layout::BY_COLUMNS, Layout::Plain(Storage::Dense)] {
            assert_eq!(run(&cpu, layout), labels);
        }
        let quality = |labels: &_| unweighted(&graph).modularity(labels, resolution);
        let alone = Vector::from_fn(labels.len, |vertex| Some(vertex as u32));
        let floor = quality(&alone).max(quality(&graph.components())) - 0.01;
        for labels in [labels, run(&gpu, Layout::BY_ROWS)] {
            assert!(quality(&labels) >= floor, "{} is below {floor}", quality(&labels));
        }
    });
}

#[test]
fn the_resolution_sets_the_size_of_the_communities() {
    let (graph, [ctx, _]) = (ring(30, 5), contexts());
    let uploaded = graph.upload(&ctx, Layout::BY_ROWS);
    for seed in 0..4 {
        let at = |resolution| {
            connected(&graph, Leiden::new().seed(seed).resolution(resolution).run(&uploaded))
        };
        assert_eq!(at(0.0), Vector::from_fn(150, |_| Some(0)));
        assert_eq!(at(3.0), Vector::from_fn(150, |v| Some(v as u32 / 5 * 5)));
        assert_eq!(at(1e300), Vector::from_fn(150, |v| Some(v as u32)));
        // Cliques give 0.876, and the best pairs of them 0.888.
        assert!(graph.modularity(&at(1.0), 1.0) > 0.883);
    }
}

#[test]
fn a_pair_is_joined_whatever_the_seed() {
    let pair = Matrix::new((3, 3), [(2, 1, 0)]).upload(&contexts()[0], Layout::BY_ROWS);
    for seed in 0..40 {
        Vector::from_dense(&[0, 1, 1]).assert_is(Leiden::new().seed(seed).run(&pair), seed);
    }
}

#[test]
fn weights_decide_at_any_scale_and_zero_joins_nothing() {
    let [ctx, _] = contexts();
    for unit in [1e-300, 1.0, 1e307] {
        let weights = [(0, 1, 1.0), (1, 2, 9.0), (2, 3, 1.0), (3, 0, 9.0), (3, 4, 0.0)];
        let graph =
            ClMatrix::from_triplets(&ctx, (5, 5), weights.map(|(i, j, w)| (i, j, w * unit)));
        Vector::from_dense(&[0, 1, 1, 0, 4])
            .assert_is(Leiden::new().weighted().run(&graph.unwrap()), unit);
    }
}

#[test]
fn modularity_follows_its_definition() {
    check(16, graphs(small_axis()), |graph| {
        let labels = Vector::from_fn(graph.shape.0, |v| Some(u32::MAX - v as u32 % 3 * 1000));
        let (weights, leiden) =
            (graph.map_values(i32::abs), Leiden::new().weighted().resolution(0.7));
        let once = weights.filter(|i, j| i <= j);
        let both_ways = once.map2(&once.t(), Option::or);
        // A random matrix that is symmetric by chance holds each edge both ways too.
        let edges = if weights == weights.t() { &once } else { &weights };
        for ctx in contexts() {
            let (on, given) =
                (|model: &Matrix<i32>| model.upload(&ctx, Layout::BY_ROWS), labels.dense(&ctx));
            for (found, expected) in [
                (modularity(&on(&graph), &given), unweighted(&graph).modularity(&labels, 1.0)),
                (leiden.modularity(&on(&weights), &given), edges.modularity(&labels, 0.7)),
                (leiden.modularity(&on(&both_ways), &given), once.modularity(&labels, 0.7)),
            ] {
                let found = found.unwrap();
                assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
            }
        }
    });
}

#[test]
fn regular_graphs_take_few_levels() {
    let ctx = open(builder(Schedule::Cpu).grain(4096));
    for ((name, graph), least) in regular_graphs(14_400).into_iter().zip([0.98, 0.9, -1e-9]) {
        let (uploaded, before) = (graph.upload(&ctx, Layout::BY_ROWS), ctx.stats().waits);
        let labels = connected(&graph, Leiden::new().run(&uploaded));
        let (waits, quality) = (ctx.stats().waits - before, graph.modularity(&labels, 1.0));
        assert!(waits < 1500 && quality > least, "{name}: {quality} in {waits} waits");
    }
}

#[test]
fn bad_arguments_are_errors() {
    let [ctx, _] = contexts();
    let [square, wide] = [2, 3].map(|columns| ClMatrix::<f64>::empty(&ctx, (2, columns)).unwrap());
    assert_error!(Leiden::new().run(&wide), Error::NotSquare { .. });
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let refused = Leiden::new().resolution(bad).run(&square);
        assert_error!(refused, Error::InvalidArgument { name: "resolution", .. });
        let graph = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, bad)]).unwrap();
        assert_error!(
            Leiden::new().weighted().run(&graph),
            Error::InvalidArgument { name: "weights", .. }
        );
    }
    let labelled = |labels: &[_]| modularity(&square, &ClVector::from_options(&ctx, labels)?);
    assert_error!(labelled(&[Some(0)]), Error::ShapeMismatch { .. });
    assert_error!(labelled(&[Some(0), None]), Error::InvalidArgument { name: "labels", .. });
}
