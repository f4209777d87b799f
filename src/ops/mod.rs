//! The operations. Each module has one: its equation, its choice of plan, and its launches.

mod aggregate;
mod mask;
mod presence;
mod product;
mod semiring;
mod vector_map;

pub use aggregate::Aggregate;
pub use mask::Mask;
pub use semiring::{Semiring, SemiringBuilder};
