//! Element-wise operations on vectors, and their reduction to a scalar.

mod cost;
mod errors;
mod properties;
mod reduce;

use sparsecl::prelude::*;

pub type Binary = Op<(Option<i32>, Option<i32>), Option<i32>>;

/// l - r over the union.
pub fn difference() -> Binary {
    op!(|l, r| match (l, r) {
        (None, None) => None,
        (l, r) => Some(l.unwrap_or(0) - r.unwrap_or(0)),
    })
}

/// Bit `2·has_left + has_right` of `kinds` says whether such a position has an entry, so
/// presence analysis can tell nothing. A difference of 1 is dropped.
pub fn decided_by_capture(kinds: u32) -> Binary {
    op!(|l: Option<i32>, r: Option<i32>| {
        let kind = 2 * l.is_some() as u32 + r.is_some() as u32;
        let value = l.unwrap_or(10) - r.unwrap_or(20);
        (kinds >> kind & 1 == 1 && value != 1).then_some(value)
    })
}

/// Leaves `l` alone where `r` is absent, and else gives l - r unless that is zero.
pub fn updating() -> Binary {
    op!(|l: Option<i32>, r: Option<i32>| match r {
        None => l,
        Some(r) => Some(l.unwrap_or(0) - r).filter(|value| *value != 0),
    })
}

/// Leaves `l` alone where only `r` is absent, and else gives l / r, with `absent` for a missing side.
/// It fails on a zero divisor, and is absent where the quotient is zero.
pub fn dividing(absent: i32) -> Binary {
    op!(|l: Option<i32>, r: Option<i32>| match (l, r) {
        (Some(l), None) => Some(l),
        (l, r) => Some(l.unwrap_or(0) / r.unwrap_or(absent)).filter(|value| *value != 0),
    })
}

/// Gives each side a result of its own, and drops some that only the right has.
pub fn by_side() -> Op<(AtLeastOne<i32, i32>,), Option<i32>> {
    op!(|sides: AtLeastOne<i32, i32>| match sides {
        AtLeastOne::Left(l) => Some(l + 100),
        AtLeastOne::Right(r) => (r > 0).then_some(r + 200),
        AtLeastOne::Both(l, r) => Some(l - r),
    })
}

pub fn at_least_one(left: Option<i32>, right: Option<i32>) -> Option<AtLeastOne<i32, i32>> {
    match (left, right) {
        (Some(l), Some(r)) => Some(AtLeastOne::Both(l, r)),
        (l, r) => l.map(AtLeastOne::Left).or(r.map(AtLeastOne::Right)),
    }
}
