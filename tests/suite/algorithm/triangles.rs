//! Triangle counts and trusses.

use sparsecl::algorithm::{k_truss, triangle_count, triangle_count_symmetric};
use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::graphs;
use crate::model::strategy::{any_axis, check, skewed_square, small_integer};
use crate::model::*;
use crate::support::{assert_error, builder, contexts, open};

const COO: Layout = Layout::Plain(Storage::Coo);

fn check_counts(graph: &Matrix<i32>) -> u64 {
    let expected = graph.triangle_count();
    let mut symmetric = graph.t();
    symmetric.entries.extend(&graph.entries);
    for ctx in contexts() {
        assert_eq!(triangle_count(&graph.upload(&ctx, COO)).unwrap(), expected);
        for graph in [symmetric.upload(&ctx, COO), graph.upload(&ctx, COO)] {
            assert_eq!(triangle_count_symmetric(&graph).unwrap(), expected);
        }
    }
    expected
}

#[test]
fn counts_ignore_direction_and_self_loops() {
    check(24, graphs(any_axis()), |graph| _ = check_counts(&graph));
    assert_eq!(check_counts(&Matrix::new((2, 2), [(0, 0, 1), (1, 1, 1)])), 0);
}

#[test]
fn a_single_edge_without_its_opposite_is_noticed() {
    for missing in [(1, 0), (4, 2)] {
        let complete = Matrix::from_fn((5, 5), |i, j| ((i, j) != missing).then_some(0));
        for (layout, graph) in complete.every_layout(&contexts()[0]) {
            assert_eq!(triangle_count_symmetric(&graph).unwrap(), 10, "{layout:?}");
        }
    }
}

#[test]
fn only_a_graph_that_is_not_symmetric_is_merged_with_its_transpose() {
    let ctx = open(builder(Schedule::Cpu).time_kernels(true));
    for (missing, merges) in [((7, 7), false), ((7, 8), true)] {
        let complete = Matrix::from_fn((30, 30), |i, j| ((i, j) != missing).then_some(0));
        let graph = complete.upload(&ctx, Layout::BY_ROWS);
        assert_eq!(triangle_count_symmetric(&graph).unwrap(), 4060);
        let kernels = ctx.kernel_times().unwrap();
        assert_eq!(kernels.iter().any(|kernel| kernel.name.starts_with("merge_s")), merges);
    }
}

#[test]
fn hubs_are_ordered_by_degree() {
    assert!(check_counts(&skewed_square(200, 1000, small_integer)) > 1000);
}

#[test]
fn trusses_agree_with_sequential_peeling() {
    let inputs = graphs(any_axis());
    check(16, inputs, |graph| {
        for k in [0, 3, 4, 15] {
            let expected = graph.k_truss(k);
            for ctx in contexts() {
                expected.assert_is(k_truss(&graph.upload(&ctx, COO), k as usize), k);
            }
        }
    });
}

/// A tube of triangles unravels from its ends, a few edges a round, and leaves the clique beside it.
#[test]
fn a_truss_follows_a_long_chain_of_losses_in_few_launches() {
    let at = |ring: usize, step: usize| 5 + 5 * ring + step % 5;
    let clique = Matrix::from_fn((5, 5), |i, j| (i != j).then_some(0)).triplets();
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = open(builder(schedule).work_group_size(16).grain(1024));
        let launches = [3, 100, 1000].map(|rings| {
            let tube = (0..rings).flat_map(|ring| (0..5).map(move |step| (ring, step)));
            let tube = tube.flat_map(|(ring, step)| {
                let to = |(on, round)| (at(ring, step), at(ring + on, step + round), 0);
                [(0, 1), (1, 0), (1, 1)].map(to)
            });
            let side = at(rings + 1, 0);
            let graph = Matrix::new((side, side), tube.chain(clique.clone()).chain([(3, 5, 0)]));
            let expected = Matrix::new(graph.shape, clique.clone()).map_values(|_| 3);
            let (graph, before) = (graph.upload(&ctx, COO), ctx.stats());
            expected.assert_is(k_truss(&graph, 4), rings);
            assert_eq!(k_truss(&graph, usize::MAX).unwrap().nnz(), 0);
            (ctx.stats() - before).launches
        });
        assert!(launches[2] < 2 * launches[1], "{launches:?} on {schedule}");
    }
}

#[test]
fn a_graph_must_be_square() {
    let wide = ClMatrix::<i32>::empty(&contexts()[0], (2, 3)).unwrap();
    assert_error!(triangle_count(&wide), Error::NotSquare { .. });
    assert_error!(triangle_count_symmetric(&wide), Error::NotSquare { .. });
    assert_error!(k_truss(&wide, 3), Error::NotSquare { .. });
}
