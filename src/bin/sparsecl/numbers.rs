//! The types that the device computes in.

use sparsecl::Element;
use sparsecl::io::{AnyTriplets, Dtype, Triplets, Vertices};

use crate::place::Place;
use crate::source::Source;
use crate::{Console, Result};

/// Whether real numbers can be `f64`. If not, a note says that `what` are `f32`.
pub fn has_f64(console: &mut Console, what: &str) -> Result<bool> {
    let lacks_f64 = !console.context()?.device().has_f64;
    let has_f64 = !console.anywhere(lacks_f64)?;
    if !has_f64 {
        console.note(format_args!("this device has no f64, so {what} are f32"));
    }
    Ok(has_f64)
}

/// Evaluates `$body` with `$real` as `f64` or, with a note about `$what`, as `f32`.
macro_rules! with_real {
    ($console:expr, $what:expr, |$real:ident| $body:expr) => {
        if crate::numbers::has_f64($console, $what)? {
            type $real = f64;
            $body
        } else {
            type $real = f32;
            $body
        }
    };
}
pub(crate) use with_real;

/// A graph in the type that holds its file's weights. Edges without one weigh 1.
pub enum Weighted<P: Place> {
    I64(P::Matrix<i64>),
    U64(P::Matrix<u64>),
    F32(P::Matrix<f32>),
    F64(P::Matrix<f64>),
}

impl<P: Place> Weighted<P> {
    pub fn read(console: &mut Console, source: Source) -> Result<(Self, Vertices)> {
        let archive = match source {
            Source::Listed(file) => {
                return Ok((Self::upload(console, file.triplets)?, file.vertices));
            }
            Source::Archive(archive) => archive,
        };
        if archive.is_real() {
            return archive.read::<P, _>(console).map(|it| (Self::F64(it.0), it.1));
        }
        match archive.read::<P, _>(console) {
            Err(_) if archive.dtype == Dtype::U64 => {
                archive.read::<P, _>(console).map(|it| (Self::U64(it.0), it.1))
            }
            signed => signed.map(|it| (Self::I64(it.0), it.1)),
        }
    }

    fn upload(console: &mut Console, triplets: AnyTriplets) -> Result<Self> {
        Ok(match triplets {
            AnyTriplets::Pattern(edges) => Self::I64(converted::<P, _, _>(console, edges, |_| 1)?),
            AnyTriplets::Integer(edges) => Self::I64(converted::<P, _, _>(console, edges, |w| w)?),
            AnyTriplets::Unsigned(edges) => Self::U64(converted::<P, _, _>(console, edges, |w| w)?),
            AnyTriplets::Real(edges) => match has_f64(console, "the weights")? {
                true => Self::F64(converted::<P, _, _>(console, edges, |w| w)?),
                false => Self::F32(converted::<P, _, _>(console, edges, |w| w as f32)?),
            },
            _ => return Err("weights must be real numbers, but this file's are complex".into()),
        })
    }
}

pub fn converted<P: Place, T, U: Element>(
    console: &mut Console,
    Triplets { shape, entries }: Triplets<T>,
    convert: impl Fn(T) -> U,
) -> Result<P::Matrix<U>> {
    P::matrix(console, shape, entries.into_iter().map(|(i, j, w)| (i, j, convert(w))))
}

/// Evaluates `$body` with `$name` as the matrix that a [`Weighted`] holds.
macro_rules! with_weighted {
    ($weighted:expr, |$name:ident| $body:expr) => {{
        use crate::numbers::Weighted;
        match $weighted {
            Weighted::I64($name) => $body,
            Weighted::U64($name) => $body,
            Weighted::F32($name) => $body,
            Weighted::F64($name) => $body,
        }
    }};
}
pub(crate) use with_weighted;
