//! More entries wait than small rounds have room for, and some buckets hold more too.

use super::{Operands, Rules};
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::spgemm::frugal_contexts;

#[test]
fn small_and_large_rounds_replace_waiting_entries() {
    // The first round follows few edges. The hubs make later ones large.
    let value = |vertex: usize| {
        if vertex % 80 == 1 { 0 } else { 2 + vertex as i32 % 7 }
    };
    let operands = Operands {
        a: skewed_square(200, 640, small_integer),
        state: Vector::new(200, [(5, 1), (9, 0)]),
        start: Vector::from_fn(200, |vertex| (vertex % 9 > 0).then(|| value(vertex))),
    };
    for ctx in frugal_contexts() {
        let (state, start) = (operands.state.dense(&ctx), operands.start.sparse(&ctx));
        let a = operands.a.upload(&ctx, Layout::BY_ROWS);
        for (buckets, limit) in [(11, 1), (11, 24), (3, 8), (0, 2)] {
            let rules = Rules::churning(buckets);
            let expected = rules.on_host(&operands, limit);
            rules.assert_on_device(&expected, (state.clone(), &start, &a), limit);
        }
    }
}
