//! Sweeps through levels that are known.

use proptest::strategy::Strategy;
use sparsecl::prelude::*;
use sparsecl::{Error, Levels};

use crate::model::strategy::{Axis, check, matrix, small_axis, small_integer};
use crate::model::*;
use crate::support::{assert_error, contexts};

#[track_caller]
pub fn check_sweeps(
    ctx: &Context,
    levels: &Matrix<u32>,
    [x, a]: [&Matrix<i32>; 2],
    layout: Layout,
) {
    let algebra = Algebra::placed(1);
    let finish = op!(|level: u32, x: Option<i32>, sum: Option<i32>| {
        (level as i32 + 3 * x.unwrap_or(5) + sum.unwrap_or(7)) % 100
    });
    let [up, down] = [false, true].map(|down| levels.sweep(down, x, (a, &algebra), &*finish));
    let sorted = Levels::new(&levels.upload(ctx, layout)).unwrap();
    let (x, a) = (x.upload(ctx, layout), a.upload(ctx, layout));
    up.assert_is(sorted.ascend(&x, &a, &algebra.semiring, &finish), layout);
    down.assert_is(sorted.descend(&x, &a, &algebra.semiring, &finish), layout);
}

#[test]
fn a_vertex_gathers_from_earlier_levels() {
    let operands = (small_axis(), 0..4_usize).prop_flat_map(|(axis, rows)| {
        let levels = matrix(&Axis::of(rows), &axis, |bits| bits);
        let x = matrix(&Axis::of(rows), &axis, small_integer);
        (levels, x, matrix(&axis, &axis, small_integer), 1..20_u32)
    });
    check(24, operands, |(levels, x, a, depth)| {
        let levels = levels.map_values(|bits| bits % depth % a.shape.0 as u32);
        for ctx in contexts() {
            for layout in [Layout::BY_ROWS, Layout::BY_COLUMNS, Layout::Plain(Storage::Dense)] {
                check_sweeps(&ctx, &levels, [&x, &a], layout);
            }
        }
    });
}

#[test]
fn levels_shapes_and_sums_must_fit() {
    let [ctx, _] = contexts();
    let row = |levels: [u32; 3]| ClMatrix::from_dense(&ctx, (1, 3), &levels).unwrap();
    assert_error!(
        Levels::new(&row([0, 3, 1])),
        Error::InvalidArgument { .. },
        "invalid levels: one is not below 3"
    );
    let (x, a) = (row([0, 1, 2]), ClMatrix::fill(&ctx, (3, 3), 1_u32).unwrap());
    let (levels, plus) = (Levels::new(&x).unwrap(), Semiring::plus_first());
    let ascend = |x, a| levels.ascend(x, a, &plus, &op!(|_, _, _| u32::MAX));
    assert_error!(ascend(&a, &a), Error::ShapeMismatch { .. });
    assert_error!(ascend(&x, &x), Error::NotSquare { .. });
    assert_error!(ascend(&x, &a), Error::Overflow { .. });
}
