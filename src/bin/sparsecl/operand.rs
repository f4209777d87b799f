//! Matrices for arithmetic in `f64`, which must not round whole numbers in silence.

use sparsecl::io::{AnyTriplets, FileContents, Triplets, Vertices};
use sparsecl::{ClMatrix, Context};

use crate::Result;
use crate::numbers::converted;

/// 2^53. A result that reaches it may have been rounded.
const LIMIT: f64 = (1_u64 << 53) as f64;
const ADVICE: &str = "give --round to accept that";

/// The least and the greatest of 0 and a matrix's values.
type Range = (f64, f64);

#[derive(clap::Args)]
#[group(skip)]
pub struct Rounding {
    /// Let f64 round whole numbers of 2^53 and more, rather than refuse them
    #[arg(long)]
    pub round: bool,
}

pub struct Operand {
    pub matrix: ClMatrix<f64>,
    pub vertices: Vertices,
    /// Known if the values are whole and must stay exact.
    range: Option<Range>,
}

impl Operand {
    pub fn upload(ctx: &Context, file: FileContents, may_round: bool) -> Result<Self> {
        let (matrix, range) = match file.triplets {
            AnyTriplets::Pattern(entries) => whole(ctx, entries, may_round)?,
            AnyTriplets::Integer(entries) => whole(ctx, entries, may_round)?,
            AnyTriplets::Unsigned(entries) => whole(ctx, entries, may_round)?,
            AnyTriplets::Real(entries) => (entries.to_matrix(ctx)?, None),
            _ => return Err("the values must be real numbers, but a file's are complex".into()),
        };
        Ok(Self {
            matrix,
            vertices: file.vertices,
            range: range.filter(|_| !may_round),
        })
    }

    /// The matrix of absolute values, whose sums bound every partial sum of this one.
    pub fn magnitudes(&self, ctx: &Context) -> Result<ClMatrix<f64>> {
        let (shape, entries) = (self.matrix.shape(), self.matrix.to_triplets()?);
        converted(ctx, Triplets { shape, entries }, f64::abs)
    }
}

fn whole<T: Copy + Into<i128>>(
    ctx: &Context,
    triplets: Triplets<T>,
    may_round: bool,
) -> Result<(ClMatrix<f64>, Option<Range>)> {
    let (mut least, mut greatest) = (0_i128, 0_i128);
    for &(_, _, value) in &triplets.entries {
        let value: i128 = value.into();
        if !may_round && value as f64 as i128 != value {
            return Err(format!("this is computed in f64, which rounds {value}; {ADVICE}").into());
        }
        (least, greatest) = (least.min(value), greatest.max(value));
    }
    let matrix = converted(ctx, triplets, |value| Into::<i128>::into(value) as f64)?;
    Ok((matrix, Some((least as f64, greatest as f64))))
}

/// Whether the sums and products of these operands must be exact.
pub fn are_whole(operands: &[&Operand]) -> bool {
    operands.iter().all(|operand| operand.range.is_some())
}

/// Whether a sum of up to `terms` of their products could pass the limit and come back below it.
pub fn may_cancel(operands: &[&Operand], terms: usize) -> bool {
    let ranges = || operands.iter().filter_map(|operand| operand.range);
    let largest = ranges().map(|(least, greatest)| greatest.max(-least));
    ranges().any(|(least, _)| least < 0.0) && largest.product::<f64>() * terms as f64 >= LIMIT
}

/// Refuses whole results that may have been rounded.
pub fn check_exact(results: impl IntoIterator<Item = f64>) -> Result {
    if results.into_iter().all(|result| result.abs() < LIMIT) {
        return Ok(());
    }
    let cause = "a result or a partial sum reaches 2^53, where f64 rounds whole numbers";
    Err(format!("{cause}; {ADVICE}").into())
}

/// The same for a matrix.
pub fn check_exact_matrix(result: &ClMatrix<f64>) -> Result {
    check_exact(result.to_triplets()?.into_iter().map(|entry| entry.2))
}
