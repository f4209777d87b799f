//! PageRank by power iteration. A vertex shares its rank among its edges, evenly or by their
//! weights. The rank of a dangling vertex, which has nothing to share it among, is spread over all.
//!
//! A rank is `base + damping · received`, and is not stored until the end. So an iteration is one
//! pass to share the ranks out and one product, and waits only for the rank of dangling vertices.
//!
//! Page, Brin, Motwani and Winograd, "The PageRank citation ranking: bringing order to the Web",
//! 1999.

mod personalised;

pub use personalised::Seeds;

use super::{Lookup, ensure_strengths, ratio, vertex_count};
use crate::prelude::*;
use crate::{Element, Error, Float, Result};

/// The fewest iterations and edges that repay preparing the graph.
const PREPARED_ITERATIONS: usize = 16;
const PREPARED_EDGES: u64 = 1 << 16;

/// The settings of PageRank. Edge values play no part unless it is [`weighted`](Self::weighted).
///
/// ```
/// # use sparsecl::prelude::*;
/// use sparsecl::algorithm::PageRank;
///
/// # let ctx = Context::new()?;
/// let graph = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, true)])?;
/// let ranks: ClVector<f32> = PageRank::new().damping(0.5).iterations(1).run(&graph)?;
/// assert_eq!(ranks.to_pairs()?, [(0, 0.375), (1, 0.625)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PageRank<const WEIGHTED: bool = false> {
    damping: f64,
    stop: Stop,
}

#[derive(Clone, Copy, Debug)]
enum Stop {
    After(usize),
    Within(f64),
}

impl Default for PageRank {
    fn default() -> Self {
        Self::new()
    }
}

impl PageRank {
    /// A damping of 0.85 and a tolerance of 1e-9.
    pub fn new() -> Self {
        Self { damping: 0.85, stop: Stop::Within(1e-9) }
    }

    /// Follows each edge in proportion to its value. A vertex whose weights out add up to 0 counts
    /// as one with no edge out. A weight that is negative, infinite or NaN is an error.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # use sparsecl::algorithm::PageRank;
    /// # let ctx = Context::new()?;
    /// let graph = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 0, 1), (0, 1, 4), (1, 1, 7)])?;
    /// let ranks: ClVector<f32> = PageRank::new().weighted().damping(1.0).iterations(1).run(&graph)?;
    /// assert_eq!(ranks.to_pairs()?, [(0, 0.1), (1, 0.9)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn weighted(self) -> PageRank<true> {
        let Self { damping, stop } = self;
        PageRank { damping, stop }
    }

    /// The rank of every vertex. They add up to 1.
    pub fn run<R: Float>(&self, graph: &ClMatrix<impl Element>) -> Result<ClVector<R>> {
        vertex_count("pagerank", graph)?;
        let degrees = graph.rows().count()?.to_dense()?;
        self.rank_here(&graph.pattern(), &degrees, Semiring::plus_second())
    }
}

impl PageRank<true> {
    /// The rank of every vertex. They add up to 1.
    pub fn run<R: Float>(&self, graph: &ClMatrix<impl Number>) -> Result<ClVector<R>> {
        vertex_count("pagerank", graph)?;
        let weights = relative_weights::<R, _>(graph, "weights")?;
        let totals = weights.rows().sum()?.to_dense()?;
        self.rank_here(&weights, &totals, Semiring::plus_times())
    }
}

/// Each weight over the greatest in its row, so that no total overflows or vanishes.
fn relative_weights<R: Float, T: Number>(
    graph: &ClMatrix<T>,
    name: &'static str,
) -> Result<ClMatrix<R>> {
    ensure_strengths(graph, name, "PageRank")?;
    graph.map_indexed(&over_greatest(graph.rows().max()?.to_dense()?.lookup()))
}

pub(crate) fn over_greatest<R: Float, T: Number>(
    greatest: Lookup<T>,
) -> Op<(u32, u32, T), Option<R>> {
    let ratio = ratio::<R, T>();
    op!(|i, _, w: T| {
        let greatest = greatest(i).filter(|greatest| *greatest > T::zero());
        Some(ratio(w, greatest.unwrap_or(T::one())))
    })
}

pub(crate) fn repays_preparing(iterations: usize, edges: u64) -> bool {
    iterations >= PREPARED_ITERATIONS && edges >= PREPARED_EDGES
}

/// The transpose, prepared if so many products repay that.
fn incoming<T: Element>(graph: &ClMatrix<T>, iterations: usize) -> Result<ClMatrix<T>> {
    let pays = repays_preparing(iterations, graph.nnz() as u64);
    if pays { graph.t().prepare() } else { Ok(graph.t()) }
}

/// What an iteration needs of the whole graph, of whose vertices a device may have only some.
pub(crate) trait Network<R> {
    /// What reaches each vertex, when every one sends its share along its edges.
    fn receive(&self, shares: &ClVector<R>, received: &mut ClVector<R>) -> Result<()>;
    /// The sum over all vertices.
    fn total(&self, of: &ClVector<R>) -> Result<Option<R>>;
}

/// The transposed graph, and what carries a share along an edge.
impl<T: Element, R: Float> Network<R> for (ClMatrix<T>, Semiring<T, R, R>) {
    fn receive(&self, shares: &ClVector<R>, received: &mut ClVector<R>) -> Result<()> {
        self.0.spmv_into(shares, &self.1, received)
    }

    fn total(&self, of: &ClVector<R>) -> Result<Option<R>> {
        of.sum()
    }
}

fn real<R: Float>(value: f64) -> R {
    num_traits::cast(value).unwrap_or_else(R::zero)
}

impl<const WEIGHTED: bool> PageRank<WEIGHTED> {
    /// The chance, from 0 to 1, of following an edge rather than jumping to any vertex.
    pub fn damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// Runs exactly this many iterations, in place of a tolerance.
    pub fn iterations(self, iterations: usize) -> Self {
        let stop = Stop::After(iterations);
        Self { stop, ..self }
    }

    /// Stops once an iteration changes the ranks by no more than this in total, or once exact
    /// arithmetic would have, so that all that is left is rounding.
    pub fn tolerance(self, tolerance: f64) -> Self {
        let stop = Stop::Within(tolerance);
        Self { stop, ..self }
    }

    /// Refuses the settings that `run` would, before there is a graph.
    pub fn validate(&self) -> Result<()> {
        self.iteration_limit().map(drop)
    }

    /// `totals` has the weight out of each vertex, and `along` carries a share along an edge.
    fn rank_here<R: Float, T: Element, W: Number>(
        &self,
        graph: &ClMatrix<T>,
        totals: &ClVector<W>,
        along: Semiring<T, R, R>,
    ) -> Result<ClVector<R>> {
        self.iterate(&(incoming(graph, self.iteration_limit()?)?, along), totals.len(), totals)
    }

    /// The damping, and the tolerance if there is one.
    fn rates<R: Float>(&self) -> (R, Option<R>) {
        match self.stop {
            Stop::Within(tolerance) => (real(self.damping), Some(real(tolerance))),
            Stop::After(_) => (real(self.damping), None),
        }
    }

    /// The ranks of the vertices that `totals` is about, in a graph of so many `vertices`.
    pub(crate) fn iterate<R: Float, W: Number>(
        &self,
        network: &impl Network<R>,
        vertices: usize,
        totals: &ClVector<W>,
    ) -> Result<ClVector<R>> {
        let ((damping, tolerance), even_share) =
            (self.rates::<R>(), real::<R>(1.0 / vertices as f64));

        let positive = op!(|out: Option<W>| out.filter(|out| *out > W::zero()));
        let dangling = totals.map(&op!(|out| positive(out).is_none().then_some(true)))?;
        let dangling = dangling.to_sparse()?;
        let divisor = op!(|out| positive(out).unwrap_or(W::one()).cast::<R>());

        let mut base = even_share;
        let mut received = ClVector::<R>::empty(totals.context(), totals.len())?.to_dense()?;
        let mut shares = received.clone();
        let rank = |base: R| op!(|sum: Option<R>| base + damping * sum.unwrap_or(R::zero()));
        for _ in 0..self.iteration_limit()? {
            let old = rank(base);
            received.map2_into(
                totals,
                &op!(|sum, out| Some(old(sum) / divisor(out))),
                &mut shares,
            )?;
            let stranded = dangling.map2(&shares, &op!(|is, share| is.and(share)))?;
            let stranded = network.total(&stranded)?.unwrap_or_else(R::zero);
            base = (R::one() - damping + damping * stranded) * even_share;

            let tested = tolerance.map(|tolerance| (tolerance, received.clone()));
            network.receive(&shares, &mut received)?;
            if let Some((tolerance, previous)) = tested {
                let new = rank(base);
                let distance = op!(|now, before| Some((new(now) - old(before)).abs()));
                received.map2_into(&previous, &distance, &mut shares)?;
                if network.total(&shares)?.is_none_or(|change| change <= tolerance) {
                    break;
                }
            }
        }
        let rank = rank(base);
        received.map(&op!(|sum| Some(rank(sum))))
    }

    pub(crate) fn iteration_limit(&self) -> Result<usize> {
        let invalid = |name, reason| Err(Error::InvalidArgument { name, reason });
        match (self.damping, self.stop) {
            (damping, _) if !(0.0..=1.0).contains(&damping) => {
                invalid("damping", format!("{damping} is not between 0 and 1"))
            }
            (_, Stop::After(iterations)) => Ok(iterations),
            (_, Stop::Within(tolerance)) if tolerance.is_nan() || tolerance <= 0.0 => {
                invalid("tolerance", format!("{tolerance} is not above 0"))
            }
            (1.0, _) => {
                invalid("damping", "1 may never converge; give a number of iterations".into())
            }
            // The change is at most 2 at first, and shrinks by the damping each time.
            (damping, Stop::Within(tolerance)) => {
                let halvings = tolerance.log2() - 1.0;
                Ok(((halvings / damping.log2()).ceil() as usize).saturating_add(1))
            }
        }
    }
}
