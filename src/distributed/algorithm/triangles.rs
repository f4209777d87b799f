//! The number of triangles, as on one device: U·U masked by U, where edges point to the end of higher
//! degree.
//!
//! Azad, Buluç and Gilbert, "Parallel triangle counting and enumeration using matrix algebra", 2015.

use super::vertex_count;
use crate::algorithm::triangles::towards_higher_degree;
use crate::distributed::DistMatrix;
use crate::{Element, Mask, Result, Semiring, op};

/// The number of triangles, ignoring direction and self-loops.
pub fn triangle_count<T: Element>(graph: &DistMatrix<T>) -> Result<u64> {
    vertex_count("triangle_count", graph)?;
    let forward = oriented(&graph.pattern())?;
    let closing: DistMatrix<u32> =
        forward.spgemm_masked(&forward, &Semiring::plus_pair(), Mask::of(&forward))?;
    let cluster = graph.cluster();
    let total = || cluster.side_by_side(closing.block()?.entries().sum_as::<u64>()?)?.sum();
    Ok(cluster.together(total)?.unwrap_or(0))
}

fn oriented(edges: &DistMatrix<bool>) -> Result<DistMatrix<bool>> {
    let symmetric = edges.map2(&edges.t(), &op!(|out, back| out.or(back)))?.pattern();
    let degrees = symmetric.rows().count()?;
    let ends = [symmetric.row_lookup(&degrees)?, symmetric.column_lookup(&degrees)?];
    symmetric.map_indexed(&towards_higher_degree(ends))
}
