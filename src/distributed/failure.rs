//! An error as bytes, so that every process can return the same one.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use crate::{ClosureFault, Error};

/// Part of an error.
trait Field: Sized {
    fn put(&self, bytes: &mut Vec<u8>);
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

macro_rules! integer_fields {
    ($($integer:ty),*) => {$(
        impl Field for $integer {
            fn put(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self::from_le_bytes(bytes.split_off(..size_of::<Self>())?.try_into().ok()?))
            }
        }
    )*};
}
integer_fields!(u8, i32, u64, usize, u128);

impl<A: Field, B: Field> Field for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

impl<T: Field> Field for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        (0..usize::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

impl Field for String {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.as_bytes().to_vec().put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Vec::take(bytes)?).ok()
    }
}

impl Field for &'static str {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.to_string().put(bytes);
    }

    /// Each is a literal of the program, so there are only so many to keep.
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let text = String::take(bytes)?;
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let text = kept.get(&*text).copied().unwrap_or_else(|| text.leak());
        kept.insert(text);
        Some(text)
    }
}

impl Field for PathBuf {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.display().to_string().put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        String::take(bytes).map(Self::from)
    }
}

impl Field for ClosureFault {
    fn put(&self, bytes: &mut Vec<u8>) {
        (*self as u8).put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        match Self::raise(u8::take(bytes)?.into()) {
            Err(Error::Closure { fault }) => Some(fault),
            _ => None,
        }
    }
}

impl Field for io::Error {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.raw_os_error().unwrap_or(0), (self.kind() as u8, self.to_string())).put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        use ErrorKind::*;
        let (code, (kind, message)): (i32, (u8, String)) = Field::take(bytes)?;
        let kinds = [InvalidData, InvalidInput, UnexpectedEof, OutOfMemory, WriteZero, BrokenPipe];
        let kind = kinds.into_iter().find(|known| *known as u8 == kind).unwrap_or(Other);
        Some(if code == 0 { Self::new(kind, message) } else { Self::from_raw_os_error(code) })
    }
}

macro_rules! variants {
    ($($variant:ident { $($field:ident),* }),* $(,)?) => {
        pub(super) fn encode(error: &Error) -> Vec<u8> {
            let mut bytes = Vec::new();
            match error {$(
                Error::$variant { $($field),* } => {
                    stringify!($variant).put(&mut bytes);
                    $($field.put(&mut bytes);)*
                }
            )*}
            bytes
        }

        fn take(bytes: &mut &[u8]) -> Option<Error> {
            match &*String::take(bytes)? {
                $(stringify!($variant) => Some(Error::$variant { $($field: Field::take(bytes)?),* }),)*
                _ => None,
            }
        }
    };
}

variants! {
    NoDevice { missing, advice },
    UnknownDevice { wanted, available },
    NoF64 { device },
    OutOfMemory { needed, in_use, limit, largest_allocation },
    OutOfHostMemory { needed },
    Build { log },
    Driver { call, code },
    Closure { fault },
    Overflow { ty },
    ShapeMismatch { operation, expected, left, right },
    NotSquare { operation, shape },
    NegativeCycle { from },
    IndexOutOfRange { index, shape },
    DuplicateEntry { index },
    ContextMismatch { operation },
    Forked {},
    InvalidArgument { name, reason },
    TooLarge { what, size },
    Io { path, cause },
    Parse { path, line, reason },
    InvalidFile { path, reason },
}

pub(super) fn decode(mut bytes: &[u8]) -> Error {
    take(&mut bytes).unwrap_or(Error::invalid("cluster", "its processes run different programs"))
}
