//! Reductions: of a vector to a scalar, and of a matrix's rows or columns to a vector.

use crate::device::{ClFile, Source, cl_file};
use crate::primitive::{LineSums, Outline, Segments, Spare, Sum, Terms, with_none_as_identity};
use crate::storage::{Order, Vector};
use crate::{ClMatrix, ClVector, Element, Number, Op, Result, Value, op};

static LENGTHS: ClFile = cl_file!("line_lengths.cl");

impl<T: Element> ClVector<T> {
    /// Combines the present entries, in their order, with an associative closure.
    /// A vector with no entries gives `None`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 9, [(2, 4_u32), (7, 6)])?;
    /// assert_eq!(x.reduce(&op!(|p, q| p.max(q)))?, Some(6));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn reduce(&self, add: &Op<(T, T), T>) -> Result<Option<T>> {
        let (ctx, slots) = (self.context(), self.erased().slots);
        if slots.count() == 0 {
            return Ok(None);
        }
        let add = with_none_as_identity(add);
        let sums = LineSums {
            segments: Segments::All(&Outline::even(ctx, 1, slots.len())?),
            entries: slots.len().into(),
            terms: Terms::stored(&slots, None),
            sum: Sum::new(T::TYPE, add.closure()),
        };
        Ok(sums
            .run(ctx, Spare::default())?
            .values
            .download(ctx, 1)?
            .pop())
    }

    /// The sum of the present entries, or `None` if there are none.
    pub fn sum(&self) -> Result<Option<T>>
    where
        T: Number,
    {
        self.reduce(&op!(|p, q| p + q))
    }
}

/// The rows or the columns of a matrix, each to be reduced to one value.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Aggregate<'a, T: Element> {
    matrix: &'a ClMatrix<T>,
    order: Order,
}

impl<T: Element> ClMatrix<T> {
    /// Aggregates over each row.
    pub fn rows(&self) -> Aggregate<'_, T> {
        Aggregate {
            matrix: self,
            order: Order::Rows,
        }
    }

    /// Aggregates over each column.
    pub fn columns(&self) -> Aggregate<'_, T> {
        Aggregate {
            matrix: self,
            order: Order::Columns,
        }
    }
}

impl<T: Element> Aggregate<'_, T> {
    /// How many entries each has. One with none is absent from the result.
    pub fn count(self) -> Result<ClVector<u32>> {
        let matrix = self.matrix.to_sparse()?.erased();
        let (ctx, outline) = (matrix.ctx(), matrix.lines(self.order)?.outline);
        let occupied = outline.profile(ctx)?.occupied;
        let out = Spare::default().cells(ctx, Some(u32::TYPE), outline.lines, Some(occupied))?;
        let program = Source::new(&LENGTHS).build(ctx)?;
        program.launch_over("line_lengths", outline.lines, (&outline, &out))?;
        let len = self.order.arrange(matrix.shape()).0;
        Ok(match &outline.ids {
            None => Vector::dense(ctx, out).typed(),
            ids => Vector::sparse(ctx, len, out.compact(ctx, ids.as_ref())?).typed(),
        })
    }
}
