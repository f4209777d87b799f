//! Files, generators, snapshots, and other crates' types: the ways in and out.

pub(crate) mod batches;
mod contents;
mod decimal;
mod dimacs;
mod display;
pub(crate) mod edge_list;
mod element;
mod exact;
#[cfg(feature = "faer")]
mod faer;
mod file;
pub(crate) mod file_name;
pub mod generate;
mod graph;
mod input;
mod matrix_market;
mod merge;
mod metis;
#[cfg(feature = "ndarray")]
mod ndarray;
pub(crate) mod npz;
mod number;
mod numbering;
mod options;
mod parallel;
mod patience;
#[cfg(feature = "petgraph")]
mod petgraph;
pub(crate) mod replace;
pub(crate) mod reverses;
pub(crate) mod share;
mod snapshot;
mod sprs;
mod text;
mod text_share;
mod triplets;
mod vertices;

pub use contents::{AnyTriplets, FileContents};
pub use element::FileElement;
pub use graph::Graph;
pub use input::Input;
pub use matrix_market::{MatrixMarketWriter, read_matrix_market, write_matrix_market};
pub use merge::Merge;
pub use npz::{Dtype, NpzWriter, read_npz, write_npz};
pub use options::GraphReader;
pub use triplets::Triplets;
pub use vertices::Vertices;
