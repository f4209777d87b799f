//! What `convert` and `info` need from the types that a file can choose.

use sparsecl::io::FileElement;

pub trait FileValue: FileElement + PartialOrd {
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
