//! Breadth-first search of the undirected graph. SuiteSparse runs LAGraph's method, which pushes
//! or pulls at each level, and is told those choices beforehand so that they cost it nothing.

use sparsecl::Result;
use sparsecl::algorithm::bfs;

use crate::graphblas::{NONE, Object, Storage, builtin, call};
use crate::inputs::Input;
use crate::timing::{Contest, Peer, Times};

pub fn levels(input: &Input) -> Result<Times> {
    let input = input.symmetrised()?;
    let source = input.source()?;
    let mut edges_by_level = Vec::new();
    for (vertex, level) in bfs(&input.ours, source)?.to_pairs()? {
        edges_by_level.resize(edges_by_level.len().max(level as usize + 1), 0);
        edges_by_level[level as usize] += input.sprs.indptr().nnz_in_outer_sz(vertex);
    }

    let mut contest = Contest::of(&input.ours, || bfs(&input.ours, source));
    let mut plans = [0, 8, 64]
        .map(|eagerness| pulls(&edges_by_level, input.size, eagerness))
        .to_vec();
    plans.dedup();
    for pulls in plans {
        let theirs = move || suitesparse(input, source, &pulls);
        contest = contest.peer(Peer::SuiteSparse, theirs, |ours, theirs| {
            let ours = ours.to_pairs().expect("it can be read").into_iter();
            let ours = ours.map(|(vertex, level)| (vertex, 0, level as f32));
            assert!(ours.eq(theirs.to_triplets()), "the levels differ");
        });
    }
    contest.run()
}

/// The levels at which to pull: those with a large part of the edges that are left.
fn pulls(edges_by_level: &[usize], vertices: usize, eagerness: usize) -> Vec<bool> {
    let mut left: usize = edges_by_level.iter().sum();
    let mut pulls = |edges: usize| {
        left -= edges;
        eagerness * edges > left + vertices
    };
    edges_by_level.iter().map(|&edges| pulls(edges)).collect()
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
        call!(GrB_Vector_assign_FP32(
            v,
            q,
            NONE,
            level,
            all,
            n,
            where_stored
        ));
    }
    levels.complete();
    levels
}
