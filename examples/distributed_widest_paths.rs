//! The widest path from one vertex to each, in a graph that is spread over MPI processes.
//!
//! `cargo build --features mpi --example distributed_widest_paths`, and run that under `mpirun`.

use sparsecl::distributed::{self, Cluster, DistMatrix, DistVector};
use sparsecl::{Result, Semiring, mpi, op};

/// The greatest load that some path from `source` carries to each vertex.
fn widest_paths(pipes: &DistMatrix<f32>, source: usize) -> Result<DistVector<f32>> {
    let cluster = pipes.cluster();
    let start = (cluster.rank() == 0).then_some((source, f32::INFINITY));
    let mut widths = DistVector::from_pairs(cluster, pipes.shape().0, start)?;
    let mut frontier = widths.clone();
    let wider = op!(|new: Option<f32>, old: Option<f32>| new.filter(|new| Some(*new) > old));
    while frontier.nnz() > 0 {
        frontier = frontier.spmspv(pipes, &Semiring::max_min())?.map2(&widths, &wider)?;
        widths = frontier.map2(&widths, &op!(|new, old| new.or(old)))?;
    }
    Ok(widths)
}

fn main() -> Result<()> {
    distributed::share_cores();
    let universe = mpi::initialize().expect("MPI starts only once");
    let cluster = Cluster::open(&universe.world(), |defaults| defaults)?;

    let pipes: DistMatrix<f32> = cluster.read("fixtures/triangle.mtx")?;
    let narrowest = widest_paths(&pipes, 0)?.min()?;
    assert_eq!(narrowest, Some(1.5));
    if cluster.rank() == 0 {
        println!("every vertex that is reached can get {narrowest:?}");
    }
    Ok(())
}
