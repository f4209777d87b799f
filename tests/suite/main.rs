//! The test suite, as one binary so that every test shares the compiled kernels.

mod aggregate;
mod algorithm;
mod bench;
mod boundary;
mod cases;
mod catalogue;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod cli_algorithms;
#[cfg(feature = "cli")]
mod cli_bench;
#[cfg(feature = "cli")]
mod cli_files;
#[cfg(feature = "cli")]
mod cli_matrices;
#[cfg(feature = "cli")]
mod cli_npz;
#[cfg(feature = "cli")]
mod cli_ordinary;
mod closure;
#[cfg(feature = "cli")]
mod data;
mod device;
mod extremum;
mod gpu;
mod grouping;
mod indexing;
mod io;
mod kernels;
mod kronecker;
#[cfg(target_os = "linux")]
mod limits;
mod matrix_map;
mod model;
mod product;
mod propagate;
mod shapes;
mod simulator;
mod spgemm;
mod storage;
mod support;
mod times;
mod vector_map;
mod view;
