//! The stock semirings. On integers each gives the [exact](super::exact) result, or an overflow.

use super::exact::{Exact, Widened};
use super::{Semiring, SemiringBuilder};
use crate::element::{integer_range, is_float};
use crate::ops::wide::{self, Wide};
use crate::primitive::with_none_as_identity;
use crate::{Element, Number, Op, op};

/// Beyond any sum of two integers.
const INFINITE: Wide = (i64::MAX, 0, 0);

impl<T: Number> Semiring<T, T, T> {
    /// Σ l·r: ordinary linear algebra.
    pub fn plus_times() -> Self {
        let semiring = Self::multiply(op!(|l, r| l.strict_mul(r))).plus();
        semiring.widened_if_signed(|| Semiring::multiply(wide::multiply()).narrowing(wide::add()))
    }

    /// min (l + r): shortest paths. The greatest integer stands for infinity, so a sum with it is
    /// that integer again.
    pub fn min_plus() -> Self {
        let extend = match is_float::<T>() {
            true => op!(|l: T, r| l + r),
            false => op!(|l: T, r| match l.max(r) == T::max_value() {
                true => T::max_value(),
                false => l.strict_add(r),
            }),
        };
        let semiring = Self::multiply(extend).reduce(op!(|p, q| p.min(q)));
        semiring.widened(Some(|| {
            let (widen, add, narrow) = (wide::widen::<T>(), wide::add(), wide::narrow());
            let extend = op!(|l: T, r| match l.max(r) == T::max_value() {
                true => INFINITE,
                false => add(widen(l), widen(r)),
            });
            let narrow = op!(|sum: Option<Wide>| match sum? == INFINITE {
                true => Some(T::max_value()),
                false => Some(narrow(sum?)),
            });
            (
                Semiring::multiply(extend).reduce(op!(|p, q| p.min(q))),
                narrow,
            )
        }))
    }

    /// max (l·r): most reliable paths.
    pub fn max_times() -> Self {
        let semiring = Self::multiply(op!(|l, r| l.strict_mul(r))).reduce(op!(|p, q| p.max(q)));
        semiring.widened_if_signed(|| {
            Semiring::multiply(wide::multiply()).narrowing(op!(|p, q| p.max(q)))
        })
    }

    /// max min(l, r): widest paths.
    pub fn max_min() -> Self {
        Self::multiply(op!(|l, r| l.min(r))).reduce(op!(|p, q| p.max(q)))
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
        let unchecked = with_none_as_identity(&op!(|p: T, q| p + q));
        let exact = integer_range::<T>().map(|(_, greatest)| Exact {
            widen: None,
            unchecked: Some((unchecked, greatest as u64)),
        });
        Self {
            exact,
            ..Self::multiply(op!(|_, _| T::one())).plus()
        }
    }

    fn widened(self, widen: Option<fn() -> Widened<L, R, T>>) -> Self {
        let unchecked = None;
        let exact = (!is_float::<T>()).then_some(Exact { widen, unchecked });
        Self { exact, ..self }
    }

    /// For a sum that is at least each of its terms, unless some are negative.
    fn widened_if_signed(self, widen: fn() -> Widened<L, R, T>) -> Self {
        self.widened((T::min_value() < T::zero()).then_some(widen))
    }
}

impl<T: Number, R: Element> Semiring<T, R, T> {
    /// Σ l, wherever the right side is present.
    pub fn plus_first() -> Self {
        Self::multiply(op!(|l, _| l)).plus().widened_if_signed(|| {
            let widen = wide::widen::<T>();
            Semiring::multiply(op!(|l, _| widen(l))).narrowing(wide::add())
        })
    }

    /// min l, wherever the right side is present.
    pub fn min_first() -> Self {
        Self::multiply(op!(|l, _| l)).reduce(op!(|p, q| p.min(q)))
    }
}

impl<L: Element, T: Number> Semiring<L, T, T> {
    /// Σ r, wherever the left side is present.
    pub fn plus_second() -> Self {
        Self::multiply(op!(|_, r| r)).plus().widened_if_signed(|| {
            let widen = wide::widen::<T>();
            Semiring::multiply(op!(|_, r| widen(r))).narrowing(wide::add())
        })
    }

    /// min r, wherever the left side is present.
    pub fn min_second() -> Self {
        Self::multiply(op!(|_, r| r)).reduce(op!(|p, q| p.min(q)))
    }
}

impl<L: Element, R: Element, T: Number> SemiringBuilder<L, R, T> {
    fn plus(self) -> Semiring<L, R, T> {
        self.reduce(op!(|p, q| p.strict_add(q)))
    }
}

impl<L: Element, R: Element> SemiringBuilder<L, R, Wide> {
    fn narrowing<T: Number>(self, add: Op<(Wide, Wide), Wide>) -> Widened<L, R, T> {
        let narrow = wide::narrow();
        (self.reduce(add), op!(|sum| Some(narrow(sum?))))
    }
}
