//! `sparsecl kronecker`

use std::path::PathBuf;

use sparsecl::op;

use crate::input::Reading;
use crate::operand::{Rounding, are_whole, check_exact_matrix};
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl kronecker seed.mtx seed.mtx -o square.mtx
  sparsecl kronecker seed.mtx square.mtx -o cube.mtx.gz";

/// Write the Kronecker product of two matrices as a Matrix Market file
///
/// Each pair of stored entries gives one entry, their product as f64.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Kronecker {
    /// The matrix that lays out the blocks: a Matrix Market file or an edge list, plain or gzipped, or `-`
    a: PathBuf,

    /// The matrix that each block is a multiple of
    b: PathBuf,

    /// The file to write, through gzip if it ends in .gz [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    rounding: Rounding,

    #[command(flatten)]
    reading: Reading,
}

impl Kronecker {
    pub fn run(self, console: &mut Console) -> Result {
        output::check_matrix_name(self.output.as_deref())?;
        let a = self
            .reading
            .operand(console, &self.a, self.rounding.round)?;
        let b = self
            .reading
            .operand(console, &self.b, self.rounding.round)?;
        let product = a.matrix.kronecker(&b.matrix, &op!(|a, b| Some(a? * b?)))?;
        if are_whole(&[&a, &b]) {
            check_exact_matrix(&product)?;
        }
        output::matrix(console, self.output.as_deref(), &product)
    }
}
