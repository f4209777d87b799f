//! Element-wise operations on matrices.

mod cost;
mod diagonals;
mod errors;
mod properties;
mod targets;

use proptest::prelude::{Just, Strategy, prop_oneof};
use sparsecl::prelude::*;

use crate::model::strategy::{Axis, matrix, small_integer};
use crate::model::{Layout, Matrix, Storage};
use crate::vector_map::Binary;

const COO: Layout = Layout::Plain(Storage::Coo);
const DENSE: Layout = Layout::Plain(Storage::Dense);

/// l - r over the intersection.
pub fn intersecting() -> Binary {
    op!(|l, r| Some(l? - r?))
}

/// l - r at the entries of `l`, all of which it keeps.
fn driven_by_left() -> Binary {
    op!(|l, r| Some(l? - r.unwrap_or(7)))
}

fn tripled() -> Op<(Option<i32>,), Option<i32>> {
    op!(|v| Some(3 * v?))
}

fn above(floor: i32) -> Op<(Option<i32>,), Option<i32>> {
    op!(|v| v.filter(|v| *v > floor))
}

/// Short enough to try every pair of layouts. A length of 1 brings in vectors.
fn short_axis() -> impl Strategy<Value = Axis> + Clone {
    prop_oneof![1 => Just(0), 3 => Just(1), 3 => 2..9_usize, 4 => 20..45_usize].prop_map(Axis::of)
}

/// Two matrices of one shape.
fn pairs(
    axes: impl Strategy<Value = Axis> + Clone,
) -> impl Strategy<Value = (Matrix<i32>, Matrix<i32>)> {
    (axes.clone(), axes).prop_flat_map(|(rows, columns)| {
        let operand = || matrix(&rows, &columns, small_integer);
        (operand(), operand())
    })
}

fn is_sparse<T: sparsecl::Element>(a: &ClMatrix<T>) -> bool {
    !matches!(a, ClMatrix::Dense(_) | ClMatrix::Vector(ClVector::Dense(_)))
}
