use proptest::strategy::Strategy;
use sparsecl::algorithm::{bfs, bfs_from_any, bfs_from_each, bfs_parents};
use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::graphs;
use crate::model::strategy::{any_axis, check, skewed_square, small_axis, small_integer};
use crate::model::*;
use crate::support::{assert_error, builder, contexts, fresh_contexts, open};

#[test]
fn bfs_gives_the_levels() {
    let with_a_vertex = graphs(any_axis()).prop_filter("no vertex", |graph| graph.shape.0 > 0);
    check(24, with_a_vertex, |graph| {
        let source = graph.entries.keys().last().map_or(0, |edge| edge.0);
        let expected = graph.bfs(&[source]);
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
    for (schedule, push) in [(Schedule::Cpu, "accumulate"), (Schedule::Gpu, "list_products")] {
        let ctx = open(builder(schedule).time_kernels(true));
        let launches = |kernel| {
            let times = ctx.kernel_times().unwrap();
            times.iter().find(|k| k.name == kernel).unwrap().launches
        };
        let graph = model.upload(&ctx, Layout::BY_ROWS);
        model.bfs(&[1]).assert_is(bfs(&graph, 1), "only rows");
        let rounds = launches("update_state");
        assert_eq!(launches(push), rounds);
        _ = graph.to_format(Format::Csc).unwrap();
        model.bfs(&[1]).assert_is(bfs(&graph, 1), "both orientations");
        // On a CPU, rounds that pull need no product.
        let pushes = if schedule == Schedule::Cpu { 0..1 } else { 1..rounds };
        assert!(pushes.contains(&(launches(push) - rounds)));
    }
}

#[test]
fn a_parent_is_the_lowest_vertex_one_level_up() {
    let with_a_vertex = graphs(small_axis()).prop_filter("no vertex", |graph| graph.shape.0 > 0);
    check(24, with_a_vertex, |graph| {
        let source = graph.shape.0 / 2;
        let expected = graph.bfs_parents(source);
        for ctx in contexts() {
            for layout in Layout::BOTH_WAYS {
                expected.assert_is(bfs_parents(&graph.upload(&ctx, layout), source), layout);
            }
        }
    });
}

#[test]
fn many_sources_give_the_nearest_or_a_row_each() {
    check(16, graphs(small_axis()), |graph| {
        let vertices = graph.shape.0;
        let sources: Vec<_> = (0..vertices).rev().step_by(29).chain(0..vertices.min(1)).collect();
        let (nearest, each) = (graph.bfs(&sources), graph.bfs_from_each(&sources));
        for ctx in contexts() {
            let graph = graph.upload(&ctx, Layout::BY_ROWS);
            nearest.assert_is(bfs_from_any(&graph, &sources), &sources);
            each.assert_is(bfs_from_each(&graph, &sources), &sources);
        }
    });
}

#[test]
fn searches_of_a_long_thin_graph_share_their_launches() {
    let ladder = (2..600).flat_map(|to| [(to - 2, to, 0), (to, to - 2, 0), (to, to ^ 1, 0)]);
    let (model, sources) =
        (Matrix::new((600, 600), ladder), Vec::from_iter((0..16).map(|s| 37 * s)));
    for ctx in fresh_contexts() {
        let (graph, before) = (model.upload(&ctx, Layout::BY_ROWS), ctx.stats());
        let each = bfs_from_each(&graph, &sources);
        let (together, before) = ((ctx.stats() - before).launches, ctx.stats());
        sources.iter().for_each(|&source| _ = bfs(&graph, source).unwrap());
        let apart = (ctx.stats() - before).launches;
        assert!(2 * together < apart, "{together} launches, and {apart} apart");
        model.bfs_from_each(&sources).assert_is(each, "the ladder");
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
    assert_error!(bfs_parents(&square, 1 << 32), Error::IndexOutOfRange { .. });
    assert_error!(bfs_from_each(&square, &[0, 2]), Error::IndexOutOfRange { .. });
}
