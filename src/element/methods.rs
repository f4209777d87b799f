//! The host's side of the numeric methods that closures can call.
//!
//! `op!` routes each such call through these traits, which forward to the standard library. So
//! a user's own method of the same name cannot run on the host while the device runs ours.

#![allow(missing_docs, clippy::wrong_self_convention)]

use std::ops::{Add, Mul, Sub};

use super::Value;
use super::value::for_each_tuple;

/// Declares a trait, and implements it for each type by the inherent methods of the same names.
macro_rules! forward {
    ($(#[$meta:meta])* trait $name:ident $(: $parent:ident)? for $($ty:ty),* => $methods:tt) => {
        forward!(@declare $(#[$meta])* $name $($parent)? $methods);
        $(forward!(@implement $name $ty $methods);)*
    };
    (@declare $(#[$meta:meta])* $name:ident $($parent:ident)?
        { $([$($method:ident),+] $arguments:tt -> $result:ty;)* }
    ) => {
        $(#[$meta])*
        pub trait $name: Sized $(+ $parent)? {
            $($(forward!(@method $method $arguments $result);)+)*
        }
    };
    (@implement $name:ident $ty:ty { $([$($method:ident),+] $arguments:tt -> $result:ty;)* }) => {
        impl $name for $ty {
            $($(forward!(@method $method $arguments $result, $ty);)+)*
        }
    };
    (@method $method:ident ($($argument:ident: $kind:ty),*) $result:ty) => {
        fn $method(self $(, $argument: $kind)*) -> $result;
    };
    (@method $method:ident ($($argument:ident: $kind:ty),*) $result:ty, $ty:ty) => {
        #[inline]
        fn $method(self $(, $argument: $kind)*) -> $result {
            <$ty>::$method(self $(, $argument)*)
        }
    };
}

forward! {
    #[diagnostic::on_unimplemented(
        message = "on the device, this method is for integers, and `{Self}` is not one",
        note = "in generic code, add the bound `sparsecl::Integer`"
    )]
    trait IntegerMethods: Magnitude for u8, u16, u32, u64, usize, i8, i16, i32, i64, isize => {
        [wrapping_add, wrapping_sub, wrapping_mul, saturating_sub, saturating_mul](other: Self) -> Self;
        [checked_add, checked_sub, checked_mul, checked_div, checked_rem](other: Self) -> Option<Self>;
        [pow, wrapping_pow, rotate_left, rotate_right, wrapping_shl, wrapping_shr](count: u32) -> Self;
        [count_ones, count_zeros, leading_zeros, trailing_zeros]() -> u32;
        [wrapping_neg]() -> Self;
        [abs_diff](other: Self) -> Self::Unsigned;
    }
}

forward! {
    #[diagnostic::on_unimplemented(
        message = "on the device, this method is for signed integers, and `{Self}` is not one"
    )]
    trait SignedIntegerMethods: Magnitude for i8, i16, i32, i64, isize => {
        [is_positive, is_negative]() -> bool;
        [wrapping_abs]() -> Self;
        [unsigned_abs]() -> Self::Unsigned;
    }
}

forward! {
    #[diagnostic::on_unimplemented(
        message = "on the device, this method is for unsigned integers, and `{Self}` is not one"
    )]
    trait UnsignedMethods for u8, u16, u32, u64, usize => {
        [div_ceil](other: Self) -> Self;
        [is_multiple_of](other: Self) -> bool;
        [is_power_of_two]() -> bool;
    }
}

forward! {
    #[diagnostic::on_unimplemented(
        message = "on the device, this method is for floats, and `{Self}` is not one",
        note = "in generic code, add the bound `sparsecl::Float`"
    )]
    trait FloatMethods: FloatConstants for f32, f64 => {
        [floor, ceil, round, round_ties_even, trunc, fract, recip, sqrt, cbrt]() -> Self;
        [exp, exp2, exp_m1, ln, ln_1p, log2, log10]() -> Self;
        [sin, cos, tan, asin, acos, atan, sinh, cosh, tanh]() -> Self;
        [powf, atan2, hypot, copysign](other: Self) -> Self;
        [powi](exponent: i32) -> Self;
        [mul_add](factor: Self, term: Self) -> Self;
        [is_nan, is_finite, is_infinite, is_sign_negative, is_sign_positive]() -> bool;
        [to_bits]() -> Self::Unsigned;
    }
}

/// `bool`, or a number.
#[diagnostic::on_unimplemented(
    message = "on the device, `from` and `into` only convert numbers and `bool`"
)]
pub trait Primitive: Value {}

impl Primitive for bool {}
impl<T: NumberMethods> Primitive for T {}

/// What the arithmetic and bit operators apply to. A struct's own operators exist only on the host.
#[diagnostic::on_unimplemented(
    message = "on the device, this operator is for numbers and `bool`, and `{Self}` is neither",
    note = "compute with a struct's fields; in generic code, add the bound `sparsecl::Number`"
)]
pub trait Operand {}

/// What `<` and its like apply to. Nothing tells whether a struct's order goes field by field.
#[diagnostic::on_unimplemented(
    message = "on the device, `{Self}` has no order",
    note = "compare a tuple of a struct's fields; in generic code, add the bound `sparsecl::Number`"
)]
pub trait Ordered {}

impl Operand for bool {}
impl<T: Operand> Operand for &T {}
impl Ordered for () {}
impl<T: Ordered> Ordered for &T {}

/// A number, with the unsigned integer of its size.
pub trait Magnitude: Operand + Ordered {
    type Unsigned: Value + IntegerMethods;
}

pub trait FloatConstants: Magnitude {
    fn infinity() -> Self;
    fn neg_infinity() -> Self;
    fn nan() -> Self;
    fn epsilon() -> Self;
    fn from_bits(bits: Self::Unsigned) -> Self;
}

#[diagnostic::on_unimplemented(
    message = "on the device, `{Self}` has no `min`, `max` or `clamp`",
    note = "in generic code, add the bound `sparsecl::Number`"
)]
pub trait OrderMethods: Sized {
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn clamp(self, least: Self, greatest: Self) -> Self;
}

#[diagnostic::on_unimplemented(
    message = "on the device, this method is for numbers, and `{Self}` is not one",
    note = "in generic code, add the bound `sparsecl::Number`"
)]
pub trait NumberMethods: Value + Operand + Ordered + num_traits::Zero {
    fn saturating_add(self, other: Self) -> Self;
    fn strict_add(self, other: Self) -> Self;
    fn strict_sub(self, other: Self) -> Self;
    fn strict_mul(self, other: Self) -> Self;
    fn div_euclid(self, other: Self) -> Self;
    fn rem_euclid(self, other: Self) -> Self;
    /// `self as U`.
    fn cast<U: NumberMethods>(self) -> U;
    fn cast_from_integer(value: i128) -> Self;
    fn cast_from_float(value: f64) -> Self;
}

pub fn is_zero<T: NumberMethods>(value: T) -> bool {
    value.is_zero()
}

pub fn abs<T: NumberMethods + num_traits::Signed>(value: T) -> T {
    value.abs()
}

pub fn signum<T: NumberMethods + num_traits::Signed>(value: T) -> T {
    value.signum()
}

macro_rules! order_methods {
    ($owner:ident for $ty:ty $(, $generic:ident)*) => {
        impl<$($generic: Ordered),*> Ordered for $ty {}

        impl<$($generic: Ord + Ordered),*> OrderMethods for $ty {
            #[inline]
            fn min(self, other: Self) -> Self {
                $owner::min(self, other)
            }

            #[inline]
            fn max(self, other: Self) -> Self {
                $owner::max(self, other)
            }

            #[inline]
            fn clamp(self, least: Self, greatest: Self) -> Self {
                $owner::clamp(self, least, greatest)
            }
        }
    };
}
order_methods!(Ord for bool);
order_methods!(Ord for Option<T>, T);

macro_rules! tuple_order {
    ($($field:tt $name:ident),+) => {
        order_methods!(Ord for ($($name,)+) $(, $name)+);
    };
}
for_each_tuple!(tuple_order);

macro_rules! number_methods {
    ($ty:ty, $unsigned:ty, $cast_from:ident, $($method:ident = $meaning:path),*) => {
        impl Operand for $ty {}

        impl Magnitude for $ty {
            type Unsigned = $unsigned;
        }

        impl NumberMethods for $ty {
            forward!(@method div_euclid (other: Self) Self, $ty);
            forward!(@method rem_euclid (other: Self) Self, $ty);

            $(#[inline]
            fn $method(self, other: Self) -> Self {
                $meaning(self, other)
            })*

            #[inline]
            fn cast<U: NumberMethods>(self) -> U {
                U::$cast_from(self as _)
            }

            #[inline]
            fn cast_from_integer(value: i128) -> Self {
                value as _
            }

            #[inline]
            fn cast_from_float(value: f64) -> Self {
                value as _
            }
        }
    };
}

macro_rules! integers {
    ($($ty:ident $unsigned:ty),*) => {$(
        order_methods!(Ord for $ty);
        number_methods!(
            $ty, $unsigned, cast_from_integer,
            saturating_add = $ty::saturating_add, strict_add = $ty::strict_add,
            strict_sub = $ty::strict_sub, strict_mul = $ty::strict_mul
        );
    )*};
}
integers!(u8 u8, u16 u16, u32 u32, u64 u64, usize usize);
integers!(i8 u8, i16 u16, i32 u32, i64 u64, isize usize);

macro_rules! floats {
    ($($ty:ident $unsigned:ty),*) => {$(
        order_methods!($ty for $ty);
        number_methods!(
            $ty, $unsigned, cast_from_float,
            saturating_add = Add::add, strict_add = Add::add,
            strict_sub = Sub::sub, strict_mul = Mul::mul
        );

        impl FloatConstants for $ty {
            fn infinity() -> Self {
                Self::INFINITY
            }

            fn neg_infinity() -> Self {
                Self::NEG_INFINITY
            }

            fn nan() -> Self {
                Self::NAN
            }

            fn epsilon() -> Self {
                Self::EPSILON
            }

            fn from_bits(bits: $unsigned) -> Self {
                $ty::from_bits(bits)
            }
        }
    )*};
}
floats!(f32 u32, f64 u64);
