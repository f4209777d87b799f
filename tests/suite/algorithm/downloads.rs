//! No algorithm brings its data back to the host.

use sparsecl::algorithm::*;
use sparsecl::io::generate::rmat;
use sparsecl::prelude::*;
use sparsecl::{Result, Schedule};

use crate::support::{builder, contexts, open};

type Algorithm = fn(&ClMatrix<i32>, usize) -> Result<()>;

const ALGORITHMS: [(&str, Algorithm); 10] = [
    ("bfs", |a, hub| bfs(a, hub).map(drop)),
    ("shortest paths", |a, hub| shortest_paths(a, hub).map(drop)),
    ("components", |a, _| components(a).map(drop)),
    ("spanning forest", |a, _| spanning_forest(a).map(drop)),
    ("pagerank", |a, _| PageRank::new().run::<f64>(a).map(drop)),
    ("betweenness", |a, hub| betweenness_from::<f64>(a, &[hub]).map(drop)),
    ("triangles", |a, _| triangle_count(a).map(drop)),
    ("clustering", |a, _| clustering_coefficients::<f64>(a).map(drop)),
    ("k-truss", |a, _| k_truss(a, 4).map(drop)),
    ("label propagation", |a, _| label_propagation(a, 3).map(drop)),
];

#[test]
fn each_wait_reads_a_few_scalars_whatever_the_size() {
    contexts();
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        // Some plans read a total from each work-group, so those are of an ordinary size.
        let ctx = open(builder(schedule).grain(4096));
        for scale in [9, 13] {
            let edges = rmat::<i32>(scale, 4, 1).unwrap();
            let graph = edges.to_matrix(&ctx).unwrap();
            let degree = |vertex| edges.entries.iter().filter(|e| e.0 == vertex).count();
            let hub =
                (edges.entries.iter().step_by(256).map(|edge| edge.0)).max_by_key(|&v| degree(v));
            for (name, run) in ALGORITHMS {
                let before = ctx.stats();
                run(&graph, hub.unwrap()).unwrap();
                let bytes = ctx.stats().bytes_downloaded - before.bytes_downloaded;
                let waits = ctx.stats().waits - before.waits;
                let case = format!("{name}, {schedule}, {scale}: {bytes} bytes in {waits} waits");
                assert!(bytes <= 32 * waits && waits < 100, "{case}");
            }
        }
    }
}
