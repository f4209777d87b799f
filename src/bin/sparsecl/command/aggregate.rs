//! `sparsecl aggregate`

use clap::ValueEnum;

use crate::input::Input;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl aggregate ratings.mtx --op mean
  sparsecl aggregate counts.mtx.gz --op variance --absent-as-zero --sample
  sparsecl aggregate friends.csv --op argmax --by rows";

/// Reduce each column or row, and print `index<TAB>value` for each result
///
/// Indices are the file's own, in the results of argmin and argmax too. Values are f64.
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

impl Aggregate {
    pub fn run(self, console: &mut Console) -> Result {
        if self.sample && !matches!(self.op, Statistic::Variance | Statistic::StdDev) {
            return Err("--sample applies only to variance and std-dev".into());
        }
        let file = self.input.read_matrix(console)?;
        let mut lines = match self.by {
            Lines::Columns => file.adjacency.columns(),
            Lines::Rows => file.adjacency.rows(),
        };
        if self.absent_as_zero {
            lines = lines.absent_as_zero();
        }
        if self.sample {
            lines = lines.sample();
        }
        let names = &file.vertices;
        let values = match self.op {
            Statistic::Argmin => return output::vertex_pairs(console, names, &lines.argmin()?),
            Statistic::Argmax => return output::vertex_pairs(console, names, &lines.argmax()?),
            Statistic::Count => return output::vertex_values(console, names, &lines.count()?),
            Statistic::Sum => lines.sum(),
            Statistic::Product => lines.product(),
            Statistic::Min => lines.min(),
            Statistic::Max => lines.max(),
            Statistic::Mean => lines.mean(),
            Statistic::Variance => lines.variance(),
            Statistic::StdDev => lines.std_dev(),
        };
        output::vertex_values(console, names, &values?)
    }
}
