//! A maximal independent set, by Luby's method: in each round, the vertices whose random number
//! beats their neighbours' join the set, and those neighbours drop out.

use sparsecl::io::generate::rmat;
use sparsecl::prelude::*;
use sparsecl::{Result, random};

/// The graph is symmetric, and has no self-loops.
fn independent_set(graph: &ClMatrix<bool>, seed: u64) -> Result<ClVector<bool>> {
    let (ctx, vertices) = (graph.context(), graph.shape().0);
    let (mut set, mut open) =
        (ClVector::empty(ctx, vertices)?, ClVector::fill(ctx, vertices, true)?);
    let (draw, mut round) = (random::<u64>(seed), 0);
    while open.nnz() > 0 {
        // No two of these are equal.
        let numbers = open.map_indexed(&op!(|vertex, _| Some(draw(vertex, round))))?;
        let rivals = graph.spmv_masked(&numbers, &Semiring::min_second(), Mask::of(&open))?;
        let wins = op!(|own: Option<u64>, rival: Option<u64>| (own? <= rival.unwrap_or(u64::MAX))
            .then_some(true));
        let winners = numbers.map2(&rivals, &wins)?;

        let decided =
            winners.map2(&winners.spmspv(graph, &Semiring::or_and())?, &op!(|p, q| p.or(q)))?;
        set.assign_scalar(true, Mask::of(&winners))?;
        open.map2_in_place(&decided, &op!(|open, decided| open.filter(|_| decided.is_none())))?;
        round += 1;
    }
    Ok(set)
}

fn main() -> Result<()> {
    let edges = rmat::<bool>(12, 8, 1)?.to_matrix(&Context::new()?)?.tril(-1)?;
    let graph = edges.map2(&edges.t(), &op!(|p, q| p.or(q)))?;
    let set = independent_set(&graph, 42)?;
    println!("{} of {} vertices are in the set.", set.nnz(), set.len());

    // Each vertex is in the set or next to it, and none is both.
    let next_to = set.spmspv(&graph, &Semiring::or_and())?;
    assert_eq!(set.map2(&next_to, &op!(|p, q| p.xor(q)))?.nnz(), set.len());
    Ok(())
}
