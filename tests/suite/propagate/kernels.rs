//! Small and large rounds, small enough for a simulator.

use sparsecl::__private::assume_compute_units;
use sparsecl::Schedule;

use super::rows::{check_rows, rising};
use super::sweeps::check_sweeps;
use super::{Operands, Rules};
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{builder, contexts, open};

#[test]
fn small_and_large_rounds() {
    let operands = Operands {
        a: skewed_square(70, 330, small_integer),
        state: Vector::new(70, [(5, 1), (9, 0)]),
        start: Vector::new(70, [(5, 1), (23, 2), (60, 4)]),
    };
    for ctx in contexts() {
        let (state, start) = (operands.state.dense(&ctx), operands.start.sparse(&ctx));
        let a = operands.a.upload(&ctx, Layout::BY_ROWS);
        for rules in
            [Rules::masking(), Rules::churning(2), Rules::churning(7), Rules::churning(7).choosy()]
        {
            let expected = rules.on_host(&operands, 9);
            rules.assert_on_device(&expected, (state.clone(), &start, &a), 9);
        }
    }
}

#[test]
fn work_groups_share_the_rounds_that_pull() {
    let origin = Vector::new(600, [(1, 1)]);
    let a = skewed_square(600, 2400, small_integer);
    let operands = Operands { a, state: origin.clone(), start: origin };
    let settling = Rules { algebra: Algebra::capped(2), ..Rules::masking() };
    for cores in [1, 3] {
        let ctx = open(assume_compute_units(builder(Schedule::Cpu), cores));
        let (start, a) = (operands.start.sparse(&ctx), operands.a.upload(&ctx, Layout::BY_COLUMNS));
        for (rules, limit) in
            [(&Rules::masking(), 2), (&Rules::masking(), 99), (&settling, usize::MAX)]
        {
            let expected = rules.on_host(&operands, limit);
            rules.assert_on_device(&expected, (start.clone(), &start, &a), limit);
        }
    }
}

#[test]
fn rows_run_side_by_side_or_go_on_alone() {
    let a = skewed_square(50, 260, small_integer);
    let wide = (0..40).map(|vertex| (3, vertex, 2));
    let start = Matrix::new((4, 50), wide.chain([(0, 5, 1), (2, 23, 2), (2, 40, 4)]));
    for ctx in contexts() {
        for (rules, turn) in [(Rules::masking(), 0), (Rules::masking(), 1), (rising(), 0)] {
            check_rows(&ctx, &rules, [&start, &start, &a], turn);
        }
    }
}

#[test]
fn sweeps_share_wide_levels() {
    let levels = Matrix::from_fn((2, 60), |s, j| (j % 9 != s).then_some(j.min(20 - s) as u32));
    let x = Matrix::from_fn((2, 60), |s, j| (j % 3 == s).then_some(j as i32));
    for ctx in contexts() {
        check_sweeps(&ctx, &levels, [&x, &skewed_square(60, 300, small_integer)], Layout::BY_ROWS);
    }
}
