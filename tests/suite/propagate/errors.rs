use sparsecl::Error;
use sparsecl::prelude::*;

use super::{Rules, path};
use crate::model::*;
use crate::support::{assert_error, contexts};

#[test]
fn operands_must_fit() {
    let [ctx, other] = contexts();
    let Rules { algebra, update, .. } = Rules::masking();
    let run = |state_len, start: ClVector<i32>, shape| {
        let a = ClMatrix::empty(&ctx, shape).unwrap();
        let mut state = ClVector::empty(&ctx, state_len).unwrap();
        state.propagate(&start, &a, &algebra.semiring, &update)
    };
    let start = |ctx, len| ClVector::empty(ctx, len).unwrap();
    assert_error!(run(2, start(&ctx, 2), (2, 3)), Error::NotSquare { .. });
    assert_error!(
        run(3, start(&ctx, 2), (2, 2)),
        Error::ShapeMismatch { .. },
        "propagate needs a state as long as the matrix is tall, but the shapes are 1×3 and 2×2"
    );
    assert_error!(run(2, start(&ctx, 1), (2, 2)), Error::ShapeMismatch { .. });
    assert_error!(run(2, start(&other, 2), (2, 2)), Error::ContextMismatch { .. });
}

#[test]
fn a_failure_in_a_late_round_leaves_the_state_as_it_was() {
    let countdown = Semiring::multiply(op!(|x: i32, a: i32| x - a)).first();
    let update = op!(|_, new: i32| Some(new * new / new));
    let complete = Matrix::from_fn((40, 40), |_, _| Some(1));
    for (a, start) in [(path(40), 0..1), (complete, 0..40)] {
        let start = Vector::new(40, start.map(|vertex| (vertex, 9)));
        for ctx in contexts() {
            let (mut state, a) = (start.dense(&ctx), a.upload(&ctx, Layout::BY_ROWS));
            let failed = state.propagate(&start.sparse(&ctx), &a, &countdown, &update);
            assert_error!(failed, Error::Closure { .. });
            start.assert_is(Ok(state), "after the failure");
        }
    }
}
