//! `sparsecl aggregate`

use clap::ValueEnum;
use sparsecl::ClVector;
use sparsecl::io::FileContents;

use crate::input::Input;
use crate::numbers::{Weighted, with_weighted};
use crate::operand::{Operand, Rounding, are_whole, check_exact, may_cancel};
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl aggregate ratings.mtx --op mean
  sparsecl aggregate counts.mtx.gz --op variance --absent-as-zero --sample
  sparsecl aggregate friends.csv --op argmax --by rows";

/// Reduce each column or row, and print `index<TAB>value` for each result
///
/// Indices are the file's own, in the results of argmin and argmax too.
/// Whole numbers are exact in min and max. Arithmetic is in f64.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Aggregate {
    /// What to compute
    #[arg(long)]
    op: Statistic,

    /// What to compute it for
    #[arg(long, default_value = "columns")]
    by: Lines,

    /// Count absent entries as zeros, rather than skip them
    #[arg(long)]
    absent_as_zero: bool,

    /// Let variance and std-dev divide by n - 1 rather than n
    #[arg(long)]
    sample: bool,

    #[command(flatten)]
    rounding: Rounding,

    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, ValueEnum)]
enum Statistic {
    Sum,
    Product,
    Min,
    Max,
    Argmin,
    Argmax,
    Mean,
    Variance,
    StdDev,
    Count,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lines {
    Columns,
    Rows,
}

/// The rows or columns of a matrix of any type, as the options ask for them.
macro_rules! lines {
    ($options:expr, $matrix:expr) => {{
        let lines = match $options.by {
            Lines::Columns => $matrix.columns(),
            Lines::Rows => $matrix.rows(),
        };
        match $options.absent_as_zero {
            true => lines.absent_as_zero(),
            false => lines,
        }
    }};
}

impl Aggregate {
    pub fn run(self, console: &mut Console) -> Result {
        if self.sample && !matches!(self.op, Statistic::Variance | Statistic::StdDev) {
            return Err("--sample applies only to variance and std-dev".into());
        }
        let file = self.input.read_matrix(console)?;
        match self.op {
            Statistic::Min
            | Statistic::Max
            | Statistic::Argmin
            | Statistic::Argmax
            | Statistic::Count => self.select(console, file),
            _ => self.calculate(console, file),
        }
    }

    /// What takes no arithmetic stays in the file's own type.
    fn select(&self, console: &mut Console, file: FileContents) -> Result {
        let names = &file.vertices;
        let weighted = Weighted::upload(console, file.triplets)?;
        with_weighted!(weighted, |matrix| {
            let lines = lines!(self, matrix);
            match self.op {
                Statistic::Argmin => output::vertex_pairs(console, names, &lines.argmin()?),
                Statistic::Argmax => output::vertex_pairs(console, names, &lines.argmax()?),
                Statistic::Min => output::vertex_values(console, names, &lines.min()?),
                Statistic::Max => output::vertex_values(console, names, &lines.max()?),
                _ => output::vertex_values(console, names, &lines.count()?),
            }
        })
    }

    fn calculate(&self, console: &mut Console, file: FileContents) -> Result {
        let ctx = &console.context()?;
        let operand = Operand::upload(ctx, file, self.rounding.round)?;
        let mut lines = lines!(self, operand.matrix);
        if self.sample {
            lines = lines.sample();
        }
        let values = match self.op {
            Statistic::Sum => lines.sum(),
            Statistic::Product => lines.product(),
            Statistic::Mean => lines.mean(),
            Statistic::Variance => lines.variance(),
            _ => lines.std_dev(),
        }?;
        let check = |values: &ClVector<f64>| -> Result {
            check_exact(values.to_pairs()?.into_iter().map(|pair| pair.1))
        };
        if are_whole(&[&operand]) && matches!(self.op, Statistic::Sum | Statistic::Product) {
            check(&values)?;
        }
        if matches!(self.op, Statistic::Sum) && may_cancel(&[&operand], operand.matrix.nnz()) {
            let magnitudes = operand.magnitudes(ctx)?;
            check(&lines!(self, magnitudes).sum()?)?;
        }
        output::vertex_values(console, &operand.vertices, &values)
    }
}
