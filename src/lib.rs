//! Sparse GraphBLAS-style algebra that runs Rust closures as OpenCL kernels.
//!
//! Open a [`Context`], build a [`ClMatrix`] or a [`ClVector`] in it, and pass closures made with
//! [`op!`] to their methods. Products take a [`Semiring`], and perhaps a [`Mask`]. The [`prelude`]
//! has all of these.
//!
#![doc = include_str!("../docs/stability.md")]

extern crate self as sparsecl;

pub mod algorithm;
pub mod bench;
mod cl;
mod closure;
mod device;
#[cfg(feature = "mpi")]
pub mod distributed;
mod element;
mod error;
pub mod io;
mod ops;
mod primitive;
#[cfg(feature = "selftest")]
#[doc(hidden)]
pub mod selftest;
mod storage;
mod view;

pub use closure::{ClosureFault, Op, Parameters};
pub use device::{
    Context, ContextBuilder, DeviceInfo, DeviceKind, KernelTime, MemoryUsage, Schedule, Stats,
    devices,
};
pub use element::{AtLeastOne, Element, Float, Integer, Number, Value};
pub use error::{Error, Result};
pub use ops::{
    Aggregate, Container, EachLine, Levels, Mask, MatrixEntries, ProductPlan, Propagated,
    Propagation, Scope, Semiring, SemiringBuilder, SortOrder, Times, VectorEntries, random,
};
/// Makes a struct an [`Element`](trait@Element), which containers can hold and closures can use.
///
/// Each field must be an element, and the struct must also derive `Clone`, `Copy`, `Debug` and
/// `PartialEq`. Its `repr` does not matter: the device has a layout of its own.
///
/// ```
/// use sparsecl::prelude::*;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Element)]
/// struct Route {
///     length: f32,
///     hops: u8,
/// }
///
/// let ctx = Context::new()?;
/// let routes = ClVector::from_pairs(&ctx, 3, [(1, Route { length: 2.5, hops: 1 })])?;
/// let longer = routes.map(&op!(|route| route.map(|old| Route { hops: old.hops + 1, ..old })))?;
/// assert_eq!(longer.to_pairs()?, [(1, Route { length: 2.5, hops: 2 })]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
///
/// The device cannot run the struct's own code. So a hand-written `PartialEq` and any `Deref` are
/// compile errors, and so are its operators, order and methods within an [`op!`].
pub use sparsecl_macros::Element;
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
pub use view::{Extremum, Indices, Margin, View};

// The crates whose types are in signatures.
#[cfg(feature = "faer")]
pub use faer;
#[cfg(feature = "mpi")]
pub use mpi;
#[cfg(feature = "ndarray")]
pub use ndarray;
#[cfg(feature = "petgraph")]
pub use petgraph;
pub use {num_traits, sprs};

/// What most programs need.
pub mod prelude {
    pub use crate::{
        AtLeastOne, ClMatrix, ClVector, Context, Element, Float, Format, Integer, Margin, Mask,
        Number, Op, Semiring, SortOrder, View, op,
    };
}

#[doc(hidden)]
pub mod __private {
    pub use crate::closure::{site::*, tree};
    #[cfg(debug_assertions)]
    pub use crate::device::faults::{
        kill_commands, limit_kernels, refuse_allocations, refuse_commands,
    };
    pub use crate::device::host_memory::ExitWhenFull;
    pub use crate::device::{
        Guesses, assume_compute_units, compile_pocl_kernels_once, guess, pin_pocl_workers,
    };
    pub use crate::io::batches::{Batches, Visit};
    pub use crate::io::edge_list::starts_as_formula;
    pub use crate::io::file_name::{check_npz_name, check_text_name, ending, has_extension};
    pub use crate::io::replace::write_file;
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/snapshots.md")]
struct SnapshotTests;
