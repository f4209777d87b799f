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
    reader: GraphReader,
    pub dtype: Dtype,
    pub entries: u64,
}

impl Archive<'_> {
    pub fn is_real(&self) -> bool {
        matches!(self.dtype, Dtype::F32 | Dtype::F64)
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.dtype, Dtype::I8 | Dtype::I16 | Dtype::I32 | Dtype::I64)
    }

    /// It fails if `T` is an integer type that does not hold them all.
    pub fn read<P: Place, T: FileElement>(
        &self,
        console: &mut Console,
    ) -> Result<(P::Matrix<T>, Vertices)> {
        P::graph(console, &self.reader, self.file).map(P::into_parts)
    }
}

impl Reading {
    /// `suits` says which types of archive need no look at their values.
    pub fn source<'a>(
        &self,
        console: &mut Console,
        (file, reader): (&'a Path, GraphReader),
        suits: impl Fn(Dtype) -> bool,
    ) -> Result<Source<'a>> {
        let is_direct = |&(dtype, entries): &(Dtype, u64)| {
            entries > DIRECT_ENTRIES
                && !matches!(dtype, Dtype::Complex64 | Dtype::Complex128)
                && suits(dtype)
        };
        let values = reader.archive_values(file).filter(is_direct);
        Ok(match (console.anywhere(values.is_none())?, values) {
            (false, Some((dtype, entries))) => {
                Source::Archive(Archive { file, reader, dtype, entries })
            }
            _ => Source::Listed(self.contents(console, file, &reader)?.into()),
        })
    }
}
