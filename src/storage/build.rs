//! Building matrices and vectors from host data.

use super::assemble::assemble;
use super::convert::{Coordinates, cell_count};
use super::store::Body;
use super::{ClMatrix, ClVector, Matrix, Order, Vector, span};
use crate::closure::Closure;
use crate::device::Context;
use crate::primitive::{Cells, Entries, Outline, Values, narrow, with_none_as_identity};
use crate::{Element, Error, Op, Result};

pub(crate) fn narrow_shape((rows, columns): (usize, usize)) -> Result<(u32, u32)> {
    Ok((narrow("the number of rows", rows)?, narrow("the number of columns", columns)?))
}

pub(crate) fn widen_shape((rows, columns): (u32, u32)) -> (usize, usize) {
    (rows as usize, columns as usize)
}

/// Fails unless the position lies within the shape.
#[inline]
pub(crate) fn narrow_position(index: (usize, usize), shape: (u32, u32)) -> Result<(u32, u32)> {
    let shape = widen_shape(shape);
    if index.0 >= shape.0 || index.1 >= shape.1 {
        return Err(Error::IndexOutOfRange { index, shape });
    }
    Ok((index.0 as u32, index.1 as u32))
}

fn upload_full<T: Element>(
    ctx: &Context,
    values: impl ExactSizeIterator<Item = T>,
) -> Result<Cells> {
    let len = narrow("the number of values", values.len())?;
    let values = Values::of(&ctx.upload(values)?);
    Ok(Cells::full(len, values))
}

fn upload_options<T: Element>(ctx: &Context, options: &[Option<T>]) -> Result<Cells> {
    let len = narrow("the number of values", options.len())?;
    let count = options.iter().flatten().count() as u32;
    let values = Values::of(&ctx.upload(options.iter().map(|value| value.unwrap_or(T::BLANK)))?);
    let flags = (count < len).then(|| ctx.upload(options.iter().map(Option::is_some)));
    Ok(Cells { len, count, values, flags: flags.transpose()? })
}

impl<T: Element> ClMatrix<T> {
    /// A COO matrix with no entries.
    pub fn empty(ctx: &Context, shape: (usize, usize)) -> Result<Self> {
        Self::from_triplets(ctx, shape, [])
    }

    /// A COO matrix from `(row, column, value)` in any order. A repeated position is an error.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(1, 0, 7), (0, 2, 5)])?;
    /// assert_eq!((a.shape(), a.nnz()), ((2, 3), 2));
    /// assert_eq!(a.to_triplets()?, [(0, 2, 5), (1, 0, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_triplets(
        ctx: &Context,
        shape: (usize, usize),
        triplets: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Result<Self> {
        Self::assemble(ctx, shape, triplets.into_iter(), None)
    }

    /// A COO matrix from `(row, column, value)` in any order. The values of a repeated position
    /// are folded in their given order, as [`ClVector::scatter`] folds them.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let triplets = [(0, 1, 5), (1, 0, 2), (0, 1, 3)];
    /// let a = ClMatrix::from_triplets_with(&ctx, (2, 2), triplets, &op!(|p, q| p + q))?;
    /// assert_eq!(a.to_triplets()?, [(0, 1, 8), (1, 0, 2)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_triplets_with(
        ctx: &Context,
        shape: (usize, usize),
        triplets: impl IntoIterator<Item = (usize, usize, T)>,
        combine: &Op<(T, T), T>,
    ) -> Result<Self> {
        let add = with_none_as_identity(combine);
        Self::assemble(ctx, shape, triplets.into_iter(), Some(add.closure()))
    }

    fn assemble(
        ctx: &Context,
        shape: (usize, usize),
        triplets: impl Iterator<Item = (usize, usize, T)>,
        add: Option<&Closure>,
    ) -> Result<Self> {
        let _span = span("from_triplets", &[&(shape, triplets.size_hint().0)]);
        let shape = narrow_shape(shape)?;
        Ok(assemble(ctx, shape, triplets, add)?.into_matrix(ctx, Order::Rows, shape).typed())
    }

    /// A CSR matrix whose row `i` has the entries from `offsets[i]` up to `offsets[i + 1]`.
    /// The arrays are validated. Rows may be unsorted, but may not repeat a column.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_csr(&ctx, (2, 3), &[0, 1, 2], &[2, 0], &[5, 7])?;
    /// assert_eq!(a.to_triplets()?, [(0, 2, 5), (1, 0, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_csr(
        ctx: &Context,
        shape: (usize, usize),
        offsets: &[usize],
        columns: &[usize],
        values: &[T],
    ) -> Result<Self> {
        Self::from_compressed(ctx, Order::Rows, shape, offsets, columns, values)
    }

    /// A CSC matrix, from arrays like those of [`from_csr`](Self::from_csr).
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_csc(&ctx, (2, 3), &[0, 1, 1, 2], &[1, 0], &[7, 5])?;
    /// assert_eq!(a.to_triplets()?, [(0, 2, 5), (1, 0, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_csc(
        ctx: &Context,
        shape: (usize, usize),
        offsets: &[usize],
        rows: &[usize],
        values: &[T],
    ) -> Result<Self> {
        Self::from_compressed(ctx, Order::Columns, shape, offsets, rows, values)
    }

    fn from_compressed(
        ctx: &Context,
        order: Order,
        shape: (usize, usize),
        offsets: &[usize],
        indices: &[usize],
        values: &[T],
    ) -> Result<Self> {
        let _span = span(order.arrange(("from_csr", "from_csc")).0, &[&(shape, values.len())]);
        let narrowed = narrow_shape(shape)?;
        let count = narrow("the number of entries", values.len())?;
        let (height, width) = order.arrange(shape);
        validate_offsets(offsets, height, indices.len(), values.len())?;

        let spans = offsets.windows(2).map(|span| span[0]..span[1]);
        let is_tidy =
            |line: &[usize]| line.is_sorted_by(|a, b| a < b) && line.last() < Some(&width);
        if !spans.clone().all(|span| is_tidy(&indices[span])) {
            // The general route sorts, and names a position that repeats or is out of range.
            let triplets = spans.enumerate().flat_map(|(major, span)| {
                span.map(move |k| {
                    let (row, column) = order.arrange((major, indices[k]));
                    (row, column, values[k])
                })
            });
            let sorted = Self::from_triplets(ctx, shape, triplets)?;
            return Ok(sorted.erased().to_compressed(order)?.typed());
        }
        let upload = |numbers: &[usize]| ctx.upload(numbers.iter().map(|&number| number as u32));
        let outline = Outline::new(height as u32, None, upload(offsets)?);
        let (indices, values) =
            (upload(indices)?, upload_full(ctx, values.iter().copied())?.values);
        let body = Body::Compressed { outline, entries: Entries { count, indices, values } };
        Ok(Matrix::new(ctx, order, narrowed, body).typed())
    }

    /// A dense matrix with every position present, from its values row after row.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (1, 2), &[0, 5])?;
    /// assert_eq!(a.to_triplets()?, [(0, 0, 0), (0, 1, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_dense(ctx: &Context, shape: (usize, usize), values: &[T]) -> Result<Self> {
        Self::from_values(ctx, shape, values.iter().copied())
    }

    pub(crate) fn from_values(
        ctx: &Context,
        shape: (usize, usize),
        values: impl ExactSizeIterator<Item = T>,
    ) -> Result<Self> {
        let _span = span("from_dense", &[&(shape, values.len())]);
        Self::from_cells(ctx, shape, upload_full(ctx, values)?)
    }

    /// A dense matrix from its positions row after row, absent where they are `None`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_options(&ctx, (2, 2), &[None, Some(5), None, None])?;
    /// assert_eq!(a.t().to_options()?, [None, None, Some(5), None]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_options(
        ctx: &Context,
        shape: (usize, usize),
        values: &[Option<T>],
    ) -> Result<Self> {
        let _span = span("from_options", &[&(shape, values.len())]);
        Self::from_cells(ctx, shape, upload_options(ctx, values)?)
    }

    fn from_cells(ctx: &Context, shape: (usize, usize), cells: Cells) -> Result<Self> {
        let shape = narrow_shape(shape)?;
        if cell_count(shape)? != cells.len {
            let reason = format!("{} do not fill a {}×{} matrix", cells.len, shape.0, shape.1);
            return Err(Error::invalid("values", reason));
        }
        Ok(Matrix::new(ctx, Order::Rows, shape, Body::Dense(cells)).typed())
    }
}

fn validate_offsets(offsets: &[usize], lines: usize, indices: usize, values: usize) -> Result<()> {
    let reason = if offsets.len() != lines + 1 {
        format!("there are {} offsets, not {}", offsets.len(), lines + 1)
    } else if indices != values {
        format!("there are {indices} indices but {values} values")
    } else if (offsets[0], offsets[lines]) != (0, values) {
        let (first, last) = (offsets[0], offsets[lines]);
        format!("the offsets run from {first} to {last}, not from 0 to {values}")
    } else if let Some(at) = offsets.windows(2).position(|span| span[0] > span[1]) {
        format!("offset {} is less than the one before it", at + 1)
    } else {
        return Ok(());
    };
    Err(Error::invalid("compressed arrays", reason))
}

impl<T: Element> ClVector<T> {
    /// A sparse vector with no entries.
    pub fn empty(ctx: &Context, len: usize) -> Result<Self> {
        Self::from_pairs(ctx, len, [])
    }

    /// A sparse vector from `(index, value)` in any order. A repeated index is an error.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(2, 7), (0, 5)])?;
    /// assert_eq!(x.to_options()?, [Some(5), None, Some(7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_pairs(
        ctx: &Context,
        len: usize,
        pairs: impl IntoIterator<Item = (usize, T)>,
    ) -> Result<Self> {
        Self::assemble(ctx, len, pairs.into_iter(), None)
    }

    /// A sparse vector from `(index, value)` in any order. The values of a repeated index are
    /// folded in their given order, as [`scatter`](Self::scatter) folds them.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs_with(&ctx, 3, [(2, 7), (2, 5)], &op!(|p, q| p + q))?;
    /// assert_eq!(x.to_pairs()?, [(2, 12)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_pairs_with(
        ctx: &Context,
        len: usize,
        pairs: impl IntoIterator<Item = (usize, T)>,
        combine: &Op<(T, T), T>,
    ) -> Result<Self> {
        let add = with_none_as_identity(combine);
        Self::assemble(ctx, len, pairs.into_iter(), Some(add.closure()))
    }

    fn assemble(
        ctx: &Context,
        len: usize,
        pairs: impl Iterator<Item = (usize, T)>,
        add: Option<&Closure>,
    ) -> Result<Self> {
        let _span = span("from_pairs", &[&((len, 1), pairs.size_hint().0)]);
        let len = narrow("the length", len)?;
        let column = pairs.map(|(index, value)| (index, 0, value));
        let Coordinates { majors, entries } = assemble(ctx, (len, 1), column, add)?;
        Ok(Vector::sparse(ctx, len, Entries { indices: majors, ..entries }).typed())
    }

    /// A dense vector with every position present.
    pub fn from_dense(ctx: &Context, values: &[T]) -> Result<Self> {
        Self::from_values(ctx, values.iter().copied())
    }

    pub(crate) fn from_values(
        ctx: &Context,
        values: impl ExactSizeIterator<Item = T>,
    ) -> Result<Self> {
        let _span = span("from_dense", &[&((values.len(), 1), values.len())]);
        Ok(Vector::dense(ctx, upload_full(ctx, values)?).typed())
    }

    /// A dense vector that is absent where `values` has `None`.
    pub fn from_options(ctx: &Context, values: &[Option<T>]) -> Result<Self> {
        let _span = span("from_options", &[&((values.len(), 1), values.len())]);
        Ok(Vector::dense(ctx, upload_options(ctx, values)?).typed())
    }
}
