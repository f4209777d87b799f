//! Masks, which say where a result is wanted.

use crate::storage::Matrix;
use crate::{Container, Result, op};

/// The positions at which to compute a result. It saves the work at all others.
///
/// [`of`](Self::of) and [`not`](Self::not) test presence, in any format and element type: a stored
/// `0` or `false` is present. [`where_true`](Self::where_true) tests values.
#[derive(Debug)]
#[must_use]
pub struct Mask<'a, M> {
    of: &'a M,
    keeps: Keeps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Keeps {
    Stored,
    Absent,
    True,
}

/// A matrix or a vector of `bool`, on one device or on several.
#[diagnostic::on_unimplemented(message = "`{Self}` is no matrix or vector of `bool`")]
pub trait Booleans {}

impl<C: Container<Element = bool>> Booleans for C {}
#[cfg(feature = "mpi")]
impl Booleans for crate::distributed::DistMatrix<bool> {}
#[cfg(feature = "mpi")]
impl Booleans for crate::distributed::DistVector<bool> {}

impl<'a, M> Mask<'a, M> {
    /// Keeps the positions that are stored in `mask`.
    pub fn of(mask: &'a M) -> Self {
        Self { of: mask, keeps: Keeps::Stored }
    }

    /// Keeps the positions that are absent from `mask`.
    pub fn not(mask: &'a M) -> Self {
        Self { of: mask, keeps: Keeps::Absent }
    }

    /// Keeps the positions where `mask` stores `true`. The call that takes it finds those first,
    /// in a pass over `mask` and a wait.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut x = ClVector::from_dense(&ctx, &[4, -1, 7])?;
    /// let is_negative = x.map(&op!(|v| Some(v? < 0)))?;
    /// x.assign_scalar(0, Mask::where_true(&is_negative))?;
    /// assert_eq!(x.to_pairs()?, [(0, 4), (1, 0), (2, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn where_true(mask: &'a M) -> Self
    where
        M: Booleans,
    {
        Self { of: mask, keeps: Keeps::True }
    }

    pub(super) fn erased(self) -> AnyMask
    where
        M: Container,
    {
        AnyMask { of: self.of.as_matrix(), keeps: self.keeps }
    }
}

#[cfg(feature = "mpi")]
impl<'a, M> Mask<'a, M> {
    pub(crate) fn source(self) -> &'a M {
        self.of
    }

    /// What it tests: the source if values count, and otherwise its `pattern`.
    pub(crate) fn tested<B: Clone + 'static>(self, pattern: impl FnOnce(&M) -> B) -> B
    where
        M: 'static,
    {
        let values = (self.of as &dyn std::any::Any).downcast_ref::<B>();
        values.filter(|_| self.keeps == Keeps::True).cloned().unwrap_or_else(|| pattern(self.of))
    }

    /// The same test of something else.
    pub(crate) fn over<N>(self, of: &N) -> Mask<'_, N> {
        Mask { of, keeps: self.keeps }
    }
}

impl<M> Clone for Mask<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Mask<'_, M> {}

/// A mask of any element type, with a vector as a column.
pub(crate) struct AnyMask {
    pub of: Matrix,
    keeps: Keeps,
}

impl AnyMask {
    /// A matrix of which only the positions matter, and whether it is the others that are kept.
    pub fn positions(self) -> Result<(Matrix, bool)> {
        // A pattern has no array, since all of it is `true`.
        if self.keeps == Keeps::True && self.of.store.slots().values().array.is_some() {
            let trues = op!(|value: Option<bool>| value.filter(|value| *value));
            return Ok((self.of.typed().map(&trues)?.erased(), false));
        }
        Ok((self.of, self.keeps == Keeps::Absent))
    }
}
