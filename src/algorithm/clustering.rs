//! Local clustering coefficients. Each triangle gives each of its corners the number of edges,
//! one or two, on the side that faces it.
//!
//! Edges point as they do for counting triangles, so that each is met once, as a → b → c with
//! a → c. One masked product then serves each of the three corners, and none walks a hub's row.
//!
//! Defined in Iosup et al., "LDBC Graphalytics: a benchmark for large-scale graph analysis on
//! parallel and distributed platforms", 2016.

use super::triangles::oriented;
use super::vertex_count;
use crate::prelude::*;
use crate::{Element, Float, Result};

/// For every vertex, the share of the possible edges among its neighbours that exist, as LDBC
/// Graphalytics defines it.
///
/// Neighbours are those in either direction, and edges among them count by direction. Self-loops
/// are ignored, and a vertex with fewer than two neighbours has 0.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let edges = [(0, 1, true), (0, 2, true), (1, 2, true), (2, 1, true)];
/// let graph = ClMatrix::from_triplets(&ctx, (4, 4), edges)?;
/// let shares: ClVector<f32> = sparsecl::algorithm::clustering_coefficients(&graph)?;
/// assert_eq!(shares.to_pairs()?, [(0, 1.0), (1, 0.5), (2, 0.5), (3, 0.0)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn clustering_coefficients<R: Float>(graph: &ClMatrix<impl Element>) -> Result<ClVector<R>> {
    vertex_count("clustering_coefficients", graph)?;
    let edges = graph.pattern().to_sparse()?;
    let edges = edges.map_indexed(&op!(|i, j, edge| (i != j).then_some(edge)))?;
    let directions = edges.map2(
        &edges.t(),
        &op!(|out, back| out.or(back).map(|_| out.is_some() as u32 + back.is_some() as u32)),
    )?;
    let degrees = directions.rows().count()?;
    let sides = oriented(&directions)?;

    // Each sum counts distinct entries of the graph, so it fits and needs no check.
    let plus = op!(|p: u32, q| p + q);
    let closing = |left: &ClMatrix<u32>, facing: Op<(u32, u32), u32>| {
        let facing = Semiring::multiply(facing).reduce(plus.clone());
        left.spgemm_masked(&sides, &facing, Mask::of(&sides))
    };
    let (first, second) = (op!(|side, _| side), op!(|_, side| side));
    let at_a = closing(&sides, second.clone())?.rows().reduce(&plus)?;
    let at_b = closing(&sides.t(), second)?.rows().reduce(&plus)?;
    let at_c = closing(&sides, first)?.columns().reduce(&plus)?;

    let add = op!(|p: Option<u32>, q: Option<u32>| Some(p.unwrap_or(0) + q.unwrap_or(0)));
    at_a.map2(&at_b, &add)?.map2(&at_c, &add)?.map2(
        &degrees,
        &op!(|edges, degree| {
            let neighbours = degree.unwrap_or(0).max(2).cast::<R>();
            Some(edges?.cast::<R>() / (neighbours * (neighbours - R::one())))
        }),
    )
}
