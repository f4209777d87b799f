//! Breadth-first search: a product for each level, which pushes a small frontier and pulls from a large.
//!
//! A frontier that has risen suddenly counts as large, since its vertices are hubs. A large one is
//! given as a full vector, with `false` for the others, so that each block pulls. In an undirected
//! graph x·A is A·x, so a block's rows serve for both, and it is never transposed.
//!
//! Buluç, Beamer, Madduri, Asanović and Patterson, "Distributed-memory breadth-first search on
//! massive graphs", 2017.

use super::{edges, start_at, vertex_count};
use crate::distributed::{DistMatrix, DistVector};
use crate::{Element, Mask, Op, Result, Semiring, op};

/// A frontier with under one vertex in so many is pushed, however fast it has grown.
const THIN: usize = 256;
/// One with a vertex in so many is pulled, even if it has shrunk.
const THICK: usize = 8;

/// The number of edges on a shortest path from `source`, for each vertex that it reaches.
pub fn bfs<T: Element>(graph: &DistMatrix<T>, source: usize) -> Result<DistVector<u32>> {
    bfs_from_any(graph, &[source])
}

/// The number of edges on a shortest path from the nearest of the `sources`.
pub fn bfs_from_any<T: Element>(
    graph: &DistMatrix<T>,
    sources: &[usize],
) -> Result<DistVector<u32>> {
    let start = std::collections::BTreeSet::from_iter(sources).into_iter().map(|&it| (it, 0));
    let any = Semiring::multiply_partial(op!(|p: bool, q: bool| (p & q).then_some(true)));
    let any = any.reduce(op!(|p, q| p | q)).settled_by(true);
    search(graph, start, &any, |level| op!(|_| level))
}

/// The vertex before each on a shortest path from `source`: the lowest, if there are several.
/// The source is its own parent.
pub fn bfs_parents<T: Element>(graph: &DistMatrix<T>, source: usize) -> Result<DistVector<u32>> {
    let from = op!(|_, from, _, p: bool, q: bool| (p & q).then_some(from));
    let parent = Semiring::multiply_indexed_partial(from).first();
    search(graph, [(source, source as u32)], &parent, |_| op!(|parent| parent))
}

/// `record` gives what is kept of a `step` to a vertex of some level. A step takes the frontier's
/// entry and the edge in either order.
fn search<T: Element, S: Element>(
    graph: &DistMatrix<T>,
    start: impl IntoIterator<Item = (usize, u32)>,
    step: &Semiring<bool, bool, S>,
    record: impl Fn(u32) -> Op<(S,), u32>,
) -> Result<DistVector<u32>> {
    let vertices = vertex_count("bfs", graph)?;
    let (start, edges) = (start_at(graph, start)?, edges(graph)?);
    let edges = if edges.is_mirrored { edges.as_stored() } else { edges };
    let (mut reached, mut frontier, mut level) = (start.to_dense()?, start.pattern(), 0);
    let mut before = start.nnz();
    while frontier.nnz() > 0 {
        let count = frontier.nnz();
        let next = if count * THIN < vertices || count * THICK.max(count / before) < vertices {
            // A mask would travel whole, which costs more than the steps that it saves.
            let is_new = op!(|step: Option<S>, old: Option<u32>| step.filter(|_| old.is_none()));
            frontier.spmspv(&edges, step)?.map2(&reached, &is_new)?
        } else {
            let full = frontier.to_dense()?.map(&op!(|is| Some(is.is_some())))?;
            match edges.is_mirrored {
                true => edges.spmv_masked(&full, step, Mask::not(&reached))?,
                false => full.spmspv_masked(&edges, step, Mask::not(&reached))?,
            }
        };
        level += 1;
        let record = record(level);
        reached = reached.updated(&next, &op!(|old, new| new.map(|new| record(new)).or(old)))?;
        (frontier, before) = (next.pattern(), count);
    }
    Ok(reached)
}
