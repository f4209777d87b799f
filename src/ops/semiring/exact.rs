//! Products under a stock semiring that give the exact integers, or an overflow.
//!
//! If bounds on the operands rule an overflow out, the product runs with no check. Otherwise it runs
//! with closures that fail on any overflow. That may be in a partial sum of a result that fits, or in
//! a term that loses to another. So it then runs again in [`Wide`] integers, and only the results are
//! checked. All three give the same outcome, whatever the format and the grouping.

use super::Semiring;
use crate::ops::wide::Wide;
use crate::storage::{Matrix, Order};
use crate::{Element, Error, Op, Result};

/// The fewest products, in grains, whose checks cost more than a wait for the operands' bounds.
const MEASURED_GRAINS: u64 = 4;
/// How many entries can be measured in the time that checking one product takes.
const ENTRIES_FOR_A_CHECK: u64 = 4;

/// The same semiring with no overflow, and the checked way back from its sums.
pub(crate) type Widened<L, R, O> = (Semiring<L, R, Wide>, Op<(Option<Wide>,), Option<O>>);
pub(super) type Widen<L, R, O> = fn() -> Widened<L, R, O>;

/// What is known of a semiring whose closures fail only by overflowing.
#[derive(Clone, Debug)]
pub(super) struct Exact<L: Element, R: Element, O: Element> {
    /// The greatest magnitude among the entries of an operand that is read.
    pub measure: fn(&Matrix) -> Result<u64>,
    /// Whether every sum fits, given those magnitudes on each side and the most terms in a sum.
    pub fits: fn([u128; 2], u128) -> bool,
    /// The same semiring, where they do.
    pub unchecked: fn() -> Semiring<L, R, O>,
    /// `None` if any overflow is that of a result too.
    pub widened: Option<Widen<L, R, O>>,
}

/// The factors of a product, in the order in which they are written.
pub(crate) struct Operands {
    /// `None` for a frontier, which changes.
    pub left: Option<Matrix>,
    pub right: Matrix,
    /// The share of the result that is computed.
    pub share: f64,
}

impl<L: Element, R: Element, O: Element> Semiring<L, R, O> {
    /// A product, which `run` computes, and `rerun` in wide integers. A failed run must have
    /// changed nothing.
    pub(crate) fn exactly<V>(
        &self,
        operands: Operands,
        run: impl FnOnce(&Self) -> Result<V>,
        rerun: impl FnOnce(&Widened<L, R, O>) -> Result<V>,
    ) -> Result<V> {
        let Some(exact) = &self.exact else {
            self.add.closure().ensure_may_regroup("sum")?;
            return run(self);
        };
        if self.cannot_overflow(exact, operands)? {
            return run(&Self { settled: self.settled.clone(), ..(exact.unchecked)() });
        }
        match (run(self), exact.widened) {
            (Err(Error::Overflow { .. }), Some(widened)) => rerun(&widened()),
            (outcome, _) => outcome,
        }
    }

    /// By the types and shapes, or else by the entries if measuring them costs less than checks.
    fn cannot_overflow(&self, exact: &Exact<L, R, O>, operands: Operands) -> Result<bool> {
        let Operands { left, right, share } = operands;
        let inner = right.shape().0;
        let mut terms = (left.iter().chain([&right]).map(Matrix::count)).fold(inner, u32::min);
        let mut magnitudes = [u64::MAX.into(); 2];
        if (exact.fits)(magnitudes, terms.into()) {
            return Ok(true);
        }
        let Some(left) = left.filter(|_| terms > 0) else {
            return Ok(false);
        };

        let sides = [(0, &left, Order::Rows), (1, &right, Order::Columns)];
        let is_read = |side| self.multiply.closure().reads(side);
        let unmeasured = sides.map(|(side, of, _)| match of.store.magnitude.get() {
            None if is_read(side) => u64::from(of.store.slots().len()),
            _ => 0,
        });
        let products =
            share * f64::from(left.count()) * f64::from(right.count()) / f64::from(inner);
        let cost = unmeasured.iter().sum::<u64>() / ENTRIES_FOR_A_CHECK;
        if (products as u64) < cost.max(MEASURED_GRAINS.saturating_mul(left.ctx().machine().grain))
        {
            return Ok(false);
        }
        for (side, of, order) in sides {
            if is_read(side) {
                let known = of.store.magnitude.get().copied();
                let magnitude = known.map_or_else(|| (exact.measure)(of), Ok)?;
                magnitudes[side] = (*of.store.magnitude.get_or_init(|| magnitude)).into();
            }
            if of.order == order && of.store.height > 1 {
                terms = terms.min(of.store.lines()?.outline.profile(of.ctx())?.longest);
            }
        }
        Ok((exact.fits)(magnitudes, terms.into()))
    }
}
