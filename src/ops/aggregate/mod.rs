//! Aggregates: one value for each row, for each column, or for all entries.
//!
//! Each is a [`fold`] made of `op!` closures, in [`totals`], [`sum`], [`product`], [`extremes`],
//! [`moments`], [`logic`] or [`mode`]. Absent entries that count as zeros are never visited: the
//! fold's last step accounts for them. [`best`] keeps several entries of each line instead.

mod best;
mod by_line;
mod computed;
mod extremes;
mod fold;
mod logic;
mod mode;
mod moments;
mod parts;
mod plan;
mod product;
mod running;
mod scan;
mod scope;
mod sum;
mod totals;
mod vector;
mod whole;

pub(super) use best::Best;
pub(crate) use computed::{Computed, Operand, Prepared};
pub use scope::{EachLine, MatrixEntries, Scope, VectorEntries};
pub(super) use totals::greatest_magnitude;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::storage::{Matrix, Order, span};
use crate::{ClMatrix, ClVector, Element, Result};
use fold::Fold;

/// The rows, the columns or all entries of an operand, to be reduced to one value each.
///
/// Absent entries are skipped, and a line with no entries has no result. Rows and columns give a
/// [`ClVector`], and all entries an `Option`; see [`Scope`].
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 4), (0, 2, -1), (1, 0, 2)])?;
/// assert_eq!(a.columns().sum()?.to_pairs()?, [(0, 6), (2, -1)]);
/// assert_eq!(a.rows().mean()?.to_pairs()?, [(0, 1.5), (1, 2.0)]);
/// assert_eq!(a.entries().argmin()?, Some((0, 2)));
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Aggregate<T, S = EachLine> {
    operand: Arc<dyn Operand>,
    scope: S,
    absent_as_zero: bool,
    is_sample: bool,
    element: PhantomData<T>,
}

impl<T: Element> ClMatrix<T> {
    /// Aggregates over each row.
    pub fn rows(&self) -> Aggregate<T> {
        Aggregate::new(self.erased(), EachLine(Order::Rows))
    }

    /// Aggregates over each column.
    pub fn columns(&self) -> Aggregate<T> {
        Aggregate::new(self.erased(), EachLine(Order::Columns))
    }

    /// Aggregates over all entries, row after row.
    pub fn entries(&self) -> Aggregate<T, MatrixEntries> {
        Aggregate::new(self.erased(), MatrixEntries(()))
    }
}

impl<T: Element> ClVector<T> {
    /// Aggregates over all entries. Those that need no option are methods of the vector too.
    pub fn entries(&self) -> Aggregate<T, VectorEntries> {
        Aggregate::new(Matrix::column(self.erased()), VectorEntries(()))
    }
}

impl<T: Element, S: Scope> Aggregate<T, S> {
    pub(crate) fn new(operand: impl Operand + 'static, scope: S) -> Self {
        let operand = Arc::new(operand);
        Self { operand, scope, absent_as_zero: false, is_sample: false, element: PhantomData }
    }

    /// Counts each absent entry as a zero (or `false`, or a tuple of these), still at the cost of
    /// the stored ones. Every line that has positions then has a result.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (4, 2), [(0, 0, -2.0), (1, 0, -6.0)])?;
    /// let columns = a.columns().absent_as_zero();
    /// assert_eq!(columns.mean()?.to_pairs()?, [(0, -2.0), (1, 0.0)]);
    /// assert_eq!(columns.argmax()?.to_pairs()?, [(0, 2), (1, 0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn absent_as_zero(self) -> Self {
        Self { absent_as_zero: true, ..self }
    }

    /// How many positions one result covers.
    fn length(&self) -> u64 {
        let shape = self.operand.extents();
        match self.scope.lines() {
            Some(EachLine(order)) => order.arrange(shape).1.into(),
            None => u64::from(shape.0) * u64::from(shape.1),
        }
    }

    /// Whether some position may be absent, and counts as a zero.
    fn has_zeros(&self) -> bool {
        let ((rows, columns), stored) = (self.operand.extents(), self.operand.stored());
        let known_entries = stored.map_or(0, |matrix| matrix.count().into());
        self.absent_as_zero && known_entries < u64::from(rows) * u64::from(columns)
    }

    /// With zeros, the fold must have a last step, which also meets lines that have no state.
    fn run<R: Element>(&self, fold: &Fold) -> Result<S::Of<R>> {
        let _span = span("aggregate", &[&*self.operand]);
        S::run(self, fold)
    }
}

impl<T, S: fmt::Debug> fmt::Debug for Aggregate<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Aggregate")
            .field("shape", &self.operand.extents())
            .field("scope", &self.scope)
            .field("absent_as_zero", &self.absent_as_zero)
            .field("is_sample", &self.is_sample)
            .finish()
    }
}
