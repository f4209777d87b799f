//! Triangle counting. Both sides are given the undirected graph, and any reordering is timed.
//! Ours knows that it is symmetric, as it would from a file that says so.

use graph::prelude::{global_triangle_count, relabel_graph};
use sparsecl::Result;
use sparsecl::algorithm::triangle_count_symmetric;

use crate::inputs::Input;
use crate::timing::{Contest, Peer, Times};

/// The peer is timed as it is, and relabelled by degree.
pub fn count(input: &Input) -> Result<Times> {
    let (ours, theirs) = (&input.symmetrised()?.ours, input.undirected_graph());
    assert!(ours.pattern().is_symmetric()?);
    let check = |ours: &u64, theirs| assert_eq!(*ours, theirs);
    let relabelled = |graph: &mut _| {
        relabel_graph(graph);
        global_triangle_count(graph)
    };
    Contest::of(ours, || triangle_count_symmetric(ours))
        .peer(Peer::Graph, || global_triangle_count(&theirs), check)
        .peer_given(Peer::Graph, || input.undirected_graph(), relabelled, check)
        .run()
}
