//! Communities by label propagation. In a round, each edge is given the label at its far end, and
//! each row takes its mode.
//!
//! A neighbour in both directions votes twice, so it needs two entries: column 2j holds the edges
//! to j, and column 2j + 1 those from j. If all would vote twice, once is as good.
//!
//! To settle, a vertex moves only to a label that has more votes than its own, and never in the
//! same round as a neighbour whose vote it counts on. So each round adds to the edges whose ends
//! agree, and the rounds must end. A round visits only the vertices whose votes may have changed.
//!
//! Raghavan, Albert and Kumara, "Near linear time algorithm to detect community structures in
//! large-scale networks", 2007. Here ties are not broken at random.

use super::triangles::undirected;
use super::{named_by_smallest, rows_at, scrambled, vertex_count};
use crate::prelude::*;
use crate::{Element, Result};

/// A label for every vertex, after at most `iterations` rounds, as LDBC Graphalytics defines it.
///
/// Each vertex starts as its own label. In a round, all at once take the label that is most
/// frequent among their neighbours, and the smallest in a tie. Every edge votes at both its ends,
/// and a vertex with none keeps its label. It stops early if a round changes nothing, but labels
/// may also swap for ever, which under [`label_propagation_until_stable`] they cannot.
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
    let Ballot { voters, shift } = Ballot::of(graph.pattern())?;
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

/// For every vertex, the smallest vertex of its community. No other community has more of a
/// vertex's edges than its own.
///
/// Every edge votes at both its ends, and self-loops are ignored. The result is the same on every
/// run and device.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let pairs = ClMatrix::from_triplets(&ctx, (4, 4), [(0, 1, true), (2, 3, true)])?;
/// let labels = sparsecl::algorithm::label_propagation_until_stable(&pairs)?;
/// assert_eq!(labels.to_pairs()?, [(0, 0), (1, 0), (2, 2), (3, 2)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn label_propagation_until_stable<T: Element>(graph: &ClMatrix<T>) -> Result<ClVector<u32>> {
    let vertices = vertex_count("label_propagation_until_stable", graph)?;
    let own = ClVector::iota(graph.context(), vertices)?;
    let edges = graph.pattern().to_sparse()?;
    let edges = edges.map_indexed(&op!(|i, j, edge| (i != j).then_some(edge)))?;
    let ballot = Ballot::of(edges.clone())?;
    let neighbours = match ballot.shift {
        0 => ballot.voters.clone(),
        _ => undirected(&edges)?.to_format(Format::Csr)?,
    };

    let mut labels = first_labels(&neighbours, &own)?;
    let mut unsure = own.clone();
    let any_edge = Semiring::multiply(op!(|_, _| 0_u32)).first();
    loop {
        let wishes = ballot.wishes(&unsure, &labels)?;
        if wishes.nnz() == 0 {
            break;
        }
        let moves = without_clashes(&wishes, &neighbours, &labels)?;
        labels.map2_in_place(&moves, &op!(|old, new| new.or(old)))?;
        let affected = moves.spmspv(&neighbours, &any_edge)?;
        unsure = affected.map2(&wishes, &op!(|l, r| l.or(r)))?;
    }
    named_by_smallest(&labels)
}

/// An order of the labels that is unlike the vertices' own, along which they would crawl.
fn priority() -> Op<(u32,), u64> {
    let scrambled = scrambled();
    op!(|label: u32| scrambled(u64::from(label) + 1))
}

/// The first in priority among each vertex and its neighbours, so that a clique agrees at once.
fn first_labels(neighbours: &ClMatrix<bool>, own: &ClVector<u32>) -> Result<ClVector<u32>> {
    let priority = priority();
    let prior = op!(|p: u32, q: u32| if priority(q) < priority(p) { q } else { p });
    let among = Semiring::multiply(op!(|_, label| label)).reduce(prior.clone());
    let with_own = op!(|other: Option<u32>, own: Option<u32>| Some(prior(other.or(own)?, own?)));
    neighbours.spmv(own, &among)?.map2(own, &with_own)
}

/// Two neighbours clash if one wishes for the label that the other would leave. The one whose label
/// has priority then waits, so those with the last label of all always move.
fn without_clashes(
    wishes: &ClVector<u32>,
    neighbours: &ClMatrix<bool>,
    labels: &ClVector<u32>,
) -> Result<ClVector<u32>> {
    let (wish, label, priority) = (wishes.lookup(), labels.lookup(), priority());
    let yields = op!(|i: u32, j: u32, _| {
        let (own, other) = (label(i)?, label(j)?);
        let clashes = wish(j)? == own || wish(i)? == other;
        (clashes && priority(own) < priority(other)).then_some(true)
    });
    let waiting = rows_at(neighbours, wishes)?.map_indexed(&yields)?;
    let unless = op!(|wish: Option<u32>, waits: Option<u32>| wish.filter(|_| waits.is_none()));
    wishes.map2(&waiting.rows().count()?, &unless)?.to_sparse()
}

/// Row i has an entry in column c for each vote that i gets from vertex `c >> shift`.
struct Ballot {
    voters: ClMatrix<bool>,
    shift: u32,
}

impl Ballot {
    fn of(edges: ClMatrix<bool>) -> Result<Self> {
        let out = edges.to_format(Format::Csr)?;
        let back = out.t().to_format(Format::Csr)?;
        let (voters, shift) = if out.equals(&back)? {
            (out, 0)
        } else {
            let spread = |edges: ClMatrix<bool>, side| {
                let slot = ClMatrix::from_triplets(edges.context(), (1, 2), [(0, side, true)])?;
                edges.kronecker(&slot, &op!(|edge, slot| slot.and(edge)))
            };
            let both = spread(out, 0)?.map2(&spread(back, 1)?, &op!(|l, r| l.or(r)))?;
            (both.pattern(), 1)
        };
        Ok(Self { voters, shift })
    }

    /// The label with most votes, for each of `vertices` whose own has fewer.
    fn wishes(&self, vertices: &ClVector<u32>, labels: &ClVector<u32>) -> Result<ClVector<u32>> {
        let (shift, label) = (self.shift, labels.lookup());
        // A vote is how a label differs from the vertex's own, which as 0 wins every tie.
        let vote = op!(|i: u32, j: u32, _| {
            Some(label(i).unwrap_or(0) ^ label(j >> shift).unwrap_or(0))
        });
        let votes = rows_at(&self.voters, vertices)?.map_indexed(&vote)?;
        let wish = op!(|i, change: u32| (change != 0).then_some(label(i)? ^ change));
        votes.rows().mode()?.map_indexed(&wish)
    }
}
