//! `sparsecl multiply`

use std::path::{Path, PathBuf};

use sparsecl::{ClMatrix, Mask, Semiring, op};

use crate::console::name_of;
use crate::input::Reading;
use crate::operand::{Rounding, are_whole, check_exact_matrix, may_cancel};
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
    rounding: Rounding,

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
    /// Whether the digits of the left and of the right matrix reach the result.
    fn uses_values(self) -> [bool; 2] {
        match self {
            Self::OrAnd | Self::PlusPair => [false, false],
            Self::PlusFirst | Self::MinFirst => [true, false],
            Self::PlusSecond | Self::MinSecond => [false, true],
            Self::PlusTimes | Self::MinPlus | Self::MaxTimes | Self::MaxMin => [true, true],
        }
    }

    fn sums_values(self) -> bool {
        matches!(self, Self::PlusTimes | Self::PlusFirst | Self::PlusSecond)
    }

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
        output::check_matrix_name(self.output.as_deref())?;
        let uses = self.semiring.uses_values();
        let may_round = uses.map(|is_used| self.rounding.round || !is_used);
        let a = self.reading.operand(console, &self.a, may_round[0])?;
        let mut read_like_a = |file: &Path, may_round: bool| -> Result<_> {
            let other = self.reading.operand(console, file, may_round)?;
            if a.vertices.agrees_with(&other.vertices) {
                return Ok(other);
            }
            let (a, file) = (name_of(&self.a), name_of(file));
            Err(format!("{a} and {file} have different vertices, so they do not line up").into())
        };
        let (b, semiring) = (
            read_like_a(&self.b, may_round[1])?,
            self.semiring.semiring(),
        );
        let mask = self.mask.as_deref().or(self.mask_not.as_deref());
        let mask = mask.map(|file| read_like_a(file, true)).transpose()?;
        let multiply = |a: &ClMatrix<f64>, b: &ClMatrix<f64>| match &mask {
            Some(mask) if self.mask.is_some() => {
                a.spgemm_masked(b, &semiring, Mask::of(&mask.matrix))
            }
            Some(mask) => a.spgemm_masked(b, &semiring, Mask::not(&mask.matrix)),
            None => a.spgemm(b, &semiring),
        };
        let product = multiply(&a.matrix, &b.matrix)?;

        let used = [&a, &b].into_iter().zip(uses);
        let used: Vec<_> = used
            .filter_map(|(operand, is_used)| is_used.then_some(operand))
            .collect();
        if !used.is_empty() && are_whole(&used) {
            check_exact_matrix(&product)?;
            if self.semiring.sums_values() && may_cancel(&used, a.matrix.shape().1) {
                let ctx = &console.context()?;
                check_exact_matrix(&multiply(&a.magnitudes(ctx)?, &b.magnitudes(ctx)?)?)?;
            }
        }
        output::matrix(console, self.output.as_deref(), &product)
    }
}
