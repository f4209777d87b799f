//! Arrays of optional values, with the element type held as data.

use crate::device::{Argument, Arguments, Buffer, Context, Footprint, Source};
use crate::element::{Scalar, Type};
use crate::{Element, Result, Value};

/// An array of elements.
#[derive(Clone)]
pub(crate) struct Values {
    pub ty: Type,
    /// A pattern has no array: each of its values is `true`.
    pub array: Option<Buffer<u8>>,
}

impl Values {
    pub const PATTERN: Self = Self {
        ty: bool::TYPE,
        array: None,
    };

    pub fn of<T: Element>(array: &Buffer<T>) -> Self {
        Self {
            ty: T::TYPE,
            array: Some(array.cast()),
        }
    }

    pub fn allocate(ctx: &Context, ty: Type, len: impl Into<u64>) -> Result<Self> {
        let array = Some(ctx.allocate(len.into().max(1) * ty.size() as u64)?);
        Ok(Self { ty, array })
    }

    /// The type of the array, if there is one.
    pub fn stored_type(&self) -> Option<Type> {
        self.array.is_some().then_some(self.ty)
    }

    /// Room for `len` values like these; none for a pattern.
    pub fn allocate_like(&self, ctx: &Context, len: impl Into<u64>) -> Result<Self> {
        match self.array {
            Some(_) => Self::allocate(ctx, self.ty, len),
            None => Ok(Self::PATTERN),
        }
    }

    /// The array, which for a pattern of `len` values is made now.
    pub fn to_array<T: Element>(&self, ctx: &Context, len: u32) -> Result<Buffer<T>> {
        (self.array.as_ref()).map_or_else(|| ctx.repeat(1, len), |array| Ok(array.cast()))
    }

    pub fn download<T: Element>(&self, ctx: &Context, len: u32) -> Result<Vec<T>> {
        match &self.array {
            Some(array) => ctx.download(&array.cast(), len as usize),
            None => Ok(vec![T::from_device_bytes(&[1]); len as usize]),
        }
    }

    /// The array, if nothing else shares it. Ask before making any copy of `self`.
    pub fn spare(&self) -> Spare {
        Spare {
            values: self.array.as_ref().filter(|a| a.is_unshared()).cloned(),
            flags: None,
        }
    }

    /// Declares these as the operand type `name`.
    pub fn declare<'a>(&self, name: &'static str, source: Source<'a>) -> Source<'a> {
        source.values(name, self.ty, self.array.is_some())
    }

    /// Declares these as `Value`, for kernels that only move them.
    /// Scalars of one size then share a program.
    pub fn declare_opaque<'a>(&self, source: Source<'a>) -> Source<'a> {
        let opaque = match self.ty {
            Type::Scalar(scalar) => Type::Scalar(match scalar.size() {
                1 => Scalar::U8,
                2 => Scalar::U16,
                4 => Scalar::U32,
                _ => Scalar::U64,
            }),
            composite => composite,
        };
        source.values("Value", opaque, self.array.is_some())
    }
}

impl Argument for Values {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&self.array);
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
    /// Room for `count` entries.
    pub fn allocate(ctx: &Context, like: &Values, count: u32) -> Result<Self> {
        Ok(Self {
            count,
            indices: ctx.allocate(count)?,
            values: like.allocate_like(ctx, count)?,
        })
    }

    pub fn empty(ctx: &Context, ty: Type) -> Result<Self> {
        Ok(Self {
            count: 0,
            indices: ctx.allocate(0_u32)?,
            values: Values::allocate(ctx, ty, 0_u32)?,
        })
    }

    /// The indices, as values.
    pub fn positions(&self) -> Cells {
        Cells::full(self.count, Values::of(&self.indices))
    }

    pub fn with_values(&self, values: Values) -> Self {
        Self {
            values,
            ..self.clone()
        }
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
    pub fn full(len: u32, values: Values) -> Self {
        Self {
            len,
            count: len,
            values,
            flags: None,
        }
    }

    /// A pattern whose count is not known yet. Until it is set, the flags are taken to have gaps.
    pub fn uncounted(len: u32, flags: Buffer<bool>) -> Self {
        Self {
            len,
            count: 0,
            values: Values::PATTERN,
            flags: Some(flags),
        }
    }

    /// Which cells are present, or `None` if all are.
    pub fn present(&self) -> Option<&Buffer<bool>> {
        self.flags.as_ref().filter(|_| self.count < self.len)
    }

    /// The arrays that nothing else shares. Ask before making any copy of `self`.
    pub fn spare(&self) -> Spare {
        Spare {
            flags: self.flags.as_ref().filter(|f| f.is_unshared()).cloned(),
            ..self.values.spare()
        }
    }
}

/// Arrays of an operation's target, which only its last command may overwrite, and only if that
/// cannot fail. Reading a count is a command too, which a driver may refuse.
#[derive(Default)]
pub(crate) struct Spare {
    pub values: Option<Buffer<u8>>,
    pub flags: Option<Buffer<bool>>,
}

impl Spare {
    /// Whether writing to these would overwrite `values`.
    pub fn holds(&self, values: &Values) -> bool {
        let arrays = self.values.as_ref().zip(values.array.as_ref());
        arrays.is_some_and(|(spare, array)| spare.is(array))
    }

    /// These, or none if they are `needed` as they are.
    pub fn unless(self, needed: bool) -> Self {
        if needed { Self::default() } else { self }
    }

    /// Cells to be written, in the spare arrays where those are large enough.
    /// `ty` is `None` for a pattern, and `count` is `None` if the kernel will tell.
    pub fn cells(
        self,
        ctx: &Context,
        ty: Option<Type>,
        len: u32,
        count: Option<u32>,
    ) -> Result<Cells> {
        let fits = |size: usize, bytes: u64| bytes >= u64::from(len) * size as u64;
        let values = match (ty, self.values) {
            (None, _) => Values::PATTERN,
            (Some(ty), Some(array)) if fits(ty.size(), array.bytes()) => Values {
                ty,
                array: Some(array),
            },
            (Some(ty), _) => Values::allocate(ctx, ty, len)?,
        };
        let mut flags = self.flags.filter(|flags| fits(1, flags.bytes()));
        if flags.is_none() && count != Some(len) {
            flags = Some(ctx.allocate(len)?);
        }
        Ok(Cells {
            len,
            count: count.unwrap_or(0),
            values,
            flags,
        })
    }
}

/// The `present` and `values` that a kernel writes.
impl Argument for Cells {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&(self.present(), &self.values));
    }
}

/// The entries of a vector, or of all the lines of a matrix.
#[derive(Clone)]
pub(crate) enum Slots {
    Sparse(Entries),
    Dense(Cells),
}

/// How a kernel finds an entry. `cl/operand.cl` has the same numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Full,
    Bitmap,
    Sparse,
    Aligned,
}

impl From<Form> for u32 {
    fn from(form: Form) -> Self {
        form as Self
    }
}

impl Slots {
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
        let each = self.values().stored_type().map_or(0, Type::size)
            + self.indices().map_or(0, |_| size_of::<u32>());
        u64::from(self.len()) * each as u64
    }

    pub fn values(&self) -> &Values {
        match self {
            Self::Sparse(entries) => &entries.values,
            Self::Dense(cells) => &cells.values,
        }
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
        match (
            self.indices(),
            other.indices(),
            self.present(),
            other.present(),
        ) {
            (Some(own), Some(other), ..) => own.is(other),
            (.., Some(own), Some(other)) => own.is(other),
            _ => false,
        }
    }

    /// The same positions with other values.
    pub fn with_values(&self, values: Values) -> Self {
        match self {
            Self::Sparse(entries) => Self::Sparse(entries.with_values(values)),
            Self::Dense(cells) => Self::Dense(Cells {
                values,
                ..cells.clone()
            }),
        }
    }
}

/// `SLOTS_PARAMS`.
impl Argument for Slots {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&(self.len(), self.indices(), self.present(), self.values()));
    }
}

impl Footprint for Slots {
    fn bytes(&self) -> u64 {
        let structure = match self {
            Self::Sparse(entries) => entries.indices.bytes(),
            Self::Dense(cells) => cells.flags.bytes(),
        };
        structure + self.values().array.bytes()
    }
}
