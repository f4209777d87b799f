//! Types as data, with their OpenCL C names and layouts.

use smallvec::{SmallVec, smallvec};

/// A type that one device register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Scalar {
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
}

impl Scalar {
    /// The size in bytes, which is also the alignment.
    pub const fn size(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// The size in bits.
    pub const fn bits(self) -> u32 {
        8 * self.size() as u32
    }

    /// Whether this is `f32` or `f64`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The unsigned integer of the same size.
    pub const fn unsigned(self) -> Self {
        match self.size() {
            1 => Self::U8,
            2 => Self::U16,
            4 => Self::U32,
            _ => Self::U64,
        }
    }

    /// The least value of an integer.
    pub const fn least(self) -> i128 {
        if self.is_signed() { -self.greatest() - 1 } else { 0 }
    }

    /// The greatest value of an integer.
    pub const fn greatest(self) -> i128 {
        (1 << (self.bits() - self.is_signed() as u32)) - 1
    }

    /// The OpenCL C type. C's `bool` may not appear in buffers or arguments, so ours is a byte, 0 or 1.
    pub const fn c_name(self) -> &'static str {
        match self {
            Self::Bool | Self::U8 => "uchar",
            Self::U16 => "ushort",
            Self::U32 => "uint",
            Self::U64 => "ulong",
            Self::I8 => "char",
            Self::I16 => "short",
            Self::I32 => "int",
            Self::I64 => "long",
            Self::F32 => "float",
            Self::F64 => "double",
        }
    }
}

/// The type of a [`Value`](super::Value). On the device a tuple is a C struct with the fields
/// `f0`, `f1`, …, a struct is the tuple of its fields, and an `Option` is that of a flag and a payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Type {
    Scalar(Scalar),
    Tuple(&'static [Type]),
    /// The fields as declared, and their names, which a tuple struct lacks. Only the host sees names.
    Struct(&'static [Type], &'static [&'static str]),
    Option(&'static Type),
}

impl Type {
    const FLAG: Self = Self::Scalar(Scalar::Bool);

    const fn field(self, index: usize) -> Option<Self> {
        match self {
            Self::Tuple(fields) | Self::Struct(fields, _) if index < fields.len() => {
                Some(fields[index])
            }
            Self::Option(_) if index == 0 => Some(Self::FLAG),
            Self::Option(payload) if index == 1 => Some(*payload),
            _ => None,
        }
    }

    /// The members of the C struct; none for a scalar.
    pub fn fields(self) -> impl Iterator<Item = Self> {
        (0..).map_while(move |index| self.field(index))
    }

    /// The names of a struct's fields.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Struct(_, names) => names,
            _ => &[],
        }
    }

    /// The alignment in device memory.
    pub const fn align(self) -> usize {
        if let Self::Scalar(scalar) = self {
            return scalar.size();
        }
        let (mut widest, mut index) = (1, 0);
        while let Some(field) = self.field(index) {
            let own = field.align(); // Once, or nested tuples would take exponential time.
            if own > widest {
                widest = own;
            }
            index += 1;
        }
        widest
    }

    /// The byte offset of a field; for an index past the last, the size of the struct.
    pub const fn offset_of(self, wanted: usize) -> usize {
        let (mut offset, mut index) = (0_usize, 0);
        while let Some(field) = self.field(index) {
            offset = offset.next_multiple_of(field.align());
            if index == wanted {
                return offset;
            }
            offset += field.size();
            index += 1;
        }
        offset.next_multiple_of(self.align())
    }

    /// The byte offset of each `bool`.
    pub(crate) fn offsets_of_bools(self) -> Vec<usize> {
        let within = |(index, field): (usize, Self)| {
            (field.offsets_of_bools().into_iter()).map(move |at| self.offset_of(index) + at)
        };
        match self {
            Self::Scalar(Scalar::Bool) => vec![0],
            _ => self.fields().enumerate().flat_map(within).collect(),
        }
    }

    /// The size in device memory, padding included.
    pub const fn size(self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Tuple([]) | Self::Struct([], _) => 1, // C has no empty struct.
            _ => self.offset_of(usize::MAX),
        }
    }

    /// The scalars that make up the type, depth first.
    pub fn leaves(self) -> SmallVec<[Scalar; 16]> {
        match self {
            Self::Scalar(scalar) => smallvec![scalar],
            _ => self.fields().flat_map(Self::leaves).collect(),
        }
    }

    /// The OpenCL C type, such as `float` or `tuple2_uint_float`.
    pub fn c_name(self) -> String {
        let head = match self {
            Self::Scalar(scalar) => return scalar.c_name().into(),
            _ => format!("tuple{}", self.fields().count()),
        };
        self.fields().fold(head, |name, field| name + "_" + &field.c_name())
    }

    /// Appends to `source` each `typedef` that the type needs and `source` lacks.
    pub fn declare(self, source: &mut String) {
        if matches!(self, Self::Scalar(_)) {
            return;
        }
        let mut members = String::new();
        for (index, field) in self.fields().enumerate() {
            field.declare(source);
            members += &format!(" {} f{index};", field.c_name());
        }
        if members.is_empty() {
            members += " uchar unit;"; // C has no empty struct.
        }
        let typedef = format!("typedef struct {{{members} }} {};\n", self.c_name());
        if !source.contains(&typedef) {
            *source += &typedef;
        }
    }
}
