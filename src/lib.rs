//! Sparse GraphBLAS-style algebra that runs Rust closures as OpenCL kernels.
//!
//! Open a [`Context`], build a [`ClMatrix`] or a [`ClVector`] in it, and pass closures made with
//! [`op!`] to their methods. Products take a [`Semiring`], and perhaps a [`Mask`]. The [`prelude`]
//! has all of these.

extern crate self as sparsecl;

pub mod algorithm;
mod closure;
mod device;
mod element;
mod error;
pub mod io;
mod ops;
mod primitive;
mod storage;

pub use closure::{ClosureFault, Op};
pub use device::{
    Context, ContextBuilder, DeviceInfo, DeviceKind, MemoryUsage, Schedule, Stats, devices,
};
pub use element::{AtLeastOne, Element, Float, Integer, Number, Value};
pub use error::{Error, Result};
pub use ops::SortOrder;
pub use ops::{Aggregate, EachLine, MatrixEntries, Scope, VectorEntries};
pub use ops::{Extremum, Mask, Semiring, SemiringBuilder};
/// Makes an [`Op`]: a closure that runs on the device, and can still be called on the host.
///
/// ```
/// use sparsecl::op;
///
/// let floor = 2.5;
/// let heavy = op!(|value: Option<f32>| value.filter(|value| *value > floor));
/// assert_eq!(heavy(Some(2.0)), None);
/// ```
///
/// The body is Rust, with the meaning that it has in release mode. Captured values are copied,
/// and become kernel arguments. `docs/closures.md` lists the constructs and methods; anything
/// else is a compile error.
pub use sparsecl_macros::op;
pub use storage::{
    ClMatrix, ClVector, Compressed, Coo, DenseMatrix, DenseVector, Format, SparseVector,
};

/// What most programs need.
pub mod prelude {
    pub use crate::SortOrder;
    pub use crate::{AtLeastOne, ClMatrix, ClVector, Context, Format, Mask, Op, Semiring, op};
}

#[doc(hidden)]
pub mod __private {
    pub use crate::closure::{site::*, tree};
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
