//! Jaccard similarity: the neighbours that two vertices share, over those that either has. The
//! shared ones are A·A, on the edges by a mask, and otherwise with only the best of each row kept.
//!
//! A hub makes candidates of all its neighbours, so a star would take quadratic time. But of those
//! that share nothing else with a vertex, the ones of least degree are the most similar. So where
//! one hub gives a row nearly all its products, the row meets only those, and searches the hub's
//! row for the candidates that it finds otherwise. That is the prefix filter of Bayardo, Ma and
//! Srikant, "Scaling up all pairs similarity search", 2007.

use super::triangles::{oriented, simple};
use super::{added, counting, vertex_count};
use crate::prelude::*;
use crate::{Element, Float, Result};

/// A search costs about this many products.
const PRODUCTS_FOR_A_SEARCH: u64 = 16;

/// For each edge, both ways, the share of the neighbours of either end that are neighbours of
/// both. Direction and self-loops are ignored.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let edges = [(0, 1, true), (1, 2, true), (2, 0, true), (2, 3, true)];
/// let shares = sparsecl::algorithm::jaccard::<f32>(&ClMatrix::from_triplets(&ctx, (4, 4), edges)?)?;
/// assert_eq!(shares.row(2)?.to_pairs()?, [(0, 0.25), (1, 0.25), (3, 0.0)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn jaccard<R: Float>(graph: &ClMatrix<impl Element>) -> Result<ClMatrix<R>> {
    vertex_count("jaccard", graph)?;
    let edges = simple(graph)?;
    // A shared neighbour comes before the far end of an oriented edge, or after both ends.
    let (forward, count) = (oriented(&edges)?.pattern(), counting());
    let earlier = edges.spgemm_masked(&forward, &count, Mask::of(&forward))?;
    let later = forward.spgemm_masked(&forward.t(), &count, Mask::of(&forward))?;
    let shared = added(&earlier, &later)?;
    let shared = edges.map2(&added(&shared, &shared.t())?, &op!(|e, n| e.and(n.or(Some(0)))))?;
    shared.map_indexed(&similarity(&edges.rows().count()?))
}

/// In each vertex's row, its `k` most similar others by the measure of [`jaccard`], whether or not
/// they are its neighbours. Only those that share a neighbour with it count, and ties go to the
/// lowest vertex. Memory follows the edges and what is kept.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let path = ClMatrix::from_triplets(&ctx, (4, 4), [(0, 1, true), (1, 2, true), (2, 3, true)])?;
/// let best = sparsecl::algorithm::jaccard_top_k::<f32>(&path, 1)?;
/// assert_eq!(best.to_triplets()?, [(0, 2, 0.5), (1, 3, 0.5), (2, 0, 0.5), (3, 1, 0.5)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn jaccard_top_k<R: Float>(graph: &ClMatrix<impl Element>, k: usize) -> Result<ClMatrix<R>> {
    let vertices = vertex_count("jaccard_top_k", graph)?;
    let edges = simple(graph)?;
    let degrees = edges.rows().count()?;
    let (degree, share) = (degrees.lookup(), similarity::<R>(&degrees));
    let of_others = op!(|i, j, shared| share(i, j, shared).filter(|_| i != j));
    let best_of = |rows: &ClMatrix<bool>| {
        rows.times(&edges, &counting()).map_indexed(&of_others).top_k(k).eval()
    };

    let (products, met) = (edges.map_indexed(&op!(|_, j, _| degree(j)))?, k.min(vertices) + 1);
    let hubs = dominant_hubs(&products, met as u64)?;
    if hubs.nnz() == 0 {
        return best_of(&edges);
    }
    let hub = hubs.lookup();
    let plain = edges.map_indexed(&op!(|i, _, edge| hub(i).is_none().then_some(edge)))?;
    let part = |is_hub| edges.map_indexed(&op!(|i, j, e| ((hub(i)? == j) == is_hub).then_some(e)));
    let left = ClMatrix::hstack(&[&part(false)?, &part(true)?])?;
    let right = ClMatrix::vstack(&[&edges, &products.rows().bottom_k(met)?.pattern()])?;
    let (first_of_hubs, is_edge) = (vertices as u32, edge_search(&edges, &degrees)?);
    let but_the_hub = Semiring::multiply_indexed(op!(|_, k, _, _, _| u32::from(k < first_of_hubs)));
    let with_hub =
        op!(|i, j, shared: u32| of_others(i, j, shared + u32::from(is_edge(hub(i)?, j))));
    let but_the_hub = but_the_hub.reduce(op!(|p, q| p + q));
    let by_hubs = left.times(&right, &but_the_hub).map_indexed(&with_hub).top_k(k).eval()?;
    best_of(&plain)?.map2(&by_hubs, &op!(|p, q| p.or(q)))
}

/// From two vertices and the number of neighbours that they share.
fn similarity<R: Float>(degrees: &ClVector<u32>) -> Op<(u32, u32, u32), Option<R>> {
    let degree = degrees.lookup();
    op!(|i, j, shared: u32| {
        Some(shared.cast::<R>() / (degree(i)? - shared + degree(j)?).cast::<R>())
    })
}

/// The neighbour of highest degree, in each row of such `degrees` where it is worth meeting only
/// `met` of its neighbours.
fn dominant_hubs(degrees: &ClMatrix<u32>, met: u64) -> Result<ClVector<u32>> {
    let rows = degrees.rows();
    let (greatest, total) = (rows.max()?.lookup(), rows.sum_as::<u64>()?.lookup());
    rows.argmax()?.map_indexed(&op!(|i, hub| {
        let by_hub = u64::from(greatest(i)?);
        (by_hub > PRODUCTS_FOR_A_SEARCH * (total(i)? - by_hub + met)).then_some(hub)
    }))
}

/// Whether there is an edge from one vertex to another, by a binary search.
fn edge_search(edges: &ClMatrix<bool>, degrees: &ClVector<u32>) -> Result<Op<(u32, u32), bool>> {
    let (degree, end) = (degrees.lookup(), degrees.scan(&op!(|p, q| p + q))?.lookup());
    let target = edges.to_vectors()?.1.lookup();
    Ok(op!(|from: u32, to: u32| {
        let mut left = degree(from).unwrap_or(0);
        let mut first = end(from).unwrap_or(0) - left;
        for _ in 0..u32::BITS {
            if left <= 1 {
                break;
            }
            if target(first + left / 2) <= Some(to) {
                first += left / 2;
            }
            left -= left / 2;
        }
        left > 0 && target(first) == Some(to)
    }))
}
