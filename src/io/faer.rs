//! To and from the dense and sparse matrices of `faer`, with any index type.

use std::any::type_name;

use faer::sparse::SymbolicSparseColMat;
use faer::sparse::{SparseColMat, SparseColMatRef, SparseRowMat, SparseRowMatRef};
use faer::traits::SignedIndex;
use faer::{Col, ColRef, Index, Mat, MatRef};

use crate::storage::{Order, cell_count, narrow_shape};
use crate::{ClMatrix, ClVector, Context, Element, Error, Result};

impl<T: Element> ClMatrix<T> {
    /// Uploads a view of a dense `faer` matrix, with any strides. Every position is present. Needs
    /// the feature `faer`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let host = faer::mat![[0.0, 5.0], [7.0, 8.0]];
    /// let a = ClMatrix::from_faer(&ctx, host.as_ref())?;
    /// assert_eq!((a.nnz(), a.to_faer(0.0)?), (4, host));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_faer(ctx: &Context, matrix: MatRef<'_, T>) -> Result<Self> {
        let (rows, columns) = matrix.shape();
        let cells = cell_count(narrow_shape((rows, columns))?)? as usize;
        // Columns are what faer keeps together.
        let values = (0..cells).map(|cell| matrix[(cell % rows, cell / rows)]);
        Ok(Self::from_values(ctx, (columns, rows), values)?.t())
    }

    /// Reads it back as a dense `faer` matrix, which has `absent` where this has no entry. Needs the
    /// feature `faer`.
    pub fn to_faer(&self, absent: T) -> Result<Mat<T>> {
        let ((rows, columns), cells) = (self.shape(), self.t().to_options()?);
        Ok(Mat::from_fn(rows, columns, |row, column| cells[column * rows + row].unwrap_or(absent)))
    }

    /// Uploads a view of a sparse `faer` matrix as CSC. Its columns may be unsorted and have room
    /// between them, but may not repeat a row. Needs the feature `faer`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 2, 1.5), (1, 0, 0.0)])?;
    /// let host = a.to_faer_csc::<u32>()?;
    /// assert_eq!(host.col_ptr(), [0, 1, 1, 2]);
    /// assert_eq!(ClMatrix::from_faer_csc(&ctx, host.as_ref())?.to_triplets()?, a.to_triplets()?);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_faer_csc<I: Index>(
        ctx: &Context,
        matrix: SparseColMatRef<'_, I, T>,
    ) -> Result<Self> {
        let (offsets, rows, values) = packed(matrix);
        Self::from_csc(ctx, matrix.shape(), &offsets, &rows, &values)
    }

    /// The same as [`from_faer_csc`](Self::from_faer_csc), for rows and CSR.
    pub fn from_faer_csr<I: Index>(
        ctx: &Context,
        matrix: SparseRowMatRef<'_, I, T>,
    ) -> Result<Self> {
        let (offsets, columns, values) = packed(matrix.transpose());
        Self::from_csr(ctx, matrix.shape(), &offsets, &columns, &values)
    }

    /// Reads it back as a sparse `faer` matrix, with its stored zeros. An index type that is too
    /// small is an error. Needs the feature `faer`.
    pub fn to_faer_csc<I: Index>(&self) -> Result<SparseColMat<I, T>> {
        let (rows, columns) = self.shape();
        let largest = rows.max(columns).max(self.nnz());
        // faer keeps the sign bit of an index for itself.
        if largest > I::Signed::MAX.zx() {
            let reason = format!("in faer, {} cannot count to {largest}", type_name::<I>());
            return Err(Error::invalid("index type", reason));
        }
        let (offsets, indices, values) = self.to_compressed_arrays(Order::Columns)?;
        let narrow = |numbers: Vec<usize>| numbers.into_iter().map(I::truncate).collect();
        let pattern = SymbolicSparseColMat::new_checked(
            rows,
            columns,
            narrow(offsets),
            None,
            narrow(indices),
        );
        Ok(SparseColMat::new(pattern, values))
    }

    /// The same as [`to_faer_csc`](Self::to_faer_csc), by rows.
    pub fn to_faer_csr<I: Index>(&self) -> Result<SparseRowMat<I, T>> {
        Ok(self.t().to_faer_csc()?.into_transpose())
    }
}

/// The offsets, rows and values, with no room between the columns.
fn packed<I: Index, T: Copy>(matrix: SparseColMatRef<I, T>) -> (Vec<usize>, Vec<usize>, Vec<T>) {
    let (mut offsets, mut rows, mut values) = (vec![0], Vec::new(), Vec::new());
    for column in 0..matrix.ncols() {
        rows.extend(matrix.row_idx_of_col(column));
        values.extend(matrix.val_of_col(column));
        offsets.push(rows.len());
    }
    (offsets, rows, values)
}

impl<T: Element> ClVector<T> {
    /// Uploads a view of a `faer` column as a dense vector. Needs the feature `faer`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let host = faer::col![0.5, 2.0];
    /// assert_eq!(ClVector::from_faer(&ctx, host.as_ref())?.to_faer(0.0)?, host);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_faer(ctx: &Context, column: ColRef<'_, T>) -> Result<Self> {
        Self::from_values(ctx, column.iter().copied())
    }

    /// Reads it back as a `faer` column, which has `absent` where this has no entry. Needs the
    /// feature `faer`.
    pub fn to_faer(&self, absent: T) -> Result<Col<T>> {
        let cells = self.to_options()?;
        Ok(Col::from_fn(cells.len(), |index| cells[index].unwrap_or(absent)))
    }
}
