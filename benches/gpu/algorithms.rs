//! BFS and PageRank, which cuSPARSE lacks.

use std::collections::VecDeque;
use std::num::Wrapping;

use sparsecl::algorithm::{PageRank, bfs};
use sparsecl::prelude::*;

use crate::digest::{self, Digest, of_vector, term};
use crate::generated::{Generated, in_parallel};
use crate::table::{Table, Target};

const ITERATIONS: usize = 20;
const DAMPING: f64 = 0.85;

pub fn report(table: &mut Table, host: &Generated, a: &ClMatrix<f32>) {
    let source = host.hub();
    let judge = |levels: &_| Ok((of_vector(levels)?, Target::None));
    table.row("bfs", || bfs(a, source), of_levels(host, source), judge);

    // Ranks are rounded, so what stands for their digest is how many are right.
    let (expected, all) = (ranks_of_transpose(host), Wrapping(host.size as u64));
    let pagerank = || PageRank::new().damping(DAMPING).iterations(ITERATIONS).run::<f32>(&a.t());
    table.row(&format!("pagerank, {ITERATIONS} iterations"), pagerank, all, |ranks| {
        let pairs = ranks.to_vec()?.into_iter().zip(expected);
        let close = pairs.filter(|&(ours, rank)| (f64::from(ours) - rank).abs() <= 1e-3 * rank);
        Ok((Wrapping(close.count() as u64), Target::None))
    });
}

fn ranks_of_transpose(a: &Generated) -> Vec<f64> {
    let (vertices, mut degrees) = (a.size as f64, vec![0.0; a.size]);
    a.columns.iter().for_each(|&j| degrees[j] += 1.0);
    (0..ITERATIONS).fold(vec![1.0 / vertices; a.size], |ranks, _| {
        let dangling: f64 = (0..a.size).filter(|&j| degrees[j] == 0.0).map(|j| ranks[j]).sum();
        let base = (1.0 - DAMPING + DAMPING * dangling) / vertices;
        let shares: Vec<_> = ranks.iter().zip(&degrees).map(|(rank, edges)| rank / edges).collect();
        let rank = |i| base + DAMPING * a.row(i).map(|(j, _)| shares[j]).sum::<f64>();
        in_parallel(a.size, |rows| rows.map(rank).collect::<Vec<_>>()).concat()
    })
}

pub fn of_levels(graph: &Generated, source: usize) -> Digest {
    let (mut levels, mut queue) = (vec![None; graph.size], VecDeque::from([(source, 0.0)]));
    levels[source] = Some(0.0);
    while let Some((vertex, level)) = queue.pop_front() {
        for &next in &graph.columns[graph.span(vertex)] {
            if levels[next].is_none() {
                levels[next] = Some(level + 1.0);
                queue.push_back((next, level + 1.0));
            }
        }
    }
    digest::sum(graph.size, |i| term(i, 0, levels[i].unwrap_or(0.0)))
}
