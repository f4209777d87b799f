use proptest::strategy::Strategy;
use sparsecl::prelude::*;

use super::{Operands, Rules, path};
use crate::model::strategy::{Axis, check, matrix, small_axis, small_integer, vast_axis, vector};
use crate::model::*;
use crate::support::contexts;

fn operands(axes: impl Strategy<Value = Axis>) -> impl Strategy<Value = Operands> {
    axes.prop_flat_map(|axis| {
        let vectors = (vector(&axis, small_integer), vector(&axis, small_integer));
        (matrix(&axis, &axis, small_integer), vectors, 0..3_usize)
    })
    .prop_map(|(a, (mut state, mut start), thinning)| {
        // Most loops begin with next to nothing.
        if thinning > 0 {
            start.entries = start.entries.into_iter().step_by(40).collect();
            state.entries = state.entries.into_iter().step_by(5).collect();
        }
        Operands { a, state, start }
    })
}

fn check_rules(
    rules: &Rules,
    operands: &Operands,
    ctx: &Context,
    layouts: &[Layout],
    limit: usize,
) {
    let expected = rules.on_host(operands, limit);
    let states = operands.state.every_format(ctx);
    let starts = operands.start.every_format(ctx);
    for (turn, &layout) in layouts.iter().enumerate() {
        let (state, start) = (&states[turn % states.len()], &starts[turn / 2 % starts.len()]);
        let a = operands.a.upload(ctx, layout);
        rules.assert_on_device(&expected, (state.clone(), start, &a), limit);
        operands.state.assert_is(Ok(state.clone()), "a clone");
    }
}

const SPARSE: [Layout; 4] = [
    Layout::BY_ROWS,
    Layout::BY_COLUMNS,
    Layout::Plain(Storage::Coo),
    Layout::Transposed(Storage::Coo),
];

#[test]
fn a_state_that_masks_takes_the_first_term() {
    check(48, operands(small_axis()), |operands| {
        for ctx in contexts() {
            check_rules(&Rules::masking(), &operands, &ctx, &SPARSE, usize::MAX);
        }
    });
}

#[test]
fn the_lowest_bucket_runs_first() {
    check(32, (operands(small_axis()), 0..12_u32, 0..30_usize), |(operands, buckets, limit)| {
        for ctx in contexts() {
            check_rules(&Rules::churning(buckets), &operands, &ctx, &SPARSE[..2], limit);
        }
    });
}

#[test]
fn a_value_may_be_stored_without_going_on() {
    check(32, (operands(small_axis()), 0..12_u32, 0..30_usize), |(operands, buckets, limit)| {
        for ctx in contexts() {
            for rules in [Rules::masking(), Rules::churning(buckets)] {
                check_rules(&rules.choosy(), &operands, &ctx, &SPARSE[..2], limit);
            }
        }
    });
}

#[test]
fn pruning_and_a_limit_on_visits_change_no_round() {
    let rules = Rules {
        algebra: Algebra::plain(op!(|d: i32, w: i32| d + w.abs()), op!(|p: i32, q| p.min(q))),
        update: op!(|old: Option<i32>, new| old.is_none_or(|old| new < old).then_some(new)),
        bucket: Some(op!(|d: i32| (d + 100) as u32 / 3)),
        joins: None,
    };
    check(24, (operands(small_axis()), 1..90_usize), |(operands, limit)| {
        for ctx in contexts() {
            let (start, a) =
                (operands.start.sparse(&ctx), operands.a.upload(&ctx, Layout::BY_ROWS));
            let run = |rounds| {
                let mut state = operands.state.sparse(&ctx);
                let pruned = state.propagation(&start, &a, &rules.algebra.semiring, &rules.update);
                let pruned = pruned.by(rules.bucket.as_ref().unwrap()).pruned();
                let ended = pruned.max_visits(limit).max_rounds(rounds).run().unwrap();
                (state, ended)
            };
            let (state, ended) = run(usize::MAX);
            assert!(ended.visits >= limit || ended.frontier.nnz() == 0);
            assert!(run(ended.rounds.saturating_sub(1)).1.visits < limit);
            let expected = rules.on_host(&operands, ended.rounds);
            expected.0.assert_is(Ok(state), "the state");
            expected.1.assert_is(Ok(ended.frontier), "the frontier");
        }
    });
}

#[test]
fn a_dense_matrix_is_a_graph_too() {
    check(12, operands(small_axis()), |operands| {
        let dense = [Layout::Plain(Storage::Dense), Layout::Transposed(Storage::Dense)];
        for ctx in contexts() {
            check_rules(&Rules::masking(), &operands, &ctx, &dense, usize::MAX);
        }
    });
}

#[test]
fn a_vast_graph_costs_its_entries_and_keeps_its_indices() {
    let rules = Rules { algebra: Algebra::placed(1), ..Rules::masking() };
    check(16, (operands(vast_axis()), 0..4_usize), |(operands, limit)| {
        for ctx in contexts() {
            check_rules(&rules, &operands, &ctx, &SPARSE[2..], limit);
        }
    });
}

#[test]
fn a_multiplication_can_see_vertices_outside_the_frontier() {
    let [ctx, _] = contexts();
    let multiply = op!(|x: Option<i32>, a: Option<i32>| Some(x.unwrap_or(1) - a?));
    let semiring = Semiring::multiply_options(multiply.clone()).reduce(op!(|p, q| p + q));
    #[expect(clippy::redundant_closure, reason = "an `Op` is no `Fn` itself")]
    let rules = Rules {
        algebra: Algebra::new(semiring, move |x, a| multiply(x, a), |p, q| Some(p + q)),
        ..Rules::masking()
    };
    check(8, operands(small_axis()), |operands| {
        check_rules(&rules, &operands, &ctx, &SPARSE[..2], usize::MAX);
    });
}

#[test]
fn small_rounds_share_a_launch_but_not_without_bound() {
    const LEN: usize = 5000;
    let origin = Vector::new(LEN, [(0, 1)]);
    let operands = Operands { a: path(LEN), state: origin.clone(), start: origin };
    let rules = Rules::masking();
    for ctx in super::counting_contexts() {
        let (start, a) = (operands.start.sparse(&ctx), operands.a.upload(&ctx, Layout::BY_ROWS));
        let (mut state, before) = (start.clone(), ctx.stats());
        let ended = state.propagate(&start, &a, &rules.algebra.semiring, &rules.update);
        let launches = ctx.stats().launches - before.launches;
        assert_eq!((ended.unwrap().rounds, state.nnz()), (LEN, LEN));
        assert!((3..LEN as u64 / 50).contains(&launches), "{launches} in {ctx:?}");
    }
}

#[test]
fn patterns_are_states_and_frontiers_too() {
    let [ctx, _] = contexts();
    let a = path(5).upload(&ctx, Layout::BY_ROWS).pattern();
    let start = Vector::new(5, [(2, 0)]).sparse(&ctx).pattern();
    let (mut state, flip) = (start.clone(), op!(|_, new: bool| Some(!new)));
    state.propagate(&start, &a, &Semiring::or_and(), &flip).unwrap();
    Vector::new(5, [(2, true), (3, false), (4, true)]).assert_is(Ok(state), "flipped");
}
