//! The aggregates of a vector that need no options.

use num_traits::{One, Zero};

use crate::element::methods::{FloatConstants, FloatMethods};
use crate::{ClVector, Element, Number, Op, Result, op};

impl<T: Element> ClVector<T> {
    /// Combines the present entries, in their order, with an associative closure.
    /// A vector with no entries gives `None`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 9, [(2, 4_u32), (7, 6)])?;
    /// assert_eq!(x.reduce(&op!(|p, q| p | q))?, Some(6));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn reduce(&self, f: &Op<(T, T), T>) -> Result<Option<T>> {
        self.entries().reduce(f)
    }
}

macro_rules! shorthands {
    ($pairs:literal; $($name:ident -> $result:ty = $example:literal;)*) => {$(
        #[doc = concat!(
            "[`", stringify!($name), "`](crate::Aggregate::", stringify!($name),
            ") of the present entries, or `None` if there are none."
        )]
        ///
        /// ```
        /// # use sparsecl::prelude::*;
        /// # let ctx = Context::new()?;
        #[doc = concat!("let x = ClVector::from_pairs(&ctx, 9, ", $pairs, ")?;")]
        #[doc = concat!("assert_eq!(x.", stringify!($name), "()?, Some(", $example, "));")]
        /// # Ok::<(), sparsecl::Error>(())
        /// ```
        pub fn $name(&self) -> Result<Option<$result>> {
            self.entries().$name()
        }
    )*};
}

impl<T: Number> ClVector<T> {
    shorthands! {
        "[(2, 5.0_f32), (7, 1.0)]";
        sum -> T = "6.0";
        product -> T = "5.0";
        min -> T = "1.0";
        max -> T = "5.0";
        mode -> T = "1.0";
        argmin -> u32 = "7";
        argmax -> u32 = "2";
        mean -> T::Real = "3.0";
        variance -> T::Real = "4.0";
        std_dev -> T::Real = "2.0";
    }

    /// The Euclidean length, which for no entries is 0. Squares beyond the type's range do no harm.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// assert_eq!(ClVector::from_pairs(&ctx, 9, [(2, 3e30_f32), (7, -4e30)])?.norm()?, 5e30);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn norm(&self) -> Result<T::Real> {
        let (values, zero, one) = (self.values()?.view(), T::Real::zero(), T::Real::one());
        let in_units = |unit: T::Real| {
            let scaled = op!(|value: T| value.cast::<T::Real>() / unit);
            let squares = values.map(&op!(|value| Some(scaled(value?) * scaled(value?))));
            Result::Ok(squares.entries().sum()?.unwrap_or(zero).sqrt())
        };
        let length = in_units(one)?;
        // From here on, the squares that vanish are beyond the last digit of their sum.
        let least = T::Real::epsilon() * T::Real::epsilon().sqrt();
        if length.is_nan() || (length.is_finite() && length >= least) {
            return Ok(length);
        }
        let sizes = values.map(&op!(|value: Option<T>| Some(value?.cast::<T::Real>().abs())));
        match sizes.entries().max()?.unwrap_or(zero) {
            greatest if greatest > zero && greatest.is_finite() => {
                Ok(greatest * in_units(greatest)?)
            }
            greatest => Ok(greatest),
        }
    }
}

impl ClVector<bool> {
    shorthands! {
        "[(2, false), (7, true)]";
        any -> bool = "true";
        all -> bool = "false";
    }
}
