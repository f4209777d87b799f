//! The end of a k-truss whose edges go a few at a time, at a cost that follows what they touch.
//!
//! It is a propagation over a graph with a node for each edge and one for each triangle. A node has
//! some lives, and loses one for each neighbour that dies: a triangle has one, and an edge one more
//! than the triangles that it can spare.
//!
//! Wang and Cheng, "Truss decomposition in massive networks", 2012.

use super::triangles::oriented;
use crate::Result;
use crate::prelude::*;

/// Each edge one way, with its number.
pub(super) struct Edges {
    numbers: ClMatrix<u32>,
    ends: [ClVector<u32>; 2],
}

impl Edges {
    pub fn new(symmetric: &ClMatrix<bool>) -> Result<Self> {
        let forward = oriented(symmetric)?;
        let numbers = forward.with_values(&ClVector::iota(forward.context(), forward.nnz())?)?;
        let end = |is_first: bool| {
            numbers.map_indexed(&op!(|i, j, _| Some(if is_first { i } else { j })))?.values()
        };
        Ok(Self { ends: [end(true)?, end(false)?], numbers })
    }

    /// The entries that [`peel`](Self::peel) must hold to find the triangles.
    pub fn listed_entries(&self) -> Result<u64> {
        let degrees = self.numbers.rows().count()?;
        let [first, second] =
            self.ends.each_ref().map(|end| degrees.gather(end)?.entries().sum_as::<u64>());
        Ok(first?.unwrap_or(0) + second?.unwrap_or(0))
    }

    /// The edges, both ways, that keep `needed` triangles, with their counts.
    pub fn peel(&self, needed: u32) -> Result<ClMatrix<u32>> {
        let (graph, edges) = (self.beside_triangles()?, self.numbers.nnz() as u32);
        let neighbours = graph.rows().count()?.lookup();
        let lives_of = op!(|node: Option<u32>| match node? < edges {
            true => Some((neighbours(node?).unwrap_or(0) + 1).saturating_sub(needed)),
            false => Some(1),
        });
        let mut lives = ClVector::iota(graph.context(), graph.shape().0)?.map(&lives_of)?;
        let dead = lives.map(&op!(|lives| lives.filter(|lives| *lives == 0)))?;

        let dying = Semiring::multiply_partial(op!(|lives: u32, _| (lives == 0).then_some(1_u32)));
        let lose =
            op!(|lives: Option<u32>, lost| (lives? > 0).then_some(lives?.saturating_sub(lost)));
        // The living wait in a later bucket, so that each is visited once, however much it loses.
        let dead_first = op!(|lives: u32| lives.min(1));
        lives.propagate_by(&dead, &graph, &dying.reduce(op!(|p, q| p + q)), &lose, &dead_first)?;

        let lives = lives.lookup();
        let count = op!(|edge: Option<u32>| Some(lives(edge?).filter(|n| *n > 0)? - 1 + needed));
        let forward = self.numbers.map(&count)?;
        forward.map2(&forward.t(), &op!(|out, back| out.or(back)))
    }

    /// The symmetric graph that joins each triangle to its three edges, which come first.
    fn beside_triangles(&self) -> Result<ClMatrix<bool>> {
        let (ctx, edges) = (self.numbers.context(), self.numbers.nnz() as u32);
        let [first, second] = self.ends.each_ref().map(|end| self.numbers.extract_rows(end));
        let pairs = first?.map2(&second?, &op!(|first, second| first.zip(second)))?;
        let sides =
            pairs.map_indexed(&op!(|edge, _, (first, second)| Some((edge, first, second))))?;
        let nodes = ClVector::iota(ctx, edges as usize + sides.nnz())?;
        let (sides, identity) =
            (sides.values()?.lookup(), ClMatrix::from_diagonal(&nodes.pattern())?);
        let to_side = |which: u32| {
            identity.extract_rows(&nodes.map(&op!(|node: Option<u32>| {
                let sides = sides(node?.checked_sub(edges)?)?;
                Some(if which == 0 {
                    sides.0
                } else if which == 1 {
                    sides.1
                } else {
                    sides.2
                })
            }))?)
        };
        let either = op!(|p: Option<bool>, q| p.or(q));
        let to_sides = to_side(0)?.map2(&to_side(1)?, &either)?.map2(&to_side(2)?, &either)?;
        to_sides.map2(&to_sides.t(), &either)
    }
}
