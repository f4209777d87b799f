//! A file whose values choose the type that they are computed in.

use std::path::Path;

use sparsecl::io::{Dtype, FileContents, FileElement, GraphReader, Vertices};

use crate::place::Place;
use crate::reading::Reading;
use crate::{Console, Result};

/// A smaller archive is read on the host, far sooner than kernels for it could be compiled.
const DIRECT_ENTRIES: u64 = 1 << 16;

pub enum Source<'a> {
    Listed(Box<FileContents>),
    Archive(Archive<'a>),
}

/// An `.npz` file of real or whole numbers, whose arrays can go to the device as they are.
pub struct Archive<'a> {
    file: &'a Path,
    reader: &'a GraphReader,
    pub dtype: Dtype,
    entries: u64,
}

impl Archive<'_> {
    pub fn is_real(&self) -> bool {
        matches!(self.dtype, Dtype::F32 | Dtype::F64)
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.dtype, Dtype::I8 | Dtype::I16 | Dtype::I32 | Dtype::I64)
    }

    /// It fails if `T` is an integer type that does not hold them all, or a position is repeated.
    pub fn read<P: Place, T: FileElement>(
        &self,
        console: &mut Console,
    ) -> Result<(P::Matrix<T>, Vertices)> {
        let parts = P::graph(console, self.reader, self.file).map(P::into_parts).ok();
        Ok(parts.filter(|(matrix, _)| P::nnz(matrix) == self.entries).ok_or(NeedsHost)?)
    }
}

/// The host merges repeats exactly, before a type is chosen, and names what is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[error("the archive must be read on the host")]
struct NeedsHost;

impl Reading {
    /// Gives `take` the file, and again as a list if it cannot read the archive. `suits` says which
    /// types of archive need no look at their values.
    pub fn with_source<R>(
        &self,
        console: &mut Console,
        (file, reader): (&Path, &GraphReader),
        suits: impl Fn(Dtype) -> bool,
        take: impl Fn(&mut Console, Source) -> Result<R>,
    ) -> Result<R> {
        let is_direct = |&(dtype, entries): &(Dtype, u64)| {
            let is_complex = matches!(dtype, Dtype::Complex64 | Dtype::Complex128);
            entries > DIRECT_ENTRIES && !self.undirected && !is_complex && suits(dtype)
        };
        let values = reader.archive_values(file).filter(is_direct);
        if let (false, Some((dtype, entries))) = (console.anywhere(values.is_none())?, values) {
            match take(console, Source::Archive(Archive { file, reader, dtype, entries })) {
                Err(error) if error.is::<NeedsHost>() => {}
                outcome => return outcome,
            }
        }
        let listed = self.contents(console, file, reader)?;
        take(console, Source::Listed(listed.into()))
    }
}
