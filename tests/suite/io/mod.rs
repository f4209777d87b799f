//! The readers, the writer, the generators, and other crates' types.

mod contents;
mod described;
mod display;
mod doubts;
mod edge_list;
#[cfg(feature = "faer")]
mod faer;
mod generate;
mod graph;
mod matrix_market;
#[cfg(feature = "ndarray")]
mod ndarray;
mod npz;
#[cfg(feature = "petgraph")]
mod petgraph;
mod sprs;
pub mod text;
mod write;

use std::fmt::Debug;
use std::path::Path;

use sparsecl::{Error, Result};

/// Gives `read` a temporary file with this name and content.
pub fn with_file<R>(name: &str, content: impl AsRef<[u8]>, read: impl FnOnce(&Path) -> R) -> R {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    read(&path)
}

/// Asserts a parse error on `line` whose reason holds `cause`.
#[track_caller]
pub fn assert_refused<T: Debug>(outcome: Result<T>, line: u64, cause: &str) {
    match outcome {
        Err(Error::Parse { line: found, reason, .. })
            if found == line && reason.contains(cause) => {}
        other => panic!("expected {cause:?} on line {line}, got {other:?}"),
    }
}
