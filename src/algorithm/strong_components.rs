//! Strong components. Most graphs have one that is giant: the vertices that both reach and are
//! reached from a well-connected pivot. Two searches find it, and the rest is then taken apart in
//! phases, each of which drops edges that are in no cycle or whose component is known.
//!
//! A phase trims the vertices that no cycle leads to or from. Then each vertex learns which comes
//! first, in a scrambled order, of those that reach it and of those that it reaches. Both are the
//! same throughout a component, and are one vertex if that is in it. So every part of the graph is
//! split at a random pivot, and the phases are about logarithmic in number.
//!
//! Slota, Rajamanickam and Madduri, "BFS and coloring-based parallel algorithms for strongly
//! connected components and related problems", 2014; Coppersmith et al., "A divide-and-conquer
//! algorithm for identifying strongly connected components", 2003.

use super::{bfs, components, counting, rows_at, vertex_count};
use crate::prelude::*;
use crate::{Element, Result};

/// For every vertex, the smallest vertex that it both reaches and is reached from.
///
/// The graph keeps its other orientation, unless it is [symmetric](ClMatrix::is_symmetric). Its
/// strong components are then its weak ones.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let edges = [(0, 1, true), (1, 2, true), (2, 1, true), (2, 3, true)];
/// let graph = ClMatrix::from_triplets(&ctx, (4, 4), edges)?;
/// assert_eq!(sparsecl::algorithm::strong_components(&graph)?.to_vec()?, [0, 1, 1, 3]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[doc(alias = "scc")]
pub fn strong_components<T: Element>(graph: &ClMatrix<T>) -> Result<ClVector<u32>> {
    let own = ClVector::iota(graph.context(), vertex_count("strong_components", graph)?)?;
    let edges = graph.pattern().to_sparse()?;
    if edges.is_symmetric()? {
        return components(&edges);
    }
    let (out, back) = (edges.to_format(Format::Csr)?, edges.t().to_format(Format::Csr)?);
    let paths = op!(|out: Option<u32>, back: Option<u32>| Some(out? as f32 * back? as f32));
    let paths_through = out.rows().count()?.map2(&back.rows().count()?, &paths)?;
    let Some(pivot) = paths_through.argmax()? else {
        return Ok(own);
    };
    let (from_pivot, to_pivot) = (bfs(&edges, pivot as usize)?, bfs(&edges.t(), pivot as usize)?);
    let (after, before) = (from_pivot.to_dense()?.lookup(), to_pivot.to_dense()?.lookup());
    let in_giant = op!(|vertex: u32| after(vertex).is_some() && before(vertex).is_some());
    let smallest = own.map(&op!(|v| v.filter(|v| in_giant(*v))))?.min()?.unwrap_or(pivot);
    let mut labels = own.map(&op!(|v| Some(if in_giant(v?) { smallest } else { v? })))?;

    let others = paths_through.map_indexed(&op!(|v, _| (!in_giant(v)).then_some(v)))?;
    let onward = op!(|i: u32, j: u32, edge| (i != j && !in_giant(j)).then_some(edge));
    let mut edges = rows_at(&out, &others)?.map_indexed(&onward)?;
    loop {
        edges = trimmed(&trimmed(&edges)?.t())?.t();
        if edges.nnz() == 0 {
            return Ok(labels);
        }
        let firsts =
            first_ancestors(&edges)?.map2(&first_ancestors(&edges.t())?, &op!(|p, q| p.zip(q)))?;
        let firsts = firsts.lookup();
        let within_parts = |is_component: bool| {
            edges.map_indexed(&op!(|i, j, edge| {
                let (ancestor, descendant) = firsts(i)?;
                (firsts(i) == firsts(j) && (ancestor == descendant) == is_component).then_some(edge)
            }))
        };
        (labels, edges) = (labels.unite(&within_parts(true)?)?, within_parts(false)?);
    }
}

/// The edges that some cycle leads to.
fn trimmed(edges: &ClMatrix<bool>) -> Result<ClMatrix<bool>> {
    if edges.nnz() == 0 {
        return Ok(edges.clone());
    }
    let mut waits = edges.columns().count()?.to_dense()?;
    let unreached =
        op!(|out: Option<u32>, waits: Option<u32>| out.and(waits.is_none().then_some(0)));
    let sources = edges.rows().count()?.map2(&waits, &unreached)?;
    let (fewer, is_free) = (op!(|waits: Option<u32>, gone| Some(waits? - gone)), op!(|n| n == 0));
    waits.propagation(&sources, edges, &counting(), &fewer).frontier_if(&is_free).run()?;
    let waits = waits.lookup();
    edges.map_indexed(&op!(|i, _, edge| (waits(i)? > 0).then_some(edge)))
}

/// For each vertex with an edge out, the first in the scrambled order of those that reach it.
/// Earlier ones set out sooner, so a vertex changes only a few times.
fn first_ancestors(edges: &ClMatrix<bool>) -> Result<ClVector<u64>> {
    let place = crate::random::<u64>(0);
    let own = edges.rows().count()?.map_indexed(&op!(|vertex, _| Some(place(vertex, 0))))?;
    let earlier = op!(|old: Option<u64>, new| (new < old?).then_some(new));
    let (mut firsts, bits) = (own.clone(), op!(|place: u64| u64::BITS - place.leading_zeros()));
    firsts.propagation(&own, edges, &Semiring::min_first(), &earlier).by(&bits).pruned().run()?;
    Ok(firsts)
}
