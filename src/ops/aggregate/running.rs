//! Running totals that neither wrap nor drift, however long they run and however they are grouped.
//! No merge can fail, so kernels run them as they run any sum: only the total is checked.

use super::{Aggregate, Scope};
use crate::ops::wide::{self, LOW_HALF, Wide};
use crate::{Element, Float, Number, Op, Result, Schedule, op};

/// Up to 2³² values of type `T`, combined in a state `A`, and read as an `R`.
pub(super) struct Running<T: Element, A: Element, R: Element> {
    pub lift: Op<(T,), A>,
    pub merge: Op<(A, A), A>,
    pub total: Op<(A,), R>,
}

impl<T: Number, A: Element, R: Element> Running<T, A, R> {
    /// The same for values of type `V`, which are cast to `U` first.
    pub fn of<V: Number, U: Number>(self) -> Running<V, A, R> {
        let Self { lift, merge, total } = self;
        let lift = op!(|value: V| lift(value.cast::<U>().cast::<T>()));
        Running { lift, merge, total }
    }

    /// The same for floats, which are rounded towards zero. One beyond the range of `T` overflows.
    pub fn truncating<V: Number>(self) -> Running<V, (A, bool), R>
    where
        R: Number,
    {
        let (Self { lift, merge, total }, ensure_fits) = (self, wide::ensure_fits::<R>());
        Running {
            lift: op!(|value: V| {
                let (least, greatest) = (T::min_value().cast::<V>(), T::max_value().cast::<V>());
                let fits = least - value < V::one() && value < greatest + V::one();
                (lift(value.cast::<T>()), fits)
            }),
            merge: op!(|p: (A, bool), q: (A, bool)| (merge(p.0, q.0), p.1 && q.1)),
            total: op!(|(state, fits): (A, bool)| ensure_fits(total(state), fits)),
        }
    }
}

impl<T: Element, S: Scope> Aggregate<T, S> {
    /// Whether `U` is an `f32` that is best combined in `f64`. Most GPUs are too slow at that.
    pub(super) fn doubles<U: Number>(&self) -> Result<bool> {
        let ctx = self.operand.context()?;
        Ok(size_of::<U>() == 4 && ctx.device().has_f64 && ctx.schedule() == Schedule::Cpu)
    }
}

/// A sum in a type that is known to have room for it.
pub(super) fn plain<R: Number>() -> Running<R, R, R> {
    Running {
        lift: op!(|value| value),
        merge: op!(|p, q| p + q),
        total: op!(|sum| sum),
    }
}

/// A sum of integers of up to 32 bits.
pub(super) fn words<T: Number, U: Number>() -> Running<T, u64, U> {
    let (widen, narrow) = (widen_as::<T>(), wide::narrow());
    Running {
        lift: op!(|value: T| value.cast::<u64>()),
        merge: op!(|p: u64, q| p.wrapping_add(q)),
        total: op!(|sum| narrow(widen(sum))),
    }
}

/// A sum of any integers: of their high halves and of their low ones, so that nothing carries.
pub(super) fn halves<T: Number, U: Number>() -> Running<T, (u64, u64), U> {
    let (widen, widen_high) = (wide::widen::<T>(), widen_as::<T>());
    let (add, narrow) = (wide::add(), wide::narrow());
    Running {
        lift: op!(|value: T| {
            let (_, sign, bits) = widen(value);
            (sign << 32 | bits >> 32, bits & LOW_HALF)
        }),
        merge: op!(|p: (u64, u64), q: (u64, u64)| (p.0.wrapping_add(q.0), p.1 + q.1)),
        total: op!(|(high, low): (u64, u64)| {
            let (top, sign, high) = widen_high(high);
            narrow(add((top, sign << 32 | high >> 32, high << 32), (0, 0, low)))
        }),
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

/// A float, and what rounding has taken from it.
pub(super) type Compensated<R> = (R, R);

/// A sum with twice the digits of `R`.
pub(super) fn compensated<R: Float>() -> Running<R, Compensated<R>, R> {
    compensating(&op!(|p: Compensated<R>, q: Compensated<R>| {
        let sum = p.0 + q.0;
        let from_q = sum - p.0;
        let lost = (p.0 - (sum - from_q)) + (q.0 - from_q);
        (sum, p.1 + (q.1 + lost))
    }))
}

/// Any `merge` that tells what it has lost.
pub(super) fn compensating<R: Float>(
    merge: &Op<(Compensated<R>, Compensated<R>), Compensated<R>>,
) -> Running<R, Compensated<R>, R> {
    // What is lost beside an infinity means nothing, and adding a zero could change a sign.
    let matters = op!(|lost: R| lost.is_finite() && lost != R::zero());
    let total =
        op!(|(value, lost): Compensated<R>| if matters(lost) { value + lost } else { value });
    // An `f32` of losses would drift in its turn, so it is handed back at each step.
    let settling = op!(|p, q| {
        let (value, lost) = merge(p, q);
        let settled = total((value, lost));
        let left = lost - (settled - value);
        (settled, if matters(lost) { left } else { R::zero() })
    });
    Running {
        // Adding -0 changes nothing, so the compiler leaves it out.
        lift: op!(|value: R| (value, -R::zero())),
        merge: if size_of::<R>() == 4 {
            settling
        } else {
            merge.clone()
        },
        total,
    }
}
