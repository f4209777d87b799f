//! Sparse GraphBLAS-style algebra that runs Rust closures as OpenCL kernels.

extern crate self as sparsecl;

mod element;
mod error;
pub mod io;

pub use element::{AtLeastOne, Element, Value};
pub use error::{Error, Result};
