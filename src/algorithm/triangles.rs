//! Triangle counting. With L the strictly lower half of the undirected graph, L·L masked by L
//! counts each triangle once, at the edge between its highest and its lowest vertex.

use super::vertex_count;
use crate::prelude::*;
use crate::{Element, Result};

/// The number of triangles, ignoring direction and self-loops.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let edges = [(0, 1, true), (1, 2, true), (2, 0, true), (2, 2, true), (2, 3, true)];
/// let graph = ClMatrix::from_triplets(&ctx, (4, 4), edges)?;
/// assert_eq!(sparsecl::algorithm::triangle_count(&graph)?, 1);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn triangle_count<T: Element>(graph: &ClMatrix<T>) -> Result<u64> {
    vertex_count("triangle_count", graph)?;
    let edges = graph.pattern().to_sparse()?;
    let lower = edges
        .tril(-1)?
        .map2(&edges.triu(1)?.t(), &op!(|down, up| down.or(up)))?;
    let lower = lower.pattern();
    let closing: ClMatrix<u32> =
        lower.spgemm_masked(&lower, &Semiring::plus_pair(), Mask::of(&lower))?;
    Ok(closing.entries().sum_as::<u64>()?.unwrap_or(0))
}
