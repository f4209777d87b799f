//! PageRank in `f32`, from the graph to the ranks, divided by the number of iterations.
//! Both sides have the edges by their ends as well as by their starts.

use graph::prelude::{PageRankConfig, page_rank};
use sparsecl::Result;
use sparsecl::algorithm::PageRank;

use crate::inputs::Input;
use crate::timing::{Contest, Peer, Times};

const TIMED: usize = 20;
const CONVERGED: usize = 100;

/// The peer updates its ranks in place, and lets those of dangling vertices leak. So the sides
/// agree only once they have converged and are scaled to a sum of 1, and are checked there.
pub fn iteration(input: &Input) -> Result<Times> {
    let graph = input.directed_graph(|_| ());
    let ours = |iterations| PageRank::new().iterations(iterations).run(&input.ours);
    let theirs = |iterations| page_rank(&graph, PageRankConfig::new(iterations, 0.0, 0.85));
    let check = |_: &_, (_, iterations, _)| {
        assert_eq!(iterations, TIMED);
        let found = ours(CONVERGED).and_then(|ranks| ranks.to_pairs());
        check_ranks(&found.expect("it ran before"), &theirs(CONVERGED).0);
    };
    let contest = Contest::of(&input.ours, || ours(TIMED));
    let times = contest.peer(Peer::Graph, || theirs(TIMED), check).run()?;
    Ok(times.per(TIMED))
}

fn check_ranks(found: &[(usize, f32)], expected: &[f32]) {
    assert_eq!(found.len(), expected.len());
    let total: f64 = expected.iter().copied().map(f64::from).sum();
    for &(vertex, rank) in found {
        let expected = f64::from(expected[vertex]) / total;
        let is_close = (f64::from(rank) - expected).abs() <= 1e-3 * expected;
        assert!(is_close, "{vertex} has {rank}, but {expected} in `graph`");
    }
}
