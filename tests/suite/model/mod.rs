//! The oracle: matrices and vectors as plain host maps, whose operations follow their equations
//! word for word and call the same closures as the device.

mod algebra;
mod element_wise;
mod layout;
mod matrix;
pub mod strategy;
mod vector;

pub use algebra::Algebra;
pub use layout::{Layout, Storage};
pub use matrix::Matrix;
pub use vector::Vector;

/// A dimension that only hypersparse storage can have.
pub const VAST: usize = 4_000_000_000;

/// The most that tests ask of storage whose size follows a dimension.
const AFFORDABLE: usize = 1 << 20;
