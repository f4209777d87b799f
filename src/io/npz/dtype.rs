//! The element types that NumPy shares with this crate, and how one is read as another.

use std::fmt::{self, Display};

use npyz::{Endianness, TypeChar, TypeStr};

use crate::Element;
use crate::element::{Scalar, Type};
use crate::io::FileElement;
use crate::io::element::Parse;
use crate::io::number::BadNumber;

/// The type of the values in an `.npz` file. It prints as NumPy's name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Dtype {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    /// `(f32, f32)`
    Complex64,
    /// `(f64, f64)`
    Complex128,
}

/// Each type with NumPy's name, kind and size.
const DTYPES: [(Dtype, &str, TypeChar, usize); 13] = [
    (Dtype::Bool, "bool", TypeChar::Bool, 1),
    (Dtype::U8, "uint8", TypeChar::Uint, 1),
    (Dtype::U16, "uint16", TypeChar::Uint, 2),
    (Dtype::U32, "uint32", TypeChar::Uint, 4),
    (Dtype::U64, "uint64", TypeChar::Uint, 8),
    (Dtype::I8, "int8", TypeChar::Int, 1),
    (Dtype::I16, "int16", TypeChar::Int, 2),
    (Dtype::I32, "int32", TypeChar::Int, 4),
    (Dtype::I64, "int64", TypeChar::Int, 8),
    (Dtype::F32, "float32", TypeChar::Float, 4),
    (Dtype::F64, "float64", TypeChar::Float, 8),
    (Dtype::Complex64, "complex64", TypeChar::Complex, 8),
    (Dtype::Complex128, "complex128", TypeChar::Complex, 16),
];

/// Evaluates `$body` with `$element` as the type that a [`Dtype`] names.
macro_rules! with_element {
    ($dtype:expr, |$element:ident| $body:expr) => {
        with_element!($dtype, $element, $body; Bool bool, U8 u8, U16 u16, U32 u32, U64 u64, I8 i8,
            I16 i16, I32 i32, I64 i64, F32 f32, F64 f64, Complex64 (f32, f32), Complex128 (f64, f64))
    };
    ($dtype:expr, $element:ident, $body:expr; $($variant:ident $rust:ty),*) => {
        match $dtype {$(
            Dtype::$variant => {
                type $element = $rust;
                $body
            }
        )*}
    };
}
pub(super) use with_element;

impl Dtype {
    pub(crate) fn of<T: FileElement>() -> Self {
        match T::TYPE {
            Type::Scalar(Scalar::Bool) => Self::Bool,
            Type::Scalar(Scalar::U8) => Self::U8,
            Type::Scalar(Scalar::U16) => Self::U16,
            Type::Scalar(Scalar::U32) => Self::U32,
            Type::Scalar(Scalar::U64) => Self::U64,
            Type::Scalar(Scalar::I8) => Self::I8,
            Type::Scalar(Scalar::I16) => Self::I16,
            Type::Scalar(Scalar::I32) => Self::I32,
            Type::Scalar(Scalar::I64) => Self::I64,
            Type::Scalar(Scalar::F32) => Self::F32,
            Type::Scalar(Scalar::F64) => Self::F64,
            Type::Tuple([Type::Scalar(Scalar::F32), _]) => Self::Complex64,
            _ => Self::Complex128,
        }
    }

    pub(super) fn described_by(descr: &TypeStr) -> Option<Self> {
        let is_it = |dtype: &Self| {
            (dtype.kind(), dtype.size() as u64) == (descr.type_char(), descr.size_field())
        };
        DTYPES.iter().map(|row| row.0).find(is_it)
    }

    /// How a header spells it, in this machine's byte order.
    pub(super) fn descr(self) -> String {
        let order =
            if self.size() == 1 { Endianness::Irrelevant } else { Endianness::of_machine() };
        format!("{order}{}{}", self.kind(), self.size())
    }

    pub(crate) fn kind(self) -> TypeChar {
        DTYPES[self as usize].2
    }

    pub(super) fn size(self) -> usize {
        DTYPES[self as usize].3
    }

    pub(super) fn is_integer(self) -> bool {
        matches!(self.kind(), TypeChar::Int | TypeChar::Uint)
    }

    /// Fills `values` from items of this type, or says which of those a `T` cannot hold.
    pub(super) fn decode<T: Parse>(self, bytes: &[u8], values: &mut [T]) -> Result<(), String> {
        with_element!(self, |Source| decode::<Source, T>(bytes, values))
    }
}

impl Display for Dtype {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(DTYPES[*self as usize].1)
    }
}

/// An array's bytes, which are also the device's, as items.
pub(super) fn items<T: Element>(bytes: &[u8]) -> impl ExactSizeIterator<Item = T> {
    bytes.chunks_exact(const { T::TYPE.size() }).map(T::from_device_bytes)
}

pub(super) fn encode<T: Element>(values: impl IntoIterator<Item = T>, bytes: &mut [u8]) {
    let slots = bytes.chunks_exact_mut(const { T::TYPE.size() });
    slots.zip(values).for_each(|(slot, value)| value.to_device_bytes(slot));
}

fn decode<Source: Stored, T: Parse>(bytes: &[u8], values: &mut [T]) -> Result<(), String> {
    for (item, value) in items::<Source>(bytes).zip(values) {
        *value = item.read_as().map_err(|bad| bad.explain::<T>(format!("{item:?}").as_bytes()))?;
    }
    Ok(())
}

/// What an array can hold.
trait Stored: Element {
    fn read_as<T: Parse>(self) -> Result<T, BadNumber>;
}

impl Stored for bool {
    fn read_as<T: Parse>(self) -> Result<T, BadNumber> {
        Ok(T::from_small(self.into()))
    }
}

macro_rules! stored_numbers {
    ($convert:ident: $($number:ty),*) => {$(
        impl Stored for $number {
            #[inline]
            fn read_as<T: Parse>(self) -> Result<T, BadNumber> {
                T::$convert(self.into())
            }
        }
    )*};
}
stored_numbers!(from_whole: u8, u16, u32, u64, i8, i16, i32, i64);
stored_numbers!(from_real: f32, f64);

impl<Part: Stored> Stored for (Part, Part) {
    fn read_as<T: Parse>(self) -> Result<T, BadNumber> {
        match T::TAKES_COMPLEX {
            true => Ok(self.0.read_as::<T>()?.with_imaginary(self.1.read_as()?)),
            false => Err(BadNumber::OutOfRange),
        }
    }
}
