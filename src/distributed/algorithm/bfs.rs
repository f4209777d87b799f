//! Breadth-first search: a masked product for each level. Each block pushes or pulls as suits it.
//!
//! A block takes a frontier's vertices for average ones, though those of a sudden rise are hubs. Such
//! a frontier is given as a full vector, with `false` for the others, which a block pulls from.
//!
//! Buluç, Beamer, Madduri, Asanović and Patterson, "Distributed-memory breadth-first search on
//! massive graphs", 2017.

use super::{edges, start_at, vertex_count};
use crate::distributed::{DistMatrix, DistVector};
use crate::{Element, Mask, Op, Result, Semiring, op};

/// A frontier with under one vertex in so many is pushed, however fast it has grown.
const THIN: usize = 256;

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
    let any = Semiring::multiply_partial(op!(|is: bool, _| is.then_some(true)));
    let any = any.reduce(op!(|p, q| p | q)).settled_by(true);
    search(graph, start, &any, |level| op!(|_| level))
}

/// The vertex before each on a shortest path from `source`: the lowest, if there are several.
/// The source is its own parent.
pub fn bfs_parents<T: Element>(graph: &DistMatrix<T>, source: usize) -> Result<DistVector<u32>> {
    let parent =
        Semiring::multiply_indexed_partial(op!(|_, from, _, is: bool, _| is.then_some(from)))
            .first();
    search(graph, [(source, source as u32)], &parent, |_| op!(|parent| parent))
}

/// `record` gives what is kept of a `step` to a vertex of some level.
fn search<T: Element, S: Element>(
    graph: &DistMatrix<T>,
    start: impl IntoIterator<Item = (usize, u32)>,
    step: &Semiring<bool, bool, S>,
    record: impl Fn(u32) -> Op<(S,), u32>,
) -> Result<DistVector<u32>> {
    let vertices = vertex_count("bfs", graph)?;
    let (start, edges) = (start_at(graph, start)?, edges(graph)?);
    let (mut reached, mut frontier, mut level) = (start.to_dense()?, start.pattern(), 0);
    let mut before = start.nnz();
    while before > 0 {
        level += 1;
        let (next, record) =
            (frontier.spmspv_masked(&edges, step, Mask::not(&reached))?, record(level));
        reached = reached.updated(&next, &op!(|old, new| new.map(|new| record(new)).or(old)))?;
        let (count, growth) = (next.nnz(), next.nnz() / before);
        let will_flood = count * THIN >= vertices && count.saturating_mul(growth) >= vertices;
        (frontier, before) = (next.pattern(), count);
        if will_flood {
            frontier = frontier.map(&op!(|is| Some(is.is_some())))?;
        }
    }
    Ok(reached)
}
