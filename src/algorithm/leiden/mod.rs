//! Communities by the Leiden method. Nodes move to the neighbouring community that raises the
//! modularity most. Each community is then refined into connected parts, and those become the nodes
//! of a smaller graph, where they move as wholes. On the way back, each level's nodes move again.
//!
//! Traag, Waltman and van Eck, "From Louvain to Leiden: guaranteeing well-connected communities",
//! 2019; Rotta and Noack, "Multilevel local search algorithms for modularity clustering", 2011.
//! Here a part grows by the best choice rather than a random one.

mod level;

use level::{Effort, Level, WHOLE, within};

use super::triangles::undirected;
use super::{added, ensure_strengths, named_by_smallest, ratio, vertex_count};
use crate::prelude::*;
use crate::{Error, Result};

/// Large communities are poor if they form straight from single vertices, so the first few passes
/// are at this multiple of the resolution.
const FIRST_RESOLUTION: f32 = 4.0;
const AT_FIRST: Effort = Effort { passes: 3, settled: 32 };
const BEFORE_MERGING: Effort = Effort { passes: 32, settled: 32 };
const ON_THE_WAY_BACK: Effort = Effort { passes: 32, settled: 512 };

/// The settings of the Leiden method, which finds communities of high [`modularity`].
///
/// Direction is ignored, and so are the values unless it is [`weighted`](Self::weighted).
///
/// ```
/// # use sparsecl::prelude::*;
/// use sparsecl::algorithm::Leiden;
///
/// # let ctx = Context::new()?;
/// let edges = [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (5, 3)];
/// let graph = ClMatrix::from_triplets(&ctx, (6, 6), edges.map(|(i, j)| (i, j, true)))?;
/// assert_eq!(Leiden::new().run(&graph)?.to_vec()?, [0, 0, 0, 3, 3, 3]);
/// assert_eq!(Leiden::new().resolution(0.1).run(&graph)?.to_vec()?, [0; 6]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("louvain", "communities"))]
#[must_use]
pub struct Leiden<const WEIGHTED: bool = false> {
    resolution: f64,
    seed: u64,
}

impl Default for Leiden {
    fn default() -> Self {
        Self::new()
    }
}

/// The share of the edges that lie within communities, less the share that would by chance.
/// Vertices with one label are a community, and every vertex needs a label.
///
/// Direction and values are ignored, and a self-loop has two ends. With no edges it is 0. It is
/// good to about seven digits. [`Leiden::modularity`] also takes weights and a resolution.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let pairs = ClMatrix::from_triplets(&ctx, (4, 4), [(0, 1, true), (2, 3, true)])?;
/// let labels = ClVector::from_dense(&ctx, &[7, 7, 9, 9])?;
/// assert_eq!(sparsecl::algorithm::modularity(&pairs, &labels)?, 0.5);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn modularity<T: Element>(graph: &ClMatrix<T>, labels: &ClVector<u32>) -> Result<f64> {
    Leiden::new().modularity(graph, labels)
}

impl Leiden {
    /// A resolution of 1 and a seed of 0.
    pub fn new() -> Self {
        Self { resolution: 1.0, seed: 0 }
    }

    /// Takes the values as strengths. A symmetric matrix holds each edge both ways, and in any other
    /// the two directions add up. A weight that is negative, infinite or NaN is an error.
    pub fn weighted(self) -> Leiden<true> {
        Leiden { resolution: self.resolution, seed: self.seed }
    }

    /// For every vertex, the smallest vertex of its community. Each community is connected, and a
    /// seed gives the same result on every run.
    pub fn run(&self, graph: &ClMatrix<impl Element>) -> Result<ClVector<u32>> {
        self.communities(&unit_weights("leiden", graph)?)
    }

    /// The [`modularity`] that [`run`](Self::run) raises, at this resolution.
    pub fn modularity(
        &self,
        graph: &ClMatrix<impl Element>,
        labels: &ClVector<u32>,
    ) -> Result<f64> {
        self.quality(&unit_weights("modularity", graph)?, labels)
    }
}

impl Leiden<true> {
    /// [`Leiden::run`], by the weights.
    pub fn run(&self, graph: &ClMatrix<impl Number>) -> Result<ClVector<u32>> {
        self.communities(&own_weights("leiden", graph)?)
    }

    /// [`Leiden::modularity`], by the weights.
    pub fn modularity(&self, graph: &ClMatrix<impl Number>, labels: &ClVector<u32>) -> Result<f64> {
        self.quality(&own_weights("modularity", graph)?, labels)
    }
}

/// Each edge both ways, at a weight of 1.
fn unit_weights(operation: &'static str, graph: &ClMatrix<impl Element>) -> Result<ClMatrix<f32>> {
    vertex_count(operation, graph)?;
    undirected(graph)?.map_indexed(&op!(|i, j, _| Some(if i == j { 2.0 } else { 1.0 })))
}

/// Each edge both ways, at its weight over the greatest, so that no total overflows.
fn own_weights<T: Number>(operation: &'static str, graph: &ClMatrix<T>) -> Result<ClMatrix<f32>> {
    vertex_count(operation, graph)?;
    let graph = graph.to_sparse()?;
    ensure_strengths(&graph, "weights", "modularity")?;
    let (greatest, ratio) = (graph.entries().max()?.unwrap_or(T::one()), ratio::<f32, T>());
    let weights = graph.map(&op!(|w| Some(ratio(w?, greatest)).filter(|share| *share > 0.0)))?;
    if graph.is_symmetric()? {
        return weights.map_indexed(&op!(|i, j, w: f32| Some(if i == j { 2.0 * w } else { w })));
    }
    added(&weights, &weights.t())
}

impl<const WEIGHTED: bool> Leiden<WEIGHTED> {
    /// The factor on the edges that chance would give. More than 1 makes communities smaller, and
    /// 0 makes them the components.
    pub fn resolution(self, resolution: f64) -> Self {
        Self { resolution, ..self }
    }

    /// Picks the order in which vertices move.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Refuses the settings that `run` would, before there is a graph.
    pub fn validate(&self) -> Result<()> {
        if self.resolution >= 0.0 && self.resolution.is_finite() {
            return Ok(());
        }
        let reason = format!("{} is not a finite number of 0 or more", self.resolution);
        Err(Error::invalid("resolution", reason))
    }

    /// The level of the vertices, and the weight at all of them.
    fn first_level(&self, weights: &ClMatrix<f32>) -> Result<(Level, f32)> {
        self.validate()?;
        let zeros = ClVector::fill(weights.context(), weights.shape().0, 0.0)?;
        let edges = weights.map2(&ClMatrix::from_diagonal(&zeros)?, &op!(|w, zero| zero.or(w)))?;
        let sums = weights.rows().sum()?;
        let total = sums.sum()?.unwrap_or(1.0);
        let part =
            op!(|sum: Option<f32>| Some(((sum.unwrap_or(0.0) / total * WHOLE) as i64).max(1)));
        let (price, seed) =
            ((self.resolution as f32 * total).min(f32::MAX / FIRST_RESOLUTION), self.seed);
        Ok((
            Level {
                edges: edges.to_format(Format::Csr)?,
                strengths: sums.map(&part)?,
                price,
                seed,
            },
            total,
        ))
    }

    fn communities(&self, weights: &ClMatrix<f32>) -> Result<ClVector<u32>> {
        let first = self.first_level(weights)?.0;
        let wary =
            Level { price: first.price * FIRST_RESOLUTION, seed: !first.seed, ..first.clone() };
        let mut labels = wary.improved(first.singletons()?, AT_FIRST)?;
        let (mut level, mut finer) = (first.clone(), Vec::new());
        while level.has_edges() {
            labels = named_by_smallest(&level.improved(labels, BEFORE_MERGING)?)?;
            let mut groups = level.groups(&level.refined(&labels)?)?;
            // Whole communities are merged if their parts would leave three quarters of the nodes.
            if groups.strengths.len() > level.len() - level.len().div_ceil(4) {
                groups = level.groups(&labels)?;
            }
            if groups.strengths.len() == level.len() {
                break;
            }
            let (coarse, parents) = (level.merged(&groups)?, groups.parents);
            // A community's smallest node names it, so that node's group can name it next.
            let mut coarse_labels = coarse.singletons()?;
            coarse_labels.scatter(&parents, &parents.gather(&labels)?, &op!(|_, new| new))?;
            finer.push((level, parents));
            (level, labels) = (coarse, coarse_labels);
        }
        for (level, parents) in finer.into_iter().rev() {
            labels =
                level.improved(named_by_smallest(&labels.gather(&parents)?)?, ON_THE_WAY_BACK)?;
        }
        // A move may have cut a community in two, which are better apart.
        first.singletons()?.unite(&within(&first.edges, &labels)?)
    }

    fn quality(&self, weights: &ClMatrix<f32>, labels: &ClVector<u32>) -> Result<f64> {
        let (left, right) = (weights.shape(), (labels.len(), 1));
        if labels.len() != left.0 {
            let (operation, expected) = ("modularity", "a label for each vertex");
            return Err(Error::ShapeMismatch { operation, expected, left, right });
        } else if labels.nnz() < labels.len() {
            return Err(Error::invalid("labels", "some vertex has none"));
        }
        let (level, total) = self.first_level(weights)?;
        if weights.nnz() == 0 {
            return Ok(0.0);
        }
        let inside = within(weights, labels)?.entries().sum()?.unwrap_or(0.0);
        let shares =
            level.totals(&labels.unique()?.1)?.map(&op!(|total| Some(total? as f32 / WHOLE)))?;
        let by_chance = shares.dot(&shares, &Semiring::plus_times())?.unwrap_or(0.0);
        Ok(f64::from(inside) / f64::from(total) - self.resolution * f64::from(by_chance))
    }
}
