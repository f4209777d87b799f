//! `sparsecl kronecker`

use std::io::Write;
use std::path::PathBuf;

use sparsecl::{Context, op};

use crate::input::Reading;
use crate::{Result, output};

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
    /// The matrix that lays out the blocks: a Matrix Market file or an edge list, plain or .gz
    a: PathBuf,

    /// The matrix that each block is a multiple of
    b: PathBuf,

    /// The file to write, through gzip if it ends in .gz [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    reading: Reading,
}

impl Kronecker {
    pub fn run(self, out: &mut impl Write) -> Result {
        let ctx = Context::new()?;
        let a = self.reading.matrix(&ctx, &self.a)?.adjacency;
        let b = self.reading.matrix(&ctx, &self.b)?.adjacency;
        let product = a.kronecker(&b, &op!(|a, b| Some(a? * b?)))?;
        output::matrix(out, self.output.as_deref(), &product)
    }
}
