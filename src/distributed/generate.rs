//! The graphs of [`crate::io::generate`], of which each process draws only its share. The entries
//! are the same, and may be more than 32 bits can count.

use super::{Cluster, DistMatrix};
use crate::io::share::Share;
use crate::io::{FileElement, Triplets, generate};
use crate::{Result, op};

/// [`generate::rmat`]. Each process holds the permutation of the labels, of 4 bytes for a vertex.
pub fn rmat<T: FileElement>(
    cluster: &Cluster,
    scale: u32,
    edge_factor: usize,
    seed: u64,
) -> Result<DistMatrix<T>> {
    in_shares(cluster, |share| generate::rmat_share(scale, edge_factor, seed, share))
}

/// [`generate::grid`].
pub fn grid<T: FileElement>(
    cluster: &Cluster,
    rows: usize,
    columns: usize,
    seed: u64,
) -> Result<DistMatrix<T>> {
    in_shares(cluster, |share| generate::grid_share(rows, columns, seed, share))
}

fn in_shares<T: FileElement>(
    cluster: &Cluster,
    draw: impl FnOnce(Share) -> Result<Triplets<T>>,
) -> Result<DistMatrix<T>> {
    cluster.together(|| {
        let own = draw(Share { rank: cluster.rank(), readers: cluster.size(), ..Share::WHOLE })?;
        DistMatrix::from_triplets_with(cluster, own.shape, own.entries, &op!(|value, _| value))
    })
}
