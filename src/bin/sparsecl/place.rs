//! Where a command's matrices live: on one device or, with `--distributed`, on several.

use std::path::Path;

use sparsecl::io::{FileElement, Graph, GraphReader, Vertices};
use sparsecl::{ClMatrix, Element};

use crate::export::{Export, FileFormat};
use crate::names::Names;
use crate::reading::note_assumptions;
use crate::value::FileValue;
use crate::{Console, Result};

#[derive(clap::Args)]
#[group(skip)]
pub struct Distribution {
    /// Spread the work over the processes that `mpirun` or `srun` has started
    #[arg(long, help_heading = None)]
    pub distributed: bool,
}

pub trait Place {
    type Matrix<T: Element>;
    type Graph<T: Element>;

    /// A matrix from this process's entries, none of which is repeated.
    fn matrix<T: Element>(
        console: &mut Console,
        shape: (usize, usize),
        entries: impl Iterator<Item = (usize, usize, T)>,
    ) -> Result<Self::Matrix<T>>;

    fn graph<T: FileElement>(
        console: &mut Console,
        reader: &GraphReader,
        file: &Path,
    ) -> Result<Self::Graph<T>>;

    fn unread_columns<T: Element>(graph: &Self::Graph<T>) -> &[String];

    fn into_parts<T: Element>(graph: Self::Graph<T>) -> (Self::Matrix<T>, Vertices);

    fn nnz<T: Element>(matrix: &Self::Matrix<T>) -> u64;

    /// Writes a computed matrix, whose rows and columns may be separate sets.
    fn write<T: FileValue>(
        console: &mut Console,
        to: (&Export, FileFormat),
        matrix: &Self::Matrix<T>,
        names: (&[Names; 2], bool),
    ) -> Result;
}

/// This process's device.
pub struct Here;

impl Place for Here {
    type Matrix<T: Element> = ClMatrix<T>;
    type Graph<T: Element> = Graph<T>;

    fn matrix<T: Element>(
        console: &mut Console,
        shape: (usize, usize),
        entries: impl Iterator<Item = (usize, usize, T)>,
    ) -> Result<ClMatrix<T>> {
        Ok(ClMatrix::from_triplets(&console.context()?, shape, entries)?)
    }

    fn graph<T: FileElement>(
        console: &mut Console,
        reader: &GraphReader,
        file: &Path,
    ) -> Result<Graph<T>> {
        let graph = reader.read(&console.context()?, console.open(file)?)?;
        note_assumptions(console, file, &graph.assumptions);
        Ok(graph)
    }

    fn unread_columns<T: Element>(graph: &Graph<T>) -> &[String] {
        &graph.unread_columns
    }

    fn into_parts<T: Element>(graph: Graph<T>) -> (ClMatrix<T>, Vertices) {
        (graph.adjacency, graph.vertices)
    }

    fn nnz<T: Element>(matrix: &ClMatrix<T>) -> u64 {
        matrix.nnz() as u64
    }

    fn write<T: FileValue>(
        console: &mut Console,
        (export, format): (&Export, FileFormat),
        matrix: &ClMatrix<T>,
        (names, is_bipartite): (&[Names; 2], bool),
    ) -> Result {
        export.write_result(console, format, matrix, names, is_bipartite)
    }
}

/// Evaluates `$body` with `$place` as the run's [`Place`], and `$algorithm` as its algorithms.
macro_rules! with_place {
    ($console:expr, |$place:ident $(, $algorithm:ident)?| $body:expr) => {
        match $console.is_distributed() {
            #[cfg(feature = "mpi")]
            true => {
                $(use sparsecl::distributed::algorithm as $algorithm;)?
                type $place = crate::distributed::Spread;
                $body
            }
            _ => {
                $(use sparsecl::algorithm as $algorithm;)?
                type $place = crate::place::Here;
                $body
            }
        }
    };
}
pub(crate) use with_place;
