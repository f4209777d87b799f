//! What an aggregate runs over, and so what it returns.

use super::by_line::{finish_lines, line_lengths, line_states};
use super::fold::Fold;
use super::whole::fold_whole;
use super::{Aggregate, Prepared};
use crate::storage::Order;
use crate::{ClVector, Element, Integer, Result, op};

/// What an [`Aggregate`] runs over: [`EachLine`], [`MatrixEntries`] or [`VectorEntries`].
pub trait Scope: Copy + sealed::Sealed {
    /// The results of type `R`: a vector of them, or an optional one.
    type Of<R>;
    /// Counts the positions that one result covers.
    type Count: Integer;
    /// What `argmin` and `argmax` give.
    type Index;

    /// Which lines have a result each, if any do.
    #[doc(hidden)]
    fn lines(self) -> Option<EachLine> {
        None
    }

    #[doc(hidden)]
    fn run<T: Element, R: Element>(of: &Aggregate<T, Self>, fold: &Fold) -> Result<Self::Of<R>>;

    #[doc(hidden)]
    fn count<T: Element>(of: &Aggregate<T, Self>) -> Result<Self::Of<Self::Count>>;

    /// From positions that are counted along a line, or else row after row.
    #[doc(hidden)]
    fn locate(positions: Self::Of<Self::Count>, columns: u32) -> Self::Of<Self::Index>;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::EachLine {}
    impl Sealed for super::MatrixEntries {}
    impl Sealed for super::VectorEntries {}
}

/// Each row, or each column, of a matrix. The results are a [`ClVector`], and an index is a `u32`.
#[derive(Clone, Copy, Debug)]
pub struct EachLine(pub(crate) Order);

/// All entries of a matrix, row after row. The result is an `Option`, and an index is
/// `(row, column)`.
#[derive(Clone, Copy, Debug)]
pub struct MatrixEntries(pub(crate) ());

/// All entries of a vector. The result is an `Option`, and an index is a `u32`.
#[derive(Clone, Copy, Debug)]
pub struct VectorEntries(pub(super) ());

impl Scope for EachLine {
    type Of<R> = ClVector<R>;
    type Count = u32;
    type Index = u32;

    fn lines(self) -> Option<Self> {
        Some(self)
    }

    fn run<T: Element, R: Element>(of: &Aggregate<T, Self>, fold: &Fold) -> Result<ClVector<R>> {
        let states = match of.operand.prepare()? {
            Prepared::Stored(matrix) => line_states(&matrix, of.scope.0, fold)?,
            Prepared::Computed(cells) => cells.states(of.scope.0, fold, None)?,
        };
        Ok(finish_lines(states, fold, of.has_zeros())?.typed())
    }

    fn count<T: Element>(of: &Aggregate<T, Self>) -> Result<ClVector<u32>> {
        let (Some(matrix), order) = (of.operand.stored(), of.scope.0) else {
            return of.count_by_folding();
        };
        if of.has_zeros() {
            let (lines, length) = order.arrange(matrix.shape());
            return ClVector::fill(matrix.ctx(), lines as usize, length);
        }
        match line_lengths(matrix, order)? {
            Some(lengths) => Ok(lengths.typed()),
            None => of.run(&Fold::new(&op!(|_: T| 1_u32), &op!(|p, q| p + q))),
        }
    }

    fn locate(positions: ClVector<u32>, _: u32) -> ClVector<u32> {
        positions
    }
}

macro_rules! whole_scope {
    ($scope:ty, $count:ty, $index:ty, $locate:expr) => {
        impl Scope for $scope {
            type Of<R> = Option<R>;
            type Count = $count;
            type Index = $index;

            fn run<T: Element, R: Element>(
                of: &Aggregate<T, Self>,
                fold: &Fold,
            ) -> Result<Option<R>> {
                match of.operand.prepare()? {
                    Prepared::Stored(matrix) => fold_whole(&matrix, fold, of.has_zeros()),
                    Prepared::Computed(cells) => cells.fold_whole(fold, of.has_zeros()),
                }
            }

            fn count<T: Element>(of: &Aggregate<T, Self>) -> Result<Option<$count>> {
                let Some(matrix) = of.operand.stored() else {
                    return of.count_by_folding();
                };
                let count = match of.has_zeros() {
                    true => of.length() as $count,
                    false => matrix.count().into(),
                };
                Ok((count > 0).then_some(count))
            }

            fn locate(position: Option<$count>, columns: u32) -> Option<$index> {
                position.map(|position| $locate(position, u64::from(columns)))
            }
        }
    };
}
whole_scope!(VectorEntries, u32, u32, |position, _| position);
whole_scope!(MatrixEntries, u64, (u32, u32), |position, columns| (
    (position / columns) as u32,
    (position % columns) as u32
));
