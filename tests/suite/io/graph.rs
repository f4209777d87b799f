//! From a file to the device, where repeats are combined.

use sparsecl::io::{FileElement, GraphReader, Triplets};
use sparsecl::op;

use super::{assert_refused, with_file};
use crate::support::contexts;

const REPEATS: &str = "%%MatrixMarket matrix coordinate integer general\n\
                       3 3 5\n1 2 3\n2 1 5\n1 2 4\n3 3 1\n3 3 1";

#[track_caller]
fn assert_edges<T: FileElement>(undirected: bool, content: &str, expected: &[(usize, usize, T)]) {
    let reader = GraphReader::new().undirected(undirected);
    for ctx in contexts() {
        let graph = with_file("graph", content, |path| reader.read::<T>(&ctx, path)).unwrap();
        assert_eq!(graph.adjacency.to_triplets().unwrap(), expected);
    }
}

#[test]
fn an_edge_list_keeps_the_least_weight_of_a_repeated_edge() {
    let content = "7 9 4\n9 7 3\n7 9 2\n7 9 6";
    assert_edges(false, content, &[(0, 1, 2), (1, 0, 3)]);
    assert_edges(true, content, &[(0, 1, 2), (1, 0, 2)]);
}

#[test]
fn an_edge_listed_both_ways_keeps_its_own_weight_when_undirected() {
    let expected = [(0, 1, 2.5_f32), (1, 0, 2.5), (1, 1, 4.0)];
    assert_edges(true, "1 2 2.5\n2 1 2.5\n2 2 4", &expected);
}

#[test]
fn matrix_market_repeats_are_summed_before_mirroring() {
    assert_edges(false, REPEATS, &[(0, 1, 7), (1, 0, 5), (2, 2, 2)]);
    assert_edges(true, REPEATS, &[(0, 1, 5), (1, 0, 5), (2, 2, 2)]);
    let symmetric = "%%MatrixMarket matrix coordinate integer symmetric\n2 2 2\n2 1 3\n2 1 4";
    assert_edges(true, symmetric, &[(0, 1, 7), (1, 0, 7)]);
}

#[test]
fn complex_numbers_and_booleans_combine_too() {
    let content = "%%MatrixMarket matrix coordinate complex general\n\
                   2 2 3\n1 2 1 2\n1 2 0 0\n2 1 1 -5";
    assert_edges(
        false,
        content,
        &[(0, 1, (1.0_f32, 2.0_f32)), (1, 0, (1.0, -5.0))],
    );
    assert_edges(
        true,
        content,
        &[(0, 1, (1.0_f32, -5.0_f32)), (1, 0, (1.0, -5.0))],
    );
    assert_edges(false, content, &[(0, 1, true), (1, 0, true)]);
}

#[test]
fn the_caller_may_combine_repeats_otherwise() {
    let reader = GraphReader::new().undirected(true);
    for ctx in contexts() {
        let last = op!(|_earlier: i32, later: i32| later);
        let graph = with_file("a", REPEATS, |path| reader.read_with(&ctx, path, &last)).unwrap();
        let edges = graph.adjacency.to_triplets().unwrap();
        assert_eq!(edges, [(0, 1, 4), (1, 0, 4), (2, 2, 1)]);
        assert_eq!(graph.vertices.index_of("3"), Some(2));
    }
}

#[test]
fn an_integer_sum_that_overflows_is_an_error() {
    let entries = vec![(0, 0, i32::MAX), (0, 0, 1)];
    let triplets = Triplets {
        shape: (1, 1),
        entries,
    };
    for ctx in contexts() {
        let error = triplets.to_matrix(&ctx).unwrap_err().to_string();
        assert!(error.contains("does not fit in i32"), "{error}");
        let text = "%%MatrixMarket matrix coordinate integer general\n1 1 2\n1 1 2147483647\n1 1 1";
        crate::support::assert_error!(
            GraphReader::new().read::<i32>(&ctx, sparsecl::io::Input::stream("a", text.as_bytes())),
            sparsecl::Error::InvalidFile { .. },
            "a: the sum at a repeated position does not fit in i32"
        );
    }
}

#[test]
fn a_matrix_market_file_must_be_square_and_have_its_banner() {
    let read = |name, content| {
        with_file(name, content, |path| {
            GraphReader::new().read_edges::<bool>(path)
        })
    };
    let wide = "% note\n%MatrixMarket matrix coordinate real general\n2 3 0";
    assert_refused(read("a.txt", wide), 3, "2×3");
    assert_refused(read("a.MTX", "2 2 1\n1 2 5"), 1, "banner");
}
