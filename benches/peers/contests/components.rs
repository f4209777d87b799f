//! Components of the graph as it is, directed or not.

use graph::prelude::{Components, WccConfig, wcc_afforest, wcc_afforest_dss, wcc_baseline};
use sparsecl::algorithm::{components, strong_components};
use sparsecl::{ClVector, Result};

use crate::inputs::Input;
use crate::python::Python;
use crate::timing::{Contest, Peer, Times};

/// The peer's graph has both orientations from the start, and ours has one.
pub fn weak(input: &Input) -> Result<Times> {
    let (graph, config) = (input.directed_graph(|_| ()), WccConfig::default());
    Contest::of(&input.ours, || components(&input.ours))
        .peer(Peer::Graph, || wcc_afforest(&graph, config), check)
        .peer(Peer::Graph, || wcc_afforest_dss(&graph, config), check)
        .peer(Peer::Graph, || wcc_baseline(&graph, config), check)
        .run()
}

/// A matrix remembers its symmetry and its other orientation, so ours copies it within the time.
pub fn strong(input: &Input) -> Result<Times> {
    let all = ClVector::iota(input.ours.context(), input.size)?;
    let afresh = || strong_components(&input.ours.pattern().extract_rows(&all)?);
    let check = |ours: &_, theirs: Vec<f64>| check_labels(ours, |v| theirs[v as usize] as u32);
    let scipy = Python::start_on("strong_components", &input.sprs);
    Contest::of(&input.ours, afresh).python(Peer::SciPy, scipy, check).run()
}

fn check(ours: &ClVector<u32>, theirs: impl Components<u32>) {
    check_labels(ours, |vertex| theirs.component(vertex));
}

/// The peer may name a component by any number below that of the vertices.
fn check_labels(ours: &ClVector<u32>, theirs: impl Fn(u32) -> u32) {
    let mut smallest = vec![None; ours.len()];
    let renamed = (0..ours.len() as u32).map(|v| *smallest[theirs(v) as usize].get_or_insert(v));
    assert!(renamed.eq(ours.to_vec().expect("it can be read")), "the components differ");
}
