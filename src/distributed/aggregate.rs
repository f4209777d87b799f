//! One value for each row or column of a matrix, or for a whole vector.
//!
//! Counts, sums and extremes are begun in each tile, and only those travel. For the others, a line's
//! entries meet in the process that holds its result, which aggregates them as one device would.

use super::layout::Layout;
use super::semiring::{Addition, Product, addition, multiply};
use super::window::{Labels, Window};
use super::{DistMatrix, DistVector};
use crate::{
    Aggregate, ClMatrix, ClVector, Element, Error, Float, Number, Op, Result, Semiring, op,
};

/// The rows or the columns of a [`DistMatrix`]. Each method means what that of [`Aggregate`] does.
#[derive(Clone)]
#[must_use]
pub struct DistAggregate<T> {
    /// The lines, as rows.
    lines: DistMatrix<T>,
    are_columns: bool,
    absent_as_zero: bool,
    is_sample: bool,
}

impl<T: Element> DistMatrix<T> {
    /// Aggregates with a result for each row.
    pub fn rows(&self) -> DistAggregate<T> {
        let lines = self.clone();
        DistAggregate { lines, are_columns: false, absent_as_zero: false, is_sample: false }
    }

    /// Aggregates with a result for each column.
    pub fn columns(&self) -> DistAggregate<T> {
        DistAggregate { are_columns: true, ..self.t().rows() }
    }
}

macro_rules! of_whole_lines {
    ($($name:ident $(<$type:ident: $bound:ident>)? -> $result:ty;)*) => {$(
        #[doc = concat!("[`Aggregate::", stringify!($name), "`] of each line.")]
        pub fn $name $(<$type: $bound>)? (&self) -> Result<DistVector<$result>> {
            self.of_whole_lines(|lines| lines.$name())
        }
    )*};
}

impl<T: Element> DistAggregate<T> {
    /// Counts absent entries as zeros.
    pub fn absent_as_zero(self) -> Self {
        Self { absent_as_zero: true, ..self }
    }

    /// The number of entries in each line.
    pub fn count(&self) -> Result<DistVector<u32>> {
        self.in_parts(Aggregate::count, &op!(|p, q| p + q))
    }

    /// [`Aggregate::reduce`] of each line.
    pub fn reduce(&self, f: &Op<(T, T), T>) -> Result<DistVector<T>> {
        self.of_whole_lines(|lines| lines.reduce(f))
    }

    fn in_parts<R: Element>(
        &self,
        aggregate: impl Fn(&Aggregate<T>) -> Result<ClVector<R>>,
        combine: &Op<(R, R), R>,
    ) -> Result<DistVector<R>> {
        if self.absent_as_zero {
            return self.of_whole_lines(aggregate);
        }
        self.lines.cluster.vector(self.lines.shape().0, || {
            self.lines.sum_over_tiles(&addition(combine), |tile| aggregate(&tile.matrix.rows()))
        })
    }

    fn of_whole_lines<R: Element>(
        &self,
        aggregate: impl Fn(&Aggregate<T>) -> Result<ClVector<R>>,
    ) -> Result<DistVector<R>> {
        let (cluster, (lines, length)) = (&self.lines.cluster, self.lines.shape());
        cluster.vector(lines, || {
            let block = self.lines.block_in(Layout::by_rows(cluster.size()))?;
            let own = Window([cluster.range(lines), 0..length].map(Labels::Range));
            aggregate(&self.with_zeros(own.cut(block)?.rows()))
        })
    }

    fn with_zeros(&self, lines: Aggregate<T>) -> Aggregate<T> {
        if self.absent_as_zero { lines.absent_as_zero() } else { lines }
    }
}

impl DistAggregate<bool> {
    of_whole_lines! {
        any -> bool;
        all -> bool;
    }
}

/// The lesser of two, or the greater. NaN loses, and -0 is less than 0.
fn extreme<T: Number>(is_least: bool) -> Op<(T, T), T> {
    op!(|p: T, q: T| {
        let is_lower = q < p || q == p && q.cast::<f32>().is_sign_negative();
        if p != p || q == q && is_lower == is_least { q } else { p }
    })
}

impl<T: Number> DistAggregate<T> {
    /// Lets variances divide by n - 1 rather than n.
    pub fn sample(self) -> Self {
        Self { is_sample: true, ..self }
    }

    /// The sum of each line. That of integers is exact, or an overflow.
    pub fn sum(&self) -> Result<DistVector<T>> {
        self.sum_as()
    }

    /// The same in another type.
    pub fn sum_as<U: Number>(&self) -> Result<DistVector<U>> {
        match self.in_parts(Aggregate::sum_as, &op!(|p: U, q| p.strict_add(q))) {
            // Only the result has to fit.
            Err(Error::Overflow { .. }) => self.of_whole_lines(Aggregate::sum_as),
            sums => sums,
        }
    }

    /// The least entry of each line.
    pub fn min(&self) -> Result<DistVector<T>> {
        self.in_parts(Aggregate::min, &extreme(true))
    }

    /// The greatest entry of each line.
    pub fn max(&self) -> Result<DistVector<T>> {
        self.in_parts(Aggregate::max, &extreme(false))
    }

    of_whole_lines! {
        product -> T;
        product_as<U: Number> -> U;
        argmin -> u32;
        argmax -> u32;
        mode -> T;
        mean -> T::Real;
        mean_as<U: Float> -> U;
    }

    /// [`Aggregate::variance`] of each line.
    pub fn variance(&self) -> Result<DistVector<T::Real>> {
        self.variance_as()
    }

    /// The same in another type.
    pub fn variance_as<U: Float>(&self) -> Result<DistVector<U>> {
        self.of_whole_lines(|lines| self.sampled(lines).variance_as())
    }

    /// [`Aggregate::std_dev`] of each line.
    pub fn std_dev(&self) -> Result<DistVector<T::Real>> {
        self.std_dev_as()
    }

    /// The same in another type.
    pub fn std_dev_as<U: Float>(&self) -> Result<DistVector<U>> {
        self.of_whole_lines(|lines| self.sampled(lines).std_dev_as())
    }

    fn sampled(&self, lines: &Aggregate<T>) -> Aggregate<T> {
        if self.is_sample { lines.clone().sample() } else { lines.clone() }
    }

    /// The `k` greatest entries of each line, where they stand.
    pub fn top_k(&self, k: usize) -> Result<DistMatrix<T>> {
        self.kept(|lines| lines.top_k(k))
    }

    /// The `k` least entries of each line, where they stand.
    pub fn bottom_k(&self, k: usize) -> Result<DistMatrix<T>> {
        self.kept(|lines| lines.bottom_k(k))
    }

    fn kept(&self, keep: impl Fn(Aggregate<T>) -> Result<ClMatrix<T>>) -> Result<DistMatrix<T>> {
        let (cluster, layout) = (&self.lines.cluster, Layout::by_rows(self.lines.cluster.size()));
        let rows = cluster.together(|| {
            let block = keep(self.with_zeros(self.lines.block_in(layout)?.rows()))?;
            DistMatrix::of_blocks(cluster, layout, block)
        })?;
        Ok(if self.are_columns { rows.t() } else { rows })
    }
}

/// A vector's entries, as the terms of a product with a row of ones.
struct Terms<'a, T>(&'a DistVector<T>);

impl<T: Element> Product<T, T> for Terms<'_, T> {
    fn run<O: Element>(
        &self,
        semiring: &Semiring<T, T, O>,
        _: &Addition<O>,
    ) -> Result<ClMatrix<O>> {
        let DistVector { cluster, piece, .. } = self.0;
        let sum = cluster.reduced(piece.dot(piece, semiring)?, &semiring.sum())?;
        Ok(ClVector::from_options(cluster.context(), &[sum])?.into())
    }
}

impl<T: Element> DistVector<T> {
    /// The entries combined in their order, in every process. `f` must be associative.
    pub fn reduce(&self, f: &Op<(T, T), T>) -> Result<Option<T>> {
        self.cluster.together(|| self.cluster.reduced(self.piece.reduce(f)?, f))
    }

    fn in_parts(&self, aggregate: impl Fn(&ClVector<T>) -> Result<Option<T>>) -> Result<Option<T>> {
        self.cluster.together(|| aggregate(&self.cluster.side_by_side(aggregate(&self.piece)?)?))
    }
}

impl<T: Number> DistVector<T> {
    /// The sum of the entries, in every process. That of integers is exact, or an overflow.
    pub fn sum(&self) -> Result<Option<T>> {
        let exact = || multiply(&self.cluster, &Terms(self), &Semiring::plus_first())?.get(0, 0);
        match self.in_parts(ClVector::sum) {
            // Only the result has to fit.
            Err(Error::Overflow { .. }) => self.cluster.together(exact),
            sum => sum,
        }
    }

    /// The least entry, in every process.
    pub fn min(&self) -> Result<Option<T>> {
        self.in_parts(ClVector::min)
    }

    /// The greatest entry, in every process.
    pub fn max(&self) -> Result<Option<T>> {
        self.in_parts(ClVector::max)
    }
}
