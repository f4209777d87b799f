//! A matrix from three vectors on the device, and back.

use super::ensure_in_range;
use crate::cl::indexing::inspect::{self as cl, Disorder};
use crate::ops::container::Erased;
use crate::ops::map::ensure_alike;
use crate::primitive::{Cells, Entries, Outline, with_none_as_identity};
use crate::storage::{Coordinates, Matrix, Order, Vector, narrow_shape, sort_and_combine, span};
use crate::{ClMatrix, ClVector, Element, Op, Result, op};

impl<T: Element> ClMatrix<T> {
    /// A COO matrix with `values[k]` at `(rows[k], columns[k])`, wherever all three are present.
    /// The values of a repeated position are folded in rising `k`, as by
    /// [`from_triplets_with`](Self::from_triplets_with).
    ///
    /// Lengths that differ and a position out of range are errors. Full vectors whose positions
    /// are in order cost one pass, and share their arrays with the matrix.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let rows = ClVector::from_dense(&ctx, &[1, 0, 1])?;
    /// let columns = ClVector::from_dense(&ctx, &[2, 0, 2])?;
    /// let values = ClVector::from_dense(&ctx, &[5, 6, 7])?;
    /// let a = ClMatrix::from_vectors((2, 3), &rows, &columns, &values, &op!(|p, q| p + q))?;
    /// assert_eq!(a.to_triplets()?, [(0, 0, 6), (1, 2, 12)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_vectors(
        shape: (usize, usize),
        rows: &ClVector<u32>,
        columns: &ClVector<u32>,
        values: &ClVector<T>,
        combine: &Op<(T, T), T>,
    ) -> Result<Self> {
        let _span = span("from_vectors", &[rows, columns, values]);
        let (ctx, shape @ (height, width)) = (rows.context(), narrow_shape(shape)?);
        ensure_alike("from_vectors", &rows.as_matrix(), &columns.as_matrix())?;
        ensure_alike("from_vectors", &rows.as_matrix(), &values.as_matrix())?;
        let (rows, columns, values) = packed(rows, columns, values)?;
        let count = values.erased().len;
        if count == 0 {
            return Ok(Matrix::empty(ctx, Order::Rows, shape, T::TYPE)?.typed());
        }
        let array = |indices: &ClVector<u32>| indices.erased().slots.values().to_array(ctx, count);
        let (majors, indices, status) = (array(&rows)?, array(&columns)?, ctx.status(true)?);
        let kernel = cl::InspectPositions {
            rows: &majors,
            columns: &indices,
            count,
            height,
            width,
            status: &status,
        };
        cl::Unit.build(ctx)?.launch_over(count, kernel)?;
        let (sharing_rows, Disorder { strays, unsorted }) = status.read_with_notes()?;
        if strays > 0 {
            ensure_in_range(&rows, Order::Rows, shape)?;
            ensure_in_range(&columns, Order::Columns, shape)?;
        }

        let values = values.erased().slots.values().clone();
        let mut given = Coordinates { majors, entries: Entries { count, indices, values } };
        if unsorted > 0 {
            let add = with_none_as_identity(combine);
            given = sort_and_combine(ctx, given, shape, Some(add.closure()))?;
        }
        let has_one_in_each_row = (unsorted, sharing_rows, count) == (0, Some(0), height);
        let outline = has_one_in_each_row.then(|| Outline::even(ctx, height, 1)).transpose()?;
        Ok(given.into_matrix(ctx, Order::Rows, shape).with_outline(outline).typed())
    }

    /// The rows, the columns and the values of the entries, row by row, as full vectors of length
    /// [`nnz`](Self::nnz). They share what arrays they can with the matrix.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(2, 0, 0.5), (0, 1, 4.0)])?;
    /// let (rows, columns, values) = a.to_vectors()?;
    /// assert_eq!((rows.to_vec()?, columns.to_vec()?), (vec![0, 2], vec![1, 0]));
    /// assert_eq!(values.to_vec()?, [4.0, 0.5]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn to_vectors(&self) -> Result<(ClVector<u32>, ClVector<u32>, ClVector<T>)> {
        let (ctx, _span) = (self.context(), span("to_vectors", &[self]));
        let Coordinates { majors, entries } = self.erased().coordinates(Order::Rows)?;
        let Entries { count, indices, values } = entries;
        let [rows, columns] = [majors, indices].map(|array| ClVector::of_array(ctx, &array, count));
        Ok((rows, columns, Vector::dense(ctx, Cells::full(count, values)).typed()))
    }
}

/// Full vectors, of the entries at which all three are present.
fn packed<T: Element>(
    rows: &ClVector<u32>,
    columns: &ClVector<u32>,
    values: &ClVector<T>,
) -> Result<(ClVector<u32>, ClVector<u32>, ClVector<T>)> {
    let all = [rows.as_matrix(), columns.as_matrix(), values.as_matrix()];
    if all.iter().all(|vector| vector.count() == vector.shape().0) {
        return Ok((rows.clone(), columns.clone(), values.clone()));
    }
    let both = op!(|index: Option<u32>, other: Option<bool>| other.and(index));
    let rows = rows.map2(&columns.pattern(), &both)?.map2(&values.pattern(), &both)?;
    let columns = columns.map2(&rows.pattern(), &both)?;
    let values = values.map2(&rows.pattern(), &op!(|value, row| row.and(value)))?;
    Ok((rows.values()?, columns.values()?, values.values()?))
}
