//! Weak components of the graph as it is, directed or not. The peer's graph has both orientations
//! from the start, and ours has one.

use graph::prelude::{Components, WccConfig, wcc_afforest, wcc_afforest_dss, wcc_baseline};
use sparsecl::algorithm::components;
use sparsecl::{ClVector, Result};

use crate::inputs::Input;
use crate::timing::{Contest, Peer, Times};

pub fn weak(input: &Input) -> Result<Times> {
    let (graph, config) = (input.directed_graph(|_| ()), WccConfig::default());
    Contest::of(&input.ours, || components(&input.ours))
        .peer(Peer::Graph, || wcc_afforest(&graph, config), check)
        .peer(Peer::Graph, || wcc_afforest_dss(&graph, config), check)
        .peer(Peer::Graph, || wcc_baseline(&graph, config), check)
        .run()
}

/// The peer may name a component by any of its vertices.
fn check(ours: &ClVector<u32>, theirs: impl Components<u32>) {
    let mut smallest = vec![None; ours.len()];
    let renamed = (0..ours.len() as u32)
        .map(|vertex| Some(*smallest[theirs.component(vertex) as usize].get_or_insert(vertex)));
    let ours = ours.to_options().expect("it can be read");
    assert!(renamed.eq(ours), "the components differ");
}
