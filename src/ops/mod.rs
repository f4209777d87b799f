//! The operations. Each module has one: its equation, its choice of plan, and its launches.

mod aggregate;
mod kronecker;
mod map;
mod mask;
mod presence;
mod product;
mod semiring;

pub use aggregate::Aggregate;
pub use mask::Mask;
pub use semiring::{Semiring, SemiringBuilder};
