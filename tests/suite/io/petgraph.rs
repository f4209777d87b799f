//! To and from `petgraph`.

use petgraph::csr::Csr;
use petgraph::graph::{DiGraph, UnGraph};
use petgraph::visit::{EdgeRef, Reversed};
use petgraph::{Directed, Undirected};
use sparsecl::Error;
use sparsecl::prelude::*;

use crate::support::{assert_error, contexts};

const EDGES: [(u32, u32, i32); 3] = [(2, 0, 0), (1, 1, 5), (1, 2, -7)];

#[test]
fn a_directed_graph_keeps_its_directions_and_its_lone_nodes() {
    let mut graph = DiGraph::<(), i32>::from_edges(EDGES);
    graph.add_node(());
    for ctx in contexts() {
        let a = ClMatrix::from_petgraph(&ctx, &graph, |w| *w).unwrap();
        assert_eq!(a.to_triplets().unwrap(), [(1, 1, 5), (1, 2, -7), (2, 0, 0)]);
        let reversed = ClMatrix::from_petgraph(&ctx, Reversed(&graph), |w| *w).unwrap();
        assert_eq!(reversed.to_triplets().unwrap(), [(0, 2, 0), (1, 1, 5), (2, 1, -7)]);

        let back: DiGraph<(), i32> = a.to_petgraph().unwrap();
        let edges = back.edge_references();
        let edges = edges.map(|e| (e.source().index(), e.target().index(), *e.weight()));
        assert_eq!((back.node_count(), edges.collect()), (4, a.to_triplets().unwrap()));
    }
}

#[test]
fn an_undirected_edge_is_two_entries_and_a_loop_is_one() {
    let graph = UnGraph::<(), i32>::from_edges(EDGES);
    let mut compressed = Csr::<(), i32, Undirected>::with_nodes(3);
    EDGES.iter().for_each(|&(i, j, w)| _ = compressed.add_edge(i, j, w));
    let expected = [(0, 2, 0), (1, 1, 5), (1, 2, -7), (2, 0, 0), (2, 1, -7)];
    for ctx in contexts() {
        let a = ClMatrix::from_petgraph(&ctx, &graph, |w| *w).unwrap();
        let b = ClMatrix::from_petgraph(&ctx, &compressed, |w| *w).unwrap();
        assert_eq!([&a, &b].map(|m| m.to_triplets().unwrap()), [expected; 2]);
        assert_eq!(a.to_petgraph::<Undirected, u32>().unwrap().edge_count(), 3);
    }
}

#[test]
fn parallel_edges_need_a_closure() {
    let graph = DiGraph::<(), ()>::from_edges([(0, 1), (0, 1)]);
    let [ctx, _] = contexts();
    let refused = ClMatrix::from_petgraph(&ctx, &graph, |()| 1);
    assert_error!(refused, Error::DuplicateEntry { index: (0, 1), .. });
    let counts = ClMatrix::from_petgraph_with(&ctx, &graph, |()| 1, &op!(|a, b| a + b));
    assert_eq!(counts.unwrap().to_triplets().unwrap(), [(0, 1, 2)]);
}

#[test]
fn a_matrix_that_is_no_such_graph_is_refused() {
    let [ctx, _] = contexts();
    let matrix = |shape, entries: &[_]| {
        ClMatrix::<f32>::from_triplets(&ctx, shape, entries.to_vec()).unwrap()
    };
    assert_error!(matrix((2, 3), &[]).to_petgraph::<Directed, u32>(), Error::NotSquare { .. });
    assert_error!(
        matrix((256, 256), &[]).to_petgraph::<Directed, u8>(),
        Error::InvalidArgument { .. }
    );
    assert_eq!(matrix((255, 255), &[]).to_petgraph::<Directed, u8>().unwrap().node_count(), 255);
    for entries in [&[(0, 1, 1.0)][..], &[(0, 1, 1.0), (1, 0, 2.0)]] {
        let message = "invalid undirected graph: the entry (0, 1) has no equal one at (1, 0)";
        let outcome = matrix((2, 2), entries).to_petgraph::<Undirected, u32>();
        assert_error!(outcome, Error::InvalidArgument { .. }, message);
    }
    let nans = matrix((2, 2), &[(0, 1, f32::NAN), (1, 0, f32::NAN)]);
    assert_eq!(nans.to_petgraph::<Undirected, u32>().unwrap().edge_count(), 1);
}
