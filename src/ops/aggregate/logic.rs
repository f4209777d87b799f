//! Whether any entry is true, and whether all are.

use super::{Aggregate, Fold, Scope};
use crate::{Result, op};

impl<S: Scope> Aggregate<bool, S> {
    /// Whether some entry is `true`. As with any aggregate, no entries give no result.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let triplets = [(0, 0, false), (0, 1, true), (1, 0, false)];
    /// let a = ClMatrix::from_triplets(&ctx, (3, 2), triplets)?;
    /// assert_eq!(a.rows().any()?.to_options()?, [Some(true), Some(false), None]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn any(&self) -> Result<S::Of<bool>> {
        self.has_true(1)
    }

    /// Whether every entry is `true`. As with any aggregate, no entries give no result.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (1, 2), [(0, 1, true)])?;
    /// assert_eq!(a.entries().all()?, Some(true));
    /// assert_eq!(a.entries().absent_as_zero().all()?, Some(false));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn all(&self) -> Result<S::Of<bool>> {
        match self.has_zeros() {
            true => self.has_true(self.length()),
            false => self.run(&Fold::new(&op!(|value: bool| value), &op!(|p, q| p & q))),
        }
    }

    /// Whether at least `needed` entries are true.
    fn has_true(&self, needed: u64) -> Result<S::Of<bool>> {
        let count = Fold::new(&op!(|value: bool| u32::from(value)), &op!(|p, q| p + q));
        let finish =
            op!(|count: Option<u32>| count.is_some_and(|count| u64::from(count) >= needed));
        self.run(&count.finishing(&finish))
    }
}
