//! Shortest paths in the undirected graph, with whole weights from 1 to 255 as in the GAP
//! benchmark. The peer is given the best of several bucket widths; ours chooses its own.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use graph::prelude::{DeltaSteppingConfig, delta_stepping};
use sparsecl::algorithm::shortest_paths;
use sparsecl::{Result, op};

use crate::inputs::Input;
use crate::timing::{Contest, Peer, Times};

const WIDTHS: [f32; 7] = [1.0, 4.0, 16.0, 64.0, 256.0, 1024.0, 4096.0];

pub fn from_one_source(input: &Input) -> Result<Times> {
    let input = input.symmetrised()?;
    let [source] = input.sources()?;
    let whole = op!(|weight: f32| ((weight - 0.5) * 255.0).floor() + 1.0);
    let ours = input.ours.map(&op!(|weight| Some(whole(weight?))))?;
    let graph = input.directed_graph(&*whole);

    let theirs = |width| delta_stepping(&graph, DeltaSteppingConfig::new(source, width));
    let time = |width| {
        let start = Instant::now();
        theirs(width);
        start.elapsed()
    };
    let mut widths = WIDTHS;
    widths.sort_by_cached_key(|&width| time(width).min(time(width)));

    let contest = Contest::of(&ours, || shortest_paths(&ours, source));
    let contest = contest.peer(
        Peer::Graph,
        || theirs(widths[0]),
        |ours, theirs| {
            let theirs = theirs.iter().map(|distance| distance.load(Relaxed)).enumerate();
            let reached = theirs.filter(|&(_, distance)| distance < f32::MAX);
            assert!(reached.eq(ours.to_pairs().expect("it can be read")), "the distances differ");
        },
    );
    contest.run()
}
