//! The host model of `sparsecl::selftest`, with what only tests need: random models, every way to
//! put one on the device, and assertions. `use crate::model::*` brings in their traits.

mod algebra;
mod assertions;
mod layout;
pub mod strategy;

pub use algebra::Algebra;
pub use assertions::Expected;
pub use layout::{Layout, MatrixLayouts, Storage, VectorFormats};
pub use sparsecl::selftest::model::{Matrix, Vector, statistics};

/// A dimension that only hypersparse storage can have.
pub const VAST: usize = 4_000_000_000;
