//! To and from the host matrices, triplets and vectors of `sprs`, with any index type.

use std::any::type_name;
use std::ops::Deref;

use sprs::{CsMat, CsMatBase, CsMatI, CsVec, CsVecBase, CsVecI, SpIndex};
use sprs::{TriMat, TriMatBase, TriMatI};

use super::{FileElement, Triplets};
use crate::storage::Order;
use crate::{ClMatrix, ClVector, Context, Element, Error, Format, Result};

fn widen<I: SpIndex>(indices: &[I]) -> Vec<usize> {
    indices.iter().map(|index| index.index()).collect()
}

/// The indices as `I`, which `ensure_fits` has shown to hold them.
fn narrow<I: SpIndex>(indices: impl IntoIterator<Item = usize>) -> Vec<I> {
    indices.into_iter().map(I::from_usize_unchecked).collect()
}

/// `sprs` wants an index type to hold each bound, and not only the indices below it.
fn ensure_fits<I: SpIndex>(what: &str, bound: usize) -> Result<()> {
    if I::try_from_usize(bound).is_some() {
        return Ok(());
    }
    let reason = format!("{} cannot hold {what}, {bound}", type_name::<I>());
    Err(Error::invalid("index type", reason))
}

impl<T: Element> ClMatrix<T> {
    /// Uploads a `sprs` matrix or a view of one, as CSR or CSC to match.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let host = sprs::CsMat::<f32>::eye(3);
    /// assert_eq!(ClMatrix::from_sprs(&ctx, &host)?.to_sprs()?, host);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_sprs<I, P, Offsets, Indices, Data>(
        ctx: &Context,
        matrix: &CsMatBase<T, I, Offsets, Indices, Data, P>,
    ) -> Result<Self>
    where
        I: SpIndex,
        P: SpIndex,
        Offsets: Deref<Target = [P]>,
        Indices: Deref<Target = [I]>,
        Data: Deref<Target = [T]>,
    {
        let (offsets, indices) = (widen(&matrix.proper_indptr()), widen(matrix.indices()));
        let build = if matrix.is_csr() { Self::from_csr } else { Self::from_csc };
        build(ctx, matrix.shape(), &offsets, &indices, matrix.data())
    }

    /// Reads it back as a `sprs` matrix: CSC if this is, else CSR. That takes an offset for every
    /// line, so a vast matrix needs [`to_sprs_triplets`](Self::to_sprs_triplets).
    pub fn to_sprs(&self) -> Result<CsMat<T>> {
        self.to_sprs_as()
    }

    /// [`to_sprs`](Self::to_sprs) with indices of type `I` and offsets of type `P`. One that is
    /// too small is an error.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (1, 2), &[1.5, 2.5])?;
    /// let host: sprs::CsMatI<f32, u16, u32> = a.to_sprs_as()?;
    /// assert_eq!(host.indices(), [0, 1]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn to_sprs_as<I: SpIndex, P: SpIndex>(&self) -> Result<CsMatI<T, I, P>> {
        let (order, build): (_, fn(_, _, _, _) -> _) = match self.format() {
            Format::Csc => (Order::Columns, CsMatI::new_csc),
            _ => (Order::Rows, CsMatI::new),
        };
        let (lines, width) = order.arrange(self.shape());
        ensure_fits::<I>("the dimension", width)?;
        ensure_fits::<P>("the number of offsets", lines + 1)?;
        ensure_fits::<P>("the number of entries", self.nnz())?;
        let (offsets, indices, values) = self.to_compressed_arrays(order)?;
        Ok(build(self.shape(), narrow(offsets), narrow(indices), values))
    }

    /// Reads it back as `sprs` triplets, sorted by row and then column.
    pub fn to_sprs_triplets(&self) -> Result<TriMat<T>> {
        self.to_sprs_triplets_as()
    }

    /// [`to_sprs_triplets`](Self::to_sprs_triplets) with indices of type `I`. One that is too
    /// small is an error.
    pub fn to_sprs_triplets_as<I: SpIndex>(&self) -> Result<TriMatI<T, I>> {
        let shape = self.shape();
        ensure_fits::<I>("the dimension", shape.0.max(shape.1))?;
        let (rows, columns, values): (Vec<_>, Vec<_>, _) =
            self.to_triplets()?.into_iter().collect();
        Ok(TriMatI::from_triplets(shape, narrow(rows), narrow(columns), values))
    }
}

impl<T: FileElement> ClMatrix<T> {
    /// Uploads `sprs` triplets or a view of them, as COO. Repeats are summed, as `sprs` has it and
    /// as [`Triplets::to_matrix`] does.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let host = sprs::TriMat::from_triplets((2, 3), vec![0, 1], vec![2, 0], vec![7, 8]);
    /// assert_eq!(ClMatrix::from_sprs_triplets(&ctx, &host)?.to_sprs_triplets()?, host);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_sprs_triplets<I, Indices, Data>(
        ctx: &Context,
        triplets: &TriMatBase<Indices, Data>,
    ) -> Result<Self>
    where
        I: SpIndex,
        Indices: Deref<Target = [I]>,
        Data: Deref<Target = [T]>,
    {
        let entries = triplets.triplet_iter();
        let entries = entries.map(|(value, (row, column))| (row.index(), column.index(), *value));
        let (shape, entries) = (triplets.shape(), entries.collect());
        Triplets { shape, entries }.to_matrix(ctx)
    }
}

impl<T: Element> ClVector<T> {
    /// Uploads a `sprs` vector or a view of one, as a sparse vector.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let host = sprs::CsVec::new(5, vec![1, 4], vec![0.5, 2.0]);
    /// assert_eq!(ClVector::from_sprs(&ctx, &host)?.to_sprs()?, host);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn from_sprs<I, Indices, Data>(
        ctx: &Context,
        vector: &CsVecBase<Indices, Data, T, I>,
    ) -> Result<Self>
    where
        I: SpIndex,
        Indices: Deref<Target = [I]>,
        Data: Deref<Target = [T]>,
    {
        let pairs = vector.iter().map(|(index, value)| (index, *value));
        Self::from_pairs(ctx, vector.dim(), pairs)
    }

    /// Reads it back as a `sprs` vector.
    pub fn to_sprs(&self) -> Result<CsVec<T>> {
        self.to_sprs_as()
    }

    /// [`to_sprs`](Self::to_sprs) with indices of type `I`. One that is too small is an error.
    pub fn to_sprs_as<I: SpIndex>(&self) -> Result<CsVecI<T, I>> {
        ensure_fits::<I>("the length", self.len())?;
        let (indices, values): (Vec<_>, _) = self.to_pairs()?.into_iter().unzip();
        Ok(CsVecI::new(self.len(), narrow(indices), values))
    }
}
