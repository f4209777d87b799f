//! Reading a file in shares, and writing one from process 0.

use std::io::{self, Write};
use std::path::Path;

use super::matrix::narrowed;
use super::{Cluster, DistMatrix};
use crate::io::batches::{Batches, Visit};
use crate::io::file_name::{check_npz_name, check_text_name, ending};
use crate::io::replace::write_file;
use crate::io::reverses::{Assembly, Reverses};
use crate::io::share::{Post, Share};
use crate::io::{
    FileContents, FileElement, GraphReader, MatrixMarketWriter, NpzWriter, Triplets, Vertices,
};
use crate::{Element, Error, Result};

/// A graph on a cluster. Its fields are those of a [`Graph`](crate::io::Graph).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DistGraph<T: Element> {
    /// The weight of the edge from vertex i to vertex j, at (i, j).
    pub adjacency: DistMatrix<T>,
    /// The name of each row and column. If the file lists names, every process has them all.
    pub vertices: Vertices,
    /// Whether every edge is declared to run both ways.
    pub is_undirected: bool,
    /// Whether the file gives weights.
    pub is_weighted: bool,
    /// The titles of the columns that were passed over.
    pub unread_columns: Vec<String>,
    /// How a header without known titles was read.
    pub assumptions: Vec<String>,
}

impl Post for Cluster {
    fn exchange(&self, messages: &[&[u8]]) -> Vec<Vec<u8>> {
        let (mut bytes, lengths) = self.link().exchange(messages).unwrap_or_default();
        let mut each = vec![Vec::new(); self.size()];
        for (message, length) in each.iter_mut().zip(lengths).rev() {
            *message = bytes.split_off(bytes.len() - length as usize);
            bytes.shrink_to_fit();
        }
        each
    }
}

impl Cluster {
    /// Reads a matrix of any shape from an `.npz` file, a Matrix Market file or an edge list. It is
    /// short for [`GraphReader::read_distributed`], which has the options and the vertices' names.
    pub fn read<T: FileElement>(&self, path: impl AsRef<Path>) -> Result<DistMatrix<T>> {
        Ok(GraphReader::new().rectangular(true).read_distributed(self, path)?.adjacency)
    }

    fn in_shares<R>(&self, path: &Path, read: impl FnOnce(Share) -> Result<R>) -> Result<R> {
        self.together(|| {
            let facts = path.metadata().map_err(|cause| Error::Io { path: path.into(), cause })?;
            let reason = match self.pooled(&[facts.len()])? {
                _ if !facts.is_file() => "several processes can share only a regular file",
                lengths if lengths.iter().any(|&len| len != facts.len()) => {
                    "it is not the same file in all processes"
                }
                _ => {
                    let (rank, readers) = (self.rank(), self.size());
                    return read(Share {
                        rank,
                        readers,
                        post: Some(self),
                        path: Some(path),
                        encoding: None,
                    });
                }
            };
            Err(Error::InvalidFile { path: path.into(), reason: reason.into() })
        })
    }
}

impl GraphReader {
    /// [`read`](Self::read) on a cluster. Each process reads a share of the file, which all must have
    /// under this name.
    pub fn read_distributed<T: FileElement>(
        &self,
        cluster: &Cluster,
        path: impl AsRef<Path>,
    ) -> Result<DistGraph<T>> {
        let read = |tidy| {
            cluster.in_shares(path.as_ref(), |share| {
                let (file, assembly) = self.read_share::<T>(path.as_ref(), share, tidy)?;
                let (is_undirected, facts) = (self.is_undirected(&file.facts), file.facts);
                let mut adjacency = assembled(cluster, file.edges, assembly, is_undirected)?;
                adjacency.is_mirrored = is_undirected;
                Ok(DistGraph {
                    adjacency,
                    is_undirected,
                    is_weighted: facts.has_weights,
                    vertices: facts.vertices,
                    unread_columns: facts.unread_columns,
                    assumptions: facts.assumptions,
                })
            })
        };
        match read(false) {
            // The hosts can name the edge that is in the way, or find that none is.
            Err(Error::DuplicateEntry { .. } | Error::Closure { .. }) => read(true),
            graph => graph,
        }
    }

    /// [`read_any`](Self::read_any), where each process gets some of the positions. All get one type.
    pub fn read_any_distributed(
        &self,
        cluster: &Cluster,
        path: impl AsRef<Path>,
    ) -> Result<FileContents> {
        cluster
            .in_shares(path.as_ref(), |share| self.contents_of(path.as_ref().into(), share, true))
    }

    /// The same for [`read_pattern`](Self::read_pattern).
    pub fn read_pattern_distributed(
        &self,
        cluster: &Cluster,
        path: impl AsRef<Path>,
    ) -> Result<FileContents> {
        cluster
            .in_shares(path.as_ref(), |share| self.contents_of(path.as_ref().into(), share, false))
    }
}

fn assembled<T: FileElement>(
    cluster: &Cluster,
    Triplets { shape, entries }: Triplets<T>,
    Assembly { repeats, reverses }: Assembly<T>,
    both_ways: bool,
) -> Result<DistMatrix<T>> {
    let listed = DistMatrix::assemble(
        cluster,
        shape,
        narrowed(shape, entries)?,
        repeats.as_ref(),
        both_ways,
    )?;
    let Some(Reverses { pair, weight }) = reverses else {
        return Ok(listed);
    };
    let pairs = listed.map2(&listed.t(), &pair)?;
    drop(listed);
    let both_ways = pairs.map_indexed(&weight);
    drop(pairs);
    cluster.context().clear_pool();
    both_ways
}

impl<T: FileElement> DistMatrix<T> {
    /// Writes an `.npz` file if the name ends so, and otherwise Matrix Market. Process 0 writes it, a
    /// batch of rows at a time, and replaces an old file only once the new one is complete.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, nothing) =
            (path.as_ref(), Triplets::<T> { shape: self.shape(), entries: Vec::new() });
        let to_file = |fill: &dyn Fn(&mut dyn Write) -> io::Result<()>| match self.cluster.rank() {
            0 => write_file(path, fill),
            _ => fill(&mut io::sink()).map_err(|cause| Error::Io { path: path.into(), cause }),
        };
        self.with_batches(|batches| {
            if ending(path) == "npz" {
                let writer =
                    check_npz_name(path).and_then(|()| NpzWriter::from_triplets(nothing))?;
                return to_file(&|out| writer.write_batches_to(out, batches));
            }
            let writer =
                check_text_name(path).and_then(|()| MatrixMarketWriter::from_triplets(nothing))?;
            to_file(&|out| writer.write_batches_to(out, batches))
        })
    }

    /// Runs `write` with the entries by rows, which only process 0 is shown.
    #[doc(hidden)]
    pub fn with_batches<R>(&self, write: impl FnOnce(Batches<T>) -> Result<R>) -> Result<R> {
        let pass = |visit: Visit<T>| {
            // The writer puts the file's name on a failure, and that of process 0 is what all get.
            let visit =
                |batch: Vec<_>| visit(&batch).map_err(|cause| Error::Io { path: "".into(), cause });
            self.visit_rows(visit).map_err(|error| match error {
                Error::Io { cause, .. } => cause,
                error => io::Error::other(error),
            })
        };
        self.cluster.together(|| write(Batches { count: self.nnz(), pass: &pass }))
    }
}
