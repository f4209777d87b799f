//! The checks, and what several groups of them share.

mod aggregates;
mod algorithms;
mod arithmetic;
mod element_wise;
mod indexing;
mod products;
mod storage;
mod views;

use sparsecl::Format::{Coo, Coo as Sparse, Csc, Csr, Dense};
use sparsecl::Result;
use sparsecl::prelude::*;

use super::inputs::{HUB, Setup};
use super::table::Table;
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

fn floats(table: &Table<i32>) -> Table<f32> {
    table.map(|_, _, v| Some(v as f32))
}
