//! Breadth-first search of the undirected graph. SuiteSparse runs LAGraph's method, which pushes
//! or pulls at each level, and is told those choices beforehand so that they cost it nothing.

use sparsecl::algorithm::{bfs, bfs_from_each};
use sparsecl::{ClVector, Result};

use crate::graphblas::{NONE, Object, Storage, builtin, call};
use crate::hand_written::{self, Graph, UNREACHED};
use crate::inputs::Input;
use crate::timing::{Contest, Peer, Times};

pub fn against_all(input: &Input) -> Result<Times> {
    levels(input, true)
}

pub fn against_suitesparse(input: &Input) -> Result<Times> {
    levels(input, false)
}

/// The mean over a few sources.
fn levels(input: &Input, has_hand_written: bool) -> Result<Times> {
    let input = input.symmetrised()?;
    let sources = input.sources::<3>()?;
    let ours = || Result::<Vec<_>>::from_iter(sources.map(|source| bfs(&input.ours, source)));
    let found = ours()?;
    let mut plans = Vec::new();
    for eagerness in [0, 8, 64] {
        let plan = found.iter().map(|levels| pulls(input, levels, eagerness));
        plans.push(plan.collect::<Result<Vec<_>>>()?);
    }
    plans.dedup();

    let graph = &Graph::new(&input.sprs);
    let mut contest = Contest::of(&input.ours, ours);
    for plan in plans {
        let theirs = move || [0, 1, 2].map(|s| suitesparse(input, sources[s], &plan[s]));
        contest = contest.peer(Peer::SuiteSparse, theirs, |ours, theirs| {
            for (ours, theirs) in ours.iter().zip(theirs) {
                let ours = ours.to_pairs().expect("it can be read").into_iter();
                let ours = ours.map(|(vertex, level)| (vertex, 0, level as f32));
                assert!(ours.eq(theirs.to_triplets()), "the levels differ");
            }
        });
    }
    for cores in hand_written::core_counts().filter(|_| has_hand_written) {
        let theirs = move || sources.map(|source| hand_written::bfs(graph, source, cores));
        contest = contest.peer(Peer::HandWritten, theirs, |ours, theirs| {
            for (ours, theirs) in ours.iter().zip(theirs) {
                let theirs = theirs.into_iter().map(|level| level.into_inner()).enumerate();
                let reached = theirs.filter(|&(_, level)| level != UNREACHED);
                assert!(reached.eq(ours.to_pairs().expect("it can be read")), "the levels differ");
            }
        });
    }
    Ok(contest.run()?.per(sources.len()))
}

/// One call for all sources, against a call for each.
pub fn from_each(input: &Input) -> Result<Times> {
    let input = input.symmetrised()?;
    let (graph, sources) = (&input.ours, input.sources::<8>()?);
    let apart = || Result::<Vec<_>>::from_iter(sources.map(|source| bfs(graph, source)));
    let contest = Contest::of(graph, || bfs_from_each(graph, &sources));
    let contest = contest.own_call(Peer::OwnBfs, apart, |together| {
        for (row, levels) in apart().expect("it runs").iter().enumerate() {
            let agrees = together.row(row).and_then(|row| row.equals(levels));
            assert!(agrees.expect("it can be read"), "the levels differ");
        }
    });
    Ok(contest.run()?.per(sources.len()))
}

/// The levels at which to pull: those with a large part of the edges that are left.
fn pulls(input: &Input, levels: &ClVector<u32>, eagerness: usize) -> Result<Vec<bool>> {
    let mut edges_by_level = vec![0; levels.max()?.unwrap_or(0) as usize + 1];
    for (vertex, level) in levels.to_pairs()? {
        edges_by_level[level as usize] += input.sprs.indptr().nnz_in_outer_sz(vertex);
    }
    let mut left: usize = edges_by_level.iter().sum();
    let pulls = |edges: usize| {
        left -= edges;
        eagerness * edges > left + input.size
    };
    Ok(edges_by_level.into_iter().map(pulls).collect())
}

fn suitesparse(input: &Input, source: usize, pulls: &[bool]) -> Object {
    let (n, a) = (input.size, input.suitesparse.0);
    let levels = Object::from_pairs(n, &[(source, 0.0)], Storage::Bitmap);
    let frontier = Object::from_pairs(n, &[(source, 1.0)], Storage::Sparse);
    let (v, q) = (levels.0, frontier.0);
    let (any_pair, all) = (builtin("GxB_ANY_PAIR_FP32"), builtin("GrB_ALL"));
    let (unless_stored, where_stored) = (builtin("GrB_DESC_RSC"), builtin("GrB_DESC_S"));
    for (level, &pulls) in (1_u32..).zip(pulls) {
        if pulls {
            frontier.hold_as(Storage::Bitmap);
            call!(GrB_mxv(q, v, NONE, any_pair, a, q, unless_stored));
        } else {
            frontier.hold_as(Storage::Sparse);
            call!(GrB_vxm(q, v, NONE, any_pair, q, a, unless_stored));
        }
        let level = level as f32;
        call!(GrB_Vector_assign_FP32(v, q, NONE, level, all, n, where_stored));
    }
    levels.complete();
    levels
}
