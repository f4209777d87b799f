//! The checks, and what several groups of them share.

/// A table of names and trials. `on` is the [`Setup`] that each is prepared with.
macro_rules! checks {
    ($on:ident: $($name:literal => $trial:expr;)*) => {
        pub const CHECKS: &[Check] = &[$(check($name, |$on| $trial)),*];
    };
}

/// `gives!(on, a: Csr = model, …; call => answer)`. In the call, `a` is the model as uploaded in
/// that format. In the answer, it is the model itself.
macro_rules! gives {
    ($on:ident, $($name:ident: $format:ident = $model:expr),*; $call:expr => $answer:expr) => {{
        $(let $name = &$model;)*
        let expected = $answer;
        $(let $name = $on.operand($name, $format)?;)*
        gives(expected, move || $call)
    }};
}

/// The same for a call that writes to the first of those named, and leaves the answer there.
macro_rules! leaves {
    ($on:ident, $target:ident: $target_format:ident = $start:expr
        $(, $name:ident: $format:ident = $model:expr)*; $call:expr => $answer:expr) => {{
        let $target = &$start;
        $(let $name = &$model;)*
        let expected = $answer;
        $(let $name = $on.operand($name, $format)?;)*
        leaves(expected, $on.target($target, $target_format), move |$target| $call)
    }};
}

mod aggregates;
mod algorithms;
mod arithmetic;
mod element_wise;
mod indexing;
mod products;
mod storage;
mod views;

use sparsecl::Format::{Coo, Coo as Sparse, Csc, Csr, Dense, Vector as Column};
use sparsecl::Result;
use sparsecl::SortOrder::{Ascending, Descending};
use sparsecl::prelude::*;

use super::inputs::{HUB, Model, Setup};
use super::model::{Arithmetic, Matrix, Vector};
use super::trial::{Trial, gives, leaves};
use super::{Check, check};

/// Later groups rest on earlier ones, so the first failure is the one to look into.
pub const GROUPS: &[&[Check]] = &[
    storage::CHECKS,
    arithmetic::CHECKS,
    element_wise::CHECKS,
    aggregates::CHECKS,
    indexing::CHECKS,
    products::CHECKS,
    views::CHECKS,
    algorithms::CHECKS,
];

type Combiner = Op<(Option<i32>, Option<i32>), Option<i32>>;

fn add() -> Op<(i32, i32), i32> {
    op!(|p, q| p + q)
}

/// A union, which tells its sides apart.
fn minus() -> Combiner {
    op!(|l: Option<i32>, r: Option<i32>| l.or(r).map(|_| l.unwrap_or(0) - r.unwrap_or(0)))
}

/// An intersection.
fn times() -> Combiner {
    op!(|l, r| Some(l? * r?))
}

/// A single result, in a form that can be compared.
fn scalar<T: Element>(value: Option<T>) -> Vector<T> {
    Vector::new(1, value.map(|value| (0, value)))
}
