//! The values that a closure can take, capture, compute with and return.

use super::{Scalar, Type};

/// What a closure can work with: any [`Element`](super::Element), `usize`, `isize`, `()`,
/// and any `Option`, [`AtLeastOne`] or tuple of values.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used on the device",
    note = "closures work with `bool`, integers of up to 64 bits, floats, structs that derive `Element`, and `Option`s and tuples of these"
)]
pub trait Value: Copy + Send + Sync + 'static {
    #[doc(hidden)]
    const TYPE: Type;

    /// Gives `visit` the zero-extended bits of each scalar, in the order of [`Type::leaves`].
    #[doc(hidden)]
    fn visit_device_bits(self, visit: &mut impl FnMut(u64));
}

/// The operands at a position where at least one of the two is present.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtLeastOne<L, R> {
    /// Only the left operand is present.
    Left(L),
    /// Only the right operand is present.
    Right(R),
    /// Both operands are present.
    Both(L, R),
}

macro_rules! scalar_values {
    ($($rust:ty => $scalar:ident, $bits:expr;)*) => {$(
        impl Value for $rust {
            const TYPE: Type = Type::Scalar(Scalar::$scalar);

            #[inline]
            fn visit_device_bits(self, visit: &mut impl FnMut(u64)) {
                visit($bits(self).into());
            }
        }
    )*};
}
scalar_values! {
    bool => Bool, u8::from;
    u8 => U8, u8::from;
    u16 => U16, u16::from;
    u32 => U32, u32::from;
    u64 => U64, u64::from;
    i8 => I8, i8::cast_unsigned;
    i16 => I16, i16::cast_unsigned;
    i32 => I32, i32::cast_unsigned;
    i64 => I64, i64::cast_unsigned;
    f32 => F32, f32::to_bits;
    f64 => F64, f64::to_bits;
}
#[cfg(target_pointer_width = "64")]
scalar_values! {
    usize => U64, |value| value as u64;
    isize => I64, |value| value as u64;
}

impl Value for () {
    const TYPE: Type = Type::Tuple(&[]);

    fn visit_device_bits(self, _: &mut impl FnMut(u64)) {}
}

impl<T: Value> Value for Option<T> {
    const TYPE: Type = Type::Option(&T::TYPE);

    fn visit_device_bits(self, visit: &mut impl FnMut(u64)) {
        visit(self.is_some().into());
        match self {
            Some(value) => value.visit_device_bits(visit),
            None => T::TYPE.leaves().iter().for_each(|_| visit(0)),
        }
    }
}

impl<L: Value, R: Value> Value for AtLeastOne<L, R> {
    const TYPE: Type = <(Option<L>, Option<R>)>::TYPE;

    fn visit_device_bits(self, visit: &mut impl FnMut(u64)) {
        let sides = match self {
            Self::Left(left) => (Some(left), None),
            Self::Right(right) => (None, Some(right)),
            Self::Both(left, right) => (Some(left), Some(right)),
        };
        sides.visit_device_bits(visit);
    }
}

macro_rules! for_each_tuple {
    ($implement:ident) => {
        $implement!(0 A);
        $implement!(0 A, 1 B);
        $implement!(0 A, 1 B, 2 C);
        $implement!(0 A, 1 B, 2 C, 3 D);
        $implement!(0 A, 1 B, 2 C, 3 D, 4 E);
        $implement!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F);
        $implement!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G);
        $implement!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H);
    };
}
pub(super) use for_each_tuple;

macro_rules! tuple_value {
    ($($field:tt $name:ident),+) => {
        impl<$($name: Value),+> Value for ($($name,)+) {
            const TYPE: Type = Type::Tuple(&[$($name::TYPE),+]);

            fn visit_device_bits(self, visit: &mut impl FnMut(u64)) {
                $(self.$field.visit_device_bits(visit);)+
            }
        }
    };
}
for_each_tuple!(tuple_value);
