//! The end of a k-truss whose edges go a few at a time, at a cost that follows what they touch.
//!
//! It is a propagation over a graph with a node for each edge and one for each triangle. A node has
//! some lives, and loses one for each neighbour that dies: a triangle has one, and an edge one more
//! than the triangles that it can spare.
//!
//! Wang and Cheng, "Truss decomposition in massive networks", 2012.

use super::counting;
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
        let (first, second, _) = numbers.to_vectors()?;
        Ok(Self { ends: [first, second], numbers })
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

        let lose =
            op!(|lives: Option<u32>, lost| (lives? > 0).then_some(lives?.saturating_sub(lost)));
        lives
            .propagation(&dead, &graph, &counting(), &lose)
            .frontier_if(&op!(|lives| lives == 0))
            .run()?;

        let lives = lives.lookup();
        let count = op!(|edge: Option<u32>| Some(lives(edge?).filter(|n| *n > 0)? - 1 + needed));
        let forward = self.numbers.map(&count)?;
        forward.map2(&forward.t(), &op!(|out, back| out.or(back)))
    }

    /// The symmetric graph that joins each triangle to its three edges, which come first.
    fn beside_triangles(&self) -> Result<ClMatrix<bool>> {
        let edges = self.numbers.nnz() as u32;
        let [first, second] = self.ends.each_ref().map(|end| self.numbers.extract_rows(end));
        let pairs = first?.map2(&second?, &op!(|first, second| first.zip(second)))?;
        let (edge, _, others) = pairs.to_vectors()?;
        let other = |is_first| others.map(&op!(|two| Some(if is_first { two?.0 } else { two?.1 })));
        let sides = ClVector::hstack(&[&edge, &other(true)?, &other(false)?])?;

        let (triangles, nodes) = (edge.len() as u32, edges as usize + edge.len());
        let triangle = sides.map_indexed(&op!(|k, _| Some(edges + k % triangles.max(1))))?;
        let (shape, either) = ((nodes, nodes), op!(|p: bool, _| p));
        let to_sides = ClMatrix::from_vectors(shape, &triangle, &sides, &sides.pattern(), &either)?;
        to_sides.map2(&to_sides.t(), &op!(|p, q| p.or(q)))
    }
}
