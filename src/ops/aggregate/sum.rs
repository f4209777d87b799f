//! Sums: exact for integers, and with an error that does not grow with the length for floats.

use super::running::{self, Running};
use super::{Aggregate, Fold, Scope};
use crate::element::{integer_range, is_float};
use crate::{Element, Number, Result, op};

/// Floats are added as they are if there are at most this many, which bounds their error.
const FEW_FLOATS: u32 = 64;

impl<T: Number, S: Scope> Aggregate<T, S> {
    /// The sum. For integers it is exact, or else [`Error::Overflow`](crate::Error::Overflow);
    /// [`sum_as`](Self::sum_as) gives them more room.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[1, 2, 3, 4])?;
    /// assert_eq!(a.columns().sum()?.to_pairs()?, [(0, 4), (1, 6)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn sum(&self) -> Result<S::Of<T>> {
        self.sum_as()
    }

    /// The sum, as a `U`. Integers are added exactly, and floats are cast to `U` first. What does
    /// not fit an integer `U` is [`Error::Overflow`](crate::Error::Overflow).
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (1, 2), &[200_u8, 100])?;
    /// assert_eq!(a.entries().sum_as::<u32>()?, Some(300));
    /// assert!(matches!(a.entries().sum(), Err(sparsecl::Error::Overflow { .. })));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn sum_as<U: Number>(&self) -> Result<S::Of<U>> {
        self.run(&match (is_float::<T>(), is_float::<U>()) {
            _ if self.has_room_in::<U>()? => {
                let plain = running::plain::<U>().of::<T, U>();
                match self.has_zeros() {
                    true => sum_by::<_, _, _, U>(plain),
                    false => Fold::new(&plain.lift, &plain.merge),
                }
            }
            (false, _) if size_of::<T>() < 8 => sum_by::<T, _, U, U>(running::words()),
            (false, _) => sum_by::<T, _, U, U>(running::halves()),
            (true, false) => sum_by::<T, _, U, U>(running::halves::<U, U>().truncating()),
            _ if self.doubles::<U>()? => sum_by::<T, _, f64, U>(running::plain().of::<_, U>()),
            _ => sum_by::<T, _, U::Real, U>(running::compensated().of::<_, U>()),
        })
    }

    /// Whether a plain sum in `U` can neither wrap nor drift.
    fn has_room_in<U: Number>(&self) -> Result<bool> {
        Ok(match (integer_range::<T>(), integer_range::<U>()) {
            (Some((least, greatest)), Some((floor, ceiling))) => {
                let terms = i128::from(self.most_terms()?.max(1));
                floor <= terms * least && terms * greatest <= ceiling
            }
            (None, None) => self.most_terms()? <= FEW_FLOATS,
            _ => false,
        })
    }

    /// A bound on the entries that one result covers, from what the fold will learn anyway.
    fn most_terms(&self) -> Result<u32> {
        let length = u32::try_from(self.length()).unwrap_or(u32::MAX);
        let Some(matrix) = self.operand.stored() else {
            return Ok(length);
        };
        Ok(match self.scope.lines() {
            Some(lines) if lines.0 == matrix.order && !matrix.is_dense() && matrix.count() > 0 => {
                matrix.store.lines()?.outline.profile(matrix.ctx())?.longest
            }
            _ => length.min(matrix.count()),
        })
    }
}

fn sum_by<T: Element, A: Element, R: Number, U: Number>(sum: Running<T, A, R>) -> Fold {
    let total = sum.total;
    let finish = op!(|sum: Option<A>| sum.map_or(U::zero(), |sum| total(sum).cast::<U>()));
    Fold::new(&sum.lift, &sum.merge).starting_at(sum.empty).finishing(&finish)
}
