//! Core numbers by peeling: a propagation in which a vertex's value is its degree among the
//! vertices that remain, and those of the least degree go first. A degree never falls below that of
//! the vertices being peeled, so the value that a vertex goes with is its core number.
//!
//! Batagelj and Zaversnik, "An O(m) algorithm for cores decomposition of networks", 2003.

use super::triangles::simple;
use super::vertex_count;
use crate::prelude::*;
use crate::{Element, Result};

/// For every vertex, the greatest k for which it is in a subgraph whose vertices all have k
/// neighbours or more. Direction and self-loops are ignored.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let edges = [(0, 1, true), (1, 2, true), (2, 0, true), (2, 3, true)];
/// let graph = ClMatrix::from_triplets(&ctx, (5, 5), edges)?;
/// assert_eq!(sparsecl::algorithm::core_numbers(&graph)?.to_vec()?, [2, 2, 2, 1, 0]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[doc(alias = "k_core")]
pub fn core_numbers<T: Element>(graph: &ClMatrix<T>) -> Result<ClVector<u32>> {
    vertex_count("core_numbers", graph)?;
    let edges = simple(graph)?;
    let degrees = edges.rows().count()?;
    // How many neighbours go, and their core number, which in one round is the same for all.
    let gone = Semiring::multiply(op!(|core: u32, _| (1_u32, core)))
        .reduce(op!(|p, q| (p.0 + q.0, p.1.max(q.1))));
    let lose = op!(|degree: Option<u32>, (lost, core): (u32, u32)| {
        (degree? > core).then_some(degree?.saturating_sub(lost).max(core))
    });
    let mut cores = degrees.clone();
    cores.propagation(&degrees, &edges, &gone, &lose).by(&op!(|degree| degree)).pruned().run()?;
    cores.map(&op!(|core| core.or(Some(0))))
}
