//! Products under a stock semiring that give the exact integers, or an overflow.
//!
//! A product first runs with closures that fail on any overflow. That may be in a partial sum of a
//! result that fits, or in a term that loses to another. So it then runs again in [`Wide`] integers,
//! and only the results are checked. Neither format nor grouping can change the outcome.

use super::Semiring;
use crate::ops::wide::Wide;
use crate::primitive::Addition;
use crate::{Element, Error, Op, Result};

/// The same semiring with no overflow, and the checked way back from its sums.
pub(crate) type Widened<L, R, O> = (Semiring<L, R, Wide>, Op<(Option<Wide>,), Option<O>>);

/// What is known of a semiring whose closures fail only by overflowing.
#[derive(Clone, Debug)]
pub(super) struct Exact<L: Element, R: Element, O: Element> {
    /// `None` if any overflow is that of a result too.
    pub widen: Option<fn() -> Widened<L, R, O>>,
    /// An addition with no check, and the number of terms for which it needs none.
    pub unchecked: Option<(Addition<O>, u64)>,
}

impl<L: Element, R: Element, O: Element> Semiring<L, R, O> {
    /// The product of at most `terms` terms to a sum, which `run` computes, and `rerun` in wide
    /// integers. A failed run must have changed nothing.
    pub(crate) fn exactly<V>(
        &self,
        terms: usize,
        run: impl FnOnce(&Self) -> Result<V>,
        rerun: impl FnOnce(&Widened<L, R, O>) -> Result<V>,
    ) -> Result<V> {
        let Some(Exact { widen, unchecked }) = &self.exact else {
            return run(self);
        };
        if let Some((add, most_terms)) = unchecked
            && terms as u64 <= *most_terms
        {
            let add = add.clone();
            return run(&Self {
                add,
                ..self.clone()
            });
        }
        match (run(self), widen) {
            (Err(Error::Overflow { .. }), Some(widen)) => rerun(&widen()),
            (outcome, _) => outcome,
        }
    }
}
