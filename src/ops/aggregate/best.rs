//! The k greatest or least entries of each line, where they stand.
//!
//! A CPU passes each line through a heap. Otherwise the entries are sorted within their lines.

use super::plan::heaps;
use super::{Aggregate, EachLine, MatrixEntries, Scope};
use crate::cl::aggregate::{best_by_heap, best_by_order};
use crate::cl::primitive::best::{self, Ranked};
use crate::closure::Closure;
use crate::device::{Buffer, Context, Record};
use crate::element::Type;
use crate::ops::container::Erased;
use crate::ops::ordering::Ranking;
use crate::ops::sort::{by_line, sorted_positions};
use crate::primitive::{Cells, Entries, Outline};
use crate::storage::{Lines, Matrix, Order, span};
use crate::{ClMatrix, ClVector, Error, Number, Result, SortOrder, Value};

/// Which entries of a line are kept: the first `k` in an order of their values.
#[derive(Clone)]
pub(crate) struct Best {
    pub k: u32,
    order: SortOrder,
    /// From a value to an integer of the given type, which is highest for the first.
    rank: (Closure, Type),
    sort: fn(&Context, &Entries, SortOrder) -> Result<Buffer<u32>>,
}

impl Best {
    pub fn new<T: Number>(k: usize, order: SortOrder) -> Self {
        let rank = Ranking::<T>::new(order.first(), true).rank_with_ties;
        let (k, rank) = (k.try_into().unwrap_or(u32::MAX), (rank.closure().clone(), T::Rank::TYPE));
        Self { k, order, rank, sort: sorted_positions::<T> }
    }

    pub fn unit(&self) -> best::Unit<'_> {
        best::Unit { rank_type: self.rank.1, rank: &self.rank.0 }
    }

    /// A heap of `k` for each worker.
    pub fn heaps(&self, ctx: &Context, workers: u32, k: u32) -> Result<Buffer<Ranked>> {
        Ranked::allocate(ctx, Some(self.rank.1), workers * k)
    }

    /// Those of each row, of each column, or else of all entries row after row. They are sparse.
    pub fn of(&self, a: &Matrix, lines: Option<Order>) -> Result<Matrix> {
        let _span = span("top_k", &[a]);
        let (ctx, k, order) = (a.ctx(), self.k, lines.unwrap_or(Order::Rows));
        if k == 0 || a.count() == 0 {
            return Matrix::empty(ctx, order, a.shape(), a.element());
        }
        let sparse = |a: Matrix| if a.is_dense() { a.to_coo(order) } else { Ok(a) };
        let (mut a, workers) = (a.in_order(order)?, heaps(ctx.machine(), a.sizes(), k));
        if workers.is_none() {
            a = sparse(a)?;
        }
        let slots = a.store.slots();
        let (len, values) = (slots.len(), slots.values().clone());
        let outline = match lines {
            Some(_) => a.store.lines()?.outline,
            None => Outline::even(ctx, 1, len)?,
        };
        if outline.profile(ctx)?.longest <= k {
            return sparse(a);
        }

        let (flags, status) = (&ctx.allocate(len)?, ctx.status(true)?);
        if let Some(workers) = workers {
            let (a, heaps) = (&Lines { outline, slots }, &self.heaps(ctx, workers, k)?);
            let kernel = best_by_heap::FlagByHeap { a, k, heaps, flags, status: &status };
            let unit = best_by_heap::Unit { best: self.unit(), input: values.ty };
            unit.build(ctx)?.launch(workers, kernel)?;
        } else {
            let order = (self.sort)(ctx, &slots.to_entries(ctx)?, self.order)?;
            let (order, outline) = (&by_line(ctx, order, &outline, len)?, &outline);
            let kernel = best_by_order::FlagByOrder {
                outline,
                count: len,
                order,
                k,
                flags,
                status: &status,
            };
            best_by_order::Unit.build(ctx)?.launch_over(len, kernel)?;
        }
        let kept = Cells { len, count: status.count()?, values, flags: Some(flags.clone()) };
        sparse(a.with_cells(kept)?)
    }
}

impl<T: Number, S: Scope> Aggregate<T, S> {
    fn best(&self, k: usize, order: SortOrder) -> Result<ClMatrix<T>> {
        if self.absent_as_zero {
            let reason = "only stored entries are ranked; `map` the absent ones to 0 first";
            return Err(Error::invalid("absent_as_zero", reason));
        }
        let lines = self.scope.lines().map(|lines| lines.0);
        Ok(Best::new::<T>(k, order).of(&self.operand.to_matrix()?, lines)?.typed())
    }
}

impl<T: Number> Aggregate<T, EachLine> {
    /// The `k` greatest entries of each line, where they stand, as a sparse matrix. Ties go to the
    /// lowest index, and NaN ranks last.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 3), &[5, 1, 7, 4, 4, 4])?;
    /// assert_eq!(a.rows().top_k(2)?.to_triplets()?, [(0, 0, 5), (0, 2, 7), (1, 0, 4), (1, 1, 4)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn top_k(&self, k: usize) -> Result<ClMatrix<T>> {
        self.best(k, SortOrder::Descending)
    }

    /// The `k` least entries of each line, on the terms of `top_k`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[f32::NAN, 1.0, 6.0, 3.0])?;
    /// assert_eq!(a.columns().bottom_k(1)?.to_triplets()?, [(0, 1, 1.0), (1, 0, 6.0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn bottom_k(&self, k: usize) -> Result<ClMatrix<T>> {
        self.best(k, SortOrder::Ascending)
    }
}

impl<T: Number> Aggregate<T, MatrixEntries> {
    /// The `k` greatest of all entries, where they stand, as a sparse matrix. Ties go to the first
    /// row and then column, and NaN ranks last.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[1, 7, 9, 7])?;
    /// assert_eq!(a.entries().top_k(2)?.to_triplets()?, [(0, 1, 7), (1, 0, 9)]);
    /// assert_eq!(a.entries().bottom_k(1)?.to_triplets()?, [(0, 0, 1)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn top_k(&self, k: usize) -> Result<ClMatrix<T>> {
        self.best(k, SortOrder::Descending)
    }

    /// The `k` least of all entries, on the terms of `top_k`.
    pub fn bottom_k(&self, k: usize) -> Result<ClMatrix<T>> {
        self.best(k, SortOrder::Ascending)
    }
}

impl<T: Number> ClVector<T> {
    /// The `k` greatest entries, where they stand, as a sparse vector. Ties go to the lowest index,
    /// and NaN ranks last.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_dense(&ctx, &[5, 1, 7, 5])?;
    /// assert_eq!(x.top_k(2)?.to_pairs()?, [(0, 5), (2, 7)]);
    /// assert_eq!(x.bottom_k(1)?.to_pairs()?, [(1, 1)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn top_k(&self, k: usize) -> Result<Self> {
        self.best(k, SortOrder::Descending)
    }

    /// The `k` least entries, on the terms of [`top_k`](Self::top_k).
    pub fn bottom_k(&self, k: usize) -> Result<Self> {
        self.best(k, SortOrder::Ascending)
    }

    fn best(&self, k: usize, order: SortOrder) -> Result<Self> {
        Self::of_matrix(Best::new::<T>(k, order).of(&self.as_matrix(), Some(Order::Columns))?)
    }
}
