//! PageRank by power iteration. Edge values play no part, and the rank of a vertex with no
//! edge out is spread evenly over all.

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
#[derive(Clone, Copy, Debug)]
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
    pub fn validate(self) -> Result<()> {
        self.iteration_limit().map(drop)
    }

    /// The rank of every vertex. They add up to 1.
    pub fn run<R: Float, T: Element>(self, graph: &ClMatrix<T>) -> Result<ClVector<R>> {
        let vertices = vertex_count("pagerank", graph)?;
        let iterations = self.iteration_limit()?;
        let real = |value: f64| num_traits::cast(value).unwrap_or_else(R::zero);
        let (damping, even_share) = (real(self.damping), real(1.0 / vertices as f64));

        let nothing = ClVector::<R>::empty(graph.context(), vertices)?;
        let mut ranks = nothing.map(&op!(|_| Some(even_share)))?;
        let degrees: ClVector<R> = graph.spmv(&ranks, &Semiring::plus_pair())?.to_dense()?;
        let dangling = degrees.map(&op!(|degree| degree.is_none().then_some(true)))?;
        let dangling = dangling.to_sparse()?;

        for _ in 0..iterations {
            let stranded = ranks
                .map2(&dangling, &op!(|rank, is| is.and(rank)))?
                .sum()?;
            let base =
                (R::one() - damping + damping * stranded.unwrap_or_else(R::zero)) * even_share;
            let shares = ranks.map2(
                &degrees,
                &op!(|rank, out| Some(rank? / out.unwrap_or(R::one()))),
            )?;
            let received = shares.spmspv(graph, &Semiring::plus_first())?;
            let next = received.map(&op!(|sum| Some(base + damping * sum.unwrap_or(R::zero()))))?;

            let previous = std::mem::replace(&mut ranks, next);
            if let Stop::Within(tolerance) = self.stop {
                let change = ranks.map2(&previous, &op!(|new, old| Some((new? - old?).abs())))?;
                if change.sum()?.is_none_or(|change| change <= real(tolerance)) {
                    break;
                }
            }
        }
        Ok(ranks)
    }

    fn iteration_limit(self) -> Result<usize> {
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
                Ok(((tolerance / 2.0).log(damping).ceil() as usize).saturating_add(1))
            }
        }
    }
}
