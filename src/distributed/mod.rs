//! Matrices and vectors that are spread over MPI processes, each with one device.
//!
//! A [`Cluster`] reads or builds a [`DistMatrix`], whose operations take the same closures and
//! semirings as those on one device. `docs/distributed.md` shows how to launch a program, and what it
//! costs. This module needs the feature `mpi`.

mod aggregate;
pub mod algorithm;
mod block;
mod cluster;
mod failure;
mod files;
pub mod generate;
mod halo;
mod layout;
mod link;
mod map;
mod matrix;
mod post;
mod product;
mod propagate;
mod semiring;
mod spgemm;
mod tiles;
mod vector;
mod window;

pub use aggregate::DistAggregate;
pub use cluster::Cluster;
pub use files::DistGraph;
pub use layout::Grid;
pub use link::Traffic;
pub use matrix::DistMatrix;
pub use vector::DistVector;

pub use crate::device::share_cores;

use crate::{Error, Result};

fn ensure_shapes(
    fit: bool,
    operation: &'static str,
    expected: &'static str,
    [left, right]: [(usize, usize); 2],
) -> Result<()> {
    fit.then_some(()).ok_or(Error::ShapeMismatch { operation, expected, left, right })
}
