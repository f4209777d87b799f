//! The cost model of `docs/distributed.md`, against what is counted. It prints that page's rows.

use sparsecl::Result;
use sparsecl::distributed::{Cluster, DistMatrix, DistVector};
use sparsecl::io::{Triplets, generate};
use sparsecl::prelude::*;

use super::{Case, cases};

pub const CASES: &[Case] = cases![a_graph_with_hubs, a_mesh];

const SCALE: u32 = 13;
const EDGE_FACTOR: usize = 16;
const VALUE_BYTES: f64 = 4.0;

/// Among an R-MAT's columns, those that are expected to have an entry in one of `side` bands of rows.
fn lines_in_use(scale: u32, edges: f64, side: f64) -> f64 {
    let (mut lines, mut ways) = (0.0, 1.0);
    for ones in 0..=scale as i32 {
        let degree = edges * 0.76_f64.powi(scale as i32 - ones) * 0.24_f64.powi(ones);
        lines += ways * (1.0 - (-degree / side).exp());
        ways *= f64::from(scale as i32 - ones) / f64::from(ones + 1);
    }
    lines
}

/// The bytes that a process sends for A·x, on a square grid.
fn spmv_bytes(scale: u32, edges: f64, side: f64) -> f64 {
    2.0 * VALUE_BYTES * lines_in_use(scale, edges, side) * (side - 1.0) / (side * side)
}

/// The same for A·A.
fn spgemm_bytes(entries: f64, side: f64) -> f64 {
    2.0 * (8.0 + VALUE_BYTES) * entries * (side - 1.0) / (side * side)
}

fn spread(cluster: &Cluster, graph: &Triplets<i32>) -> Result<DistMatrix<i32>> {
    let own = graph.entries[cluster.range(graph.entries.len())].iter().copied();
    DistMatrix::from_triplets(cluster, graph.shape, own)
}

/// The mean bytes and the most messages of a process, in the second of two calls.
fn counted<R>(cluster: &Cluster, call: impl Fn() -> Result<R>) -> Result<(f64, u64)> {
    let before = call().map(|_| cluster.traffic())?;
    let sent = call().map(|_| cluster.traffic() - before)?;
    let all = cluster.all_gather(&[(sent.bytes, sent.messages)])?;
    let bytes = all.iter().map(|it| it.0).sum::<u64>() as f64 / all.len() as f64;
    Ok((bytes, all.iter().map(|it| it.1).max().unwrap_or(0)))
}

/// The messages must be those of the model, and the bytes within a `share` of it.
fn check(cluster: &Cluster, what: &str, counted: (f64, u64), model: (f64, u64), share: f64) {
    let ((bytes, messages), size) = (counted, cluster.size());
    let row =
        format!("| {what} | {size} | {bytes:.0} | {:.0} | {messages} | {} |", model.0, model.1);
    assert!((bytes - model.0).abs() <= share * model.0 && messages == model.1, "{row}");
    if cluster.rank() == 0 {
        eprintln!("{row}");
    }
}

fn a_graph_with_hubs(cluster: &Cluster) -> Result<()> {
    let (side, times) = (cluster.size().isqrt() as u64, Semiring::plus_times());
    let a = spread(cluster, &generate::rmat(SCALE, EDGE_FACTOR, 1)?)?;
    let x = DistVector::fill(cluster, a.shape().1, 1)?;
    let model = spmv_bytes(SCALE, (EDGE_FACTOR << SCALE) as f64, side as f64);
    let spmv = counted(cluster, || a.spmv(&x, &times))?;
    let before = cluster.traffic();
    assert_eq!(a.spmv(&x, &times).map(|_| (cluster.traffic() - before).rounds)?, 10);
    check(cluster, "A·x, R-MAT 13", spmv, (model, 2 * (side - 1)), 0.05);

    let a = spread(cluster, &generate::rmat(10, EDGE_FACTOR, 1)?)?;
    let stages = side.div_ceil(2);
    // One more to each other process plans the stages.
    let model =
        (spgemm_bytes(a.nnz() as f64, side as f64), 3 * stages * (side - 1) + side * side - 1);
    check(cluster, "A·A, R-MAT 10", counted(cluster, || a.spgemm(&a, &times))?, model, 0.1);

    for side in [8.0, 32.0].into_iter().filter(|_| (cluster.rank(), side) == (0, 2)) {
        let (spmv, spgemm) = (spmv_bytes(31, 1e11, side), spgemm_bytes(1e11, side));
        eprintln!("projected for {}: A·x {spmv:.3e} bytes, A·A {spgemm:.3e}", side * side);
    }
    Ok(())
}

fn a_mesh(cluster: &Cluster) -> Result<()> {
    const SIDE: usize = 144;
    let (a, size) = (spread(cluster, &generate::grid(SIDE, SIDE, 1)?)?, cluster.size() as f64);
    let x = DistVector::fill(cluster, SIDE * SIDE, 1)?;
    let halo = 2.0 * VALUE_BYTES * SIDE as f64 * (size - 1.0) / size;
    let spmv = counted(cluster, || a.spmv(&x, &Semiring::plus_times()))?;
    check(cluster, "A·x, 144×144 lattice", spmv, (halo, 2), 1e-9);
    Ok(())
}
