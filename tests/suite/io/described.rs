//! Files that say what they hold: Gephi's, KONECT's, SNAP's, DIMACS's, PACE's and METIS's.

use sparsecl::Result;
use sparsecl::io::{GraphReader, Triplets};

use super::edge_list::{assert_all_read_as, read_with};
use super::{assert_refused, with_file};

fn read(name: &str, content: &str) -> Result<Triplets<u8>> {
    Ok(with_file(name, content, |path| GraphReader::new().read_edges(path))?.0)
}

#[test]
fn a_file_may_declare_its_edges_undirected() {
    let files = [
        "Source,Target,Type,Weight\n1,2,Undirected,5",
        "source;target;weight;type\n1;2;5;undirected\n2;1;5;undirected",
        "% sym weighted\n% 1 2 2\n1 2 5 1500000000",
        "# Undirected graph: ../../data/friends.txt\n1 2 5",
        "Undirected graph\n1 2 5",
        "# Roads\n# undirected\n1 2 5",
        "Source,Target,Type,Weight\n1,2,Mutual,5",
        "c two towns\np edge 2 1\ne 1 2 5",
        "p edge 2 1\ne 1 2 5\ne 2 1 5",
    ];
    assert_all_read_as("1>2:5 2>1:5", &files);
    let directed = ["% asym posweighted\n1 2 5", "p max 2 1\nn 1 s\nn 2 t\na 1 2 5"];
    assert_all_read_as("1>2:5", &directed);
    let mixed = "Source,Target,Type\n1,2,Directed\n2,3,Undirected\n3,2,Undirected";
    assert_all_read_as("1>2:1 2>3:1 3>2:1", &[mixed]);
}

#[test]
fn konects_bipartite_graph_is_only_a_matrix() {
    let content = "% bip unweighted\n1 1\n1 2";
    let error = read("out.a", content).unwrap_err().to_string();
    assert!(error.contains("--bipartite"), "{error}");
    let matrix = read_with(GraphReader::new().rectangular(true), content);
    assert_eq!(matrix.unwrap(), "1>1:1 1>2:1");
    assert_refused(read("out.a", "% sym dynamic\n1 2 -1 7"), 1, "removed");
}

#[test]
fn numbered_vertices_need_no_edges() {
    let (shape, entries) = ((4, 4), vec![(0, 2, 1), (2, 0, 1)]);
    let files = [
        ("a.gr", "c first\np tw 4 1\nc second\n1 3"),
        ("a.graph", "% note\n4 1\n3\n% between\n\n1\n\n"),
        ("a.GRAPH.gz", "4 1 11 2\n7 7 3 1\n8 8\n9 9 1 1\n6 6"),
        ("a.graph", "4\t1\n3\n\n1"),
        ("a.metis", "4 1 100\n5 3\n5\n5 1\n5"),
    ];
    for (name, content) in files {
        let file = read(name, content).unwrap();
        assert_eq!((file.shape, &file.entries), (shape, &entries), "{content}");
    }
}

#[test]
fn a_file_that_breaks_its_own_promise_is_refused() {
    let cases = [
        ("a.gr", "p sp 3 2\na 1 2 5", 2, "promises 2 edges"),
        ("a.gr", "p sp 3 1\na 1 4 5", 2, "vertex `4` is out of range"),
        ("a.gr", "p min 3 1\na 1 2 0 9 5", 2, "expected"),
        ("a.gr", "p hs 3 1\n1 2 3", 1, "no graph"),
        ("a.graph", "2 1\n2\n1\n1", 4, "promises 2 vertices"),
        ("a.graph", "3 1\n2\n3\n", 3, "promises 1 edges"),
        ("a.graph", "2 1 1\n2\n1 5", 2, "no weight"),
        ("a.graph", "1 2\n2 3", 2, "--columns 1,2"),
    ];
    for (name, content, line, cause) in cases {
        assert_refused(read(name, content), line, cause);
    }
    assert_eq!(read("a.graph", "1\t2\n").unwrap().entries, [(0, 1, 1)]);
}
