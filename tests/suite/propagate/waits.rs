//! How often the loop waits for the device.

use sparsecl::prelude::*;

use super::{Operands, Rules, counting_contexts};
use crate::model::strategy::small_integer;
use crate::model::*;

/// The rounds, and the waits of a second call, when the matrix has been measured.
fn rounds_and_waits(ctx: &Context, rules: &Rules, operands: &Operands, limit: usize) -> (u64, u64) {
    let (state, start) = (operands.state.dense(ctx), operands.start.sparse(ctx));
    let a = operands.a.upload(ctx, Layout::BY_ROWS);
    let expected = rules.on_host(operands, limit);
    rules.assert_on_device(&expected, (state.clone(), &start, &a), limit);
    _ = a.to_format(Format::Csc).unwrap(); // So that no transposition falls in the second.

    let (mut state, before) = (state, ctx.stats().waits);
    let mut propagation = state.propagation(&start, &a, &rules.algebra.semiring, &rules.update);
    if let Some(bucket) = &rules.bucket {
        propagation = propagation.by(bucket);
    }
    let rounds = propagation.max_rounds(limit).run().unwrap().rounds;
    (rounds as u64, ctx.stats().waits - before)
}

#[test]
fn a_large_round_waits_once_and_many_that_wait_leave_small_rounds_small() {
    // Layers of 20 vertices, each with edges to all of the next.
    let layers = Operands {
        a: Matrix::from_fn((240, 240), |i, j| (i / 20 + 1 == j / 20).then_some(1)),
        state: Vector::new(240, []),
        start: Vector::new(240, (0..20).map(|vertex| (vertex, 1))),
    };
    let crowd = Operands {
        a: Matrix::from_fn((40, 40), |i, j| Some(small_integer((i * j + i) as u32))),
        state: Vector::new(40, []),
        start: Vector::from_fn(40, |vertex| Some(vertex as i32 % 9)),
    };
    // A path in the lowest bucket, beside 300 vertices in a later one.
    let path = Operands {
        a: Matrix::new((500, 500), (1..200).map(|to| (to - 1, to, 9))),
        state: Vector::new(500, []),
        start: Vector::new(500, (200..500).map(|vertex| (vertex, 1)).chain([(0, 0)])),
    };
    for ctx in counting_contexts() {
        for (rules, operands) in [(Rules::masking(), &layers), (Rules::churning(2), &crowd)] {
            let (rounds, waits) = rounds_and_waits(&ctx, &rules, operands, 11);
            assert_eq!(rounds, 11);
            assert!(waits <= rounds + 4, "{waits} waits in {ctx:?}");
        }
        let (rounds, waits) = rounds_and_waits(&ctx, &Rules::churning(2), &path, usize::MAX);
        assert_eq!(rounds, 201);
        assert!(waits < 12, "{waits} waits in {ctx:?}");
    }
}
