//! What an aggregate runs over, and so what it returns.

use super::by_line::line_lengths;
use super::fold::Fold;
use super::{Aggregate, Operand};
use crate::primitive::Entries;
use crate::storage::{Order, Vector};
use crate::{ClVector, Element, Integer, Result, Value, op};

/// What an [`Aggregate`] runs over: [`EachLine`], [`MatrixEntries`] or [`VectorEntries`].
pub trait Scope: Copy + sealed::Sealed {
    /// The results of type `R`: a vector of them, or an optional one.
    type Of<R>;
    /// Counts the positions that one result covers.
    type Count: Integer;
    /// What `argmin` and `argmax` give.
    type Index;

    /// How many positions one result covers in a matrix of this shape.
    #[doc(hidden)]
    fn length(self, shape: (u32, u32)) -> u64;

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

    fn length(self, shape: (u32, u32)) -> u64 {
        self.0.arrange(shape).1.into()
    }

    fn lines(self) -> Option<Self> {
        Some(self)
    }

    fn run<T: Element, R: Element>(of: &Aggregate<T, Self>, fold: &Fold) -> Result<ClVector<R>> {
        Ok(of
            .operand
            .fold_lines(of.scope.0, fold, of.has_zeros())?
            .typed())
    }

    fn count<T: Element>(of: &Aggregate<T, Self>) -> Result<ClVector<u32>> {
        let (Operand::Stored(matrix), order) = (&of.operand, of.scope.0) else {
            return of.count_by_folding();
        };
        if of.has_zeros() {
            let (lines, length) = order.arrange(matrix.shape());
            let nothing = Entries::empty(matrix.ctx(), u32::TYPE)?;
            let nothing = Vector::sparse(matrix.ctx(), lines, nothing);
            return nothing.typed::<u32>().map(&op!(|_| Some(length)));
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

            fn length(self, (rows, columns): (u32, u32)) -> u64 {
                u64::from(rows) * u64::from(columns)
            }

            fn run<T: Element, R: Element>(
                of: &Aggregate<T, Self>,
                fold: &Fold,
            ) -> Result<Option<R>> {
                of.operand.fold_whole(fold, of.has_zeros())
            }

            fn count<T: Element>(of: &Aggregate<T, Self>) -> Result<Option<$count>> {
                let Operand::Stored(matrix) = &of.operand else {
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
