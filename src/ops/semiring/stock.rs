//! The stock semirings. On integers each gives the [exact](super::exact) result, or an overflow.

use super::exact::{Exact, Widen, Widened};
use super::{Semiring, SemiringBuilder};
use crate::element::{integer_range, is_float};
use crate::ops::aggregate::greatest_magnitude;
use crate::ops::wide::{self, Wide};
use crate::{Element, Number, Op, op};

/// Beyond any sum of two integers.
const INFINITE: Wide = (i64::MAX, 0, 0);

/// `T` itself. As a bound, it lets an error say what to use for operands of two types.
#[diagnostic::on_unimplemented(
    message = "this semiring needs numbers of one type on both sides, not `{Self}` and `{T}`",
    note = "to ignore a pattern's values, use `plus_second` or `min_second` if it is on the left, and `plus_first` or `min_first` if it is on the right",
    note = "otherwise `map` one operand to the other's type, or write a `Semiring::multiply`"
)]
pub trait Same<T: Element>: Element {
    fn same(semiring: Semiring<T, T, T>) -> Semiring<Self, T, T>;
}

#[diagnostic::do_not_recommend]
impl<T: Element> Same<T> for T {
    fn same(semiring: Semiring<T, T, T>) -> Semiring<T, T, T> {
        semiring
    }
}

// Either bound infers one type from the other.
impl<L: Same<T>, T: Number + Same<L>> Semiring<L, T, T> {
    /// Σ l·r: ordinary linear algebra.
    pub fn plus_times() -> Self {
        L::same(Semiring::multiply(op!(|l: T, r: T| l.strict_mul(r))).strict_sum().with_exact(
            |[l, r], terms| holds::<T>((l * r).saturating_mul(terms)),
            || Semiring::multiply(op!(|l: T, r: T| l * r)).sum(),
            if_signed(|| Semiring::multiply(wide::multiply()).narrowing(wide::add())),
        ))
    }

    /// min (l + r): shortest paths. The greatest integer stands for infinity, so a sum with it is
    /// that integer again.
    pub fn min_plus() -> Self {
        let extend = op!(|l: T, r| match l.max(r) == T::max_value() {
            true => T::max_value(),
            false => l.strict_add(r),
        });
        let widened = || {
            let (widen, add, narrow) = (wide::widen::<T>(), wide::add(), wide::narrow());
            let extend = op!(|l: T, r| match l.max(r) == T::max_value() {
                true => INFINITE,
                false => add(widen(l), widen(r)),
            });
            let narrow = op!(|sum: Option<Wide>| match sum? == INFINITE {
                true => Some(T::max_value()),
                false => Some(narrow(sum?)),
            });
            (Semiring::multiply(extend).reduce(op!(|p, q| p.min(q))), narrow)
        };
        L::same(Semiring::multiply(extend).reduce(op!(|p, q| p.min(q))).with_exact(
            |[l, r], _| holds::<T>(l + r),
            || Semiring::multiply(op!(|l: T, r: T| l + r)).reduce(op!(|p, q| p.min(q))),
            Some(widened),
        ))
    }

    /// max (l·r): most reliable paths.
    pub fn max_times() -> Self {
        let checked =
            Semiring::multiply(op!(|l: T, r: T| l.strict_mul(r))).reduce(op!(|p, q| p.max(q)));
        L::same(checked.with_exact(
            |[l, r], _| holds::<T>(l * r),
            || Semiring::multiply(op!(|l: T, r: T| l * r)).reduce(op!(|p, q| p.max(q))),
            if_signed(|| Semiring::multiply(wide::multiply()).narrowing(op!(|p, q| p.max(q)))),
        ))
    }

    /// max min(l, r): widest paths.
    pub fn max_min() -> Self {
        L::same(Semiring::multiply(op!(|l: T, r| l.min(r))).reduce(op!(|p, q| p.max(q))))
    }
}

impl Semiring<bool, bool, bool> {
    /// any (l && r): reachability. A sum of `false` products is a stored `false`.
    pub fn or_and() -> Self {
        let and = Self::multiply(op!(|l, r| l && r));
        and.reduce(op!(|p, q| p || q)).settled_by(true)
    }
}

impl<L: Element, R: Element, T: Number> Semiring<L, R, T> {
    /// Σ 1: the number of pairs.
    pub fn plus_pair() -> Self {
        Self::multiply(op!(|_, _| T::one())).strict_sum().with_exact(
            |_, terms| holds::<T>(terms),
            || Self::multiply(op!(|_, _| T::one())).sum(),
            None,
        )
    }

    /// These checked closures, with what [`Exact`] says of them. Floats take the unchecked ones.
    fn with_exact(
        self,
        fits: fn([u128; 2], u128) -> bool,
        unchecked: fn() -> Self,
        widened: Option<Widen<L, R, T>>,
    ) -> Self {
        if is_float::<T>() {
            return unchecked();
        }
        let exact = Some(Exact { measure: greatest_magnitude::<T>, fits, unchecked, widened });
        Self { exact, ..self }
    }
}

impl<T: Number, R: Element> Semiring<T, R, T> {
    /// Σ l, wherever the right side is present.
    pub fn plus_first() -> Self {
        Self::multiply(op!(|l, _| l)).strict_sum().with_exact(
            |[l, _], terms| holds::<T>(l * terms),
            || Self::multiply(op!(|l, _| l)).sum(),
            if_signed(|| {
                let widen = wide::widen::<T>();
                Semiring::multiply(op!(|l, _| widen(l))).narrowing(wide::add())
            }),
        )
    }

    /// min l, wherever the right side is present.
    pub fn min_first() -> Self {
        Self::multiply(op!(|l, _| l)).reduce(op!(|p, q| p.min(q)))
    }
}

impl<L: Element, T: Number> Semiring<L, T, T> {
    /// Σ r, wherever the left side is present.
    pub fn plus_second() -> Self {
        Self::multiply(op!(|_, r| r)).strict_sum().with_exact(
            |[_, r], terms| holds::<T>(r * terms),
            || Self::multiply(op!(|_, r| r)).sum(),
            if_signed(|| {
                let widen = wide::widen::<T>();
                Semiring::multiply(op!(|_, r| widen(r))).narrowing(wide::add())
            }),
        )
    }

    /// min r, wherever the left side is present.
    pub fn min_second() -> Self {
        Self::multiply(op!(|_, r| r)).reduce(op!(|p, q| p.min(q)))
    }
}

impl<L: Element, R: Element, T: Number> SemiringBuilder<L, R, T> {
    fn sum(self) -> Semiring<L, R, T> {
        self.reduce(op!(|p, q| p + q))
    }

    fn strict_sum(self) -> Semiring<L, R, T> {
        self.reduce(op!(|p, q| p.strict_add(q)))
    }
}

impl<L: Element, R: Element> SemiringBuilder<L, R, Wide> {
    fn narrowing<T: Number>(self, add: Op<(Wide, Wide), Wide>) -> Widened<L, R, T> {
        let narrow = wide::narrow();
        (self.reduce(add), op!(|sum| Some(narrow(sum?))))
    }
}

/// Whether `T` holds each of its integers of up to this magnitude.
fn holds<T: Number>(magnitude: u128) -> bool {
    integer_range::<T>().is_some_and(|(_, greatest)| magnitude <= greatest as u128)
}

/// With no negative terms, a sum or a maximum is at least each step on the way to it.
fn if_signed<L: Element, R: Element, T: Number>(widened: Widen<L, R, T>) -> Option<Widen<L, R, T>> {
    (T::min_value() < T::zero()).then_some(widened)
}
