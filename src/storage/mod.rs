//! Matrices and vectors: their formats, how they are built and read, and conversions.
//!
//! The public types are thin and typed. Behind them, [`Matrix`] and [`Vector`] hold their
//! element type as data, so that planning and launching are compiled once.

mod assemble;
mod build;
mod convert;
mod cross;
#[cfg(feature = "mpi")]
mod lend;
mod lookup;
mod matrix;
mod plan;
mod positions;
mod read;
mod retain;
mod sizes;
mod slices;
mod span;
mod store;
mod symmetry;
mod vector;

pub use matrix::{ClMatrix, Compressed, Coo, DenseMatrix, Format};
pub use vector::{ClVector, DenseVector, SparseVector};

pub(crate) use assemble::sort_and_combine;
pub(crate) use build::{narrow_position, narrow_shape, widen_shape};
pub(crate) use convert::{Coordinates, cell_count};

pub(crate) use positions::SortedPositions;
pub(crate) use sizes::Sizes;
pub(crate) use slices::{Slices, TiledSlices};
pub(crate) use span::{Traced, span};
pub(crate) use store::{Body, Lines, Matrix, Order};
pub(crate) use symmetry::Symmetry;
pub(crate) use vector::Vector;
