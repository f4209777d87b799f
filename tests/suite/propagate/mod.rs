//! The frontier loop against its definition, round by round.

mod bucket_kernels;
mod errors;
mod kernels;
mod properties;
mod rows;
mod sweeps;
mod waits;

use sparsecl::Schedule;
use sparsecl::prelude::*;

use crate::model::*;
use crate::support::{builder, open};

/// Everything about a propagation but its operands.
struct Rules {
    algebra: Algebra<i32, i32, i32>,
    update: Op<(Option<i32>, i32), Option<i32>>,
    bucket: Option<Op<(i32,), u32>>,
    joins: Option<Op<(i32,), bool>>,
}

#[derive(Clone, Debug)]
struct Operands {
    a: Matrix<i32>,
    state: Vector<i32>,
    start: Vector<i32>,
}

/// The state, the frontier that is left, and the number of rounds.
type End = (Vector<i32>, Vector<i32>, usize);

impl Rules {
    /// The state is a mask, and the order of terms shows.
    fn masking() -> Self {
        Self {
            algebra: Algebra::first_above(-3),
            update: op!(|old: Option<i32>, new| old.is_none().then_some(new % 7)),
            bucket: None,
            joins: None,
        }
    }

    /// Sums can vanish, values change again and again, and buckets go down as well as up.
    fn churning(buckets: u32) -> Self {
        Self {
            algebra: Algebra::dropping_zeros(),
            update: op!(|old: Option<i32>, new| Some(new % 9).filter(|new| old != Some(*new))),
            bucket: Some(op!(|value: i32| match buckets {
                0 => u32::MAX,
                _ => value as u32 % buckets,
            })),
            joins: None,
        }
    }

    /// Only some of the values that are stored go on.
    fn choosy(self) -> Self {
        Self { joins: Some(op!(|value: i32| value % 3 != 0)), ..self }
    }

    fn on_host(&self, operands: &Operands, max_rounds: usize) -> End {
        let Operands { a, state, start } = operands;
        let bucket = |value| self.bucket.as_ref().map_or(0, |bucket| bucket(value));
        let joins = |value| self.joins.as_ref().is_none_or(|joins| joins(value));
        state.propagate(start, (a, &self.algebra), &*self.update, (bucket, joins), max_rounds)
    }

    #[track_caller]
    fn assert_on_device(
        &self,
        (state, frontier, rounds): &End,
        (mut found, start, a): (ClVector<i32>, &ClVector<i32>, &ClMatrix<i32>),
        max_rounds: usize,
    ) {
        let case = format!("{found:?} from {start:?} over {a:?}");
        let mut propagation = found.propagation(start, a, &self.algebra.semiring, &self.update);
        if let Some(bucket) = &self.bucket {
            propagation = propagation.by(bucket);
        }
        if let Some(joins) = &self.joins {
            propagation = propagation.frontier_if(joins);
        }
        let ended = propagation.max_rounds(max_rounds).run().unwrap();
        state.assert_is(Ok(found), &case);
        frontier.assert_is(Ok(ended.frontier), &case);
        assert_eq!(ended.rounds, *rounds, "{case}");
    }
}

/// `0 → 1 → … → len - 1`, with weights of 1.
fn path(len: usize) -> Matrix<i32> {
    Matrix::new((len, len), (1..len).map(|to| (to - 1, to, 1)))
}

/// Fresh contexts with work-groups of one size, since larger ones fit fewer rounds in a launch.
fn counting_contexts() -> [Context; 2] {
    [Schedule::Cpu, Schedule::Gpu].map(|schedule| open(builder(schedule).work_group_size(16)))
}
