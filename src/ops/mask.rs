//! Masks, which say where a result is wanted.

/// The positions at which to compute a result. It saves the work at all others.
///
/// A mask tests presence, in any format and element type: a stored `0` or `false` is in it.
#[derive(Debug)]
#[must_use]
pub struct Mask<'a, M> {
    pub(crate) of: &'a M,
    pub(crate) negated: bool,
}

impl<'a, M> Mask<'a, M> {
    /// Keeps the positions that are stored in `mask`.
    pub fn of(mask: &'a M) -> Self {
        Self {
            of: mask,
            negated: false,
        }
    }

    /// Keeps the positions that are absent from `mask`.
    pub fn not(mask: &'a M) -> Self {
        Self {
            of: mask,
            negated: true,
        }
    }
}

impl<M> Clone for Mask<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Mask<'_, M> {}
