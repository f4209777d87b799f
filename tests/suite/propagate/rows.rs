//! A propagation for each row of a matrix.

use proptest::strategy::Strategy;
use sparsecl::Error;
use sparsecl::prelude::*;

use super::Rules;
use crate::model::strategy::{Axis, any_axis, check, matrix, small_integer};
use crate::model::*;
use crate::support::{assert_error, contexts};

/// Values rise to a limit, and the multiplication sees its row.
pub fn rising() -> Rules {
    let update = op!(|old: Option<i32>, new: i32| Some(new % 9).filter(|new| old < Some(*new)));
    Rules { algebra: Algebra::placed(1), update, bucket: None, joins: None }
}

#[track_caller]
pub fn check_rows(ctx: &Context, rules: &Rules, [state, start, a]: [&Matrix<i32>; 3], turn: usize) {
    let expected = state.propagate_rows(start, (a, &rules.algebra), &*rules.update);
    let layouts = [Layout::Plain(Storage::Coo), Layout::BY_ROWS, Layout::BY_COLUMNS];
    let upload = |model: &Matrix<i32>, turn: usize| {
        let is_vast = model.shape.1 > 1000;
        model.upload(ctx, layouts[if is_vast { 0 } else { turn % 3 }])
    };
    let (before, start, a) = (upload(state, turn), upload(start, turn + 1), upload(a, turn + 1));
    let mut found = before.clone();
    found.propagate_rows(&start, &a, &rules.algebra.semiring, &rules.update).unwrap();
    expected.assert_is(Ok(found), turn);
    state.assert_is(Ok(before), "a clone");
}

#[test]
fn each_row_has_a_loop_of_its_own() {
    let operands = (any_axis(), 0..7_usize).prop_flat_map(|(axis, rows)| {
        let rows = || matrix(&Axis::of(rows), &axis, small_integer);
        (rows(), rows(), matrix(&axis, &axis, small_integer), 0..6_usize)
    });
    check(32, operands, |(mut state, mut start, a, turn)| {
        if turn > 0 {
            start.entries = start.entries.into_iter().step_by(30).collect();
            state.entries = state.entries.into_iter().step_by(5).collect();
        }
        for ctx in contexts() {
            for rules in [Rules::masking(), rising()] {
                check_rows(&ctx, &rules, [&state, &start, &a], turn);
            }
        }
    });
}

#[test]
fn rows_must_fit_and_a_failure_changes_none() {
    let [ctx, _] = contexts();
    let countdown = Semiring::multiply(op!(|x: i32, a: i32| x - a)).first();
    let update = op!(|_, new: i32| Some(new * new / new));
    let (model, a) = (Matrix::new((2, 40), [(0, 39, 1), (1, 0, 9)]), super::path(40));
    let (start, a) = (model.upload(&ctx, Layout::BY_ROWS), a.upload(&ctx, Layout::BY_ROWS));
    let mut state = start.to_dense().unwrap();
    let mut run = |start: &_, a: &_| state.propagate_rows(start, a, &countdown, &update);
    assert_error!(run(&start, &a), Error::Closure { .. });
    assert_error!(run(&start, &start), Error::NotSquare { .. });
    assert_error!(run(&a, &a), Error::ShapeMismatch { .. });
    assert_error!(
        run(&start, &ClMatrix::empty(&ctx, (2, 2)).unwrap()),
        Error::ShapeMismatch { .. }
    );
    model.assert_is(Ok(state), "after the failures");
}
