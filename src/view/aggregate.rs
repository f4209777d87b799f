//! Aggregates of a view. A dense one is never stored: the folds call its closure.

use super::View;
use super::dense::Dense;
use super::formula::Formula;
use crate::ops::{Computed, Operand, Prepared};
use crate::storage::{Matrix, Order, Traced, widen_shape};
use crate::{Aggregate, Context, EachLine, Element, MatrixEntries, Result};

impl<T: Element> View<T> {
    /// Aggregates over each row, as [`ClMatrix::rows`](crate::ClMatrix::rows) gives them.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[1, 2, 3, 4])?;
    /// let squares = a.view().map(&op!(|v| Some(v? * v?)));
    /// assert_eq!(squares.each_row().sum()?.to_pairs()?, [(0, 5), (1, 25)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn each_row(&self) -> Aggregate<T> {
        Aggregate::new(self.clone(), EachLine(Order::Rows))
    }

    /// Aggregates over each column, as [`ClMatrix::columns`](crate::ClMatrix::columns) gives them.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (3, 2), &[9, 9, 1, 4, 3, 2])?;
    /// assert_eq!(a.view().rows(1..).each_column().argmax()?.to_pairs()?, [(0, 1), (1, 0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn each_column(&self) -> Aggregate<T> {
        Aggregate::new(self.clone(), EachLine(Order::Columns))
    }

    /// Aggregates over all entries, row after row.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// assert_eq!(View::seq(&ctx, 1, 1, 100).entries().sum()?, Some(5050));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn entries(&self) -> Aggregate<T, MatrixEntries> {
        Aggregate::new(self.clone(), MatrixEntries(()))
    }
}

/// A view has no count of entries yet, so its positions stand in.
impl<T: Element> Traced for View<T> {
    fn size(&self) -> ((usize, usize), usize) {
        let shape = widen_shape(self.extents());
        (shape, shape.0.saturating_mul(shape.1))
    }
}

impl<T: Element> Operand for View<T> {
    fn extents(&self) -> (u32, u32) {
        self.node.as_ref().map_or((0, 0), |node| node.shape)
    }

    fn context(&self) -> Result<Context> {
        Ok(self.node()?.ctx.clone())
    }

    fn stored(&self) -> Option<&Matrix> {
        None
    }

    fn prepare(&self) -> Result<Prepared> {
        let mut formula = Formula::of(&*self.node()?)?;
        formula.check_lists()?;
        if let Some(matrix) = formula.eval_unless_dense()? {
            return Ok(Prepared::Stored(matrix));
        }
        let dense = Dense::whole(&formula);
        Ok(Prepared::Computed(Computed {
            ctx: formula.ctx.clone(),
            shape: formula.shape,
            order: dense.order,
            ty: T::TYPE,
            element: dense.element()?,
            is_one_line: dense.is_one_line(),
        }))
    }

    fn to_matrix(&self) -> Result<Matrix> {
        self.node()?.eval()
    }
}
