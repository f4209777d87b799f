//! `pmax` and `pmin`: `C[i,j] = max(A[i,j], B[i,j], …, s, t, …)` wherever a matrix has an entry.
//!
//! The scalars become one captured bound. Dense operands meet in one view, and sparse ones in unions,
//! smallest first.

use std::cmp::Reverse;
use std::iter::once;

use num_traits::Bounded;

use crate::ops::{End, Ranking, ensure_alike};
use crate::storage::span;
use crate::{ClMatrix, ClVector, Format, Number, Op, Result, op};

/// How many dense operands one kernel takes.
const PASS_OPERANDS: usize = 8;

/// An element-wise maximum or minimum of matrices or vectors `A`, and of scalars `T`.
///
/// The result is present wherever a matrix or vector is: scalars create no entries. NaN wins
/// unless [`skip_nan`](Self::skip_nan) is given, and -0 is less than 0.
#[derive(Clone, Debug)]
#[must_use]
pub struct Extremum<'a, T, A> {
    end: End,
    first: &'a A,
    others: Vec<&'a A>,
    scalars: Vec<T>,
    skips_nan: bool,
}

impl<T: Number> ClMatrix<T> {
    /// Starts an element-wise maximum with scalars and with matrices of the same shape.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (1, 3), [(0, 0, -4), (0, 1, 2)])?;
    /// let b = ClMatrix::from_triplets(&ctx, (1, 3), [(0, 1, 7)])?;
    /// assert_eq!(a.pmax().scalar(0).with(&b).eval()?.to_triplets()?, [(0, 0, 0), (0, 1, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn pmax(&self) -> Extremum<'_, T, Self> {
        Extremum::new(End::Greatest, self)
    }

    /// Starts an element-wise minimum with scalars and with matrices of the same shape.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (1, 3), &[1, 5, 9])?;
    /// assert_eq!(a.pmin().scalar(6).eval()?.to_options()?, [1, 5, 6].map(Some));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn pmin(&self) -> Extremum<'_, T, Self> {
        Extremum::new(End::Least, self)
    }
}

impl<T: Number> ClVector<T> {
    /// Starts an element-wise maximum with scalars and with vectors of the same length.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(0, f32::NAN), (2, 4.0)])?;
    /// assert_eq!(x.pmax().scalar(1.0).skip_nan().eval()?.to_pairs()?, [(0, 1.0), (2, 4.0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn pmax(&self) -> Extremum<'_, T, Self> {
        Extremum::new(End::Greatest, self)
    }

    /// Starts an element-wise minimum with scalars and with vectors of the same length.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(0, 5), (1, 2)])?;
    /// let y = ClVector::from_pairs(&ctx, 3, [(0, 3), (2, 8)])?;
    /// assert_eq!(x.pmin().with(&y).eval()?.to_pairs()?, [(0, 3), (1, 2), (2, 8)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn pmin(&self) -> Extremum<'_, T, Self> {
        Extremum::new(End::Least, self)
    }
}

impl<'a, T: Number, A> Extremum<'a, T, A> {
    fn new(end: End, first: &'a A) -> Self {
        Self { end, first, others: Vec::new(), scalars: Vec::new(), skips_nan: false }
    }

    /// Adds a threshold. Neither the values nor their number affect which programs are built.
    pub fn scalar(self, value: T) -> Self {
        self.scalars([value])
    }

    /// Adds several thresholds.
    pub fn scalars(mut self, values: impl IntoIterator<Item = T>) -> Self {
        self.scalars.extend(values);
        self
    }

    /// Adds an operand of the same shape, in any format.
    pub fn with(mut self, operand: &'a A) -> Self {
        self.others.push(operand);
        self
    }

    /// Lets NaN lose, so that a result is NaN only where there is nothing else.
    pub fn skip_nan(mut self) -> Self {
        self.skips_nan = true;
        self
    }

    fn eval_as_matrices(&self, as_matrix: impl Fn(&A) -> ClMatrix<T>) -> Result<ClMatrix<T>> {
        let _span = span("extremum", &[&as_matrix(self.first)]);
        let first = as_matrix(self.first);
        let others: Vec<_> = self.others.iter().map(|other| as_matrix(other)).collect();
        let operation = match self.end {
            End::Least => "pmin",
            End::Greatest => "pmax",
        };
        for other in &others {
            ensure_alike(operation, &first.erased(), &other.erased())?;
        }

        let Ranking { rank, value, .. } = Ranking::new(self.end, self.skips_nan);
        let ranks = self.scalars.iter().map(|&scalar| rank(scalar));
        let bound = ranks.fold(T::Rank::min_value(), |p, q| if q > p { q } else { p });
        let steps = Steps { bounded: op!(|best: T::Rank| value(best.max(bound))), rank };
        steps.combine(first, others)
    }
}

impl<T: Number> Extremum<'_, T, ClMatrix<T>> {
    /// Computes the result, and leaves the operands as they are.
    pub fn eval(&self) -> Result<ClMatrix<T>> {
        let result = self.eval_as_matrices(ClMatrix::clone)?;
        match self.first {
            ClMatrix::Vector(_) => result.to_format(Format::Vector),
            _ => Ok(result),
        }
    }
}

impl<T: Number> Extremum<'_, T, ClVector<T>> {
    /// Computes the result, and leaves the operands as they are.
    pub fn eval(&self) -> Result<ClVector<T>> {
        (self.eval_as_matrices(|vector| vector.clone().into()))?.to_vector()
    }
}

/// What each pass does. A bound can be applied any number of times, so all passes are alike.
struct Steps<T: Number> {
    rank: Op<(T,), T::Rank>,
    /// The value of this rank, or else the scalar that beats it.
    bounded: Op<(T::Rank,), T>,
}

impl<T: Number> Steps<T> {
    fn combine(&self, first: ClMatrix<T>, others: Vec<ClMatrix<T>>) -> Result<ClMatrix<T>> {
        let Self { rank, bounded } = self;
        if others.is_empty() && !first.erased().is_dense() {
            return first.map(&op!(|value| Some(bounded(rank(value?)))));
        }
        let (mut dense, mut pending): (Vec<_>, Vec<_>) =
            (once(first.clone()).chain(others)).partition(|operand| operand.erased().is_dense());
        // So that a program depends only on how many have gaps.
        dense.sort_by_key(ClMatrix::nnz);
        while let Some(last) = dense.pop() {
            let rest = dense.split_off(dense.len().saturating_sub(PASS_OPERANDS - 1));
            let result = self.combine_dense(&last, &rest)?;
            if dense.is_empty() { &mut pending } else { &mut dense }.push(result);
        }
        let union = op!(|left: Option<T>, right: Option<T>| {
            let (left, right) = (left.or(right)?, right.or(left)?);
            Some(bounded(rank(left).max(rank(right))))
        });
        let size = |operand: &ClMatrix<T>| Reverse(operand.erased().store.slots().len());
        pending.sort_by_key(size);
        loop {
            match (pending.pop(), pending.pop()) {
                (Some(least), Some(next)) => {
                    let merged = next.map2(&least, &union)?;
                    let place = pending.partition_point(|other| size(other) <= size(&merged));
                    pending.insert(place, merged);
                }
                (result, _) => return Ok(result.unwrap_or(first)),
            }
        }
    }

    fn combine_dense(&self, first: &ClMatrix<T>, others: &[ClMatrix<T>]) -> Result<ClMatrix<T>> {
        let Self { rank, bounded } = self;
        let ranked = op!(|value: Option<T>| Some(rank(value?)));
        let better = op!(|best: Option<T::Rank>, value: Option<T>| {
            Some(best.or(ranked(value))?.max(ranked(value).or(best)?))
        });
        let best =
            others.iter().fold(first.view().map(&ranked), |best, next| best.map2(next, &better));
        best.map(&op!(|best| Some(bounded(best?)))).eval()
    }
}
