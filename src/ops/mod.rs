//! The operations. Each module has one: its equation, its choice of plan, and its launches.

mod aggregate;
mod container;
mod distinct;
mod equals;
mod indexing;
mod kronecker;
mod map;
mod mask;
mod ordering;
mod presence;
mod product;
mod propagate;
mod random;
mod semiring;
mod sort;
mod spgemm;
mod times;
mod wide;

pub use aggregate::{Aggregate, EachLine, MatrixEntries, Scope, VectorEntries};
pub(crate) use aggregate::{Computed, Operand, Prepared};
pub use container::Container;

pub(crate) use indexing::are_below;
pub(crate) use map::{Given, ensure_alike, map_cells};
pub use mask::Mask;
pub(crate) use ordering::{End, Ranking};
pub use propagate::{Levels, Propagated, Propagation};
pub use random::random;
pub use semiring::{Semiring, SemiringBuilder};
pub use sort::SortOrder;
pub use times::{ProductPlan, Times};
