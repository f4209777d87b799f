//! PageRank by power iteration. Edge values play no part, and the rank of a vertex with no
//! edge out is spread evenly over all.
//!
//! A rank is `base + damping · received`, and is not stored until the end. So an iteration is one
//! pass to share the ranks out and one product, and waits only for the rank of dangling vertices.

use super::vertex_count;
use crate::prelude::*;
use crate::{Element, Error, Float, Result};

/// The settings of PageRank.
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
pub struct PageRank {
    damping: f64,
    stop: Stop,
}

#[derive(Clone, Copy, Debug)]
enum Stop {
    After(usize),
    Within(f64),
}

impl Stop {
    fn tolerance(self) -> Option<f64> {
        match self {
            Self::After(_) => None,
            Self::Within(tolerance) => Some(tolerance),
        }
    }
}

impl Default for PageRank {
    fn default() -> Self {
        Self::new()
    }
}

impl PageRank {
    /// A damping of 0.85 and a tolerance of 1e-9.
    pub fn new() -> Self {
        Self {
            damping: 0.85,
            stop: Stop::Within(1e-9),
        }
    }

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

    /// Refuses the settings that [`run`](Self::run) would, before there is a graph.
    pub fn validate(&self) -> Result<()> {
        self.iteration_limit().map(drop)
    }

    /// The rank of every vertex. They add up to 1.
    pub fn run<R: Float>(&self, graph: &ClMatrix<impl Element>) -> Result<ClVector<R>> {
        let vertices = vertex_count("pagerank", graph)?;
        let iterations = self.iteration_limit()?;
        let real = |value: f64| num_traits::cast(value).unwrap_or_else(R::zero);
        let (damping, even_share) = (real(self.damping), real(1.0 / vertices as f64));

        let degrees = graph.rows().count()?.to_dense()?;
        let dangling = degrees.map(&op!(|out| out.is_none().then_some(true)))?;
        let dangling = dangling.to_sparse()?;
        let degrees = degrees.map(&op!(|out| Some(out.unwrap_or(1).cast::<R>())))?;

        let mut base = even_share;
        let mut received = ClVector::fill(graph.context(), vertices, R::zero())?;
        let mut shares = received.clone();
        let rank = |base: R| op!(|sum: Option<R>| base + damping * sum.unwrap_or(R::zero()));
        for _ in 0..iterations {
            let old = rank(base);
            received.map2_into(
                &degrees,
                &op!(|sum, out| Some(old(sum) / out?)),
                &mut shares,
            )?;
            let stranded = dangling.map2(&shares, &op!(|is, share| is.and(share)))?;
            let stranded = stranded.sum()?.unwrap_or_else(R::zero);
            base = (R::one() - damping + damping * stranded) * even_share;

            let tested = self
                .stop
                .tolerance()
                .map(|tolerance| (tolerance, received.clone()));
            (graph.t()).spmv_into(&shares, &Semiring::plus_second(), &mut received)?;
            if let Some((tolerance, previous)) = tested {
                let new = rank(base);
                let distance = op!(|now, before| Some((new(now) - old(before)).abs()));
                received.map2_into(&previous, &distance, &mut shares)?;
                if shares.sum()?.is_none_or(|change| change <= real(tolerance)) {
                    break;
                }
            }
        }
        let rank = rank(base);
        received.map(&op!(|sum| Some(rank(sum))))
    }

    fn iteration_limit(&self) -> Result<usize> {
        let invalid = |name, reason| Err(Error::InvalidArgument { name, reason });
        match (self.damping, self.stop) {
            (damping, _) if !(0.0..=1.0).contains(&damping) => {
                invalid("damping", format!("{damping} is not between 0 and 1"))
            }
            (_, Stop::After(iterations)) => Ok(iterations),
            (_, Stop::Within(tolerance)) if tolerance.is_nan() || tolerance <= 0.0 => {
                invalid("tolerance", format!("{tolerance} is not above 0"))
            }
            (1.0, _) => invalid(
                "damping",
                "1 may never converge; give a number of iterations".into(),
            ),
            // The change is at most 2 at first, and shrinks by the damping each time.
            (damping, Stop::Within(tolerance)) => {
                let halvings = tolerance.log2() - 1.0;
                Ok(((halvings / damping.log2()).ceil() as usize).saturating_add(1))
            }
        }
    }
}
