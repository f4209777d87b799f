//! What `convert` and `info` need from the types that a file can choose.

use sparsecl::io::{FileElement, Triplets};

pub trait FileValue: FileElement {
    /// What `info` calls the type.
    const KIND: &str;
    const IS_PATTERN: bool = false;
    const IS_COMPLEX: bool = false;

    /// Its real and imaginary parts, perhaps rounded.
    fn parts(self) -> (f64, f64);

    /// Whether it is the same as `other`. One NaN is the same as another.
    fn equals(self, other: Self) -> bool {
        self == other
    }

    /// Whether it is minus `other`.
    fn opposes(self, _other: Self) -> bool {
        false
    }

    fn conjugate(self) -> Self {
        self
    }

    /// Whether it is less than `other`, in a type that has an order.
    fn is_below(self, _other: Self) -> bool {
        false
    }
}

impl FileValue for bool {
    const KIND: &str = "pattern";
    const IS_PATTERN: bool = true;

    fn parts(self) -> (f64, f64) {
        (1.0, 0.0)
    }
}

macro_rules! integer_values {
    ($($integer:ty),*) => {$(
        impl FileValue for $integer {
            const KIND: &str = "integer";

            fn parts(self) -> (f64, f64) {
                (self as f64, 0.0)
            }

            fn opposes(self, other: Self) -> bool {
                self.checked_neg() == Some(other)
            }

            fn is_below(self, other: Self) -> bool {
                self < other
            }
        }
    )*};
}
integer_values!(u8, i64, u64);

impl FileValue for f64 {
    const KIND: &str = "real";

    fn parts(self) -> (f64, f64) {
        (self, 0.0)
    }

    fn equals(self, other: Self) -> bool {
        self == other || (self.is_nan() && other.is_nan())
    }

    fn opposes(self, other: Self) -> bool {
        self.equals(-other)
    }

    fn is_below(self, other: Self) -> bool {
        self < other
    }
}

impl FileValue for (f64, f64) {
    const KIND: &str = "complex";
    const IS_COMPLEX: bool = true;

    fn parts(self) -> (f64, f64) {
        self
    }

    fn equals(self, other: Self) -> bool {
        self.0.equals(other.0) && self.1.equals(other.1)
    }

    fn opposes(self, other: Self) -> bool {
        self.equals((-other.0, -other.1))
    }

    fn conjugate(self) -> Self {
        (self.0, -self.1)
    }
}

/// Evaluates `$body`, a `Result`, with `$name` as the `Triplets<T>` that an `AnyTriplets` holds.
macro_rules! with_triplets {
    ($any:expr, |$name:ident| $body:expr) => {{
        use sparsecl::io::AnyTriplets;
        match $any {
            AnyTriplets::Pattern($name) => $body,
            AnyTriplets::Integer($name) => $body,
            AnyTriplets::Unsigned($name) => $body,
            AnyTriplets::Real($name) => $body,
            AnyTriplets::Complex($name) => $body,
            _ => Err("this command does not know the type of the file's values".into()),
        }
    }};
}
pub(crate) use with_triplets;

/// The positions alone.
pub fn pattern_of<T>(triplets: Triplets<T>) -> Triplets<bool> {
    let entries = triplets.entries.into_iter();
    Triplets {
        shape: triplets.shape,
        entries: entries
            .map(|(row, column, _)| (row, column, true))
            .collect(),
    }
}
