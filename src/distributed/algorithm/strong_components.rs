//! Strong components, by the phases of `algorithm/strong_components.rs`, which explains them. A round
//! waits for every process, so nothing is trimmed first: the phases drop those edges too.

use super::{components, edges, vertex_count};
use crate::distributed::{DistMatrix, DistVector};
use crate::{Element, Result, Semiring, op, random};

/// For every vertex, the smallest vertex that it both reaches and is reached from.
pub fn strong_components<T: Element>(graph: &DistMatrix<T>) -> Result<DistVector<u32>> {
    let own = DistVector::iota(graph.cluster(), vertex_count("strong_components", graph)?)?;
    if graph.is_mirrored {
        return components(graph);
    }
    // A place in the scrambled order ends in its vertex.
    let draw = random::<u32>(0);
    let places = own.map(&op!(|v| Some(u64::from(draw(v?, 0)) << 32 | u64::from(v?))))?;
    let first_ancestors = |edges: &DistMatrix<bool>| {
        let (mut firsts, earlier) =
            (places.clone(), op!(|old: Option<u64>, new| (new < old?).then_some(new)));
        firsts.propagate(&places, edges, &Semiring::min_first(), &earlier)?;
        firsts.map(&op!(|place| Some(place? as u32)))
    };

    let (mut edges, mut pivots) =
        (edges(graph)?, DistVector::from_pairs(graph.cluster(), own.len(), [])?);
    while edges.nnz() > 0 {
        let firsts =
            first_ancestors(&edges)?.map2(&first_ancestors(&edges.t())?, &op!(|p, q| p.zip(q)))?;
        let pivot = op!(|firsts: (u32, u32)| (firsts.0 == firsts.1).then_some(firsts.0));
        pivots =
            pivots.map2(&firsts, &op!(|known: Option<u32>, firsts| known.or(pivot(firsts?))))?;
        let (from, to) = (edges.row_lookup(&firsts)?, edges.column_lookup(&firsts)?);
        edges = edges.map_indexed(&op!(|i, j, edge| {
            (from(i) == to(j) && pivot(from(i)?).is_none()).then_some(edge)
        }))?;
    }
    let (pivots, mut smallest) =
        (pivots.map2(&own, &op!(|pivot, own| pivot.or(own)))?, own.clone());
    smallest.scatter(&pivots, &own, &op!(|p, q| p.min(q)))?;
    smallest.gather(&pivots)
}
