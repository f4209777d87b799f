//! `--distributed`: every process runs the command, and only the first is heard.

use std::path::Path;
use std::process::ExitCode;

use sparsecl::distributed::{Cluster, DistGraph, DistMatrix, DistVector, share_cores};
use sparsecl::io::{FileElement, GraphReader, Triplets, Vertices};
use sparsecl::{Element, Error, mpi};

use crate::command::Command;
use crate::console::is_standard;
use crate::export::{Export, FileFormat};
use crate::names::Names;
use crate::output::Pairs;
use crate::place::Place;
use crate::reading::note_assumptions;
use crate::value::FileValue;
use crate::{Console, Result, complaint, finish};

/// The name of an error that only carries a command's complaint to the other processes.
const COMPLAINT: &str = "run";

pub fn run(command: Command) -> ExitCode {
    share_cores();
    // The driver has threads of its own, but only this one calls MPI.
    let Some((universe, _)) = mpi::initialize_with_threading(mpi::Threading::Funneled) else {
        return finish(&Console::new(), Some("MPI has started already".into()));
    };
    let world = universe.world();
    let mut console = Console::new();
    console.is_quiet = mpi::traits::Communicator::rank(&world) > 0;
    let outcome =
        Cluster::open(&world, |it| it.time_kernels(command.times_kernels())).and_then(|cluster| {
            console.cluster = Some(cluster.clone());
            cluster.together(|| match complaint(command, &mut console) {
                Some(reason) => Err(Error::InvalidArgument { name: COMPLAINT, reason }),
                None => Ok(()),
            })
        });
    let complaint = outcome.err().map(|error| match error {
        Error::InvalidArgument { name: COMPLAINT, reason } => reason,
        error => error.to_string(),
    });
    // Before MPI ends, since the launcher stops all processes once one has failed.
    finish(&console, complaint)
}

/// The processes of the job.
pub struct Spread;

impl Spread {
    pub fn cluster(console: &Console) -> Result<Cluster> {
        Ok(console.cluster.clone().ok_or("this needs --distributed")?)
    }

    /// The cluster, if it can read this file.
    pub fn readers(console: &Console, file: &Path) -> Result<Cluster> {
        match is_standard(file) {
            true => Err("several processes cannot share standard input; name a file".into()),
            false => Self::cluster(console),
        }
    }
}

impl Place for Spread {
    type Matrix<T: Element> = DistMatrix<T>;
    type Graph<T: Element> = DistGraph<T>;

    fn matrix<T: Element>(
        console: &mut Console,
        shape: (usize, usize),
        entries: impl Iterator<Item = (usize, usize, T)>,
    ) -> Result<DistMatrix<T>> {
        Ok(DistMatrix::from_triplets(&Self::cluster(console)?, shape, entries)?)
    }

    fn graph<T: FileElement>(
        console: &mut Console,
        reader: &GraphReader,
        file: &Path,
    ) -> Result<DistGraph<T>> {
        let graph = reader.read_distributed(&Self::readers(console, file)?, file)?;
        note_assumptions(console, file, &graph.assumptions);
        Ok(graph)
    }

    fn unread_columns<T: Element>(graph: &DistGraph<T>) -> &[String] {
        &graph.unread_columns
    }

    fn into_parts<T: Element>(graph: DistGraph<T>) -> (DistMatrix<T>, Vertices) {
        (graph.adjacency, graph.vertices)
    }

    fn nnz<T: Element>(matrix: &DistMatrix<T>) -> u64 {
        matrix.nnz()
    }

    fn write<T: FileValue>(
        console: &mut Console,
        (export, format): (&Export, FileFormat),
        matrix: &DistMatrix<T>,
        (names, is_bipartite): (&[Names; 2], bool),
    ) -> Result {
        let shape = Triplets { shape: matrix.shape(), entries: Vec::new() };
        with_own_error(|stop| {
            matrix.with_batches(|batches| {
                export
                    .write_computed(console, format, (shape, Some(batches)), names, is_bipartite)
                    .map_err(stop)
            })
        })
    }
}

impl<T: Element> Pairs<T> for DistVector<T> {
    fn visit(&self, mut visit: impl FnMut(Vec<(usize, T)>) -> Result) -> Result {
        with_own_error(|stop| self.visit_pairs(|pairs| visit(pairs).map_err(&mut *stop)))
    }
}

/// Lets a command's error pass through a call of the library. The other processes get its text.
fn with_own_error(
    call: impl FnOnce(&mut dyn FnMut(Box<dyn std::error::Error>) -> Error) -> sparsecl::Result<()>,
) -> Result {
    let mut own = None;
    let outcome = call(&mut |error| Error::InvalidArgument {
        name: COMPLAINT,
        reason: own.insert(error).to_string(),
    });
    outcome.map_err(|error| own.unwrap_or(error.into()))
}
