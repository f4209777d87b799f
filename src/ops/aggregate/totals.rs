//! Counts, bounds, and reductions by a user's closure.

use super::whole::fold_whole;
use super::{Aggregate, Fold, Scope};
use crate::ops::wide;
use crate::primitive::with_none_as_identity;
use crate::storage::{Matrix, span};
use crate::{Element, Integer, Number, Op, Result, op};

impl<T: Element, S: Scope> Aggregate<T, S> {
    /// How many entries there are, stored zeros included. As with any aggregate, no entries give
    /// no result.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 0, 0), (0, 2, 5), (2, 2, 1)])?;
    /// assert_eq!(a.rows().count()?.to_pairs()?, [(0, 2), (2, 1)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn count(&self) -> Result<S::Of<S::Count>> {
        let _span = span("count", &[&*self.operand]);
        S::count(self)
    }

    /// `count`, for an operand that does not know its entries.
    pub(super) fn count_by_folding<I: Integer>(&self) -> Result<S::Of<I>> {
        let least = if self.has_zeros() { self.length() } else { 0 };
        let finish = op!(|count: Option<I>| count.unwrap_or(I::zero()).max(least.cast::<I>()));
        self.run(&Fold::new(&op!(|_: T| I::one()), &op!(|p, q| p + q)).finishing(&finish))
    }

    /// Combines the entries in their order, with a closure that must be associative and need not
    /// be commutative. One that plainly is not associative, such as `|count, _| count + 1`, is an
    /// error.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 4), (0, 2, 5), (1, 1, 6)])?;
    /// let last = op!(|_, later| later);
    /// assert_eq!(a.rows().reduce(&last)?.to_pairs()?, [(0, 5), (1, 6)]);
    /// assert_eq!(a.rows().absent_as_zero().reduce(&last)?.to_pairs()?, [(0, 5), (1, 0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn reduce(&self, f: &Op<(T, T), T>) -> Result<S::Of<T>> {
        f.closure().ensure_may_regroup("closure")?;
        if !self.has_zeros() {
            return self.run(&Fold::new(&op!(|value: T| value), f).ordered());
        }
        let (zero, length) = (T::from_device_bytes(&vec![0; T::TYPE.size()]), self.length());
        let (join, zeros) = (with_none_as_identity(f), repeated(f, zero));
        // A state covers the positions from `begin` up to `end`, with the zeros between entries.
        let lift = op!(|value: T, index: u64| (index, value, index + 1));
        let merge = op!(|(begin, p, gap): (u64, T, u64), (next, q, end)| {
            let padded = join(Some(p), zeros(next - gap)).unwrap_or(p);
            (begin, f(padded, q), end)
        });
        let finish = op!(|state: Option<(u64, T, u64)>| {
            let (begin, end) = state.map_or((0, 0), |state| (state.0, state.2));
            let so_far = join(zeros(begin), state.map(|state| state.1));
            join(so_far, zeros(length - end)).unwrap_or(zero)
        });
        self.run(&Fold::indexed(&lift, &merge).ordered().finishing(&finish))
    }
}

/// The greatest magnitude among integers of type `T`, or 0.
pub(crate) fn greatest_magnitude<T: Number>(matrix: &Matrix) -> Result<u64> {
    let split = wide::split::<T>();
    let fold = Fold::new(&op!(|value| split(value).1), &op!(|p, q| p.max(q)));
    Ok(fold_whole(matrix, &fold, false)?.unwrap_or(0))
}

/// Some number of copies of `value` combined by `f`, through repeated doubling.
fn repeated<T: Element>(f: &Op<(T, T), T>, value: T) -> Op<(u64,), Option<T>> {
    let join = with_none_as_identity(f);
    op!(|copies: u64| {
        let (mut total, mut power, mut left) = (None, value, copies);
        let mut is_settled = false;
        for _ in 0..u64::BITS {
            if left & 1 == 1 || is_settled {
                total = join(total, Some(power));
            }
            left >>= 1;
            if left == 0 || is_settled {
                break;
            }
            let doubled = f(power, power);
            is_settled = doubled == power;
            power = doubled;
        }
        total
    })
}
