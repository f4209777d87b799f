//! One level of the Leiden method: a graph whose nodes are groups of the vertices.
//!
//! With P as the matrix that has each node's community in its row, A·P holds the weight from each
//! node to each community. A stage turns that into the gain of joining it, and keeps the best.
//! Neighbours that move at once may undo each other's gains, so nodes take random turns.

use crate::Result;
use crate::prelude::*;

/// The strength of the whole graph. Strengths are integers, so their sums are exact.
pub(super) const WHOLE: f32 = (1_u64 << 60) as f32;
/// Staying wins a tie, and one that rounding has broken.
const LOYALTY: f32 = 1.0 + 16.0 * f32::EPSILON;
/// The number of the pass that refines. Those that improve count from 1.
const REFINING: u32 = 0;

type OfNode<T> = Op<(u32,), T>;

#[derive(Clone)]
pub(super) struct Level {
    /// Symmetric, with a 0 all along the diagonal, so that a node always meets its own community.
    pub edges: ClMatrix<f32>,
    /// The weight at each node, as a part of [`WHOLE`]. None is 0.
    pub strengths: ClVector<i64>,
    /// The weight at all nodes, times the resolution.
    pub price: f32,
    pub seed: u64,
}

/// When moves end: after so many passes, or one that moves no more than one node in so many.
pub(super) struct Effort {
    pub passes: u32,
    pub settled: usize,
}

/// The nodes of the next level.
pub(super) struct Groups {
    pub strengths: ClVector<i64>,
    /// The group of each node of this one.
    pub parents: ClVector<u32>,
}

impl Level {
    pub fn len(&self) -> usize {
        self.strengths.len()
    }

    pub fn has_edges(&self) -> bool {
        self.edges.nnz() > self.len()
    }

    pub fn singletons(&self) -> Result<ClVector<u32>> {
        ClVector::iota(self.edges.context(), self.len())
    }

    /// The strength of each community. Their labels are nodes.
    pub fn totals(&self, labels: &ClVector<u32>) -> Result<ClVector<i64>> {
        let mut totals = ClVector::fill(labels.context(), self.len(), 0)?;
        totals.scatter(labels, &self.strengths, &op!(|p, q| p + q))?;
        Ok(totals)
    }

    /// Moves nodes to their best communities, until few do. After the first pass, it visits only
    /// those whose neighbour has gone to another community than theirs.
    pub fn improved(&self, mut labels: ClVector<u32>, effort: Effort) -> Result<ClVector<u32>> {
        let mut unsure = labels.clone();
        for pass in 1..=effort.passes {
            let before = labels.clone();
            labels = self.pass(&unsure, labels, pass)?;
            let moved = labels.map2(&before, &op!(|new, old| new.filter(|_| new != old)))?;
            if pass == effort.passes || moved.nnz() <= self.len() / effort.settled {
                break;
            }
            let label = or_zero(&labels);
            let apart = op!(|_, _, j, to: u32, _| (label(j) != to).then_some(to));
            unsure =
                moved.spmspv(&self.edges, &Semiring::multiply_indexed_partial(apart).first())?;
        }
        Ok(labels)
    }

    /// Connected parts of the communities, which grow as lone nodes join them.
    pub fn refined(&self, communities: &ClVector<u32>) -> Result<ClVector<u32>> {
        let inner = Self { edges: within(&self.edges, communities)?, ..self.clone() };
        inner.pass(communities, self.singletons()?, REFINING)
    }

    /// Gives each node that is present in `nodes` its turn.
    fn pass(
        &self,
        nodes: &ClVector<u32>,
        mut labels: ClVector<u32>,
        pass: u32,
    ) -> Result<ClVector<u32>> {
        let (own, draw) = (self.singletons()?, crate::random::<u16>(self.seed));
        let (strength, refines) = (or_zero(&self.strengths), pass == REFINING);
        // The more nodes move, the more turns keep neighbours apart.
        let turns = match pass {
            REFINING => 3,
            1 => 4,
            _ => 2,
        };
        let turn_of = op!(|node, _| Some((u32::from(draw(node, pass)) * turns) >> u16::BITS));
        let turn_of = or_zero(&own.map_indexed(&turn_of)?);
        for turn in 0..turns {
            let totals = self.totals(&labels)?;
            let (label, total) = (or_zero(&labels), or_zero(&totals));
            let is_lone = op!(|node: u32| (total(node) == strength(node)) & (label(node) == node));
            let moves = op!(|node| (turn_of(node) == turn) & (!refines | is_lone(node)));
            let movers =
                nodes.map_indexed(&op!(|node, _| moves(node).then_some(node)))?.to_sparse()?;
            if movers.nnz() == 0 {
                continue;
            }
            let may_vanish = op!(|to| is_lone(to) & (turn_of(to) == turn));
            // Two lone nodes must not swap, and a part must not lose the node that holds it together.
            let barred_from = op!(|node| match (refines, is_lone(node)) {
                (true, _) => 0,
                (false, true) => node,
                (false, false) => u32::MAX,
            });
            let listed = movers.values()?;
            let gain = self.gain(&listed, (&label, &totals), (&may_vanish, &barred_from))?;
            let (rows, members) =
                (self.edges.extract_rows(&listed)?, membership(&own, &labels, self.len())?);
            let best =
                rows.times(&members, &Semiring::plus_first()).map_indexed(&gain).top_k(1).eval()?;

            // A node that loses everywhere goes back to its first label, if that is free.
            let mover = or_zero(&listed);
            let choice = op!(|row, to, gain: f32| {
                Some(if gain < 0.0 && total(mover(row)) == 0 { mover(row) } else { to })
            });
            let chosen = movers.with_values(&best.map_indexed(&choice)?.values()?)?;
            labels = labels.map2(&chosen, &op!(|old, new| new.or(old)))?;
        }
        Ok(labels)
    }

    /// What the node in a row of `movers` gains in a community, from its weight to that. It may
    /// not join one that `may_vanish`, from the label that `barred_from` gives on.
    fn gain(
        &self,
        movers: &ClVector<u32>,
        (label, totals): (&OfNode<u32>, &ClVector<i64>),
        (may_vanish, barred_from): (&OfNode<bool>, &OfNode<u32>),
    ) -> Result<Op<(u32, u32, f32), Option<f32>>> {
        // The closure runs for every edge, so all that it needs is in two lookups.
        let signed_share = op!(|to, total: i64| {
            Some(if may_vanish(to) { -1.0 } else { 1.0 } * total as f32 / WHOLE)
        });
        let (strength, price) = (or_zero(&self.strengths), self.price);
        let about = op!(|node: Option<u32>| {
            Some((label(node?), strength(node?) as f32 / WHOLE, barred_from(node?)))
        });
        let (share, about) =
            (or_zero(&totals.map_indexed(&signed_share)?), movers.map(&about)?.lookup());
        Ok(op!(|row, to: u32, weight: f32| {
            let ((from, own, barred), share) = (about(row)?, share(to));
            match to == from {
                true => Some(weight * LOYALTY - price * own * (share.abs() - own)),
                false => {
                    ((share > 0.0) | (to < barred)).then_some(weight - price * own * share.abs())
                }
            }
        }))
    }

    /// The nodes with one label, numbered from 0.
    pub fn groups(&self, labels: &ClVector<u32>) -> Result<Groups> {
        let totals = self.totals(labels)?.map(&op!(|total| total.filter(|total| *total > 0)))?;
        let numbers = totals.with_values(&ClVector::iota(labels.context(), totals.nnz())?)?;
        Ok(Groups { strengths: totals.values()?, parents: numbers.gather(labels)? })
    }

    /// Pᵀ·A·P
    pub fn merged(&self, Groups { strengths, parents }: &Groups) -> Result<Self> {
        let members = membership(&self.singletons()?, parents, strengths.len())?;
        let to_groups = self.edges.spgemm(&members, &Semiring::plus_first())?;
        let between = members.t().spgemm(&to_groups, &Semiring::plus_second())?;
        let edges = between.map_indexed(&op!(|i, j, w| Some(if i == j { 0.0 } else { w })))?;
        let seed = crate::random::<u64>(self.seed)(0, 0);
        Ok(Self { edges, strengths: strengths.clone(), price: self.price, seed })
    }
}

/// The edges whose ends have one label.
pub(super) fn within(edges: &ClMatrix<f32>, labels: &ClVector<u32>) -> Result<ClMatrix<f32>> {
    let label = or_zero(labels);
    edges.map_indexed(&op!(|i, j, weight| (label(i) == label(j)).then_some(weight)))
}

fn membership(
    nodes: &ClVector<u32>,
    labels: &ClVector<u32>,
    width: usize,
) -> Result<ClMatrix<bool>> {
    ClMatrix::from_vectors((nodes.len(), width), nodes, labels, &nodes.pattern(), &op!(|p, _| p))
}

/// A lookup that is never absent, so that a map by it need not wait for a count.
fn or_zero<T: Number>(full: &ClVector<T>) -> OfNode<T> {
    let at = full.lookup();
    op!(|index| at(index).unwrap_or(T::zero()))
}
