//! Whether two operands have the same shape, positions and values.

use crate::storage::span;
use crate::{ClMatrix, ClVector, Element, Result, op};

impl<T: Element> ClMatrix<T> {
    /// Whether both have the same shape, positions and values, whatever their formats.
    /// Values are compared by `==`, so NaN equals nothing, and -0 equals 0.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 5)])?;
    /// assert!(a.equals(&a.to_dense()?)?);
    /// assert!(!a.equals(&a.t())?);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn equals(&self, other: &Self) -> Result<bool> {
        let _span = span("equals", &[self, other]);
        self.context().ensure_same(other.context(), "equals")?;
        if (self.shape(), self.nnz()) != (other.shape(), other.nnz()) {
            return Ok(false);
        }
        // With equal counts, it is enough that one side's entries are in the other.
        let (own, other) = match self.erased().is_dense() {
            true => (other, self),
            false => (self, other),
        };
        let differs = op!(|own: Option<T>, other: Option<T>| {
            let own = own?;
            other.is_none_or(|other| other != own).then_some(true)
        });
        Ok(own.nnz() == 0 || own.map2(other, &differs)?.nnz() == 0)
    }
}

impl<T: Element> ClVector<T> {
    /// Whether both have the same length, positions and values, as in [`ClMatrix::equals`].
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 2, [(1, 5)])?;
    /// assert!(x.equals(&ClVector::from_options(&ctx, &[None, Some(5)])?)?);
    /// assert!(!x.equals(&ClVector::from_dense(&ctx, &[0, 5])?)?);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn equals(&self, other: &Self) -> Result<bool> {
        ClMatrix::from(self.clone()).equals(&other.clone().into())
    }
}
