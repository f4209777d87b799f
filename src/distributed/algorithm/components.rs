//! Weak components. Each vertex has a parent that is no greater. In a round, a vertex and its parent
//! both take the least grandparent among its neighbours, so the rounds follow the logarithm of the
//! number of vertices, whatever the diameter.
//!
//! Zhang, Azad and Hu, "FastSV: a distributed-memory connected component algorithm with fast
//! convergence", 2020.

use super::{edges, vertex_count};
use crate::distributed::{DistMatrix, DistVector};
use crate::{Element, Result, Semiring, op};

/// For every vertex, the smallest vertex that it is connected to, ignoring direction.
pub fn components<T: Element>(graph: &DistMatrix<T>) -> Result<DistVector<u32>> {
    let (vertices, edges) = (vertex_count("components", graph)?, edges(graph)?);
    let least = op!(|p: Option<u32>, q: Option<u32>| p.zip(q).map(|(p, q)| p.min(q)).or(p).or(q));
    let lower = op!(|new: Option<u32>, old: Option<u32>| new.filter(|new| Some(*new) < old));
    let mut parents = DistVector::iota(graph.cluster(), vertices)?;
    // Only a grandparent that has changed has anything new to offer.
    let (mut grandparents, mut changed) = (parents.clone(), parents.clone());
    while changed.nnz() > 0 {
        let ahead = edges.spmv(&changed, &Semiring::min_second())?;
        let behind = edges.t().spmv(&changed, &Semiring::min_second())?;
        let offers = ahead.map2(&behind, &least)?.map2(&grandparents, &lower)?;
        parents.scatter(&parents.clone(), &offers, &op!(|p, q| p.min(q)))?;
        parents = parents.map2(&offers, &least)?.map2(&grandparents, &least)?;
        let next = parents.gather(&parents)?;
        (changed, grandparents) = (next.map2(&grandparents, &lower)?, next);
    }
    Ok(grandparents)
}
