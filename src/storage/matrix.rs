//! The matrix types.

use std::marker::PhantomData;
use std::sync::Arc;

use super::store::{Body, Store};
use super::{ClVector, Matrix, Order, span, widen_shape};
use crate::device::Context;
use crate::primitive::{Spare, Values};
use crate::{Element, Error, Result};

/// A matrix on the device. Each position holds an `Option<T>`: absent is not zero.
///
/// The variant is storage, never meaning: every operation takes every format.
/// Cloning and transposing copy nothing.
#[derive(Clone)]
#[must_use]
#[non_exhaustive]
pub enum ClMatrix<T> {
    /// Sorted coordinates. Its size follows the entries alone, whatever the shape.
    Coo(Coo<T>),
    /// Compressed rows.
    Csr(Compressed<T>),
    /// Compressed columns.
    Csc(Compressed<T>),
    /// A cell for every position, present or not.
    Dense(DenseMatrix<T>),
    /// A vector, as an n×1 column.
    Vector(ClVector<T>),
}

/// The storage of [`ClMatrix::Coo`].
#[derive(Clone)]
pub struct Coo<T>(Matrix, PhantomData<T>);

/// The storage of [`ClMatrix::Csr`] and [`ClMatrix::Csc`], each the other's transpose.
#[derive(Clone)]
pub struct Compressed<T>(Arc<Store>, PhantomData<T>);

/// The storage of [`ClMatrix::Dense`].
#[derive(Clone)]
pub struct DenseMatrix<T>(Matrix, PhantomData<T>);

/// Names a variant of [`ClMatrix`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// [`ClMatrix::Coo`]
    Coo,
    /// [`ClMatrix::Csr`]
    Csr,
    /// [`ClMatrix::Csc`]
    Csc,
    /// [`ClMatrix::Dense`]
    Dense,
    /// [`ClMatrix::Vector`], which only a matrix of one column can take.
    Vector,
}

impl Matrix {
    pub fn typed<T: Element>(self) -> ClMatrix<T> {
        debug_assert_eq!(self.store.slots().values().ty, T::TYPE);
        match self.format() {
            Format::Csr => ClMatrix::Csr(Compressed(self.store, PhantomData)),
            Format::Csc => ClMatrix::Csc(Compressed(self.store, PhantomData)),
            Format::Dense => ClMatrix::Dense(DenseMatrix(self, PhantomData)),
            Format::Coo | Format::Vector => ClMatrix::Coo(Coo(self, PhantomData)),
        }
    }

    pub fn pattern(&self) -> ClMatrix<bool> {
        self.with_values(Values::PATTERN).typed()
    }
}

impl<T: Element> ClMatrix<T> {
    pub(crate) fn erased(&self) -> Matrix {
        let compressed = |store: &Arc<Store>, order| Matrix { store: store.clone(), order };
        match self {
            Self::Coo(Coo(matrix, _)) | Self::Dense(DenseMatrix(matrix, _)) => matrix.clone(),
            Self::Csr(Compressed(store, _)) => compressed(store, Order::Rows),
            Self::Csc(Compressed(store, _)) => compressed(store, Order::Columns),
            Self::Vector(vector) => Matrix::column(vector.erased()),
        }
    }

    /// What an operation may overwrite when this is its target. Ask before [`Self::erased`].
    pub(crate) fn spare(&mut self) -> Spare {
        let store = match self {
            Self::Coo(Coo(matrix, _)) | Self::Dense(DenseMatrix(matrix, _)) => &mut matrix.store,
            Self::Csr(Compressed(store, _)) | Self::Csc(Compressed(store, _)) => store,
            Self::Vector(vector) => return vector.spare(),
        };
        let Some(store) = Arc::get_mut(store) else {
            return Spare::default();
        };
        store.magnitude.take();
        match &store.body {
            Body::Coo { entries, .. } | Body::Compressed { entries, .. } => entries.values.spare(),
            Body::Dense(cells) => cells.spare(),
        }
    }

    /// The context that it lives in.
    pub fn context(&self) -> &Context {
        match self {
            Self::Coo(Coo(matrix, _)) | Self::Dense(DenseMatrix(matrix, _)) => matrix.ctx(),
            Self::Csr(Compressed(store, _)) | Self::Csc(Compressed(store, _)) => &store.ctx,
            Self::Vector(vector) => vector.context(),
        }
    }

    /// The numbers of rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        widen_shape(self.erased().shape())
    }

    /// The number of present entries, stored zeros included. It never waits for the device.
    pub fn nnz(&self) -> usize {
        self.erased().count() as usize
    }

    /// Which variant it is.
    pub fn format(&self) -> Format {
        match self {
            Self::Vector(_) => Format::Vector,
            _ => self.erased().format(),
        }
    }

    /// The transpose, with no copy: CSR becomes CSC over the same arrays.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 1), [(1, 0, 0)])?;
    /// assert_eq!(a.t().to_triplets()?, [(0, 1, 0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    #[doc(alias = "transpose")]
    pub fn t(&self) -> Self {
        self.erased().t().typed()
    }

    /// `true` at each present entry, with no copy and no array of values.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 1), [(1, 0, 0)])?;
    /// assert_eq!(a.pattern().to_triplets()?, [(1, 0, true)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn pattern(&self) -> ClMatrix<bool> {
        match self {
            Self::Vector(vector) => vector.pattern().into(),
            _ => self.erased().pattern(),
        }
    }

    /// The same entries in another format, converted on the device.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(1, 0, 7), (0, 2, 5)])?;
    /// let by_columns = a.to_format(Format::Csc)?;
    /// assert_eq!(by_columns.format(), Format::Csc);
    /// assert_eq!(by_columns.to_triplets()?, [(0, 2, 5), (1, 0, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn to_format(&self, format: Format) -> Result<Self> {
        let _span = span("to_format", &[self]);
        if format == self.format() {
            return Ok(self.clone());
        }
        let matrix = self.erased();
        Ok(match format {
            Format::Coo => matrix.to_coo(matrix.order)?.typed(),
            Format::Csr => matrix.to_compressed(Order::Rows)?.typed(),
            Format::Csc => matrix.to_compressed(Order::Columns)?.typed(),
            Format::Dense => matrix.to_dense()?.typed(),
            Format::Vector => self.to_vector()?.into(),
        })
    }

    /// The same entries in sparse storage: COO if the matrix is dense, else its own format.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_options(&ctx, (1, 2), &[None, Some(0)])?.to_sparse()?;
    /// assert_eq!((a.format(), a.nnz()), (Format::Coo, 1));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn to_sparse(&self) -> Result<Self> {
        match self {
            Self::Vector(vector) => vector.to_sparse().map(Self::Vector),
            Self::Dense(_) => self.to_format(Format::Coo),
            _ => Ok(self.clone()),
        }
    }

    /// The same entries in dense storage. Absent positions stay absent.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 1), [(1, 0, 0)])?;
    /// assert_eq!(a.to_dense()?.to_options()?, [None, Some(0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn to_dense(&self) -> Result<Self> {
        match self {
            Self::Vector(vector) => vector.to_dense().map(Self::Vector),
            _ => self.to_format(Format::Dense),
        }
    }

    /// The only column of an n×1 matrix.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 1), [(1, 0, 0)])?;
    /// assert_eq!(a.to_vector()?.to_pairs()?, [(1, 0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn to_vector(&self) -> Result<ClVector<T>> {
        let (operation, expected, left) = ("to_vector", "a matrix of one column", self.shape());
        if left.1 != 1 {
            return Err(Error::ShapeMismatch { operation, expected, left, right: (left.0, 1) });
        }
        Ok(self.erased().flatten()?.typed())
    }

    /// Lets go of the other orientation, which a matrix keeps once an operation has needed it.
    /// Clones, transposes and patterns share it.
    pub fn clear_cache(&self) {
        self.erased().clear_cache();
    }
}

impl<T> From<ClVector<T>> for ClMatrix<T> {
    fn from(vector: ClVector<T>) -> Self {
        Self::Vector(vector)
    }
}
