//! The oracle of the self-test and of the test suite: matrices and vectors as plain host maps,
//! whose operations follow their equations word for word. None calls a closure with arguments that
//! its equation does not give it.

mod graph;
mod matrix;
mod neighbourhoods;
mod products;
pub mod statistics;
mod vector;

pub use matrix::{Matrix, Position};
pub use products::Arithmetic;
pub use vector::Vector;
