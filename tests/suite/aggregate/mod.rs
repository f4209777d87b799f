//! Aggregates, and their oracle: a plain function of one line's entries.

mod best;
mod cases;
mod cost;
mod drift;
mod exact;
mod mode;
mod properties;
mod vectors;

use std::fmt::Debug;

use sparsecl::prelude::*;
use sparsecl::{Aggregate, EachLine, Element, MatrixEntries, Result};

pub use crate::model::statistics::{values, winner};
use crate::model::{Matrix, VAST};

/// Entries beside their indices. Over a whole matrix, an index is `row << 32 | column`.
pub type Line<T> = [(u64, T)];

type Listing = (usize, Vec<(usize, Seen)>);
type OnDevice<T, S, R> = fn(Aggregate<T, S>) -> Result<R>;

/// A result in a form that all of them share.
#[derive(Clone, Copy, Debug)]
pub enum Seen {
    Exact(i128),
    /// Equal in its bits, or NaN.
    Chosen(f32),
    Rounded(f64),
}

impl PartialEq for Seen {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Exact(p), Self::Exact(q)) => p == q,
            (Self::Chosen(p), Self::Chosen(q)) => {
                p.to_bits() == q.to_bits() || p.is_nan() && q.is_nan()
            }
            (Self::Rounded(p), Self::Rounded(q)) => {
                (p - q).abs() <= 1e-12 * q.abs() || p.is_nan() && q.is_nan()
            }
            _ => false,
        }
    }
}

macro_rules! seen_from {
    ($($ty:ty => $convert:expr),*) => {$(
        impl From<$ty> for Seen {
            fn from(value: $ty) -> Self {
                $convert(value)
            }
        }
    )*};
}
seen_from!(
    i32 => |value| Seen::Exact(i128::from(value)),
    u32 => |value| Seen::Exact(i128::from(value)),
    u64 => |value| Seen::Exact(i128::from(value)),
    (u32, u32) => |(high, low)| Seen::Exact(i128::from(high) << 32 | i128::from(low)),
    f32 => Seen::Chosen,
    f64 => Seen::Rounded
);

/// One aggregate: on the device for each line, on the device for all entries, and on the host.
#[derive(Clone, Copy)]
pub struct Statistic<T> {
    pub by_line: OnDevice<T, EachLine, Listing>,
    pub whole: Option<OnDevice<T, MatrixEntries, Option<Seen>>>,
    pub oracle: fn(&Line<T>) -> Seen,
}

macro_rules! statistic {
    (|$of:ident| $device:expr, |$line:ident| $oracle:expr) => {
        $crate::aggregate::Statistic {
            by_line: |$of| $crate::aggregate::see_all(&$device?),
            whole: Some(|$of| Ok($device?.map(Into::into))),
            oracle: |$line| $oracle.into(),
        }
    };
}
pub(crate) use statistic;

pub fn see_all<R: Element + Into<Seen>>(y: &ClVector<R>) -> Result<Listing> {
    let pairs = y.to_pairs()?.into_iter().map(|(i, value)| (i, value.into()));
    let pairs: Vec<_> = pairs.collect();
    assert_eq!(y.nnz(), pairs.len());
    Ok((y.len(), pairs))
}

impl<T: Element + Default> Statistic<T> {
    /// Checks the rows, columns and entries of each upload, with absent entries skipped and as zeros.
    #[track_caller]
    pub fn check(&self, model: &Matrix<T>, uploads: &[(impl Debug, ClMatrix<T>)]) {
        self.check_skipping(model, uploads);
        if model.shape.0.max(model.shape.1) < VAST {
            let filled = |i, j| Some(model.get((i, j)).unwrap_or_default());
            self.check_as(&Matrix::from_fn(model.shape, filled), uploads, true);
        }
    }

    /// The same, with absent entries only skipped.
    #[track_caller]
    pub fn check_skipping(&self, model: &Matrix<T>, uploads: &[(impl Debug, ClMatrix<T>)]) {
        self.check_as(model, uploads, false);
    }

    #[track_caller]
    fn check_as(&self, model: &Matrix<T>, uploads: &[(impl Debug, ClMatrix<T>)], zeros: bool) {
        let (rows, columns) = (self.of_rows(model), self.of_rows(&model.t()));
        let all = model.triplets().into_iter();
        let all: Vec<_> = all.map(|(i, j, v)| ((i << 32 | j) as u64, v)).collect();
        let whole = (!all.is_empty()).then(|| (self.oracle)(&all));
        for (layout, a) in uploads {
            let case = (layout, a.shape(), a.context().schedule(), zeros);
            let (by_row, by_column, entries) = match zeros {
                true => (
                    a.rows().absent_as_zero(),
                    a.columns().absent_as_zero(),
                    a.entries().absent_as_zero(),
                ),
                false => (a.rows(), a.columns(), a.entries()),
            };
            assert_eq!((self.by_line)(by_row).unwrap(), rows, "rows {case:?}");
            assert_eq!((self.by_line)(by_column).unwrap(), columns, "{case:?}");
            if let Some(device) = self.whole {
                assert_eq!(device(entries).unwrap(), whole, "entries {case:?}");
            }
        }
    }

    fn of_rows(&self, model: &Matrix<T>) -> Listing {
        let triplets = model.triplets();
        let rows = triplets.chunk_by(|p, q| p.0 == q.0).map(|row| {
            let line: Vec<_> = row.iter().map(|&(_, j, value)| (j as u64, value)).collect();
            (row[0].0, (self.oracle)(&line))
        });
        (model.shape.0, rows.collect())
    }
}

/// A count less one, and a hash of that many values.
pub type Digest = (u32, u32);

/// Associative but not commutative, and each zero leaves its mark.
pub fn concatenate() -> Op<(Digest, Digest), Digest> {
    op!(|p: Digest, q: Digest| (p.0 + q.0 + 1, p.1.rotate_left(q.0 + 1) ^ q.1))
}

pub fn digests() -> Statistic<Digest> {
    statistic!(|of| of.reduce(&concatenate()), |line| values(line).reduce(&*concatenate()).unwrap())
}

pub fn argmaxes() -> Statistic<f32> {
    statistic!(|of| of.argmax(), |line| winner(line, f32::gt).0)
}

/// Few values, so that ties are common, and all the awkward ones.
pub fn awkward_float(bits: u32) -> f32 {
    let (infinity, nan) = (f32::INFINITY, f32::NAN);
    let special = [nan, nan, -nan, infinity, -infinity, 0.0, -0.0, -0.0];
    match bits % 4 {
        0 => special[(bits >> 8) as usize % special.len()],
        _ => (bits >> 8) as f32 % 61.0 - 50.0,
    }
}
