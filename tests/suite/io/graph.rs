//! From a file to the device, where repeats are combined.

use sparsecl::io::{FileElement, GraphReader, Merge, Triplets};
use sparsecl::op;

use super::{assert_refused, with_file};
use crate::support::contexts;

const REPEATS: &str = "%%MatrixMarket matrix coordinate integer general\n\
                       3 3 5\n1 2 3\n2 1 5\n1 2 4\n3 3 1\n3 3 1";

fn read<T: FileElement>(
    reader: &GraphReader,
    content: &str,
) -> sparsecl::Result<Vec<(usize, usize, T)>> {
    let [on_cpu, on_gpu] = contexts().map(|ctx| {
        with_file("graph", content, |path| reader.read::<T>(&ctx, path))?.adjacency.to_triplets()
    });
    assert_eq!(on_cpu.as_ref().ok(), on_gpu.as_ref().ok());
    on_cpu
}

#[track_caller]
fn assert_edges<T: FileElement>(undirected: bool, content: &str, expected: &[(usize, usize, T)]) {
    let reader = GraphReader::new().undirected(undirected).default_merge(Merge::Min);
    assert_eq!(read::<T>(&reader, content).unwrap(), expected);
}

#[test]
fn a_repeated_weight_means_what_the_caller_says() {
    let content = "7 9 4\n9 7 3\n7 9 2\n7 9 6\n9 7 4";
    let rules = [
        (Merge::Sum, [12, 7, 15]),
        (Merge::Min, [2, 3, 2]),
        (Merge::Max, [6, 4, 6]),
        (Merge::First, [4, 3, 4]),
        (Merge::Last, [6, 4, 4]),
    ];
    for (rule, [there, back, both]) in rules {
        for (undirected, expected) in
            [(false, [(0, 1, there), (1, 0, back)]), (true, [(0, 1, both), (1, 0, both)])]
        {
            let reader = GraphReader::new().undirected(undirected).merge(rule);
            assert_eq!(read::<i32>(&reader, content).unwrap(), expected, "{rule:?}");
            let on_host = with_file("a", content, |path| reader.read_edges(path));
            assert_eq!(on_host.unwrap().0.entries, expected, "{rule:?}");
        }
    }
}

#[test]
fn a_repeated_weight_of_unknown_meaning_is_an_error() {
    let cases = [(false, "a b 4\na b 4"), (false, "a b 4\na b 5"), (true, "a b 4\nb a 5")];
    for (undirected, content) in cases {
        let error = read::<i32>(&GraphReader::new().undirected(undirected), content);
        let error = error.unwrap_err().to_string();
        assert!(error.contains("from `a` to `b`") && error.contains("--merge"), "{error}");
    }
    let once = [(0, 1, 1)];
    assert_eq!(read::<i32>(&GraphReader::new(), "a b\na b").unwrap(), once);
    assert_eq!(
        read::<i32>(&GraphReader::new().default_merge(Merge::Sum), "a b\na b").unwrap(),
        once
    );
    assert_eq!(
        read::<i32>(&GraphReader::new().merge(Merge::Sum), "a b\na b").unwrap(),
        [(0, 1, 2)]
    );
}

#[test]
fn an_edge_listed_both_ways_with_one_weight_is_one_edge() {
    let (reader, content) = (GraphReader::new().undirected(true), "1 2 25\n2 1 25\n2 2 4");
    let expected = [(0, 1, 25), (1, 0, 25), (1, 1, 4)];
    assert_eq!(read::<i32>(&reader, content).unwrap(), expected);
    assert_eq!(read::<i32>(&reader.clone().merge(Merge::Sum), content).unwrap(), expected);
    let (edges, _) = with_file("a", content, |path| reader.read_edges(path)).unwrap();
    assert_eq!(edges.entries, expected);
}

#[test]
fn a_dense_arrays_zeros_are_entries_but_no_edges() {
    let content = "%%MatrixMarket matrix array integer general\n2 2\n0 3 0 0";
    assert_eq!(read::<i32>(&GraphReader::new(), content).unwrap(), [(1, 0, 3)]);
    assert_eq!(read::<i32>(&GraphReader::new().rectangular(true), content).unwrap().len(), 4);
}

#[test]
fn matrix_market_repeats_are_summed_before_mirroring() {
    assert_eq!(
        read::<i32>(&GraphReader::new(), REPEATS).unwrap(),
        [(0, 1, 7), (1, 0, 5), (2, 2, 2)]
    );
    assert_eq!(
        read::<i32>(&GraphReader::new().merge(Merge::Max), REPEATS).unwrap(),
        [(0, 1, 4), (1, 0, 5), (2, 2, 1)]
    );
    assert_edges(true, REPEATS, &[(0, 1, 5), (1, 0, 5), (2, 2, 2)]);
    let symmetric = "%%MatrixMarket matrix coordinate integer symmetric\n2 2 2\n2 1 3\n2 1 4";
    assert_edges(true, symmetric, &[(0, 1, 7), (1, 0, 7)]);
}

#[test]
fn complex_numbers_and_booleans_combine_too() {
    let content = "%%MatrixMarket matrix coordinate complex general\n\
                   2 2 3\n1 2 1 2\n1 2 0 0\n2 1 1 -5";
    assert_edges(false, content, &[(0, 1, (1.0_f32, 2.0_f32)), (1, 0, (1.0, -5.0))]);
    assert_edges(true, content, &[(0, 1, (1.0_f32, -5.0_f32)), (1, 0, (1.0, -5.0))]);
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
    let triplets = Triplets { shape: (1, 1), entries };
    for ctx in contexts() {
        let error = triplets.to_matrix(&ctx).unwrap_err().to_string();
        assert!(error.contains("does not fit in i32"), "{error}");
        let text = "%%MatrixMarket matrix coordinate integer general\n1 1 2\n1 1 2147483647\n1 1 1";
        crate::support::assert_error!(
            GraphReader::new().read::<i32>(&ctx, sparsecl::io::Input::stream("a", text.as_bytes())),
            sparsecl::Error::InvalidFile { .. },
            "a: the sum of the repeats from `1` to `1` does not fit in i32"
        );
    }
}

#[test]
fn a_matrix_market_file_must_be_square_and_have_its_banner() {
    let read = |name, content| {
        with_file(name, content, |path| GraphReader::new().read_edges::<bool>(path))
    };
    let wide = "% note\n%MatrixMarket matrix coordinate real general\n2 3 0";
    assert_refused(read("a.txt", wide), 3, "2×3");
    assert_refused(read("a.MTX", "2 2 1\n1 2 5"), 1, "banner");
}
