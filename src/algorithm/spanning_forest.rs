//! A minimum spanning forest, by Borůvka's method: in each round, every tree takes the lightest
//! edge that leaves it, which at least halves the trees that have one.
//!
//! Edges compare as (weight, smaller end, greater end), so no two are equal. The only cycle that
//! can form is then that of two trees that take the same edge, and the smaller stays a root.
//!
//! Borůvka, "O jistém problému minimálním", 1926.

use super::{invalid_weights, vertex_count};
use crate::prelude::*;
use crate::{Number, Result};

/// The lightest set of edges that connects all that the graph connects, ignoring direction.
/// It holds each edge once, from its smaller end to its greater.
///
/// Of two opposite edges, the lighter counts. Among equal weights, the edge with the lower ends
/// is preferred. An edge of weight +∞ connects nothing, and a weight of NaN is an error.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let triangle = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 4), (1, 2, 6), (2, 0, 0)])?;
/// let forest = sparsecl::algorithm::spanning_forest(&triangle)?;
/// assert_eq!(forest.to_triplets()?, [(0, 1, 4), (0, 2, 0)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn spanning_forest<T: Number>(graph: &ClMatrix<T>) -> Result<ClMatrix<T>> {
    let (ctx, vertices) = (graph.context(), vertex_count("spanning_forest", graph)?);
    let graph = graph.to_sparse()?;
    let nans = graph.map(&op!(|w| w.filter(|w: &T| w.cast::<f32>().is_nan())))?;
    if nans.nnz() > 0 {
        return Err(invalid_weights("one is NaN".into()));
    }
    let mut crossing = graph.triu(1)?.map2(
        &graph.tril(-1)?.t(),
        &op!(|out, back| {
            let lighter = match (out, back) {
                (Some(out), Some(back)) if back < out => Some(back),
                _ => out.or(back),
            };
            lighter.filter(|w| *w <= T::max_value())
        }),
    )?;
    let mut forest = ClMatrix::empty(ctx, graph.shape())?;
    // Dense roots are read faster, but must be in proportion to the graph.
    let mut roots = match vertices / 16 <= graph.nnz() {
        true => ClVector::iota(ctx, vertices)?,
        false => ClVector::empty(ctx, vertices)?,
    };

    while crossing.nnz() > 0 {
        let root = root_in(&roots);
        let edges = (crossing.map_indexed(&op!(|i, j, w| Some((w, i, j))))?).values()?;
        let mut lightest = ClVector::empty(ctx, vertices)?;
        for first in [true, false] {
            let trees = edges.map(&op!(|e| Some(root(if first { e?.1 } else { e?.2 }))))?;
            // There is no NaN, but only a closure that allows for one is associative, and so parallel.
            #[allow(clippy::eq_op)]
            let lighter = op!(|p: (T, u32, u32), q| if q < p || p.0 != p.0 { q } else { p });
            lightest.scatter(&trees, &edges, &lighter)?;
        }

        let choice = lightest.lookup();
        let takes = op!(|tree: u32, edge: (T, u32, u32)| choice(tree) == Some(edge));
        let taken = crossing.map_indexed(&op!(|i, j, w| {
            (takes(root(i), (w, i, j)) || takes(root(j), (w, i, j))).then_some(w)
        }))?;
        forest = taken.map2(&forest, &op!(|new, old| new.or(old)))?;

        let hooks = lightest.map_indexed(&op!(|tree, edge: (T, u32, u32)| {
            let other = root(edge.1) ^ root(edge.2) ^ tree;
            (other < tree || !takes(other, edge)).then_some(other)
        }))?;
        roots = (hooks.map2(&roots, &op!(|new, old| new.or(old)))?).roots()?;
        let root = root_in(&roots);
        crossing = crossing.map_indexed(&op!(|i, j, w| (root(i) != root(j)).then_some(w)))?;
    }
    Ok(forest)
}

/// A vertex with no entry is a root.
fn root_in(roots: &ClVector<u32>) -> Op<(u32,), u32> {
    let root = roots.lookup();
    op!(|vertex: u32| root(vertex).unwrap_or(vertex))
}
