//! The aggregates of a vector that need no options.

use crate::{ClVector, Element, Number, Op, Result};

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
}

impl ClVector<bool> {
    shorthands! {
        "[(2, false), (7, true)]";
        any -> bool = "true";
        all -> bool = "false";
    }
}
