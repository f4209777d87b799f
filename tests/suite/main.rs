//! The test suite, as one binary so that every test shares the compiled kernels.

#[cfg(feature = "cli")]
mod cli;
mod closure;
#[cfg(feature = "cli")]
mod data;
mod io;
mod model;
mod product;
mod storage;
mod support;
