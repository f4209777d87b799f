//! Arrays of optional values, with the element type held as data.

use std::sync::Arc;

use super::{Form, Spare};
use crate::cl::prelude::operand;
use crate::closure::{Table, TableLayout};
use crate::device::{Argument, Arguments, Buffer, Context, Footprint, TableArguments};
use crate::element::Type;
use crate::{Element, Result, Value};

/// An array of elements.
#[derive(Clone)]
pub(crate) struct Values {
    pub ty: Type,
    /// A pattern has no array: each of its values is `true`.
    pub array: Option<Buffer<u8>>,
}

impl Values {
    pub const PATTERN: Self = Self { ty: bool::TYPE, array: None };

    pub fn of<T: Element>(array: &Buffer<T>) -> Self {
        Self { ty: T::TYPE, array: Some(array.cast()) }
    }

    pub fn allocate(ctx: &Context, ty: Type, len: impl Into<u64>) -> Result<Self> {
        let array = Some(ctx.allocate(len.into().max(1) * ty.size() as u64)?);
        Ok(Self { ty, array })
    }

    /// Room for `len` values of a stored type; none for a pattern, which has no such type.
    pub fn allocate_stored(ctx: &Context, ty: Option<Type>, len: impl Into<u64>) -> Result<Self> {
        ty.map_or(Ok(Self::PATTERN), |ty| Self::allocate(ctx, ty, len))
    }

    /// The type of the array, if there is one.
    pub fn stored_type(&self) -> Option<Type> {
        self.array.is_some().then_some(self.ty)
    }

    /// Room for `len` values like these; none for a pattern.
    pub fn allocate_like(&self, ctx: &Context, len: impl Into<u64>) -> Result<Self> {
        Self::allocate_stored(ctx, self.stored_type(), len)
    }

    /// The array, which for a pattern of `len` values is made now.
    pub fn to_array<T: Element>(&self, ctx: &Context, len: u32) -> Result<Buffer<T>> {
        (self.array.as_ref()).map_or_else(|| ctx.repeat(1, len), |array| Ok(array.cast()))
    }

    /// The same `len` values in an array, even if these are a pattern.
    pub fn stored(&self, ctx: &Context, len: u32) -> Result<Self> {
        Ok(Self { ty: self.ty, array: Some(self.to_array(ctx, len)?) })
    }

    pub fn download<T: Element>(&self, ctx: &Context, len: u32) -> Result<Vec<T>> {
        match &self.array {
            Some(array) => ctx.download(&array.cast(), len as usize),
            None => Ok(vec![T::from_device_bytes(&[1]); len as usize]),
        }
    }

    /// The array, if nothing else shares it. Ask before making any copy of `self`.
    pub fn spare(&self) -> Spare {
        Spare { values: self.array.as_ref().filter(|a| a.is_unshared()).cloned(), flags: None }
    }

    /// The stored type for kernels that only move values. Scalars of one size then share a program.
    pub fn moved_type(&self) -> Option<Type> {
        self.stored_type().map(|ty| match ty {
            Type::Scalar(scalar) => Type::Scalar(scalar.unsigned()),
            composite => composite,
        })
    }
}

impl Footprint for Values {
    fn bytes(&self) -> u64 {
        self.array.bytes()
    }
}

impl Argument for Values {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&self.array.as_ref());
    }
}

impl Argument for Option<&Values> {
    fn push_to(&self, list: &mut Arguments) {
        list.push(self.unwrap_or(&Values::PATTERN));
    }
}

/// Values beside their indices, which rise within a vector or a line.
#[derive(Clone)]
pub(crate) struct Entries {
    pub count: u32,
    pub indices: Buffer<u32>,
    pub values: Values,
}

impl Entries {
    /// Room for `count` entries, with values of type `ty` unless they are a pattern.
    pub fn allocate(ctx: &Context, ty: Option<Type>, count: u32) -> Result<Self> {
        let values = Values::allocate_stored(ctx, ty, count)?;
        Ok(Self { count, indices: ctx.allocate(count)?, values })
    }

    pub fn empty(ctx: &Context, ty: Type) -> Result<Self> {
        Self::allocate(ctx, Some(ty), 0)
    }

    /// The indices, as values.
    pub fn positions(&self) -> Cells {
        Cells::full(self.count, Values::of(&self.indices))
    }

    pub fn with_values(&self, values: Values) -> Self {
        Self { values, ..self.clone() }
    }
}

impl Argument for Entries {
    fn push_to(&self, list: &mut Arguments) {
        let Self { count, indices, values } = self;
        list.push(&operand::Entries { count: *count, indices, values });
    }
}

/// A value, or its absence, at each of `len` positions.
#[derive(Clone)]
pub(crate) struct Cells {
    pub len: u32,
    /// How many are present.
    pub count: u32,
    pub values: Values,
    /// Says which are present unless all are, and is then kept only to be written again.
    pub flags: Option<Buffer<bool>>,
}

impl Cells {
    pub const fn full(len: u32, values: Values) -> Self {
        Self { len, count: len, values, flags: None }
    }

    /// A pattern whose count is not known yet. Until it is set, the flags are taken to have gaps.
    pub fn uncounted(len: u32, flags: Buffer<bool>) -> Self {
        Self { len, count: 0, values: Values::PATTERN, flags: Some(flags) }
    }

    /// Which cells are present, or `None` if all are.
    pub fn present(&self) -> Option<&Buffer<bool>> {
        self.flags.as_ref().filter(|_| self.count < self.len)
    }

    /// The arrays that nothing else shares. Ask before making any copy of `self`.
    pub fn spare(&self) -> Spare {
        let flags = self.flags.as_ref().filter(|flags| flags.is_unshared()).cloned();
        Spare { flags, ..self.values.spare() }
    }
}

impl Argument for Cells {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&operand::Cells { len: self.len, present: self.present(), values: &self.values });
    }
}

/// The entries of a vector, or of all the lines of a matrix.
#[derive(Clone)]
pub(crate) enum Slots {
    Sparse(Entries),
    Dense(Cells),
}

impl Slots {
    /// Stands for an operand that a kernel does not read.
    pub const NONE: Self = Self::Dense(Cells::full(0, Values::PATTERN));

    /// How many entries are present.
    pub fn count(&self) -> u32 {
        match self {
            Self::Sparse(entries) => entries.count,
            Self::Dense(cells) => cells.count,
        }
    }

    /// How many values are held, present or not.
    pub fn len(&self) -> u32 {
        match self {
            Self::Sparse(entries) => entries.count,
            Self::Dense(cells) => cells.len,
        }
    }

    /// A cell for each value that is held, without the indices.
    pub fn held(&self) -> Cells {
        match self {
            Self::Sparse(entries) => Cells::full(entries.count, entries.values.clone()),
            Self::Dense(cells) => cells.clone(),
        }
    }

    /// The size of the data, which unlike its footprint depends on nothing else.
    pub fn data_bytes(&self) -> u64 {
        let each = self.stored_type().map_or(0, Type::size)
            + self.indices().map_or(0, |_| size_of::<u32>());
        u64::from(self.len()) * each as u64
    }

    pub fn values(&self) -> &Values {
        match self {
            Self::Sparse(entries) => &entries.values,
            Self::Dense(cells) => &cells.values,
        }
    }

    pub fn stored_type(&self) -> Option<Type> {
        self.values().stored_type()
    }

    pub fn indices(&self) -> Option<&Buffer<u32>> {
        match self {
            Self::Sparse(entries) => Some(&entries.indices),
            Self::Dense(_) => None,
        }
    }

    pub fn present(&self) -> Option<&Buffer<bool>> {
        match self {
            Self::Sparse(_) => None,
            Self::Dense(cells) => cells.present(),
        }
    }

    pub fn form(&self) -> Form {
        match self {
            Self::Sparse(_) => Form::Sparse,
            Self::Dense(cells) if cells.present().is_some() => Form::Bitmap,
            Self::Dense(_) => Form::Full,
        }
    }

    /// Whether the two are known to be present at the same slots, by sharing the array that says so.
    pub fn shares_structure(&self, other: &Self) -> bool {
        match (self.indices(), other.indices(), self.present(), other.present()) {
            (Some(own), Some(other), ..) => own.is(other),
            (.., Some(own), Some(other)) => own.is(other),
            _ => false,
        }
    }

    /// These for a closure to read: by index if it `looks_up`, and else by slot, with no check.
    pub fn table(&self, ctx: &Context, looks_up: bool) -> (Table, TableLayout) {
        let (indices, flags) = (self.indices().filter(|_| looks_up), self.present());
        let (values, mut arguments) = (self.values().array.as_ref(), Arguments::default());
        looks_up.then(|| arguments.push(&self.len()));
        indices.inspect(|array| arguments.push(array));
        flags.inspect(|array| arguments.push(array));
        values.inspect(|array| arguments.push(array));
        let layout = TableLayout {
            element: self.values().ty,
            has_count: looks_up,
            has_indices: indices.is_some(),
            has_flags: flags.is_some(),
            has_values: values.is_some(),
        };
        (Arc::new(TableArguments { ctx: ctx.clone(), arguments }), layout)
    }

    /// The same positions with other values.
    pub fn with_values(&self, values: Values) -> Self {
        match self {
            Self::Sparse(entries) => Self::Sparse(entries.with_values(values)),
            Self::Dense(cells) => Self::Dense(Cells { values, ..cells.clone() }),
        }
    }
}

impl Argument for Slots {
    fn push_to(&self, list: &mut Arguments) {
        let (indices, present, values) = (self.indices(), self.present(), self.values());
        list.push(&operand::Slots { count: self.len(), indices, present, values });
    }
}

impl Footprint for Slots {
    fn bytes(&self) -> u64 {
        let structure = match self {
            Self::Sparse(entries) => entries.indices.bytes(),
            Self::Dense(cells) => cells.flags.bytes(),
        };
        structure + self.values().bytes()
    }
}
