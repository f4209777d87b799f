//! Integers of 192 bits, as closures. They hold any sum of 2³² products of 64-bit integers.

use crate::element::is_float;
use crate::{Number, Op, op};

/// Two's complement, with the highest word first, so that it is ordered as a tuple is.
pub(crate) type Wide = (i64, u64, u64);

pub(super) const LOW_HALF: u64 = u32::MAX as u64;

pub(super) fn widen<T: Number>() -> Op<(T,), Wide> {
    op!(|value: T| {
        let sign = -i64::from(value < T::zero());
        (sign, sign as u64, value.cast::<u64>())
    })
}

pub(super) fn add() -> Op<(Wide, Wide), Wide> {
    op!(|p: Wide, q: Wide| {
        let (low, partial) = (p.2.wrapping_add(q.2), p.1.wrapping_add(q.1));
        let middle = partial.wrapping_add(u64::from(low < p.2));
        let carry = partial < p.1 || middle < partial;
        (p.0 + q.0 + i64::from(carry), middle, low)
    })
}

/// Whether an integer is negative, and its magnitude.
pub(super) fn split<T: Number>() -> Op<(T,), (bool, u64)> {
    op!(|value: T| match value < T::zero() {
        true => (true, value.cast::<u64>().wrapping_neg()),
        false => (false, value.cast::<u64>()),
    })
}

/// From whether it is negative, and the high and the low word of its magnitude.
pub(super) fn join() -> Op<(bool, u64, u64), Wide> {
    let add = add();
    op!(|is_negative: bool, high: u64, low: u64| match is_negative {
        true => add((-1, !high, !low), (0, 0, 1)),
        false => (0, high, low),
    })
}

pub(super) fn multiply<T: Number>() -> Op<(T, T), Wide> {
    let (split, join) = (split::<T>(), join());
    op!(|l: T, r: T| {
        let ((l_sign, l), (r_sign, r)) = (split(l), split(r));
        let (l_high, l_low, r_high, r_low) = (l >> 32, l & LOW_HALF, r >> 32, r & LOW_HALF);
        let first = l_high * r_low + ((l_low * r_low) >> 32);
        let second = l_low * r_high + (first & LOW_HALF);
        let high = l_high * r_high + (first >> 32) + (second >> 32);
        join(l_sign != r_sign, high, l.wrapping_mul(r))
    })
}

/// Passes on a value that fits, and otherwise fails as an overflow of its integer type does.
pub(super) fn ensure_fits<U: Number>() -> Op<(U, bool), U> {
    op!(|value: U, fits: bool| match fits {
        true => value,
        false => U::max_value().strict_add(U::one()),
    })
}

/// The same integer or an overflow; or a float, if it has at most 128 bits.
pub(super) fn narrow<U: Number>() -> Op<(Wide,), U> {
    if is_float::<U>() {
        return op!(|(_, high, low): Wide| match high as i64 == low as i64 >> 63 {
            true => (low as i64).cast::<U>(),
            false => (high as i64).cast::<U>() * u64::MAX.cast::<U>() + low.cast::<U>(),
        });
    }
    let (widen, ensure_fits) = (widen::<U>(), ensure_fits::<U>());
    op!(|wide: Wide| {
        let value = wide.2.cast::<U>();
        ensure_fits(value, widen(value) == wide)
    })
}
