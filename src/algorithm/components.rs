//! Weak components, as trees in which a root only ever hooks onto a smaller one. So the last root
//! of a component is its smallest vertex.
//!
//! As in Afforest, most edges are never read. An edge or two at each vertex already gather most
//! of a graph in one tree, and an edge can matter then only if it has an end outside that tree.
//!
//! Sutton, Ben-Nun and Barak, "Optimizing parallel graph connectivity computation via subgraph
//! sampling", 2018.

use super::vertex_count;
use crate::prelude::*;
use crate::{Element, Result};

/// How many vertices are asked which tree is the largest.
const SAMPLE: usize = 256;

/// For every vertex, the smallest vertex that it is connected to, ignoring direction.
///
/// The graph may keep its other orientation afterwards, which makes a second call faster.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let graph = ClMatrix::from_triplets(&ctx, (4, 4), [(3, 0, true), (3, 2, true)])?;
/// let components = sparsecl::algorithm::components(&graph)?;
/// assert_eq!(components.to_pairs()?, [(0, 0), (1, 1), (2, 0), (3, 0)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn components<T: Element>(graph: &ClMatrix<T>) -> Result<ClVector<u32>> {
    let vertices = vertex_count("components", graph)?;
    let own = ClVector::iota(graph.context(), vertices)?;
    // Direction plays no part, so rows are whichever way the graph is stored.
    let graph = match graph.format() {
        Format::Csc => graph.t(),
        _ => graph.to_sparse()?,
    };
    let edges = graph.pattern();

    let lowest = Semiring::multiply_indexed(op!(|i, j, _, _, _| i.min(j))).first();
    let parents = (edges.spmv(&own, &lowest)?).map2(&own, &op!(|lowest, own| lowest.or(own)))?;
    let mut roots = parents.roots()?;

    let mut outside = outside_the_largest(&roots)?;
    if outside.nnz() > vertices / 2 {
        join(first_links(&edges, &roots)?, &mut roots)?;
        outside = outside_the_largest(&roots)?;
    }
    if outside.nnz() > 0 {
        let outside = outside.values()?;
        for side in [graph.t().to_format(Format::Csr)?, graph] {
            join(links_from(&outside, &side, &roots)?, &mut roots)?;
        }
    }
    Ok(roots)
}

/// Pairs of roots that are to be joined, the greater first.
type Links = ClVector<(u32, u32)>;

/// The link that an edge gives, unless it lies within a tree.
fn link_in(roots: &ClVector<u32>) -> Op<(u32, u32), Option<(u32, u32)>> {
    let root = roots.lookup();
    op!(|i: u32, j: u32| {
        let (a, b) = (root(i)?, root(j)?);
        (a != b).then_some((a.max(b), a.min(b)))
    })
}

/// A link for each vertex's first edge into another tree.
fn first_links(edges: &ClMatrix<bool>, roots: &ClVector<u32>) -> Result<Links> {
    let root = roots.lookup();
    let link = op!(|i, _, _, _, b: u32| {
        let a = root(i)?;
        (a != b).then_some((a.max(b), a.min(b)))
    });
    (edges.spmv(roots, &Semiring::multiply_indexed_partial(link).first())?).values()
}

/// A link for each edge that leads from one of `vertices` into another tree.
fn links_from<T: Element>(
    vertices: &ClVector<u32>,
    graph: &ClMatrix<T>,
    roots: &ClVector<u32>,
) -> Result<Links> {
    let (vertex, link) = (vertices.lookup(), link_in(roots));
    let rows = graph.extract_rows(vertices)?.pattern();
    (rows.map_indexed(&op!(|row, j, _| link(vertex(row)?, j)))?).values()
}

/// Each vertex that is not in the tree that seems the largest. A bad guess costs only time.
fn outside_the_largest(roots: &ClVector<u32>) -> Result<ClVector<u32>> {
    let (root, stride) = (roots.lookup(), (roots.len() / SAMPLE).max(1) as u32);
    let sample = ClVector::iota(roots.context(), roots.len().min(SAMPLE))?;
    let sample = sample.map(&op!(|k| Some(root(k? * stride).unwrap_or(0))))?;
    let largest = sample.entries().mode()?.unwrap_or(0);
    roots.map_indexed(&op!(|vertex, root| (root != largest).then_some(vertex)))
}

/// Joins the trees along all `links`.
///
/// In a round, each root hooks onto its smallest neighbour. One that neither hooks nor is hooked
/// onto has a smaller neighbour afterwards, so two rounds at least halve the trees that have links.
fn join(mut links: Links, roots: &mut ClVector<u32>) -> Result<()> {
    while links.nnz() > 0 {
        let end = |first: bool| links.map(&op!(|ends| Some(if first { ends?.0 } else { ends?.1 })));
        roots.scatter(&end(true)?, &end(false)?, &op!(|p, q| p.min(q)))?;
        *roots = roots.roots()?;
        let link = link_in(roots);
        links = (links.map(&op!(|ends| link(ends?.0, ends?.1)))?).values()?;
    }
    Ok(())
}
