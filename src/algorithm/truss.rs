//! The k-truss. A·A masked by A gives the number of triangles at each edge. Edges with too few are
//! dropped, which takes triangles from others, until none is.
//!
//! An edge can lose a triangle only if one of its ends loses an edge. So after the first round,
//! the mask holds those edges alone, and the many rounds that drop little also multiply little.
//! Each still passes over the graph, so a long chain of them is left to [`peeling`](super::peeling).
//!
//! Cohen, "Trusses: cohesive subgraphs for social network analysis", 2008.

use super::peeling::Edges;
use super::triangles::undirected;
use super::vertex_count;
use crate::prelude::*;
use crate::{Element, Result};

/// Listing the triangles is first considered after this many rounds, and costs about one round for
/// each edge's worth of entries that it holds.
const ROUNDS_BEFORE_LISTING: u64 = 16;
/// It may hold this many entries for each edge, or else this many in all.
const LISTED_FOR_AN_EDGE: u64 = 16;
const LISTED_ANYHOW: u64 = 1 << 24;

/// The largest subgraph in which every edge is in at least `k - 2` triangles, ignoring direction
/// and self-loops. It holds each edge both ways, with the number of its triangles in the subgraph.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let edges = [(0, 1, true), (1, 2, true), (2, 0, true), (2, 3, true)];
/// let graph = ClMatrix::from_triplets(&ctx, (4, 4), edges)?;
/// let truss = sparsecl::algorithm::k_truss(&graph, 3)?;
/// assert_eq!(truss.tril(0)?.to_triplets()?, [(1, 0, 1), (2, 0, 1), (2, 1, 1)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn k_truss<T: Element>(graph: &ClMatrix<T>, k: usize) -> Result<ClMatrix<u32>> {
    vertex_count("k_truss", graph)?;
    let needed = k.saturating_sub(2) as u64;
    let edges = undirected(graph)?.map_indexed(&op!(|i, j, _| (i != j).then_some(0_u32)))?;
    // The edges to count at, and the counts that stand where that finds no triangle.
    let (mut stale, mut standing) = (edges.clone(), edges.clone());
    let (mut edges, mut degrees) = (edges.pattern(), edges.rows().count()?);
    let mut rounds = 0_u64;
    loop {
        let counted = edges.spgemm_masked(&edges, &Semiring::plus_pair(), Mask::of(&stale))?;
        let strong = op!(|new: Option<u32>, old| new.or(old).filter(|n| *n as u64 >= needed));
        let truss = counted.map2(&standing, &strong)?;
        if truss.nnz() == edges.nnz() {
            return Ok(truss);
        }

        let before = std::mem::replace(&mut degrees, truss.rows().count()?).lookup();
        rounds += 1;
        if rounds >= ROUNDS_BEFORE_LISTING && rounds.is_power_of_two() && truss.nnz() > 0 {
            let (numbered, size) = (Edges::new(&truss.pattern())?, truss.nnz() as u64);
            let affordable = (rounds * size).min((LISTED_FOR_AN_EDGE * size).max(LISTED_ANYHOW));
            if numbered.listed_entries()? <= affordable.min(u64::from(u32::MAX / 8)) {
                return numbered.peel(needed as u32);
            }
        }

        let after = degrees.lookup();
        let part = |is_stale: bool| {
            truss.map_indexed(&op!(|i, j, count| {
                let has_lost = before(i) != after(i) || before(j) != after(j);
                (has_lost == is_stale).then_some(count)
            }))
        };
        (edges, stale, standing) = (truss.pattern(), part(true)?, part(false)?);
    }
}
