//! The reasons for which a closure can fail.

use crate::element::Scalar;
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

/// The code that a kernel reports. Of several, the highest is kept. Those of overflows are the
/// highest, since a wrapped value may go on to cause other faults.
pub(super) struct Fault(pub u32);

const INTEGERS: [(Scalar, &str); 8] = [
    (Scalar::U8, "u8"),
    (Scalar::U16, "u16"),
    (Scalar::U32, "u32"),
    (Scalar::U64, "u64"),
    (Scalar::I8, "i8"),
    (Scalar::I16, "i16"),
    (Scalar::I32, "i32"),
    (Scalar::I64, "i64"),
];

impl Fault {
    pub fn overflow(integer: Scalar) -> Self {
        Self(0x100 + integer as u32)
    }
}

impl From<ClosureFault> for Fault {
    fn from(fault: ClosureFault) -> Self {
        Self(fault as u32)
    }
}

impl ClosureFault {
    /// Fails with the fault for which a kernel reports `code`. Zero stands for none.
    pub(crate) fn raise(code: u32) -> Result<()> {
        use ClosureFault::*;
        if let Some((_, ty)) = INTEGERS.iter().find(|it| Fault::overflow(it.0).0 == code) {
            return Err(Error::Overflow { ty });
        }
        [DivisionByZero, DivisionOverflow, UnwrapNone, ClampBounds, Panic]
            .into_iter()
            .find(|&fault| fault as u32 == code)
            .map_or(Ok(()), |fault| Err(Error::Closure { fault }))
    }
}
