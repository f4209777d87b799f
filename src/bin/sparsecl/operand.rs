//! Arithmetic on files, in which whole numbers stay exact.

use sparsecl::io::{AnyTriplets, Triplets, Vertices};
use sparsecl::{Error, Number};

use crate::numbers::converted;
use crate::place::Place;
use crate::source::Source;
use crate::value::FileValue;
use crate::{Console, Result};

#[derive(clap::Args)]
#[group(skip)]
pub struct Rounding {
    /// Compute in f64, which rounds whole numbers of 2^53 and more, rather than exactly
    #[arg(long)]
    pub round: bool,
}

/// The type that some files are computed in.
pub enum Arithmetic {
    Unsigned,
    Signed,
    Real,
}

impl Rounding {
    pub fn arithmetic(&self, console: &Console, files: &[&AnyTriplets]) -> Result<Arithmetic> {
        let is_real = |file: &&AnyTriplets| matches!(file, AnyTriplets::Real(_));
        let is_signed = |file: &&AnyTriplets| matches!(file, AnyTriplets::Integer(whole) if whole.entries.iter().any(|e| e.2 < 0));
        Ok(match () {
            _ if self.round || files.iter().any(is_real) => Arithmetic::Real,
            _ if console.anywhere(files.iter().any(is_signed))? => Arithmetic::Signed,
            _ => Arithmetic::Unsigned,
        })
    }

    pub fn arithmetic_of<P: Place>(
        &self,
        console: &mut Console,
        source: &Source,
    ) -> Result<Arithmetic> {
        Ok(match source {
            Source::Listed(file) => self.arithmetic(console, &[&file.triplets])?,
            Source::Archive(archive) if self.round || archive.is_real() => Arithmetic::Real,
            Source::Archive(archive)
                if !archive.is_signed() || archive.read::<P, u64>(console).is_ok() =>
            {
                Arithmetic::Unsigned
            }
            Source::Archive(_) => Arithmetic::Signed,
        })
    }

    /// [`upload`](Self::upload), for a source whose archive has only values that `T` may take.
    pub fn read<P: Place, T: Computed>(
        &self,
        console: &mut Console,
        source: Source,
    ) -> Result<(P::Matrix<T>, Vertices)> {
        match source {
            Source::Listed(file) => {
                Ok((self.upload::<P, T>(console, file.triplets)?, file.vertices))
            }
            Source::Archive(archive) => archive.read::<P, T>(console),
        }
    }

    /// A file's values as `T`, which must hold the whole ones unless they may be rounded.
    pub fn upload<P: Place, T: Computed>(
        &self,
        console: &mut Console,
        file: AnyTriplets,
    ) -> Result<P::Matrix<T>> {
        match file {
            AnyTriplets::Pattern(entries) => self.whole::<P, T>(console, entries),
            AnyTriplets::Integer(entries) => self.whole::<P, T>(console, entries),
            AnyTriplets::Unsigned(entries) => self.whole::<P, T>(console, entries),
            AnyTriplets::Real(entries) => {
                converted::<P, _, _>(console, entries, T::cast_from_float)
            }
            _ => Err("the values must be real numbers, but a file's are complex".into()),
        }
    }

    fn whole<P: Place, T: Computed>(
        &self,
        console: &mut Console,
        file: Triplets<impl Into<i128> + Copy>,
    ) -> Result<P::Matrix<T>> {
        let mut values = file.entries.iter().map(|entry| entry.2.into());
        let is_held = |value| T::cast_from_integer(value).to_i128() == Some(value);
        match values.find(|&value| !self.round && !is_held(value)) {
            Some(value) => Err(format!(
                "this is computed in {}, which cannot hold {value}; {ADVICE}",
                std::any::type_name::<T>()
            )
            .into()),
            None => converted::<P, _, _>(console, file, |value| T::cast_from_integer(value.into())),
        }
    }
}

const ADVICE: &str = "give --round to have f64 round it";

/// Tells the way out of an overflow.
pub fn advised<T>(outcome: sparsecl::Result<T>) -> Result<T> {
    outcome.map_err(|error| match error {
        Error::Overflow { .. } => format!("{error}; {ADVICE}").into(),
        error => error.into(),
    })
}

/// A type to compute in.
pub trait Computed: Number + FileValue {}

impl<T: Number + FileValue> Computed for T {}

/// Evaluates `$body` with `$number` as the type that an [`Arithmetic`] names.
macro_rules! with_arithmetic {
    ($arithmetic:expr, |$number:ident| $body:expr) => {{
        use crate::operand::Arithmetic;
        match $arithmetic {
            Arithmetic::Unsigned => {
                type $number = u64;
                $body
            }
            Arithmetic::Signed => {
                type $number = i64;
                $body
            }
            Arithmetic::Real => {
                type $number = f64;
                $body
            }
        }
    }};
}
pub(crate) use with_arithmetic;
