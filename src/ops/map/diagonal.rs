//! Triangles and diagonals, as element-wise operations.

use crate::primitive::{Entries, Outline, Values};
use crate::storage::{Body, Matrix, Order, Vector, span};
use crate::{ClMatrix, ClVector, Context, Element, Result, op};

impl<T: Element> ClMatrix<T> {
    /// The entries on and below a diagonal: those with `j - i <= diagonal`. The format is kept.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[1, 2, 3, 4])?;
    /// assert_eq!(a.tril(0)?.to_triplets()?, [(0, 0, 1), (1, 0, 3), (1, 1, 4)]);
    /// assert_eq!(a.tril(-1)?.to_triplets()?, [(1, 0, 3)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn tril(&self, diagonal: i64) -> Result<Self> {
        self.band(i64::MIN, diagonal)
    }

    /// The entries on and above a diagonal: those with `j - i >= diagonal`. The format is kept.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[1, 2, 3, 4])?;
    /// assert_eq!(a.triu(1)?.to_triplets()?, [(0, 1, 2)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn triu(&self, diagonal: i64) -> Result<Self> {
        self.band(diagonal, i64::MAX)
    }

    fn band(&self, lowest: i64, highest: i64) -> Result<Self> {
        self.map_indexed(&op!(|i: u32, j: u32, value: T| {
            let diagonal = i64::from(j) - i64::from(i);
            (lowest..=highest).contains(&diagonal).then_some(value)
        }))
    }

    /// `y[i] = A[i,i]`, as long as the shorter dimension.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 2, 5), (1, 1, 7)])?;
    /// assert_eq!(a.diagonal()?.to_options()?, [None, Some(7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn diagonal(&self) -> Result<ClVector<T>> {
        let _span = span("diagonal", &[self]);
        let (ctx, matrix) = (self.context(), self.erased());
        let len = matrix.store.height.min(matrix.store.width);
        let on_diagonal = if matrix.is_dense() {
            let indices = Outline::multiples(ctx, len, 1)?;
            let positions = Entries { count: len, indices, values: Values::PATTERN };
            let identity = diagonal_matrix::<bool>(ctx, matrix.shape(), positions);
            identity.map2(self, &op!(|l: Option<bool>, r: Option<T>| l.and(r)))?
        } else {
            self.band(0, 0)?
        };
        let entries = on_diagonal.erased().store.slots().to_entries(ctx)?;
        Ok(Vector::sparse(ctx, len, entries).typed())
    }

    /// The square COO matrix with `C[i,i] = x[i]`. It shares a sparse vector's arrays.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(0, 5), (2, 7)])?;
    /// assert_eq!(ClMatrix::from_diagonal(&x)?.to_triplets()?, [(0, 0, 5), (2, 2, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_diagonal(x: &ClVector<T>) -> Result<Self> {
        let x = x.erased();
        Ok(diagonal_matrix(&x.ctx, (x.len, x.len), x.to_entries()?))
    }
}

fn diagonal_matrix<T: Element>(ctx: &Context, shape: (u32, u32), entries: Entries) -> ClMatrix<T> {
    let majors = Some(entries.indices.clone());
    Matrix::new(ctx, Order::Rows, shape, Body::Coo { majors, entries }).typed()
}
