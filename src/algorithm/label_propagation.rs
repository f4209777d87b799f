//! Communities by label propagation. In a round, each edge is given the label at its far end, and
//! each row takes its mode.
//!
//! A neighbour in both directions votes twice, so it needs two entries: column 2j holds the edges
//! to j, and column 2j + 1 those from j. If all would vote twice, once is as good.

use super::vertex_count;
use crate::prelude::*;
use crate::{Element, Result};

/// A label for every vertex, after at most `iterations` rounds, as LDBC Graphalytics defines it.
///
/// Each vertex starts as its own label. In a round, all at once take the label that is most
/// frequent among their neighbours, and the smallest in a tie. Every edge votes at both its ends,
/// and a vertex with none keeps its label. It stops early if a round changes nothing, but labels
/// may also swap for ever.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let graph = ClMatrix::from_triplets(&ctx, (4, 4), [(1, 2, true), (2, 3, true), (3, 1, true)])?;
/// let labels = sparsecl::algorithm::label_propagation(&graph, 10)?;
/// assert_eq!(labels.to_pairs()?, [(0, 0), (1, 1), (2, 1), (3, 1)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn label_propagation<T: Element>(
    graph: &ClMatrix<T>,
    iterations: usize,
) -> Result<ClVector<u32>> {
    let (ctx, vertices) = (graph.context(), vertex_count("label_propagation", graph)?);
    let mut labels = ClVector::iota(ctx, vertices)?;
    let out = graph.pattern().to_format(Format::Csr)?;
    let back = out.t().to_format(Format::Csr)?;
    let (voters, shift) = if out.equals(&back)? {
        (out, 0_u32)
    } else {
        let spread = |edges: ClMatrix<bool>, side| {
            let slot = ClMatrix::from_triplets(ctx, (1, 2), [(0, side, true)])?;
            edges.kronecker(&slot, &op!(|edge, slot| slot.and(edge)))
        };
        let both = spread(out, 0)?.map2(&spread(back, 1)?, &op!(|l, r| l.or(r)))?;
        (both.pattern(), 1)
    };

    for _ in 0..iterations {
        let label = labels.lookup();
        let votes = voters.map_indexed(&op!(|_, j, _| Some(label(j >> shift).unwrap_or(0))))?;
        let next = (votes.rows().mode()?).map2(&labels, &op!(|new, old| new.or(old)))?;
        if next.equals(&labels)? {
            break;
        }
        labels = next;
    }
    Ok(labels)
}
