//! The reasons for which a closure can fail.

use crate::{Error, Result};

/// Why a closure would have panicked in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum ClosureFault {
    /// An integer was divided by zero, for a quotient or a remainder.
    #[error("integer division by zero")]
    DivisionByZero = 1,
    /// The least value of a signed integer type was divided by -1.
    #[error("integer division overflowed")]
    DivisionOverflow,
    /// `unwrap` or `expect` was called on `None`.
    #[error("`unwrap` or `expect` was called on `None`")]
    UnwrapNone,
    /// `clamp` was given a minimum above its maximum, or a NaN bound.
    #[error("the bounds of `clamp` are out of order or NaN")]
    ClampBounds,
    /// `panic!` or `unreachable!` was reached, or an `assert!` did not hold.
    #[error("`panic!`, `unreachable!` or a failed `assert!` was reached")]
    Panic,
}

impl ClosureFault {
    /// Fails with the fault for which a kernel reports `code`. Zero stands for none.
    pub(crate) fn raise(code: u32) -> Result<()> {
        use ClosureFault::*;
        [
            DivisionByZero,
            DivisionOverflow,
            UnwrapNone,
            ClampBounds,
            Panic,
        ]
        .into_iter()
        .find(|&fault| fault as u32 == code)
        .map_or(Ok(()), |fault| Err(Error::Closure { fault }))
    }
}
