//! A matrix on the host, as the readers and generators give it.

use super::FileElement;
use crate::{ClMatrix, Context, Error, Result};

/// A shape and a list of entries, on the host.
#[derive(Clone, Debug, PartialEq)]
pub struct Triplets<T> {
    /// The number of rows and of columns.
    pub shape: (usize, usize),
    /// Each entry's row, column and value, with indices from 0. A position may repeat.
    pub entries: Vec<(usize, usize, T)>,
}

impl<T> Triplets<T> {
    /// The same positions, with each value changed.
    #[doc(hidden)]
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Triplets<U> {
        let entries = self.entries.into_iter();
        Triplets {
            shape: self.shape,
            entries: entries.map(|(i, j, value)| (i, j, change(value))).collect(),
        }
    }
}

impl<T: FileElement> Triplets<T> {
    /// Uploads the entries as a COO matrix, and sums those that share a position. An integer sum
    /// that overflows is an error.
    ///
    /// To refuse repeats, or to combine them otherwise, give the fields to
    /// [`ClMatrix::from_triplets`] or [`ClMatrix::from_triplets_with`].
    ///
    /// ```
    /// let ctx = sparsecl::Context::new()?;
    /// let a = sparsecl::io::read_matrix_market::<f32>("fixtures/triangle.mtx")?.to_matrix(&ctx)?;
    /// assert_eq!((a.shape(), a.nnz()), ((4, 4), 3));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn to_matrix(&self, ctx: &Context) -> Result<ClMatrix<T>> {
        let entries = self.entries.iter().copied();
        match ClMatrix::from_triplets_with(ctx, self.shape, entries, &T::sum_of_repeats()) {
            Err(Error::Closure { .. }) => {
                let ty = T::name_in_messages();
                let reason = format!("the sum at a repeated position does not fit in {ty}");
                Err(Error::invalid("entries", reason))
            }
            matrix => matrix,
        }
    }
}
