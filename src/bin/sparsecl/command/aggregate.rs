//! `sparsecl aggregate`

use clap::ValueEnum;
use sparsecl::io::{Dtype, Vertices};

use crate::input::Input;
use crate::numbers::{Weighted, with_weighted};
use crate::operand::{Rounding, advised, with_arithmetic};
use crate::place::{Distribution, with_place};
use crate::source::Source;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl aggregate ratings.mtx --op mean
  sparsecl aggregate counts.mtx.gz --op variance --absent-as-zero --sample
  sparsecl aggregate friends.csv --op argmax --by rows";

/// Reduce each column or row, and print `index<TAB>value` for each result
///
/// Indices are the file's own, in the results of argmin and argmax too.
/// Whole numbers stay exact, or overflow is an error. Means and deviations are in f64.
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
    pub distribution: Distribution,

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
        let is_moment =
            matches!(self.op, Statistic::Mean | Statistic::Variance | Statistic::StdDev);
        let may_not_fit =
            |dtype| is_moment && !self.rounding.round && matches!(dtype, Dtype::I64 | Dtype::U64);
        let (reading, reader) = (&self.input.reading, self.input.reading.matrix_reader());
        let aggregate = |console: &mut Console, source: Source| match self.op {
            Statistic::Sum | Statistic::Product => self.total(console, source),
            _ if is_moment => self.moment(console, source),
            _ => self.select(console, source),
        };
        reading.with_source(console, (&self.input.file, &reader), |it| !may_not_fit(it), aggregate)
    }

    /// Those of the lines, and those of the places along a line.
    fn names<'a>(&self, rows: &'a Vertices) -> [&'a Vertices; 2] {
        match self.by {
            Lines::Rows => [rows, rows.columns()],
            Lines::Columns => [rows.columns(), rows],
        }
    }

    /// What takes no arithmetic stays in the file's own type.
    fn select(&self, console: &mut Console, source: Source) -> Result {
        with_place!(console, |P| {
            let (matrix, vertices) = Weighted::<P>::read(console, source)?;
            let names = self.names(&vertices);
            with_weighted!(matrix, |matrix| {
                let lines = lines!(self, matrix);
                match self.op {
                    Statistic::Argmin => output::named_pairs(console, names, &lines.argmin()?),
                    Statistic::Argmax => output::named_pairs(console, names, &lines.argmax()?),
                    Statistic::Min => output::vertex_values(console, names[0], &lines.min()?),
                    Statistic::Max => output::vertex_values(console, names[0], &lines.max()?),
                    _ => output::vertex_values(console, names[0], &lines.count()?),
                }
            })
        })
    }

    fn total(&self, console: &mut Console, source: Source) -> Result {
        with_place!(console, |P| {
            with_arithmetic!(self.rounding.arithmetic_of::<P>(console, &source)?, |T| {
                let (matrix, vertices) = self.rounding.read::<P, T>(console, source)?;
                let totals = match self.op {
                    Statistic::Sum => lines!(self, matrix).sum(),
                    _ => lines!(self, matrix).product(),
                };
                output::vertex_values(console, self.names(&vertices)[0], &advised(totals)?)
            })
        })
    }

    fn moment(&self, console: &mut Console, source: Source) -> Result {
        with_place!(console, |P| {
            let (matrix, vertices) = self.rounding.read::<P, f64>(console, source)?;
            let mut lines = lines!(self, matrix);
            if self.sample {
                lines = lines.sample();
            }
            let moments = match self.op {
                Statistic::Mean => lines.mean(),
                Statistic::Variance => lines.variance(),
                _ => lines.std_dev(),
            };
            output::vertex_values(console, self.names(&vertices)[0], &moments?)
        })
    }
}
