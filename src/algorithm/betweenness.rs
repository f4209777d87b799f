//! Betweenness centrality by Brandes's method, with a row of a matrix for each source of a batch.
//! A sweep outwards counts the shortest paths σ to each vertex, one masked product for each level.
//! A sweep back gives each vertex its dependency, δ(v) = σ(v) · Σ (1 + δ(w)) / σ(w), over the w
//! that follow it in the next level.
//!
//! Levels are sparse, and the one dense matrix is only ever updated at a level's entries. Counts are
//! plain floats until a batch's pass their range, and from that batch on they are scaled.
//!
//! Brandes, "A faster algorithm for betweenness centrality", 2001.

use super::path_counts::Counting;
use super::vertex_count;
use crate::prelude::*;
use crate::{Element, Float, Result};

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
    let forward = graph.pattern().to_format(Format::Csr)?;
    let backward = forward.t().to_format(Format::Csr)?;
    let most = (BATCH_CELLS / vertices.max(1)).clamp(1, BATCH_SOURCES);
    let (plain, mut is_plain) = (Counting::<R, R>::plain(), true);
    while sources.len() > 0 {
        let rows = sources.len().min(most);
        let starts = (0..rows).zip(&mut sources).map(|(row, source)| (row, source, R::one()));
        let starts = ClMatrix::from_triplets(ctx, (rows, vertices), starts)?;
        let mut levels = Vec::new();
        if is_plain {
            let counts;
            (levels, counts) = count_paths(&starts, &forward, &plain)?;
            is_plain = counts.entries().max()? <= Some(Counting::<R, R>::most());
        }
        let batch = if is_plain {
            dependencies(levels, starts.shape(), &backward, &plain)?
        } else {
            drop(levels);
            let (scaled, starts) = (Counting::scaled(), starts.map(&op!(|one| Some((one?, 0))))?);
            let levels = count_paths(&starts, &forward, &scaled)?.0;
            dependencies(levels, starts.shape(), &backward, &scaled)?
        };
        let batch = batch.columns().sum()?;
        centrality.map2_in_place(&batch, &op!(|sum, new| Some(sum? + new.unwrap_or(R::zero()))))?;
    }
    Ok(centrality)
}

/// σ for each source, level by level after its own, and all together.
fn count_paths<R: Float, C: Element>(
    starts: &ClMatrix<C>,
    forward: &ClMatrix<bool>,
    counting: &Counting<R, C>,
) -> Result<(Vec<ClMatrix<C>>, ClMatrix<C>)> {
    let (mut reached, mut levels) = (starts.to_dense()?, Vec::new());
    loop {
        let last = levels.last().unwrap_or(starts);
        let paths = last.spgemm_masked(forward, &counting.sum, Mask::not(&reached))?;
        if paths.nnz() == 0 {
            return Ok((levels, reached));
        }
        reached.map2_in_place(&paths, &store())?;
        levels.push(paths);
    }
}

/// δ for each source and each other vertex that it reaches.
fn dependencies<R: Float, C: Element>(
    mut levels: Vec<ClMatrix<C>>,
    shape: (usize, usize),
    backward: &ClMatrix<bool>,
    Counting { sum, times, over }: &Counting<R, C>,
) -> Result<ClMatrix<R>> {
    let mut dependencies = ClMatrix::fill(backward.context(), shape, R::zero())?;
    // (1 + δ) / σ in the level beyond.
    let mut shares = ClMatrix::empty(backward.context(), shape)?;
    let dependency = op!(|paths: Option<C>, owed: Option<C>| {
        let paths = paths?;
        Some(owed.map_or(R::zero(), |owed| times(paths, owed)))
    });
    let share = op!(|delta: Option<R>, paths: Option<C>| Some(over(R::one() + delta?, paths?)));
    while let Some(paths) = levels.pop() {
        let owed = shares.spgemm_masked(backward, sum, Mask::of(&paths))?;
        let level = paths.map2(&owed, &dependency)?;
        dependencies.map2_in_place(&level, &store())?;
        shares = level.map2(&paths, &share)?;
    }
    Ok(dependencies)
}

fn store<T: Element>() -> Op<(Option<T>, Option<T>), Option<T>> {
    op!(|old, new| new.or(old))
}
