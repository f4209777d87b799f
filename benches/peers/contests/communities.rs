//! Cores and communities. Both sides are given the undirected graph, and ignore its weights.

use sparsecl::algorithm::{Leiden, core_numbers, modularity};
use sparsecl::{ClVector, Result};

use crate::inputs::Input;
use crate::python::Python;
use crate::timing::{Contest, Peer, Times};

/// Each side's result is a matter of chance, and by most on a graph that has no communities.
const LEAST_MODULARITY: f64 = 0.98;

pub fn cores(input: &Input) -> Result<Times> {
    let Input { ours, sprs, .. } = input.symmetrised()?;
    assert!(ours.pattern().is_symmetric()?);
    let check = |ours: &ClVector<u32>, theirs: Vec<f64>| {
        let ours = ours.to_vec().expect("it can be read");
        assert!(ours.into_iter().map(f64::from).eq(theirs), "the core numbers differ");
    };
    let networkit = Python::start_on("core_numbers", sprs);
    Contest::of(ours, || core_numbers(ours)).python(Peer::NetworKit, networkit, check).run()
}

pub fn leiden(input: &Input) -> Result<Times> {
    let Input { ours: graph, sprs, name, .. } = input.symmetrised()?;
    assert!(graph.pattern().is_symmetric()?);
    let check = |ours: &ClVector<u32>, theirs: Vec<f64>| {
        let theirs = Vec::from_iter(theirs.into_iter().map(|label| label as u32));
        let theirs = ClVector::from_dense(graph.context(), &theirs).expect("there is room");
        let [ours, theirs] =
            [ours, &theirs].map(|labels| modularity(graph, labels).expect("it ran"));
        eprintln!("The modularity on {name} is {ours:.4}, and the peer's {theirs:.4}.");
        assert!(ours >= LEAST_MODULARITY * theirs);
    };
    let networkit = Python::start_on("communities", sprs);
    Contest::of(graph, || Leiden::new().run(graph)).python(Peer::NetworKit, networkit, check).run()
}
