//! Personalised PageRank: every jump, and all rank that a dangling vertex holds, goes to the seeds.
//! Many rankings are the columns of one dense matrix, so an iteration reads the graph once for all.
//!
//! Haveliwala, "Topic-sensitive PageRank", 2002.

use super::{Network, PageRank, incoming, relative_weights, vertex_count};
use crate::prelude::*;
use crate::{Container, Error, Result};

/// Where the jumps of [`PageRank::personalised`] land: a [`ClVector`] with a weight for each seed,
/// or a [`ClMatrix`] with a row of those for each ranking.
pub trait Seeds: Container {
    /// With a column for each ranking.
    #[doc(hidden)]
    fn to_columns(&self) -> ClMatrix<Self::Element>;
    #[doc(hidden)]
    fn from_columns(columns: ClMatrix<Self::Element>) -> Result<Self>;
}

impl<R: Float> Seeds for ClVector<R> {
    fn to_columns(&self) -> ClMatrix<R> {
        self.clone().into()
    }

    fn from_columns(columns: ClMatrix<R>) -> Result<Self> {
        columns.to_vector()
    }
}

impl<R: Float> Seeds for ClMatrix<R> {
    fn to_columns(&self) -> Self {
        self.t()
    }

    fn from_columns(columns: Self) -> Result<Self> {
        Ok(columns.t())
    }
}

impl PageRank {
    /// The rank of every vertex, where each jump lands on a seed in proportion to its weight. A
    /// matrix of seeds gives a dense row of ranks for each of its rows. Each ranking adds up to 1.
    ///
    /// A ranking needs a seed above 0, and none may be negative, infinite or NaN.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # use sparsecl::algorithm::PageRank;
    /// # let ctx = Context::new()?;
    /// let path = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, true), (1, 2, true)])?;
    /// let once = PageRank::new().damping(0.75).iterations(1);
    /// let seed = ClVector::from_pairs(&ctx, 3, [(1, 1.0_f32)])?;
    /// assert_eq!(once.personalised(&path, &seed)?.to_vec()?, [0.0, 0.25, 0.75]);
    ///
    /// let each = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 1.0_f32), (1, 2, 1.0)])?;
    /// assert_eq!(once.personalised(&path, &each)?.row(1)?.to_vec()?, [0.0, 0.0, 1.0]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    #[doc(alias = "personalized")]
    pub fn personalised<R: Float, S: Seeds<Element = R>>(
        &self,
        graph: &ClMatrix<impl Element>,
        seeds: &S,
    ) -> Result<S> {
        let (seeds, degrees) = (jumps(graph, seeds)?, graph.rows().count()?);
        S::from_columns(self.iterate_from(
            &seeds,
            &graph.pattern(),
            &degrees,
            &Semiring::plus_second(),
        )?)
    }
}

impl PageRank<true> {
    /// [`PageRank::personalised`], following the weights.
    pub fn personalised<R: Float, S: Seeds<Element = R>>(
        &self,
        graph: &ClMatrix<impl Number>,
        seeds: &S,
    ) -> Result<S> {
        let (seeds, weights) = (jumps(graph, seeds)?, relative_weights::<R, _>(graph, "weights")?);
        let totals = weights.rows().sum()?;
        S::from_columns(self.iterate_from(&seeds, &weights, &totals, &Semiring::plus_times())?)
    }
}

/// The chance that a jump lands on each vertex, in a column for each ranking.
fn jumps<R: Float>(
    graph: &ClMatrix<impl Element>,
    seeds: &impl Seeds<Element = R>,
) -> Result<ClMatrix<R>> {
    let (operation, seeds) = ("personalised", seeds.to_columns().t());
    if vertex_count(operation, graph)? != seeds.shape().1 {
        let (expected, left, right) =
            ("a seed's place for each vertex", graph.shape(), seeds.shape());
        return Err(Error::ShapeMismatch { operation, expected, left, right });
    }
    let seeds = relative_weights::<R, R>(&seeds, "seeds")?;
    let totals = seeds.rows().sum()?.map(&op!(|total| total.filter(|total| *total > R::zero())))?;
    if totals.nnz() < totals.len() {
        return Err(Error::invalid("seeds", "a ranking has none above 0"));
    }
    let total = totals.lookup();
    Ok(seeds.map_indexed(&op!(|ranking, _, seed| Some(seed / total(ranking)?)))?.t())
}

/// The `totals` that are above 0, and the vertices that have no such.
fn outflows<W: Number>(totals: &ClVector<W>) -> Result<(ClVector<W>, ClVector<bool>)> {
    let totals = totals.map(&op!(|out| out.filter(|out| *out > W::zero())))?.to_dense()?;
    let dangling = totals.map(&op!(|out| out.is_none().then_some(true)))?.to_sparse()?;
    Ok((totals, dangling))
}

impl<const WEIGHTED: bool> PageRank<WEIGHTED> {
    /// One ranking of the vertices that `jumps` and `totals` are about.
    pub(crate) fn iterate_towards<R: Float, W: Number>(
        &self,
        network: &impl Network<R>,
        jumps: &ClVector<R>,
        totals: &ClVector<W>,
    ) -> Result<ClVector<R>> {
        let (damping, tolerance) = self.rates::<R>();
        let or_zero = op!(|v: Option<R>| v.unwrap_or(R::zero()));
        let (totals, dangling) = outflows(totals)?;
        let share = op!(|rank, out: Option<W>| Some(rank? / out.unwrap_or(W::one()).cast::<R>()));
        let mut ranks = jumps.map(&op!(|chance| Some(or_zero(chance))))?;
        for _ in 0..self.iteration_limit()? {
            let stranded = dangling.map2(&ranks, &op!(|is, rank| is.and(rank)))?;
            let jumping = R::one() - damping + damping * or_zero(network.total(&stranded)?);
            let before = ranks.clone();
            network.receive(&before.map2(&totals, &share)?, &mut ranks)?;
            let rank = op!(|sum, chance| Some(damping * or_zero(sum) + or_zero(chance) * jumping));
            ranks = ranks.map2(jumps, &rank)?;
            if let Some(tolerance) = tolerance {
                let changes =
                    ranks.map2(&before, &op!(|now, before| Some((now? - before?).abs())))?;
                if network.total(&changes)?.is_none_or(|change| change <= tolerance) {
                    break;
                }
            }
        }
        Ok(ranks)
    }

    /// `totals` has the weight out of each vertex, and `along` carries a share along an edge.
    fn iterate_from<R: Float, T: Element, W: Number>(
        &self,
        jumps: &ClMatrix<R>,
        graph: &ClMatrix<T>,
        totals: &ClVector<W>,
        along: &Semiring<T, R, R>,
    ) -> Result<ClMatrix<R>> {
        let iterations = self.iteration_limit()?;
        if jumps.shape().1 == 1 {
            let network = (incoming(graph, iterations)?, along.clone());
            return Ok(self.iterate_towards(&network, &jumps.to_vector()?, totals)?.into());
        }
        let (damping, tolerance) = self.rates::<R>();
        let or_zero = op!(|v: Option<R>| v.unwrap_or(R::zero()));
        let (totals, dangling) = outflows(totals)?;
        let total = totals.lookup();
        let share = op!(|i, _, rank: R| Some(rank / total(i).unwrap_or(W::one()).cast::<R>()));

        let (incoming, jumps) = (graph.t(), jumps.to_format(Format::Csr)?);
        let mut ranks = jumps.map(&op!(|chance| Some(or_zero(chance))))?;
        for _ in 0..iterations {
            let shares = ranks.map_indexed(&share)?;
            let stranded = dangling.spmspv(&ranks, &Semiring::plus_second())?.to_dense()?.lookup();
            let mut next = incoming.spgemm(&shares, along)?;
            let landed = jumps.map_indexed(&op!(|_, ranking, chance| {
                Some(chance * (R::one() - damping + damping * or_zero(stranded(ranking))))
            }))?;
            next =
                next.map2(&landed, &op!(|sum, jump| Some(damping * or_zero(sum) + or_zero(jump))))?;

            let before = std::mem::replace(&mut ranks, next);
            if let Some(tolerance) = tolerance {
                let distance = op!(|now: Option<R>, before| Some((now? - before?).abs()));
                let changes = ranks.view().map2(&before, &distance).each_column().sum()?;
                if changes.max()?.is_none_or(|change| change <= tolerance) {
                    break;
                }
            }
        }
        Ok(ranks)
    }
}
