//! To and from the dense arrays of `ndarray`.

use ndarray::{Array1, Array2, ArrayRef1, ArrayRef2};

use crate::{ClMatrix, ClVector, Context, Element, Result};

impl<T: Element> ClMatrix<T> {
    /// Uploads an `ndarray` array or a view of one, with any strides, as a dense matrix in which
    /// every position is present. Needs the feature `ndarray`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_ndarray(&ctx, &ndarray::array![[0, 5], [7, 8]].t())?;
    /// assert_eq!(a.to_triplets()?[..2], [(0, 0, 0), (0, 1, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_ndarray(ctx: &Context, array: &ArrayRef2<T>) -> Result<Self> {
        match array.t().is_standard_layout() {
            true => Ok(Self::from_values(ctx, array.t().dim(), array.t().iter().copied())?.t()),
            false => Self::from_values(ctx, array.dim(), array.iter().copied()),
        }
    }

    /// Reads it back as an `ndarray` array, which has `absent` where this has no entry. Needs the
    /// feature `ndarray`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (1, 2), [(0, 1, 5)])?;
    /// assert_eq!(a.to_ndarray(-1)?, ndarray::array![[-1, 5]]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn to_ndarray(&self, absent: T) -> Result<Array2<T>> {
        let (cells, width) = (self.to_options()?, self.shape().1);
        let value = |(row, column): (usize, usize)| cells[row * width + column].unwrap_or(absent);
        Ok(Array2::from_shape_fn(self.shape(), value))
    }
}

impl<T: Element> ClVector<T> {
    /// Uploads an `ndarray` array or a view of one as a dense vector. Needs the feature `ndarray`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_ndarray(&ctx, &ndarray::array![[0, 5], [7, 8]].column(1))?;
    /// assert_eq!(x.to_ndarray(0)?, ndarray::array![5, 8]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_ndarray(ctx: &Context, array: &ArrayRef1<T>) -> Result<Self> {
        Self::from_values(ctx, array.iter().copied())
    }

    /// Reads it back as an `ndarray` array, which has `absent` where this has no entry. Needs the
    /// feature `ndarray`.
    pub fn to_ndarray(&self, absent: T) -> Result<Array1<T>> {
        Ok(self.to_options()?.into_iter().map(|value| value.unwrap_or(absent)).collect())
    }
}
