//! The one error type.

use std::path::PathBuf;

use opencl3::error_codes::error_text;

use crate::ClosureFault;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What was asked, and what was in the way. A failed operation leaves its operands and
/// the context usable.
///
/// Most variants may gain fields, so match them with `..`. `InvalidArgument`, `NotSquare` and
/// `ShapeMismatch` will not, so that your own algorithms can return them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system has no OpenCL device.
    #[error(
        "no OpenCL {missing} was found; install your GPU's driver or, to run on the CPU, {advice}"
    )]
    #[non_exhaustive]
    NoDevice {
        /// `"library"`, `"platform"` or `"device"`.
        missing: &'static str,
        /// What to install on this system.
        advice: &'static str,
    },

    /// No device has the index or the name that was asked for.
    #[error("no OpenCL device matches {wanted:?}; counting from 0, there are {available:?}")]
    #[non_exhaustive]
    UnknownDevice {
        /// The index or part of a name.
        wanted: String,
        /// The name of each device.
        available: Vec<String>,
    },

    /// `f64` was used on a device that lacks it.
    #[error("{device} does not support f64; use f32 or another device")]
    #[non_exhaustive]
    NoF64 {
        /// The device's name.
        device: String,
    },

    /// A buffer did not fit, even after pooled and cached memory had been given up.
    #[error(
        "out of device memory: {needed} bytes are needed, {in_use} of {limit} are in use, \
         and one buffer may have {largest_allocation}"
    )]
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the buffer.
        needed: u64,
        /// What the context held.
        in_use: u64,
        /// The context's memory limit.
        limit: u64,
        /// The device's limit for one buffer.
        largest_allocation: u64,
    },

    /// The host could not allocate an array.
    #[error("out of host memory: {needed} more bytes are needed")]
    #[non_exhaustive]
    OutOfHostMemory {
        /// The size of the array.
        needed: u64,
    },

    /// The device's compiler refused a program.
    #[error("the OpenCL compiler refused a program:\n{log}")]
    #[non_exhaustive]
    Build {
        /// The compiler's messages.
        log: String,
    },

    /// The OpenCL driver reported an error.
    #[error("{call} failed with {} ({code})", error_text(*code))]
    #[non_exhaustive]
    Driver {
        /// The function or the kernel that failed.
        call: &'static str,
        /// Its OpenCL error code.
        code: i32,
    },

    /// A closure met arguments on which Rust would have panicked.
    #[error("a closure failed on the device: {fault}")]
    #[non_exhaustive]
    Closure {
        /// The cause.
        fault: ClosureFault,
    },

    /// An exact result does not fit its integer type: that of an aggregate, of a product under a
    /// stock semiring, or of a closure's `strict_add`, `strict_sub` or `strict_mul`.
    #[error("an integer overflowed: the exact result does not fit in {ty}")]
    #[non_exhaustive]
    Overflow {
        /// The type, such as `u16`.
        ty: &'static str,
    },

    /// The operands' shapes do not go together. A vector counts as n×1, or as 1×n left of a matrix.
    #[error(
        "{operation} needs {expected}, but the shapes are {}×{} and {}×{}",
        left.0, left.1, right.0, right.1
    )]
    ShapeMismatch {
        /// The operation.
        operation: &'static str,
        /// What it needs.
        expected: &'static str,
        /// The shape of the left operand, or of the result.
        left: (usize, usize),
        /// The shape of the right operand, the mask or the target.
        right: (usize, usize),
    },

    /// A graph's matrix is not square.
    #[error("{operation} needs a square matrix, not one of {}×{}", shape.0, shape.1)]
    NotSquare {
        /// The operation.
        operation: &'static str,
        /// The matrix's shape.
        shape: (usize, usize),
    },

    /// Paths have no least length.
    #[error("a cycle of negative weight can be reached from vertex {from}")]
    #[non_exhaustive]
    NegativeCycle {
        /// The source of the search.
        from: usize,
    },

    /// A position lies outside a shape. A vector counts as n×1.
    #[error("position {index:?} is out of range for the shape {}×{}", shape.0, shape.1)]
    #[non_exhaustive]
    IndexOutOfRange {
        /// The row and column.
        index: (usize, usize),
        /// The numbers of rows and columns.
        shape: (usize, usize),
    },

    /// A position was given twice, with no closure to combine its values. A vector counts as n×1.
    #[error("position {index:?} is given more than once; a `_with` constructor combines repeats")]
    #[non_exhaustive]
    DuplicateEntry {
        /// The row and column.
        index: (usize, usize),
    },

    /// The operands live in different contexts.
    #[error("the operands of {operation} belong to different contexts")]
    #[non_exhaustive]
    ContextMismatch {
        /// The operation.
        operation: &'static str,
    },

    /// The process was forked from one that had loaded OpenCL, whose drivers do not survive that.
    #[error(
        "OpenCL cannot be used in a forked child; fork before its first use, or run a new program"
    )]
    #[non_exhaustive]
    Forked,

    /// An argument or a setting has a value that makes no sense.
    #[error("invalid {name}: {reason}")]
    InvalidArgument {
        /// The argument or setting.
        name: &'static str,
        /// What is wrong with its value.
        reason: String,
    },

    /// A dimension or a number of entries does not fit in 32 bits.
    #[error("{what} is {size}, above the limit of {}", u32::MAX)]
    #[non_exhaustive]
    TooLarge {
        /// The quantity.
        what: &'static str,
        /// Its value.
        size: u128,
    },

    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        cause: std::io::Error,
    },

    /// A file's text is not valid.
    #[error("{}, line {line}: {reason}", path.display())]
    #[non_exhaustive]
    Parse {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1.
        line: u64,
        /// What is wrong there.
        reason: String,
    },

    /// Each line of a file is valid, but together they are not.
    #[error("{}: {reason}", path.display())]
    #[non_exhaustive]
    InvalidFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
}

impl Error {
    pub(crate) fn invalid(name: &'static str, reason: impl Into<String>) -> Self {
        Self::InvalidArgument { name, reason: reason.into() }
    }
}
