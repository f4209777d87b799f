//! How each element type is written. Users keep these files, so the spellings must never change.

use std::io::{self, Write};

/// What the writer needs from an element. It cannot be named outside the crate.
#[doc(hidden)]
pub trait Print: Copy {
    /// The banner's word for a file of these values.
    fn banner_field(values: impl Iterator<Item = Self>) -> &'static str;

    /// Writes a space before each number of the value.
    fn print_in_file(self, out: &mut impl Write) -> io::Result<()>;
}

/// The field of a file that lists only positions.
pub const PATTERN: &str = "pattern";

impl Print for bool {
    fn banner_field(mut values: impl Iterator<Item = Self>) -> &'static str {
        match values.all(|value| value) {
            true => PATTERN,
            false => "integer",
        }
    }

    fn print_in_file(self, out: &mut impl Write) -> io::Result<()> {
        u8::from(self).print_in_file(out)
    }
}

macro_rules! print_integers {
    ($($integer:ty),*) => {$(
        impl Print for $integer {
            /// SciPy reads `integer` as `i64`, and has its own word for what lies beyond.
            fn banner_field(mut values: impl Iterator<Item = Self>) -> &'static str {
                match values.all(|value| i128::from(value) <= i64::MAX.into()) {
                    true => "integer",
                    false => "unsigned-integer",
                }
            }

            fn print_in_file(self, out: &mut impl Write) -> io::Result<()> {
                write!(out, " {self}")
            }
        }
    )*};
}
print_integers!(u8, u16, u32, u64, i8, i16, i32, i64);

macro_rules! print_floats {
    ($($float:ty),*) => {$(
        impl Print for $float {
            fn banner_field(_: impl Iterator<Item = Self>) -> &'static str {
                "real"
            }

            fn print_in_file(self, out: &mut impl Write) -> io::Result<()> {
                print_real(self.into(), out)
            }
        }

        impl Print for ($float, $float) {
            fn banner_field(_: impl Iterator<Item = Self>) -> &'static str {
                "complex"
            }

            fn print_in_file(self, out: &mut impl Write) -> io::Result<()> {
                self.0.print_in_file(out)?;
                self.1.print_in_file(out)
            }
        }
    )*};
}
print_floats!(f32, f64);

/// The fewest digits that give this `f64` back. An `f32` is widened first, so that a reader of
/// either type gets its exact value.
fn print_real(value: f64, out: &mut impl Write) -> io::Result<()> {
    if value.is_nan() {
        out.write_all(b" nan")
    } else if value == 0.0 || (1e-5..1e16).contains(&value.abs()) {
        write!(out, " {value}")
    } else {
        write!(out, " {value:e}")
    }
}
