//! Betweenness centrality by Brandes's method, with a row of a matrix for each source of a batch.
//! A search gives each vertex its level. A sweep up the levels counts the shortest paths σ to it, and
//! a sweep back down gives its dependency, δ(v) = σ(v) · Σ (1 + δ(w)) / σ(w), over the w that follow it.
//!
//! Counts are plain floats until a batch's pass their range, and from that batch on they are scaled.
//!
//! Brandes, "A faster algorithm for betweenness centrality", 2001.

use super::path_counts::Counting;
use super::{bfs_from_each, vertex_count};
use crate::prelude::*;
use crate::{Element, Float, Levels, Result};

/// A batch has at most this many sources and, unless it has one, this many cells.
const BATCH_SOURCES: usize = 64;
const BATCH_CELLS: usize = 1 << 23;

/// For every vertex v, the sum over all ordered pairs (s, t) of other vertices of the share of
/// the shortest paths from s to t that pass through v. Every edge has length 1.
///
/// A graph that stores each edge both ways counts each pair twice.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let diamond = [(0, 1, true), (0, 2, true), (1, 3, true), (2, 3, true)];
/// let graph = ClMatrix::from_triplets(&ctx, (4, 4), diamond)?;
/// let centrality: ClVector<f32> = sparsecl::algorithm::betweenness(&graph)?;
/// assert_eq!(centrality.to_pairs()?, [(0, 0.0), (1, 0.5), (2, 0.5), (3, 0.0)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn betweenness<R: Float>(graph: &ClMatrix<impl Element>) -> Result<ClVector<R>> {
    sum_over(graph, 0..vertex_count("betweenness", graph)?)
}

/// [`betweenness`] over only the paths from `sources`. One that is listed twice counts twice.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let path = ClMatrix::from_triplets(&ctx, (4, 4), [(0, 1, true), (1, 2, true), (2, 3, true)])?;
/// let centrality: ClVector<f32> = sparsecl::algorithm::betweenness_from(&path, &[1])?;
/// assert_eq!(centrality.to_pairs()?, [(0, 0.0), (1, 0.0), (2, 1.0), (3, 0.0)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn betweenness_from<R: Float>(
    graph: &ClMatrix<impl Element>,
    sources: &[usize],
) -> Result<ClVector<R>> {
    let vertices = vertex_count("betweenness_from", graph)?;
    // Refuses a source that is no vertex, before any work is done.
    let last = sources.iter().max().map(|&last| (last, true));
    _ = ClVector::from_pairs(graph.context(), vertices, last)?;
    sum_over(graph, sources.iter().copied())
}

fn sum_over<R: Float, T: Element>(
    graph: &ClMatrix<T>,
    mut sources: impl ExactSizeIterator<Item = usize>,
) -> Result<ClVector<R>> {
    let (ctx, vertices) = (graph.context(), graph.shape().0);
    let mut centrality = ClVector::fill(ctx, vertices, R::zero())?;
    let edges = graph.pattern().to_sparse()?;
    let (rows, columns) = (edges.to_format(Format::Csr)?, edges.to_format(Format::Csc)?);
    let most = (BATCH_CELLS / vertices.max(1)).clamp(1, BATCH_SOURCES);
    let (plain, mut is_plain) = (Counting::<R, R>::plain(), true);
    while sources.len() > 0 {
        let depths = bfs_from_each(&edges, &Vec::from_iter(sources.by_ref().take(most)))?;
        let search =
            Search { levels: Levels::new(&depths)?, depths, rows: &rows, columns: &columns };
        let mut paths = is_plain.then(|| search.count_paths(&plain)).transpose()?;
        if let Some(counts) = &paths
            && counts.entries().max()? > Some(Counting::<R, R>::most())
        {
            (paths, is_plain) = (None, false);
        }
        let batch = match paths {
            Some(paths) => search.dependencies(&paths, &plain)?,
            None => {
                let scaled = Counting::scaled();
                search.dependencies(&search.count_paths(&scaled)?, &scaled)?
            }
        };
        centrality.map2_in_place(&batch, &op!(|sum, new| Some(sum? + new.unwrap_or(R::zero()))))?;
    }
    Ok(centrality)
}

/// The levels from a batch of sources, and the graph both ways.
struct Search<'a> {
    depths: ClMatrix<u32>,
    levels: Levels,
    rows: &'a ClMatrix<bool>,
    columns: &'a ClMatrix<bool>,
}

impl Search<'_> {
    /// σ for each source and each vertex that it reaches.
    fn count_paths<R: Float, C: Element>(&self, counting: &Counting<R, C>) -> Result<ClMatrix<C>> {
        let Counting { one, add, normal, .. } = counting.clone();
        let sum = Semiring::multiply(op!(|count: C, _: bool| count)).reduce(add);
        let finish = op!(|_, _, count: Option<C>| normal(count.unwrap_or(one)));
        self.levels.ascend(&self.depths, self.columns, &sum, &finish)
    }

    /// δ for each vertex, added up over the sources but itself.
    fn dependencies<R: Float, C: Element>(
        &self,
        paths: &ClMatrix<C>,
        counting: &Counting<R, C>,
    ) -> Result<ClVector<R>> {
        let Counting { one, add, times, over, .. } = counting.clone();
        // Each vertex gets (1 + δ) / σ, and δ.
        let sum = Semiring::multiply(op!(|(share, _): (C, R), _: bool| share)).reduce(add);
        let finish = op!(|level: u32, paths: Option<C>, owed: Option<C>| {
            let paths = paths.unwrap_or(one);
            let dependency = owed.map_or(R::zero(), |owed| times(paths, owed));
            (over(R::one() + dependency, paths), if level > 0 { dependency } else { R::zero() })
        });
        let found = self.levels.descend(paths, &self.rows.t(), &sum, &finish)?;
        found.view().map(&op!(|found: Option<(C, R)>| Some(found?.1))).each_column().sum()
    }
}
