//! `sparsecl multiply`

use std::path::{Path, PathBuf};

use sparsecl::{Mask, Semiring, op};

use crate::console::name_of;
use crate::input::Reading;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl multiply a.mtx b.mtx -o product.mtx
  sparsecl multiply roads.mtx roads.mtx --semiring min-plus --mask-not roads.mtx -o two-hops.mtx";

/// Write the product of two matrices as a Matrix Market file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Multiply {
    /// The left matrix: a Matrix Market file or an edge list, plain or gzipped, or `-`
    a: PathBuf,

    /// The right matrix
    b: PathBuf,

    /// The sum, and then the multiplication, both on f64
    #[arg(long, value_enum, default_value_t = Stock::PlusTimes)]
    semiring: Stock,

    /// Compute only the positions that this matrix stores
    #[arg(long, value_name = "M", conflicts_with = "mask_not")]
    mask: Option<PathBuf>,

    /// Compute only the positions that this matrix does not store
    #[arg(long, value_name = "M")]
    mask_not: Option<PathBuf>,

    /// The file to write, through gzip if it ends in .gz [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stock {
    PlusTimes,
    MinPlus,
    MaxTimes,
    MaxMin,
    OrAnd,
    PlusPair,
    PlusFirst,
    PlusSecond,
    MinFirst,
    MinSecond,
}

impl Stock {
    fn semiring(self) -> Semiring<f64, f64, f64> {
        match self {
            Self::PlusTimes => Semiring::plus_times(),
            Self::MinPlus => Semiring::min_plus(),
            Self::MaxTimes => Semiring::max_times(),
            Self::MaxMin => Semiring::max_min(),
            // Any number but 0 is true, and true is written as 1.
            Self::OrAnd => Semiring::multiply(op!(|l, r| f64::from(l != 0.0 && r != 0.0)))
                .reduce(op!(|p: f64, q| p.max(q)))
                .settled_by(1.0),
            Self::PlusPair => Semiring::plus_pair(),
            Self::PlusFirst => Semiring::plus_first(),
            Self::PlusSecond => Semiring::plus_second(),
            Self::MinFirst => Semiring::min_first(),
            Self::MinSecond => Semiring::min_second(),
        }
    }
}

impl Multiply {
    pub fn run(self, console: &mut Console) -> Result {
        let a = self.reading.matrix(console, &self.a)?;
        let mut read_like_a = |file: &Path| -> Result<_> {
            let other = self.reading.matrix(console, file)?;
            if a.vertices.agrees_with(&other.vertices) {
                return Ok(other.adjacency);
            }
            let (a, file) = (name_of(&self.a), name_of(file));
            Err(format!("{a} and {file} have different vertices, so they do not line up").into())
        };
        let (b, semiring) = (read_like_a(&self.b)?, self.semiring.semiring());
        let a = &a.adjacency;
        let product = match (&self.mask, &self.mask_not) {
            (Some(file), _) => a.spgemm_masked(&b, &semiring, Mask::of(&read_like_a(file)?)),
            (_, Some(file)) => a.spgemm_masked(&b, &semiring, Mask::not(&read_like_a(file)?)),
            (None, None) => a.spgemm(&b, &semiring),
        };
        output::matrix(console, self.output.as_deref(), &product?)
    }
}
