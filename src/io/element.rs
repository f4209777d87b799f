//! The element types that a file can be read into.

use super::matrix_market::Print;
use super::number::{self, BadNumber};
use crate::{Element, Op, op};

/// An element that files can hold, and generators can give.
///
/// | Type | From a file |
/// |---|---|
/// | integers | exact; a fraction, or a value out of range, is an error |
/// | `f32`, `f64` | the nearest value; one too large is an error |
/// | `(f32, f32)`, `(f64, f64)` | a complex number, real part first; ordered by that part, then the other |
/// | `bool` | `false` for zero, else `true`; either way the entry is stored |
///
/// An entry that has no value in the file is one, or `true`. The trait is sealed.
pub trait FileElement: Element + Parse + Combine + Print {}

/// What the readers need from an element. It cannot be named outside the crate.
#[doc(hidden)]
pub trait Parse: Copy + PartialEq + Send + Sync {
    /// Whether the type can stand for a complex number.
    const TAKES_COMPLEX: bool = false;
    /// Whether the type can hold an edge's weight.
    const IS_WEIGHT: bool = true;

    /// What a message calls the type.
    fn name_in_messages() -> &'static str {
        std::any::type_name::<Self>()
    }

    /// Why a complex file is not read, unless `TAKES_COMPLEX` holds.
    fn refusal_of_complex() -> String {
        let name = Self::name_in_messages();
        format!("complex values do not fit in {name}; read them as (f32, f32) or (f64, f64)")
    }

    /// A number from 0 to 127, which every type holds.
    fn from_small(value: u8) -> Self;

    fn from_whole(value: i128) -> Result<Self, BadNumber>;

    fn from_real(value: f64) -> Result<Self, BadNumber>;

    fn from_text(text: &[u8]) -> Result<Self, BadNumber>;

    /// `self + i·imaginary`, where both are real and `TAKES_COMPLEX` holds.
    fn with_imaginary(self, _imaginary: Self) -> Self {
        self
    }

    /// What only equal values share.
    fn bits(self) -> u128;

    fn negated(self) -> Option<Self>;

    fn conjugated(self) -> Self {
        self
    }
}

/// How repeated entries become one. It cannot be named outside the crate.
#[doc(hidden)]
pub trait Combine: Element {
    /// Adds repeated entries, and fails rather than wrap.
    fn sum_of_repeats() -> Op<(Self, Self), Self>;

    /// The same on the host.
    fn checked_sum(self, other: Self) -> Option<Self> {
        Some(Self::sum_of_repeats()(self, other))
    }

    /// Picks the lesser weight of a repeated edge.
    fn least_of_repeats() -> Op<(Self, Self), Self>;

    fn greatest_of_repeats() -> Op<(Self, Self), Self>;
}

impl FileElement for bool {}

impl Parse for bool {
    const TAKES_COMPLEX: bool = true;
    const IS_WEIGHT: bool = false;

    fn from_small(value: u8) -> Self {
        value != 0
    }

    fn from_whole(value: i128) -> Result<Self, BadNumber> {
        Ok(value != 0)
    }

    fn from_real(value: f64) -> Result<Self, BadNumber> {
        Ok(value != 0.0)
    }

    fn from_text(text: &[u8]) -> Result<Self, BadNumber> {
        match number::real::<f64>(text) {
            Err(BadNumber::OutOfRange) => Ok(true),
            value => Ok(value? != 0.0),
        }
    }

    fn with_imaginary(self, imaginary: Self) -> Self {
        self || imaginary
    }

    fn bits(self) -> u128 {
        self.into()
    }

    fn negated(self) -> Option<Self> {
        Some(self)
    }
}

impl Combine for bool {
    fn sum_of_repeats() -> Op<(Self, Self), Self> {
        op!(|a, b| a || b)
    }

    fn least_of_repeats() -> Op<(Self, Self), Self> {
        op!(|a, b| a && b)
    }

    fn greatest_of_repeats() -> Op<(Self, Self), Self> {
        Self::sum_of_repeats()
    }
}

macro_rules! integer_elements {
    ($($integer:ty),*) => {$(
        impl FileElement for $integer {}

        impl Parse for $integer {
            fn from_small(value: u8) -> Self {
                value as Self
            }

            #[inline]
            fn from_whole(value: i128) -> Result<Self, BadNumber> {
                Self::try_from(value).map_err(|_| BadNumber::OutOfRange)
            }

            #[inline]
            fn from_real(value: f64) -> Result<Self, BadNumber> {
                match value.fract() == 0.0 {
                    true => Self::from_whole(value as i128),
                    false => Err(BadNumber::NotWhole),
                }
            }

            #[inline]
            fn from_text(text: &[u8]) -> Result<Self, BadNumber> {
                Self::from_whole(number::whole(text)?)
            }

            fn bits(self) -> u128 {
                self as u128
            }

            fn negated(self) -> Option<Self> {
                self.checked_neg()
            }
        }

        impl Combine for $integer {
            fn checked_sum(self, other: Self) -> Option<Self> {
                self.checked_add(other)
            }

            fn sum_of_repeats() -> Op<(Self, Self), Self> {
                op!(|a: Self, b| a.checked_add(b).unwrap())
            }

            fn least_of_repeats() -> Op<(Self, Self), Self> {
                op!(|a: Self, b| a.min(b))
            }

            fn greatest_of_repeats() -> Op<(Self, Self), Self> {
                op!(|a: Self, b| a.max(b))
            }
        }
    )*};
}
integer_elements!(u8, u16, u32, u64, i8, i16, i32, i64);

macro_rules! float_and_complex_elements {
    ($($float:ty),*) => {$(
        impl FileElement for $float {}

        impl Parse for $float {
            fn from_small(value: u8) -> Self {
                value.into()
            }

            #[inline]
            fn from_whole(value: i128) -> Result<Self, BadNumber> {
                Ok(value as Self)
            }

            #[inline]
            fn from_real(value: f64) -> Result<Self, BadNumber> {
                match (value as Self).is_infinite() && value.is_finite() {
                    true => Err(BadNumber::OutOfRange),
                    false => Ok(value as Self),
                }
            }

            #[inline]
            fn from_text(text: &[u8]) -> Result<Self, BadNumber> {
                number::real(text)
            }

            fn bits(self) -> u128 {
                (self + 0.0).to_bits().into()
            }

            fn negated(self) -> Option<Self> {
                Some(-self)
            }
        }

        impl Combine for $float {
            fn sum_of_repeats() -> Op<(Self, Self), Self> {
                op!(|a: Self, b| a + b)
            }

            fn least_of_repeats() -> Op<(Self, Self), Self> {
                op!(|a: Self, b| a.min(b))
            }

            fn greatest_of_repeats() -> Op<(Self, Self), Self> {
                op!(|a: Self, b| a.max(b))
            }
        }

        impl FileElement for ($float, $float) {}

        impl Parse for ($float, $float) {
            const TAKES_COMPLEX: bool = true;

            fn from_small(value: u8) -> Self {
                (value.into(), 0.0)
            }

            fn from_whole(value: i128) -> Result<Self, BadNumber> {
                Ok((value as $float, 0.0))
            }

            fn from_real(value: f64) -> Result<Self, BadNumber> {
                Ok((<$float>::from_real(value)?, 0.0))
            }

            #[inline]
            fn from_text(text: &[u8]) -> Result<Self, BadNumber> {
                Ok((number::real(text)?, 0.0))
            }

            fn with_imaginary(self, imaginary: Self) -> Self {
                (self.0, imaginary.0)
            }

            fn bits(self) -> u128 {
                self.0.bits() << 64 | self.1.bits()
            }

            fn negated(self) -> Option<Self> {
                Some((-self.0, -self.1))
            }

            fn conjugated(self) -> Self {
                (self.0, -self.1)
            }
        }

        impl Combine for ($float, $float) {
            fn sum_of_repeats() -> Op<(Self, Self), Self> {
                op!(|a: Self, b: Self| (a.0 + b.0, a.1 + b.1))
            }

            fn least_of_repeats() -> Op<(Self, Self), Self> {
                op!(|a: Self, b: Self| if b.0 < a.0 || (b.0 == a.0 && b.1 < a.1) { b } else { a })
            }

            fn greatest_of_repeats() -> Op<(Self, Self), Self> {
                op!(|a: Self, b: Self| if b.0 > a.0 || (b.0 == a.0 && b.1 > a.1) { b } else { a })
            }
        }
    )*};
}
float_and_complex_elements!(f32, f64);
