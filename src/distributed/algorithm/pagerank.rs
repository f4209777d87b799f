//! PageRank. Each process runs the one device's iteration on its own piece, with the product and the
//! sums taken over all.

use super::{edges, vertex_count};
use crate::algorithm::PageRank;
use crate::algorithm::pagerank::{Network, over_greatest, repays_preparing};
use crate::algorithm::{first_weakness, refuse_weakness};
use crate::distributed::{DistMatrix, DistVector, ensure_shapes};
use crate::{ClVector, Element, Error, Float, Number, Result, Semiring, op};

/// The transposed graph, and what carries a share along an edge.
struct Incoming<T: Element, R: Element>(DistMatrix<T>, Semiring<T, R, R>);

impl<T: Element, R: Float> Network<R> for Incoming<T, R> {
    fn receive(&self, shares: &ClVector<R>, received: &mut ClVector<R>) -> Result<()> {
        let shares = self.0.cluster.vector(self.0.shape().1, || Ok(shares.clone()))?;
        *received = self.0.spmv(&shares, &self.1)?.piece;
        Ok(())
    }

    fn total(&self, of: &ClVector<R>) -> Result<Option<R>> {
        self.0.cluster.side_by_side(of.sum()?)?.sum()
    }
}

impl PageRank {
    /// [`run`](Self::run) on a cluster.
    pub fn run_distributed<R: Float>(
        &self,
        graph: &DistMatrix<impl Element>,
    ) -> Result<DistVector<R>> {
        self.unweighted(graph, None)
    }

    /// [`personalised`](Self::personalised) on a cluster, for one ranking.
    pub fn personalised_distributed<R: Float>(
        &self,
        graph: &DistMatrix<impl Element>,
        seeds: &DistVector<R>,
    ) -> Result<DistVector<R>> {
        self.unweighted(graph, Some(seeds))
    }

    fn unweighted<R: Float>(
        &self,
        graph: &DistMatrix<impl Element>,
        seeds: Option<&DistVector<R>>,
    ) -> Result<DistVector<R>> {
        vertex_count("pagerank", graph)?;
        let edges = edges(graph)?;
        self.rank(&edges, &edges.rows().count()?, Semiring::plus_second(), seeds)
    }
}

impl PageRank<true> {
    /// [`PageRank::run_distributed`], following the weights.
    pub fn run_distributed<R: Float>(
        &self,
        graph: &DistMatrix<impl Number>,
    ) -> Result<DistVector<R>> {
        self.by_weights(graph, None)
    }

    /// [`PageRank::personalised_distributed`], following the weights.
    pub fn personalised_distributed<R: Float>(
        &self,
        graph: &DistMatrix<impl Number>,
        seeds: &DistVector<R>,
    ) -> Result<DistVector<R>> {
        self.by_weights(graph, Some(seeds))
    }

    fn by_weights<R: Float>(
        &self,
        graph: &DistMatrix<impl Number>,
        seeds: Option<&DistVector<R>>,
    ) -> Result<DistVector<R>> {
        vertex_count("pagerank", graph)?;
        let cluster = graph.cluster();
        let weakness =
            cluster.together(|| cluster.side_by_side(first_weakness(&graph.block()?)?)?.min())?;
        refuse_weakness(weakness, "weights", "PageRank")?;
        // Tiles of its own would outlast their one use.
        let passing = graph.with_blocks(|| graph.block())?;
        let greatest = passing.rows().max()?;
        drop(passing);
        let weights = graph.map_indexed(&over_greatest::<R, _>(graph.row_lookup(&greatest)?))?;
        self.rank(&weights, &weights.rows().sum()?, Semiring::plus_times(), seeds)
    }
}

impl<const WEIGHTED: bool> PageRank<WEIGHTED> {
    /// `totals` has the weight out of each vertex.
    fn rank<R: Float, T: Element, W: Number>(
        &self,
        graph: &DistMatrix<T>,
        totals: &DistVector<W>,
        along: Semiring<T, R, R>,
        seeds: Option<&DistVector<R>>,
    ) -> Result<DistVector<R>> {
        let jumps = seeds.map(|seeds| jumps(graph, seeds)).transpose()?;
        let prepares =
            repays_preparing(self.iteration_limit()?, graph.nnz() / graph.cluster.size() as u64);
        let incoming = Incoming(if prepares { graph.t().prepare()? } else { graph.t() }, along);
        graph.cluster.vector(totals.len(), || {
            let own_totals = totals.piece.to_dense()?;
            match jumps {
                None => self.iterate(&incoming, totals.len(), &own_totals),
                Some(jumps) => self.iterate_towards(&incoming, &jumps.piece, &own_totals),
            }
        })
    }
}

/// The chance that a jump lands on each vertex.
fn jumps<R: Float>(
    graph: &DistMatrix<impl Element>,
    seeds: &DistVector<R>,
) -> Result<DistVector<R>> {
    let (cluster, operation, shapes) =
        (graph.cluster(), "personalised", [graph.shape(), (1, seeds.len())]);
    cluster.ensure_same(seeds.cluster(), operation)?;
    ensure_shapes(shapes[0].0 == seeds.len(), operation, "a seed's place for each vertex", shapes)?;
    let weakness = || cluster.side_by_side(first_weakness(&seeds.piece.clone().into())?)?.min();
    refuse_weakness(cluster.together(weakness)?, "seeds", "PageRank")?;
    let over =
        |seeds: &DistVector<R>, divisor: Option<R>| match divisor.filter(|it| *it > R::zero()) {
            Some(divisor) => seeds.map(&op!(|seed| Some(seed? / divisor))),
            None => Err(Error::invalid("seeds", "a ranking has none above 0")),
        };
    let seeds = over(seeds, seeds.max()?)?;
    over(&seeds, seeds.sum()?)
}
