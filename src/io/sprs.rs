//! To and from the host matrices and vectors of `sprs`.

use std::ops::Deref;

use sprs::{CsMat, CsMatBase, CsVec, CsVecBase, SpIndex};

use crate::storage::Order;
use crate::{ClMatrix, ClVector, Context, Element, Format, Result};

fn widen<I: SpIndex>(indices: &[I]) -> Vec<usize> {
    indices.iter().map(|index| index.index()).collect()
}

impl<T: Element> ClMatrix<T> {
    /// Uploads a `sprs` matrix, as CSR or CSC to match.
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
        let build = if matrix.is_csr() {
            Self::from_csr
        } else {
            Self::from_csc
        };
        build(ctx, matrix.shape(), &offsets, &indices, matrix.data())
    }

    /// Reads it back as a `sprs` matrix: CSC if this is, else CSR.
    pub fn to_sprs(&self) -> Result<CsMat<T>> {
        let (order, build): (_, fn(_, _, _, _) -> _) = match self.format() {
            Format::Csc => (Order::Columns, CsMat::new_csc),
            _ => (Order::Rows, CsMat::new),
        };
        let (offsets, indices, values) = self.to_compressed_arrays(order)?;
        Ok(build(self.shape(), offsets, indices, values))
    }
}

impl<T: Element> ClVector<T> {
    /// Uploads a `sprs` vector, as a sparse one.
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
        let (indices, values) = self.to_pairs()?.into_iter().unzip();
        Ok(CsVec::new(self.len(), indices, values))
    }
}
