//! `Display` and `Debug` for matrices and vectors. Both copy a few entries straight from the
//! stored arrays, so that they compile nothing, launch nothing and print little.

use std::any::type_name;
use std::fmt::{self, Debug, Display, Formatter};

use crate::device::{Buffer, Context};
use crate::storage::{Body, Matrix, Order};
use crate::{ClMatrix, ClVector, Element, Result};

/// The most rows and columns that are shown as a grid.
const GRID: usize = 12;
/// The most entries that are shown as a list.
const LISTED: usize = 10;

type Entry<T> = (usize, usize, T);

/// A short start of an array of `len` elements that `suffices`, or else all of it.
fn download_until<T: Element>(
    ctx: &Context,
    (array, len): (&Buffer<T>, usize),
    suffices: impl Fn(&[T]) -> bool,
) -> Result<Vec<T>> {
    let mut wanted = GRID * GRID;
    loop {
        let start = ctx.download(array, wanted.min(len))?;
        if start.len() == len || suffices(&start) {
            return Ok(start);
        }
        wanted = wanted.saturating_mul(4);
    }
}

/// Up to `most` entries, the first in the order in which they are stored.
fn first_entries<T: Element>(matrix: &Matrix, most: usize) -> Result<Vec<Entry<T>>> {
    let (ctx, count) = (matrix.ctx(), most.min(matrix.count() as usize));
    let entry = |major, minor, value| {
        let (row, column) = matrix.order.arrange((major, minor));
        (row, column, value)
    };
    let (majors, entries) = match &matrix.store.body {
        Body::Coo { majors, entries } => {
            let majors = majors.as_ref().map(|majors| ctx.download(majors, count));
            (majors.unwrap_or_else(|| Ok(vec![0; count]))?, entries)
        }
        Body::Compressed { outline, entries } => {
            let offsets = (&outline.to_offsets(ctx, entries.count)?, outline.lines as usize + 1);
            let count = count as u32;
            let offsets = download_until(ctx, offsets, |start| start.last() >= Some(&count))?;
            let line_of = |slot| offsets.partition_point(|&offset| offset <= slot) as u32 - 1;
            ((0..count).map(line_of).collect(), entries)
        }
        Body::Dense(cells) => {
            let present = |flags: &[bool]| -> Vec<_> {
                (0..flags.len()).filter(|&k| flags[k]).take(count).collect()
            };
            let slots = present(&match cells.present() {
                None => vec![true; count],
                Some(flags) => download_until(ctx, (flags, cells.len as usize), |start| {
                    present(start).len() == count
                })?,
            });
            let end = slots.last().map_or(0, |last| last + 1);
            let values: Vec<T> = cells.values.download(ctx, end as u32)?;
            let width = matrix.store.width as usize;
            let at = |k: usize| entry(k / width, k % width, values[k]);
            return Ok(slots.into_iter().map(at).collect());
        }
    };
    let minors = ctx.download(&entries.indices, count)?;
    let values: Vec<T> = entries.values.download(ctx, count as u32)?;
    let at = |k: usize| entry(majors[k] as usize, minors[k] as usize, values[k]);
    Ok((0..count).map(at).collect())
}

/// A matrix, or a vector as its one column.
struct Shown {
    matrix: Matrix,
    is_vector: bool,
}

impl Shown {
    fn position(&self, row: usize, column: usize) -> String {
        match self.is_vector {
            true => row.to_string(),
            false => format!("{row}, {column}"),
        }
    }

    /// The count, and then a grid or a list.
    fn display<T: Element>(&self, f: &mut Formatter) -> fmt::Result {
        let (count, (rows, columns)) = (self.matrix.count() as usize, self.matrix.shape());
        let (rows, columns) = (rows as usize, columns as usize);
        write!(f, "{count} {}", if count == 1 { "entry" } else { "entries" })?;
        let is_grid = rows.max(columns) <= GRID && count > 0;
        let entries = match first_entries::<T>(&self.matrix, if is_grid { count } else { LISTED }) {
            Ok(entries) => entries,
            // `to_string` would panic on an error of ours.
            Err(error) => return write!(f, " (unreadable: {error})"),
        };
        let precision = f.precision();
        let text = |value: T| match precision {
            // A precision would cut `true` short, in a tuple too.
            Some(digits) if !type_name::<T>().contains("bool") => format!("{value:.digits$?}"),
            _ => format!("{value:?}"),
        };
        if is_grid {
            let mut cells = vec![".".to_owned(); rows * columns];
            for (row, column, value) in entries {
                cells[row * columns + column] = text(value);
            }
            return grid(f, &cells, if self.is_vector { rows } else { columns });
        }
        for &(row, column, value) in &entries {
            write!(f, "\n  [{}] {}", self.position(row, column), text(value))?;
        }
        let by_column = self.matrix.order == Order::Columns && !self.is_vector;
        match count - entries.len() {
            0 => Ok(()),
            more if by_column => write!(f, "\n  and {more} more, column by column"),
            more => write!(f, "\n  and {more} more"),
        }
    }

    /// The last fields of a `Debug` struct.
    fn debug<T: Element>(&self, fields: &mut fmt::DebugStruct) -> fmt::Result {
        let count = self.matrix.count() as usize;
        let entries = fmt::from_fn(|f| match first_entries::<T>(&self.matrix, LISTED) {
            Ok(entries) => {
                let mut list = f.debug_list();
                for &(row, column, value) in &entries {
                    list.entry(&format_args!("({}, {value:?})", self.position(row, column)));
                }
                match count > entries.len() {
                    true => list.finish_non_exhaustive(),
                    false => list.finish(),
                }
            }
            Err(error) => write!(f, "(unreadable: {error})"),
        });
        fields.field("nnz", &count).field("entries", &entries).finish()
    }
}

fn grid(f: &mut Formatter, cells: &[String], columns: usize) -> fmt::Result {
    let width = cells.iter().map(String::len).max().unwrap_or(0);
    cells.chunks(columns).try_for_each(|row| {
        writeln!(f)?;
        row.iter().try_for_each(|cell| write!(f, "  {cell:>width$}"))
    })
}

impl<T: Element> ClMatrix<T> {
    fn shown(&self) -> Shown {
        let (matrix, is_vector) = (self.erased(), false);
        Shown { matrix, is_vector }
    }
}

impl<T: Element> ClVector<T> {
    fn shown(&self) -> Shown {
        let (matrix, is_vector) = (Matrix::column(self.erased()), true);
        Shown { matrix, is_vector }
    }
}

/// A grid of up to 12×12, with `.` where a position is absent, or else the first ten entries as
/// they are stored. It takes a precision, and waits for the device. The layout may change:
/// [`snapshot`](Self::snapshot) is the stable text.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 2.0 / 3.0), (1, 0, 0.0)])?;
/// assert_eq!(format!("{a:.1}"), "2×2 matrix of f64, 2 entries\n    .  0.7\n  0.0    .");
/// # Ok::<(), sparsecl::Error>(())
/// ```
impl<T: Element> Display for ClMatrix<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (rows, columns) = self.shape();
        write!(f, "{rows}×{columns} matrix of {}, ", type_name::<T>())?;
        self.shown().display::<T>(f)
    }
}

/// As a matrix is shown, but a short vector lies on one line.
impl<T: Element> Display for ClVector<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "vector of {} {}, ", self.len(), type_name::<T>())?;
        self.shown().display::<T>(f)
    }
}

/// The format, the shape and the first ten entries as they are stored. It waits for the device.
impl<T: Element> Debug for ClMatrix<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let name = format!("ClMatrix::<{}>::{:?}", type_name::<T>(), self.format());
        let shape = self.shape();
        (self.shown()).debug::<T>(f.debug_struct(&name).field("shape", &format_args!("{shape:?}")))
    }
}

/// The format, the length and the first ten entries. It waits for the device.
impl<T: Element> Debug for ClVector<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let format = match self {
            Self::Sparse(_) => "Sparse",
            Self::Dense(_) => "Dense",
        };
        let name = format!("ClVector::<{}>::{format}", type_name::<T>());
        (self.shown()).debug::<T>(f.debug_struct(&name).field("len", &self.len()))
    }
}

/// The formats' fields are private. The matrix or vector around them shows what they hold.
macro_rules! opaque {
    ($($format:ident)*) => {$(
        impl<T> Debug for crate::$format<T> {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result {
                f.debug_struct(stringify!($format)).finish_non_exhaustive()
            }
        }
    )*};
}
opaque!(Coo Compressed DenseMatrix SparseVector DenseVector);
