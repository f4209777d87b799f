//! The typed handle that `op!` gives.

use super::Closure;
use super::link::Link;
use super::site::{Site, Tree};
use crate::element::Value;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// A closure that runs on the device, made by [`op!`](crate::op). `P` is the tuple of its
/// parameter types, and `R` is its result.
///
/// It is still a Rust closure, which the host and other `op!`s can call:
///
/// ```
/// use sparsecl::{Op, op};
///
/// fn scaled(factor: f32) -> Op<(f32,), f32> {
///     op!(|value| value * factor)
/// }
///
/// let double = scaled(2.0);
/// let lifted = op!(|value: Option<f32>| Some(double(value?)));
/// assert_eq!(double(4.0), 8.0);
/// assert_eq!(lifted(None), None);
/// ```
#[must_use]
pub struct Op<P: Parameters, R> {
    host: Arc<P::Function<R>>,
    closure: Closure,
    /// Holds `host` too, and is dropped after it, if no limit bounds the ops that it holds.
    link: Option<Arc<Link>>,
}

/// The tuples that can be an [`Op`]'s parameters: those of up to six values.
///
/// It is sealed. Code that is generic over ops needs it as a bound:
///
/// ```
/// struct Named<P: sparsecl::Parameters, R>(&'static str, sparsecl::Op<P, R>);
/// let Named(_, negate) = Named("negate", sparsecl::op!(|a: i32| -a));
/// assert_eq!(negate(2), -2);
/// ```
pub trait Parameters: Sealed {
    /// The Rust closure that takes these parameters.
    #[doc(hidden)]
    type Function<R>: ?Sized + Send + Sync;
}

pub trait Sealed {}

macro_rules! parameters {
    ($(($($name:ident),*))*) => {$(
        impl<$($name),*> Sealed for ($($name,)*) {}
        impl<$($name),*> Parameters for ($($name,)*) {
            type Function<R> = dyn Fn($($name),*) -> R + Send + Sync;
        }
    )*};
}
parameters!(()(A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F));

impl<P: Parameters, R> Op<P, R> {
    /// Called by `op!`. Taking a trait object lets rustc infer the closure's parameter types.
    #[doc(hidden)]
    pub fn from_site(
        host: Arc<P::Function<R>>,
        site: Site,
        tree: impl FnOnce() -> Tree + 'static,
    ) -> Self
    where
        P: Value,
        R: Value,
        P::Function<R>: 'static,
    {
        let closure = site.finish(tree, P::TYPE, R::TYPE);
        let link = (closure.code.is_excessive).then(|| Arc::new(Link::new(host.clone())));
        Self { host, closure, link }
    }

    /// The OpenCL C that the closure became, as a function named `closure`.
    ///
    /// ```
    /// let product = sparsecl::op!(|a: f32, b: f32| a * b);
    /// assert!(product.to_opencl().contains("arg0 * arg1"));
    /// ```
    pub fn to_opencl(&self) -> String {
        self.closure.to_opencl()
    }

    pub(crate) fn closure(&self) -> &Closure {
        &self.closure
    }
}

impl<P: Parameters, R> Deref for Op<P, R> {
    type Target = P::Function<R>;

    fn deref(&self) -> &Self::Target {
        &self.host
    }
}

impl<P: Parameters, R> Clone for Op<P, R> {
    fn clone(&self) -> Self {
        Self {
            host: Arc::clone(&self.host),
            closure: self.closure.clone(),
            link: self.link.clone(),
        }
    }
}

impl<P: Parameters, R> fmt::Debug for Op<P, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "op!({})", self.closure.code.source.tree.text)
    }
}
