//! Files, generators, snapshots and `sprs`: the ways in and out.

mod edge_list;
mod element;
pub mod generate;
mod graph;
mod matrix_market;
mod number;
mod parallel;
mod replace;
mod snapshot;
mod sprs;
mod text;
mod triplets;
mod vertices;

pub use element::FileElement;
pub use graph::{Graph, GraphReader};
pub use matrix_market::{MatrixMarketWriter, read_matrix_market, write_matrix_market};
pub use triplets::Triplets;
pub use vertices::Vertices;
