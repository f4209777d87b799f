//! Functions that `op!` wraps around the host's expressions. Each pins a type, so that a name or
//! an operator cannot mean one thing on the host and another on the device.

#![allow(missing_docs)]

use crate::element::AtLeastOne;
use crate::element::methods::{Operand, Ordered, Primitive};

pub fn typed<T>(value: T) -> T {
    value
}

pub fn option<T>(value: Option<T>) -> Option<T> {
    value
}

/// A value whose type is known before it is asked to be an option, so that [`Optional`] explains.
pub struct Given<V>(pub V);

impl<V> Given<V> {
    pub fn option<T>(self) -> Option<T>
    where
        Option<T>: Optional<V>,
    {
        Optional::of(self.0)
    }
}

#[diagnostic::on_unimplemented(
    message = "this is a plain `{V}`, not an `Option`",
    label = "it is always present",
    note = "`map_indexed` takes a closure over a plain value, as do `Semiring::multiply` and `reduce`; `map` and `map2` give `Option`s"
)]
pub trait Optional<V> {
    fn of(value: V) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T> Optional<Option<T>> for Option<T> {
    fn of(value: Self) -> Self {
        value
    }
}

pub fn nested_option<T>(value: Option<Option<T>>) -> Option<Option<T>> {
    value
}

pub fn at_least_one<L, R>(value: AtLeastOne<L, R>) -> AtLeastOne<L, R> {
    value
}

pub fn convert<T: Primitive, U: Primitive + From<T>>(value: T) -> U {
    U::from(value)
}

pub fn operand<T: Operand>(value: T) -> T {
    value
}

pub fn ordered<T: Ordered>(value: T) -> T {
    value
}

/// `==` within one type, which for any value goes field by field.
pub fn equal<T: PartialEq>(left: T, right: T) -> bool {
    left == right
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a struct with `#[derive(Element)]`",
    note = "the only enums on the device are `Option` and `AtLeastOne`, with their variants' own names"
)]
pub trait Struct {
    /// The struct, with some arguments for any generic parameters.
    type Sample;
}

pub fn structure<T: Struct>(value: T) -> T {
    value
}

/// `Sample` settles the generic arguments that the pattern leaves open.
pub fn struct_pattern<T: Struct<Sample = T>>(_: impl Fn(T)) {}
