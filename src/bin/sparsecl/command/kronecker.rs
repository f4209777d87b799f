//! `sparsecl kronecker`

use std::path::PathBuf;

use sparsecl::io::FileContents;
use sparsecl::op;

use crate::export::{Export, FileFormat};
use crate::names::{Names, numbered_from};
use crate::operand::{Computed, Rounding, advised, with_arithmetic};
use crate::place::Here;
use crate::reading::Reading;
use crate::{Console, Result};

const EXAMPLES: &str = "\
Examples:
  sparsecl kronecker seed.mtx seed.mtx -o square.mtx
  sparsecl kronecker friends.csv states.csv --to csv";

/// Write the Kronecker product of two matrices
///
/// Each pair of stored entries gives one entry, their product, which is exact for whole numbers.
/// The vertices of edge lists give names such as `(ann, x)`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Kronecker {
    /// The matrix that lays out the blocks: a Matrix Market or .npz file or an edge list, plain or gzipped, or `-`
    a: PathBuf,

    /// The matrix that each block is a multiple of
    b: PathBuf,

    #[command(flatten)]
    rounding: Rounding,

    #[command(flatten)]
    export: Export,

    #[command(flatten)]
    reading: Reading,
}

impl Kronecker {
    pub fn run(self, console: &mut Console) -> Result {
        let format = self.export.format_or(FileFormat::Mtx)?;
        let a = self.reading.matrix(console, &self.a)?;
        let b = self.reading.matrix(console, &self.b)?;
        let arithmetic = self.rounding.arithmetic(console, &[&a.triplets, &b.triplets])?;
        with_arithmetic!(arithmetic, |T| self.write::<T>(console, format, [a, b]))
    }

    fn write<T: Computed>(
        &self,
        console: &mut Console,
        format: FileFormat,
        [a, b]: [FileContents; 2],
    ) -> Result {
        let first = numbered_from(&a).zip(numbered_from(&b)).map(|(a, b)| a.max(b));
        let left = self.rounding.upload::<Here, T>(console, a.triplets)?;
        let right = self.rounding.upload::<Here, T>(console, b.triplets)?;
        let times = op!(|l: Option<T>, r: Option<T>| Some(l?.strict_mul(r?)));
        let product = advised(left.kronecker(&right, &times))?;

        let (rows, columns) = right.shape();
        let sides = [
            (&a.vertices, &b.vertices, rows),
            (a.vertices.columns(), b.vertices.columns(), columns),
        ];
        let names = sides.map(|(left, right, right_length)| match first {
            Some(first) => Names::Counted(first),
            None => Names::Pairs { left, right, right_length },
        });
        let is_bipartite = (rows != columns && first.is_none())
            || a.vertices.is_bipartite()
            || b.vertices.is_bipartite();
        self.export.write_result(console, format, &product, &names, is_bipartite)
    }
}
