//! Shortest paths where weights are negative, by the steps and with the arithmetic of
//! `algorithm/bellman_ford.rs`, which explains them.

use super::shortest_paths::lightest;
use crate::algorithm::bellman_ford::{Path, ROUNDING, begins_anew, ends_path, is_faint, rules};
use crate::algorithm::is_float;
use crate::distributed::{DistMatrix, DistVector};
use crate::{Number, Result, op};

/// The distances, and the edges with which the paths end.
type Found<T> = (DistVector<T>, DistMatrix<T>);

/// `start` holds 0 at the source, which must reach every edge. `None` stands for a negative cycle.
pub(super) fn bellman_ford<T: Number>(
    graph: &DistMatrix<T>,
    start: &DistVector<T>,
) -> Result<Option<Found<T>>> {
    let remeasured = |chosen| search(&last_edges(graph, &chosen)?, start, 0.0);
    let paths = match search(graph, start, 0.0)? {
        None if is_float::<T>() => search(graph, start, ROUNDING)?.map_or(Ok(None), remeasured)?,
        paths => paths,
    };
    match paths {
        Some(paths) if !(is_float::<T>() && hides_cycle(graph.clone(), paths.clone())?) => {
            Ok(Some((paths.map(&op!(|path| Some(path?.0.0)))?, last_edges(graph, &paths)?)))
        }
        _ => Ok(None),
    }
}

fn hides_cycle<T: Number>(
    mut graph: DistMatrix<T>,
    mut paths: DistVector<Path<T>>,
) -> Result<bool> {
    loop {
        let faint = graph.map_indexed(&is_faint(graph.row_lookup(&paths)?))?;
        if faint.nnz() == graph.nnz() || lightest(&faint)? >= T::zero() {
            return Ok(false);
        }
        let starts = paths.map2(&last_edges(&faint, &paths)?.columns().count()?, &begins_anew())?;
        let Some(anew) = search(&faint, &starts, ROUNDING)? else {
            return Ok(true);
        };
        (graph, paths) = (faint, anew);
    }
}

fn last_edges<T: Number>(
    graph: &DistMatrix<T>,
    paths: &DistVector<Path<T>>,
) -> Result<DistMatrix<T>> {
    graph.map_indexed(&ends_path(graph.column_lookup(paths)?))
}

fn search<T: Number>(
    graph: &DistMatrix<T>,
    start: &DistVector<T>,
    gaps: f64,
) -> Result<Option<DistVector<Path<T>>>> {
    let (begin, shortest, nearer) = rules(gaps);
    let mut frontier = start.map(&begin)?;
    let (mut paths, mut rounds, mut next_check) = (frontier.to_dense()?, 0, 16);
    while frontier.nnz() > 0 {
        (paths, frontier) = paths.after_round(&frontier.spmspv(graph, &shortest)?, &nearer)?;
        rounds += 1;
        if rounds == next_check || frontier.nnz() == 0 {
            if rounds > paths.nnz() || has_cycle(&paths)? {
                return Ok(None);
            }
            next_check = 2 * rounds + 16;
        }
    }
    Ok(Some(paths))
}

/// Whether some vertex has an ancestor however far back one looks.
fn has_cycle<T: Number>(paths: &DistVector<Path<T>>) -> Result<bool> {
    let mut ancestors = paths.map(&op!(|path| Some(path?.1).filter(|it| *it != u32::MAX)))?;
    for _ in 0..=paths.nnz().ilog2() + 1 {
        ancestors = ancestors.gather(&ancestors)?;
    }
    Ok(ancestors.nnz() > 0)
}
