//! Running totals that neither wrap nor drift, however long they run and however they are grouped.
//! No merge can fail, so kernels run them as they run any sum: only the total is checked.
//!
//! Sums of floats use Knuth's TwoSum, accumulated as in Ogita, Rump and Oishi, "Accurate sum and
//! dot product", 2005.

use super::plan::prefers_doubles;
use super::{Aggregate, Scope};
use crate::element::methods::NumberMethods;
use crate::ops::wide::{self, LOW_HALF, Wide};
use crate::{Element, Float, Number, Op, Result, op};

/// Up to 2³² values of type `T`, combined in a state `A`, and read as an `R`.
pub(super) struct Running<T: Element, A: Element, R: Element> {
    pub lift: Op<(T,), A>,
    pub merge: Op<(A, A), A>,
    pub total: Op<(A,), R>,
    /// The identity of `merge`.
    pub empty: A,
}

impl<T: Number, A: Element, R: Element> Running<T, A, R> {
    /// The same for values of type `V`, which are cast to `U` first.
    pub fn of<V: Number, U: Number>(self) -> Running<V, A, R> {
        let Self { lift, merge, total, empty } = self;
        Running { lift: op!(|value: V| lift(value.cast::<U>().cast::<T>())), merge, total, empty }
    }

    /// The same for floats, which are rounded towards zero. One beyond the range of `T` overflows.
    pub fn truncating<V: Number>(self) -> Running<V, (A, bool), R>
    where
        R: Number,
    {
        let (lift, merge, total) = (self.lift, self.merge, self.total);
        let ensure_fits = wide::ensure_fits::<R>();
        Running {
            lift: op!(|value: V| {
                let (least, greatest) = (T::min_value().cast::<V>(), T::max_value().cast::<V>());
                let fits = least - value < V::one() && value < greatest + V::one();
                (lift(value.cast::<T>()), fits)
            }),
            merge: op!(|p: (A, bool), q: (A, bool)| (merge(p.0, q.0), p.1 && q.1)),
            total: op!(|(state, fits): (A, bool)| ensure_fits(total(state), fits)),
            empty: (self.empty, true),
        }
    }
}

impl<T: Element, S: Scope> Aggregate<T, S> {
    /// Whether `U` is an `f32` that is best combined in `f64`.
    pub(super) fn doubles<U: Number>(&self) -> Result<bool> {
        let ctx = self.operand.context()?;
        Ok(size_of::<U>() == 4 && ctx.device().has_f64 && prefers_doubles(ctx.machine()))
    }
}

/// A sum in a type that is known to have room for it.
pub(super) fn plain<R: Number>() -> Running<R, R, R> {
    Running {
        lift: op!(|value| value),
        merge: op!(|p, q| p + q),
        total: op!(|sum| sum),
        empty: (-0.0_f32).cast(),
    }
}

/// A sum of integers of up to 32 bits.
pub(super) fn words<T: Number, U: Number>() -> Running<T, u64, U> {
    let (widen, narrow) = (widen_as::<T>(), wide::narrow());
    Running {
        lift: op!(|value: T| value.cast::<u64>()),
        merge: op!(|p: u64, q| p.wrapping_add(q)),
        total: op!(|sum| narrow(widen(sum))),
        empty: 0,
    }
}

/// A sum of any integers: of their low halves and of their high ones, so that nothing carries.
pub(super) fn halves<T: Number, U: Number>() -> Running<T, (u64, u64), U> {
    let (widen, widen_high) = (wide::widen::<T>(), widen_as::<T>());
    let (add, narrow) = (wide::add(), wide::narrow());
    Running {
        lift: op!(|value: T| {
            let (_, sign, bits) = widen(value);
            (bits & LOW_HALF, sign << 32 | bits >> 32)
        }),
        merge: op!(|p: (u64, u64), q: (u64, u64)| (p.0 + q.0, p.1.wrapping_add(q.1))),
        total: op!(|(low, high): (u64, u64)| {
            let (top, sign, high) = widen_high(high);
            narrow(add((top, sign << 32 | high >> 32, high << 32), (0, 0, low)))
        }),
        empty: (0, 0),
    }
}

/// Reads a word as signed if `T` is.
fn widen_as<T: Number>() -> Op<(u64,), Wide> {
    let signed = wide::widen::<i64>();
    op!(|word: u64| match T::min_value() < T::zero() {
        true => signed(word as i64),
        false => (0, 0, word),
    })
}

/// A float, and by how much rounding has made it too large.
pub(super) type Compensated<R> = (R, R);

/// A sum with twice the digits of `R`.
pub(super) fn compensated<R: Float>() -> Running<R, Compensated<R>, R> {
    let add = op!(|p: Compensated<R>, q: Compensated<R>| {
        let sum = p.0 + q.0;
        let from_q = sum - p.0;
        let excess = (sum - from_q - p.0) + (from_q - q.0);
        (sum, p.1 + (q.1 + excess))
    });
    compensating(add, -R::zero())
}

/// Any `merge` that keeps count of its excess, and has this identity.
pub(super) fn compensating<R: Float>(
    merge: Op<(Compensated<R>, Compensated<R>), Compensated<R>>,
    identity: R,
) -> Running<R, Compensated<R>, R> {
    // An excess beside an infinity means nothing.
    let finite = op!(|excess: R| if excess.is_finite() { excess } else { R::zero() });
    let running = Running {
        // Adding -0 changes nothing, so the compiler leaves it out.
        lift: op!(|value: R| (value, -R::zero())),
        merge: merge.clone(),
        total: op!(|(value, excess): Compensated<R>| value - finite(excess + R::zero())),
        empty: (identity, R::zero()),
    };
    if size_of::<R>() == 8 {
        return running;
    }
    // An excess in `f32` would drift in its turn, so it is handed back at each step.
    Running {
        merge: op!(|p, q| {
            let (value, excess) = merge(p, q);
            let settled = value - finite(excess);
            (settled, (settled - value) + excess)
        }),
        total: op!(|(value, _): Compensated<R>| value),
        ..running
    }
}
