//! The operations. Each module has one: its equation, its choice of plan, and its launches.

mod aggregate;
mod equals;
mod extremum;
mod indexing;
mod kronecker;
mod map;
mod mask;
mod ordering;
mod presence;
mod product;
mod propagate;
mod semiring;
mod sort;
mod spgemm;
mod wide;

pub use aggregate::{Aggregate, EachLine, MatrixEntries, Scope, VectorEntries};
pub(crate) use aggregate::{Computed, Lazy, Operand, Prepared};
pub use extremum::Extremum;
pub(crate) use indexing::are_below;
pub use mask::Mask;
pub use propagate::{Propagated, Propagation};
pub use semiring::{Semiring, SemiringBuilder};
pub use sort::SortOrder;
