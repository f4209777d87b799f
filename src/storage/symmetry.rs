//! What a matrix knows of its symmetry. Its rows then serve as its columns, with no transposition.

use super::store::Store;
use super::{ClMatrix, Matrix, span};
use crate::cl::storage::symmetry as cl;
use crate::{Element, Result};

/// How much of a matrix is known to equal its transpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Symmetry {
    Unknown,
    Positions,
    /// The positions, and the bits of the values.
    Values,
}

impl Store {
    pub fn symmetry(&self) -> Symmetry {
        let is_pattern = self.slots().stored_type().is_none();
        match (self.structure.is_symmetric.get(), self.is_symmetric.get()) {
            (Some(true), Some(true)) => Symmetry::Values,
            (Some(true), _) if is_pattern => Symmetry::Values,
            (Some(true), _) => Symmetry::Positions,
            _ => Symmetry::Unknown,
        }
    }
}

impl Matrix {
    pub fn remember(&self, symmetry: Symmetry) {
        if symmetry >= Symmetry::Positions {
            _ = self.store.structure.is_symmetric.set(true);
        }
        if symmetry == Symmetry::Values {
            _ = self.store.is_symmetric.set(true);
        }
    }

    /// For a matrix of so many `listed` entries, each of which came with its mirror image. Repeats
    /// may have been combined in another grouping on each side.
    pub fn remember_mirrored(&self, listed: usize) {
        let has_repeats = listed != self.count() as usize;
        self.remember(if has_repeats { Symmetry::Positions } else { Symmetry::Values });
    }

    /// For the same entries as `original` has.
    pub(super) fn with_symmetry_of(self, original: &Self) -> Self {
        self.remember(original.store.symmetry());
        self
    }

    /// Compares the `significant` bytes of each value with its mirror image's. Waits once.
    fn check_symmetry(&self, significant: &[u8]) -> Result<()> {
        let ctx = self.ctx();
        let sparse = if self.is_dense() { self.to_coo(self.order)? } else { self.clone() };
        let a = &sparse.store.lines()?;
        let program = cl::Unit { value: a.slots.values().moved_type() }.build(ctx)?;
        let significant = &ctx.upload(significant.iter().copied())?.cast();
        let status = ctx.status(true)?;
        program.launch_over(self.count(), cl::FindAsymmetry { a, significant, status: &status })?;
        let (imbalance, found) = status.read_with_notes::<cl::Asymmetry>()?;
        let has_mirrors = imbalance == Some(0) && found.lone_entries == 0;
        _ = self.store.structure.is_symmetric.set(has_mirrors);
        _ = self.store.is_symmetric.set(has_mirrors && found.unequal_values == 0);
        Ok(())
    }
}

impl<T: Element> ClMatrix<T> {
    /// Whether it is its own transpose, bit for bit. The answer is remembered, and a symmetric
    /// matrix then never computes or keeps another orientation.
    ///
    /// An undirected graph from a file knows the answer already, and so does the pattern of A ∪ Aᵀ.
    /// Conversions, patterns and `map` pass it on.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 5), (1, 0, 7)])?;
    /// assert!(a.pattern().is_symmetric()? && !a.is_symmetric()?);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn is_symmetric(&self) -> Result<bool> {
        let (matrix, _span) = (self.erased(), span("is_symmetric", &[self]));
        let store = &matrix.store;
        let is_ruled_out = store.height != store.width
            || [&store.structure.is_symmetric, &store.is_symmetric]
                .iter()
                .any(|is| is.get() == Some(&false));
        if !is_ruled_out && store.symmetry() != Symmetry::Values {
            // Padding is the bytes that a value leaves alone.
            let mut significant = vec![0; T::TYPE.size()];
            T::from_device_bytes(&vec![u8::MAX; T::TYPE.size()]).to_device_bytes(&mut significant);
            matrix.check_symmetry(&significant)?;
        }
        Ok(store.symmetry() == Symmetry::Values)
    }
}
