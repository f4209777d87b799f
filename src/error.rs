//! The one error type.

use std::path::PathBuf;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What was asked, and what was in the way. A failed operation leaves its operands and
/// the context usable.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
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
    TooLarge {
        /// The quantity.
        what: &'static str,
        /// Its value.
        size: u128,
    },

    /// A file could not be read.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        cause: std::io::Error,
    },

    /// A file's text is not valid.
    #[error("{}, line {line}: {reason}", path.display())]
    Parse {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1.
        line: u64,
        /// What is wrong there.
        reason: String,
    },
}
