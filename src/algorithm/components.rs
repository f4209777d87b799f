//! Weak components: every vertex starts as a tree of its own, and the edges unite them.

use super::vertex_count;
use crate::prelude::*;
use crate::{Element, Result};

/// For every vertex, the smallest vertex that it is connected to, ignoring direction.
///
/// Most edges are never read if the graph knows that it is symmetric, or has its other orientation.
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
    ClVector::iota(graph.context(), vertices)?.unite(graph)
}
