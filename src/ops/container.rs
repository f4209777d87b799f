//! What matrices and vectors have in common, for the calls that take either.

use crate::primitive::{Addition, Spare};
use crate::storage::Matrix;
use crate::{ClMatrix, ClVector, Element, Result};

/// A [`ClMatrix`] or a [`ClVector`].
///
/// It is sealed. Code that is generic over both needs it as a bound:
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// use sparsecl::{Container, Result};
///
/// fn apply<X: Container<Element = i32>>(a: &ClMatrix<i32>, x: &X) -> Result<X::With<i32>> {
///     a.times(x, &Semiring::plus_times()).eval()
/// }
///
/// let a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 2), (1, 1, 3)])?;
/// assert_eq!(apply(&a, &a)?.to_triplets()?, [(0, 1, 6), (1, 1, 9)]);
/// assert_eq!(apply(&a, &ClVector::fill(&ctx, 2, 10)?)?.to_pairs()?, [(0, 20), (1, 30)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a `ClMatrix` nor a `ClVector`",
    note = "pass one reference to a matrix or vector; a view needs `.eval()?` first"
)]
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Container: Erased<<Self as Container>::Element> {
    /// What its positions hold.
    type Element: Element;
    /// The same kind of container, of another element.
    type With<T: Element>: Container<Element = T>;
}

/// A container of `T` as a [`Matrix`], in which a vector is a column.
pub(crate) trait Erased<T>: Sized {
    const IS_VECTOR: bool;

    fn as_matrix(&self) -> Matrix;
    fn of_matrix(matrix: Matrix) -> Result<Self>;
    fn spare(&mut self) -> Spare;
    fn map2_in_place(&mut self, other: &Self, f: &Addition<T>) -> Result<()>;
}

impl<T: Element> Container for ClMatrix<T> {
    type Element = T;
    type With<U: Element> = ClMatrix<U>;
}

impl<T: Element> Container for ClVector<T> {
    type Element = T;
    type With<U: Element> = ClVector<U>;
}

impl<T: Element> Erased<T> for ClMatrix<T> {
    const IS_VECTOR: bool = false;

    fn as_matrix(&self) -> Matrix {
        self.erased()
    }

    fn of_matrix(matrix: Matrix) -> Result<Self> {
        Ok(matrix.typed())
    }

    fn spare(&mut self) -> Spare {
        self.spare()
    }

    fn map2_in_place(&mut self, other: &Self, f: &Addition<T>) -> Result<()> {
        self.map2_in_place(other, f)
    }
}

impl<T: Element> Erased<T> for ClVector<T> {
    const IS_VECTOR: bool = true;

    fn as_matrix(&self) -> Matrix {
        Matrix::column(self.erased())
    }

    fn of_matrix(matrix: Matrix) -> Result<Self> {
        Ok(matrix.flatten()?.typed())
    }

    fn spare(&mut self) -> Spare {
        self.spare()
    }

    fn map2_in_place(&mut self, other: &Self, f: &Addition<T>) -> Result<()> {
        self.map2_in_place(other, f)
    }
}
