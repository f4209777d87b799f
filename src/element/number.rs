//! Bounds for generic numeric code.
//!
//! Their methods live on hidden supertraits, so importing a bound adds no method to a concrete
//! type, where it would clash with `Ord::min`.

use super::methods::{FloatMethods, IntegerMethods, NumberMethods, OrderMethods};
use super::{Element, Type};
use num_traits::{Bounded, NumAssign, NumCast, Signed};
use std::fmt::Display;
use std::hash::Hash;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign};
use std::ops::{Not, Shl, ShlAssign, Shr, ShrAssign};

/// The integer and float elements.
///
/// A `T: Number` has the arithmetic operators, comparisons, `T::zero()`, `T::one()`,
/// `T::min_value()`, `T::max_value()`, `is_zero`, `min`, `max`, `clamp`, `div_euclid` and
/// `rem_euclid`. It also has `saturating_add`, `strict_add`, `strict_sub` and `strict_mul`, which
/// are the plain operators for floats, and `cast::<U>()`, which is `as`.
///
/// ```
/// use sparsecl::{Number, Op, op};
///
/// fn relax<T: Number>(limit: T) -> Op<(T, T), T> {
///     op!(|distance: T, weight| distance.saturating_add(weight).min(limit))
/// }
/// assert_eq!(relax(200_u8)(250, 10), 200);
/// ```
pub trait Number:
    Element
    + NumAssign
    + Bounded
    + NumCast
    + PartialOrd
    + Default
    + Display
    + OrderMethods
    + NumberMethods
{
    /// The type of its means and variances: `f32` for `f32`, and otherwise `f64`.
    type Real: Float;
    /// An integer of its size, in which it is compared.
    #[doc(hidden)]
    type Rank: Integer;
}

/// The integer elements: a [`Number`] with the bit operators, and the methods that signed and
/// unsigned integers share. Add `num_traits::Signed` for `-`, `abs` and `signum`.
pub trait Integer:
    Number
    + Eq
    + Hash
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + ShlAssign<u32>
    + ShrAssign<u32>
    + IntegerMethods
{
}

/// `f32` and `f64`: a [`Number`] with the methods of floats, and `T::infinity()`,
/// `T::neg_infinity()`, `T::nan()` and `T::epsilon()`.
pub trait Float: Number + Signed + FloatMethods {}

/// The least and the greatest value of an integer type; `None` for a float.
pub(crate) fn integer_range<T: Number>() -> Option<(i128, i128)> {
    match T::TYPE {
        Type::Scalar(scalar) if !scalar.is_float() => Some((scalar.least(), scalar.greatest())),
        _ => None,
    }
}

pub(crate) fn is_float<T: Number>() -> bool {
    integer_range::<T>().is_none()
}

macro_rules! numbers {
    ($kind:ident, $real:ty, $rank:ty: $($number:ty),*) => {$(
        impl Number for $number {
            type Real = $real;
            type Rank = $rank;
        }
        impl $kind for $number {}
    )*};
}
numbers!(Integer, f64, Self: u8, u16, u32, u64, i8, i16, i32, i64);
numbers!(Float, f32, i32: f32);
numbers!(Float, f64, i64: f64);
