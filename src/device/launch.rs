//! What crosses into a kernel. The build script implements these traits for what `cl/` declares.

use std::ptr;

use opencl3::error_codes::ClError;
use opencl3::kernel::{Kernel as ClKernel, set_kernel_arg};
use smallvec::SmallVec;

use super::{Buffer, Call, Context, Footprint};
use crate::closure::Closure;
use crate::element::Type;
use crate::{Error, Result};

#[cfg(target_endian = "big")]
compile_error!("scalar arguments are passed as the low bytes of a little-endian word");

/// The arguments of one launch, in order.
#[derive(Clone, Default)]
pub(crate) struct Arguments(SmallVec<[Word; 24]>);

#[derive(Clone)]
enum Word {
    Scalar { bits: u64, size: usize },
    Pointer(Option<Buffer<u8>>),
}

/// What a closure's [`Table`](crate::closure::Table) is. Its buffers count as shared while it lives.
pub(crate) struct TableArguments {
    pub ctx: Context,
    pub arguments: Arguments,
}

/// A value that stands for one or more consecutive parameters of a kernel.
pub(crate) trait Argument {
    fn push_to(&self, list: &mut Arguments);
}

/// A launch of one kernel, with a field for each of its parameters.
pub(crate) trait Kernel {
    const NAME: &'static str;
    fn push_to(&self, list: &mut Arguments, captures: &Arguments);
}

/// A struct that only kernels read: some words beside one value.
pub(crate) trait Record: Sized {
    const WORDS: usize;

    /// Its size, around a value of this type or around none.
    fn bytes(value: Option<Type>) -> u64 {
        let (size, align) = value.map_or((0, 1), |ty| (ty.size(), ty.align()));
        (size + 4 * Self::WORDS).next_multiple_of(align.max(4)) as u64
    }

    fn allocate(ctx: &Context, value: Option<Type>, len: u32) -> Result<Buffer<Self>> {
        Ok(ctx.allocate::<u8>(u64::from(len) * Self::bytes(value))?.cast())
    }
}

impl Arguments {
    pub fn push(&mut self, argument: &impl Argument) {
        argument.push_to(self);
    }

    fn push_bits(&mut self, bits: u64, size: usize) {
        self.0.push(Word::Scalar { bits, size });
    }

    /// Appends what a closure captured: its values, then its tables.
    pub(super) fn push_captures(&mut self, ctx: &Context, closure: &Closure) -> Result<()> {
        closure.ensure_within_limits()?;
        for (scalar, bits) in closure.captures() {
            self.push_bits(*bits, scalar.size());
        }
        let tables = closure.tables().iter();
        for table in tables.filter_map(|table| table.downcast_ref::<TableArguments>()) {
            ctx.ensure_same(&table.ctx, "lookup")?;
            self.push(&table.arguments);
        }
        Ok(())
    }

    /// Fails if the device cannot give one kernel all of these. Only closures can bring that about.
    pub(super) fn ensure_fit(&self, ctx: &Context) -> Result<()> {
        let sizes = self.0.iter().map(|word| match word {
            Word::Scalar { size, .. } => *size,
            Word::Pointer(_) => size_of::<u64>(),
        });
        let bytes = sizes.fold(0_usize, |offset, size| offset.next_multiple_of(size) + size);
        let limit = ctx.device().argument_bytes;
        if bytes <= limit {
            return Ok(());
        }
        let reason = format!(
            "with its captures and lookups, a kernel needs at least {bytes} bytes of \
             arguments, and the device allows {limit}"
        );
        Err(Error::invalid("closure", reason))
    }

    /// The bytes of each array.
    fn arrays(&self) -> impl Iterator<Item = u64> {
        self.0.iter().filter_map(|word| match word {
            Word::Scalar { .. } => None,
            Word::Pointer(buffer) => Some(buffer.bytes()),
        })
    }

    pub(super) fn largest_array(&self) -> u64 {
        self.arrays().max().unwrap_or(0)
    }

    pub(super) fn set_on(&self, kernel: &ClKernel) -> Result<()> {
        for (index, word) in (0..).zip(&self.0) {
            let set = match word {
                // SAFETY: the driver copies `size` bytes, at most the eight of `bits`. It takes them
                // for no handle, since a list has exactly its kernel's parameters.
                Word::Scalar { bits, size } => unsafe {
                    set_kernel_arg(kernel.get(), index, *size, ptr::from_ref(bits).cast())
                        .map_err(ClError)
                },
                // SAFETY: the handle is null, or that of a buffer which this list keeps alive.
                Word::Pointer(buffer) => unsafe {
                    kernel.set_arg(index, &buffer.as_ref().map_or(ptr::null_mut(), Buffer::handle))
                },
            };
            set.call("clSetKernelArg")?;
        }
        Ok(())
    }
}

impl Footprint for Arguments {
    fn bytes(&self) -> u64 {
        self.arrays().sum()
    }
}

impl Argument for Arguments {
    fn push_to(&self, list: &mut Arguments) {
        list.0.extend(self.0.iter().cloned());
    }
}

/// A `uint`.
impl Argument for u32 {
    fn push_to(&self, list: &mut Arguments) {
        list.push_bits((*self).into(), 4);
    }
}

/// A `ulong`.
impl Argument for u64 {
    fn push_to(&self, list: &mut Arguments) {
        list.push_bits(*self, 8);
    }
}

/// A `Bool`.
impl Argument for bool {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&u32::from(*self));
    }
}

/// A global pointer.
impl<T> Argument for Buffer<T> {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&Some(self));
    }
}

/// A global pointer that may be null.
impl<T> Argument for Option<&Buffer<T>> {
    fn push_to(&self, list: &mut Arguments) {
        list.0.push(Word::Pointer(self.map(Buffer::cast)));
    }
}

impl<T: Argument> Argument for &T {
    fn push_to(&self, list: &mut Arguments) {
        list.push(*self);
    }
}
