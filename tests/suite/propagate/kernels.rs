//! Small and large rounds, small enough for a simulator.

use super::{Operands, Rules};
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::contexts;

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
        for rules in [Rules::masking(), Rules::churning(2), Rules::churning(7)] {
            let expected = rules.on_host(&operands, 9);
            rules.assert_on_device(&expected, (state.clone(), &start, &a), 9);
        }
    }
}
