//! Building, reading and converting matrices and vectors.

mod construction;
mod conversion;
mod elements;
mod errors;
mod snapshot;
mod symmetry;
