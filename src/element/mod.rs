//! What a position can hold, and how it lies in device memory.

pub(crate) mod methods;
mod number;
mod types;
mod value;

pub use number::{Float, Integer, Number};
pub(crate) use number::{integer_range, is_float};
pub use types::{Scalar, Type};
pub use value::{AtLeastOne, Value};

use std::fmt::Debug;

/// What a matrix or vector can hold: `bool`, the 8 to 64-bit integers, `f32`, `f64`,
/// tuples of up to eight elements, and structs of elements with [`#[derive(Element)]`](macro@crate::Element).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an element of a matrix or vector",
    note = "elements are `bool`, the 8 to 64-bit integers, `f32`, `f64`, and tuples of these or structs that derive `Element`"
)]
pub trait Element: Value + PartialEq + Debug {
    /// Some value, for use in constants.
    #[doc(hidden)]
    const BLANK: Self;

    /// Writes the device's form of `self` to the start of `bytes`.
    #[doc(hidden)]
    fn to_device_bytes(self, bytes: &mut [u8]);

    /// Reads the device's form from the start of `bytes`.
    #[doc(hidden)]
    fn from_device_bytes(bytes: &[u8]) -> Self;
}

impl Element for bool {
    const BLANK: Self = false;

    #[inline]
    fn to_device_bytes(self, bytes: &mut [u8]) {
        bytes[0] = self.into();
    }

    #[inline]
    fn from_device_bytes(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }
}

macro_rules! number_elements {
    ($($number:ty),*) => {$(
        impl Element for $number {
            const BLANK: Self = 0 as Self;

            #[inline]
            fn to_device_bytes(self, bytes: &mut [u8]) {
                bytes[..size_of::<Self>()].copy_from_slice(&self.to_ne_bytes());
            }

            #[inline]
            fn from_device_bytes(bytes: &[u8]) -> Self {
                Self::from_ne_bytes(std::array::from_fn(|at| bytes[at]))
            }
        }
    )*};
}
number_elements!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);

macro_rules! tuple_element {
    ($($field:tt $name:ident),+) => {
        impl<$($name: Element),+> Element for ($($name,)+) {
            const BLANK: Self = ($($name::BLANK,)+);

            #[inline]
            fn to_device_bytes(self, bytes: &mut [u8]) {
                $(self.$field.to_device_bytes(&mut bytes[const { Self::TYPE.offset_of($field) }..]);)+
            }

            #[inline]
            fn from_device_bytes(bytes: &[u8]) -> Self {
                ($($name::from_device_bytes(&bytes[const { Self::TYPE.offset_of($field) }..]),)+)
            }
        }
    };
}
value::for_each_tuple!(tuple_element);
