//! Markov clustering. Column j holds where a random walk from j may be. Squaring the matrix lets
//! the walks spread, and squaring its entries favours the likely places, until each walk has
//! settled on one vertex of its cluster.

use sparsecl::Result;
use sparsecl::prelude::*;

/// Scales each column so that it adds up to 1.
fn normalised(a: &ClMatrix<f32>) -> Result<ClMatrix<f32>> {
    let total = a.columns().sum()?.lookup();
    a.map_indexed(&op!(|_, j, value| Some(value / total(j)?)))
}

fn main() -> Result<()> {
    let ctx = Context::new()?;
    // Two triangles, and a bridge from 2 to 3.
    let edges = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)];
    let both_ways = edges.into_iter().flat_map(|(i, j)| [(i, j, 1.0), (j, i, 1.0)]);
    let self_loops = (0..6).map(|i| (i, i, 1.0));
    let graph = ClMatrix::from_triplets(&ctx, (6, 6), both_ways.chain(self_loops))?;

    let mut flow = normalised(&graph)?;
    for _ in 0..100 {
        let spread = flow.spgemm(&flow, &Semiring::plus_times())?;
        // Dropping what is far below its column's greatest keeps the matrix sparse.
        let greatest = spread.columns().max()?.lookup();
        let inflate = op!(|_, j, p: f32| (p > 1e-3 * greatest(j)?).then_some(p * p));
        let next = normalised(&spread.map_indexed(&inflate)?)?;

        let difference = op!(|p: Option<f32>, q: Option<f32>| {
            p.or(q).map(|_| (p.unwrap_or(0.0) - q.unwrap_or(0.0)).abs())
        });
        let change = next.map2(&flow, &difference)?.entries().max()?;
        flow = next;
        if change < Some(1e-6) {
            break;
        }
    }

    let clusters = flow.columns().argmax()?.to_pairs()?;
    for (vertex, centre) in &clusters {
        println!("{vertex} is in the cluster of {centre}");
    }
    assert_eq!(clusters, [(0, 2), (1, 2), (2, 2), (3, 3), (4, 3), (5, 3)]);
    Ok(())
}
