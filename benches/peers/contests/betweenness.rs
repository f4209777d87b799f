//! Betweenness in the undirected graph from a few sources, as in the GAP benchmark.

use sparsecl::Result;
use sparsecl::algorithm::betweenness_from;

use crate::hand_written::{self, Graph};
use crate::inputs::Input;
use crate::timing::{Contest, Peer, Times};

/// The mean over the sources.
pub fn from_some_sources(input: &Input) -> Result<Times> {
    let input = input.symmetrised()?;
    let (sources, graph) = (&input.sources::<4>()?, &Graph::new(&input.sprs));
    let mut contest = Contest::of(&input.ours, || betweenness_from::<f32>(&input.ours, sources));
    for cores in hand_written::core_counts() {
        let theirs = move || hand_written::betweenness(graph, sources, cores);
        contest = contest.peer(Peer::HandWritten, theirs, |ours, theirs| {
            let ours = ours.to_pairs().expect("it can be read");
            assert_eq!(ours.len(), theirs.len());
            for ((vertex, ours), theirs) in ours.into_iter().zip(theirs) {
                let is_close = (ours - theirs).abs() <= 1e-3 * theirs + 1e-6;
                assert!(is_close, "vertex {vertex} has {ours}, and by hand {theirs}");
            }
        });
    }
    Ok(contest.run()?.per(sources.len()))
}
