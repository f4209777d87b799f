//! Memory that runs out at every point of every operation, and closures that fail.

use std::cell::Cell;
use std::ops::Range;

use sparsecl::__private::{refuse_allocations, refuse_commands};
use sparsecl::Format::{Csr, Dense};
use sparsecl::prelude::*;
use sparsecl::selftest::check;
use sparsecl::selftest::inputs::Setup;
use sparsecl::selftest::trial::{Trial, Verdict, leaves};
use sparsecl::{Error, Schedule};

use super::{Check, INPUTS, assert_each, catalogue, exclusive};
use crate::model::*;

type Refuse = fn(&Context, Range<u64>);

type Failure = Box<dyn std::error::Error>;

#[derive(PartialEq)]
enum Ending {
    Succeeded,
    RanOut,
}

/// How many points of an algorithm are tried. Its operations are tried at all of theirs.
const SAMPLES: u64 = 8;

fn ensure(holds: bool, complaint: &str) -> Verdict {
    holds.then_some(()).ok_or_else(|| complaint.into())
}

/// The memory in use, less the orientations that are kept.
fn held(ctx: &Context) -> u64 {
    ctx.memory().in_use - ctx.memory().cached
}

/// What a call that goes well takes, on new operands.
struct Baseline {
    allocations: u64,
    /// What it leaves with its operands, such as the outline of a COO matrix.
    kept: u64,
    /// What is in use once the operands are gone too: the spare status words.
    idle: u64,
}

impl Baseline {
    fn of(ctx: &Context, check: &Check) -> Result<Self, Failure> {
        check.run(ctx, &INPUTS)?;
        let trial = check.prepare(ctx, &INPUTS)?;
        let (before, allocations) = (held(ctx), ctx.memory().allocations);
        trial.run()?;
        let kept = held(ctx).saturating_sub(before);
        drop(trial);
        Ok(Self {
            allocations: ctx.memory().allocations - allocations,
            kept,
            idle: ctx.memory().in_use,
        })
    }

    /// Runs a check on new operands, since what they keep would hide some points.
    fn disturb(
        &self,
        ctx: &Context,
        check: &Check,
        refuse: Refuse,
        refused: Range<u64>,
    ) -> Result<Ending, Failure> {
        let trial = check.prepare(ctx, &INPUTS)?;
        let mut call = (trial.start)()?;
        let (target, before) = (call.read()?, held(ctx));
        ctx.reset_peak_memory();
        refuse(ctx, refused);
        let mut outcome = call.run();
        refuse(ctx, 0..0);

        let mut ending = Ending::Succeeded;
        if let Err(Error::OutOfMemory { .. }) = outcome {
            // All that may be pooled now is what the call itself held when it gave up.
            let memory = ctx.memory();
            ensure(memory.in_use + memory.pooled <= memory.peak, "the pool was kept")?;
            ctx.clear_pool(); // A spare status is the context's, whichever call left it.
            ensure(held(ctx) <= before + self.kept, "the failed call holds memory")?;
            ending = Ending::RanOut;
            ensure(call.read()? == target, "the target changed")?;
            trial.verify_operands()?;
            outcome = call.run();
        }
        trial.verify(&*call, outcome)?;
        drop((call, trial));
        ensure(ctx.memory().in_use <= self.idle, "memory leaked")?;
        Ok(ending)
    }
}

fn refuse_at_every_point(schedule: Schedule, refuse: Refuse) {
    let (ctx, checks, points) = (exclusive(schedule), catalogue(), Cell::new(0));
    assert_each(&ctx, &checks, |check| {
        let baseline = Baseline::of(&ctx, check)?;
        let disturb = |refused: Range<u64>| {
            let ending = baseline.disturb(&ctx, check, refuse, refused.clone());
            ending.map_err(|error| format!("refusing {refused:?}: {error}"))
        };
        let stride = match check.has("algorithm") {
            true => baseline.allocations / SAMPLES + 1,
            false => 1,
        };
        for n in (0..).step_by(stride as usize) {
            if disturb(n..u64::MAX)? == Ending::Succeeded {
                break;
            }
            ensure(disturb(n..n + 1)? == Ending::Succeeded, "one refusal was not overcome")?;
            points.set(points.get() + 1);
        }
        Ok(())
    });
    assert!(points.get() > 2 * checks.len(), "{points:?} refusals");
}

#[test]
fn any_allocation_may_fail_on_the_cpu_schedule() {
    refuse_at_every_point(Schedule::Cpu, refuse_allocations);
}

#[test]
fn any_allocation_may_fail_on_the_gpu_schedule() {
    refuse_at_every_point(Schedule::Gpu, refuse_allocations);
}

#[test]
fn any_command_may_fail_on_the_cpu_schedule() {
    refuse_at_every_point(Schedule::Cpu, refuse_commands);
}

#[test]
fn any_command_may_fail_on_the_gpu_schedule() {
    refuse_at_every_point(Schedule::Gpu, refuse_commands);
}

/// It gets a matrix, two vectors of which the first is sparse, and the target.
type Write = fn(&ClMatrix<i32>, [&ClVector<i32>; 2], &mut ClVector<i32>) -> sparsecl::Result<()>;

const WRITES: &[Write] = &[
    |_, _, y| y.map_in_place(&op!(|v| v.filter(|v| v % 3 > 0))),
    |_, [x, _], y| y.map2_in_place(x, &op!(|l, r| l.xor(r))),
    |_, [_, z], y| y.map2_in_place(z, &op!(|l, r| l.xor(r))),
    |_, [x, z], y| x.map2_into(z, &op!(|l, r| l.xor(r)), y),
    |_, [x, z], y| y.assign(z, Mask::of(x)),
    |_, [x, z], y| y.assign(x, Mask::of(z)),
    |_, [x, _], y| y.assign_scalar(7, Mask::of(x)),
    |_, [x, _], y| y.assign_scalar(7, Mask::not(x)),
    |_, _, y| y.set(0, Some(7)),
    |_, _, y| y.set(1, None),
    |_, [x, _], y| y.scatter(&ClVector::iota(x.context(), x.len())?, x, &op!(|p, q| p + q)),
    |_, [x, _], y| y.scatter(&ClVector::iota(x.context(), x.len())?, x, &op!(|p, q| p - q)),
    |a, [_, z], y| a.times(z, &Semiring::min_plus()).accumulate(y, &op!(|p, q| p + q)),
    |a, [_, z], y| a.spmv_into(z, &Semiring::plus_times(), y),
    |a, [x, _], y| {
        a.spmv_into(&ClVector::fill(x.context(), x.len(), 2)?, &Semiring::plus_times(), y)
    },
];

#[test]
fn a_refused_command_leaves_a_full_or_a_gapped_target_as_it_was() {
    const LEN: usize = 60;
    let with_gaps = |gap| Vector::from_fn(LEN, |i| (i % gap != gap - 1).then_some(i as i32 + 9));
    // One long row, which work-groups share.
    let entries = (0..LEN).map(|j| (0, j, 1)).chain((1..LEN).map(|i| (i, i / 2, 2)));
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = exclusive(schedule);
        let a = ClMatrix::from_triplets(&ctx, (LEN, LEN), entries.clone());
        let (a, x, z) = (a.unwrap(), with_gaps(2).sparse(&ctx), with_gaps(5).dense(&ctx));
        for model in [with_gaps(3), with_gaps(LEN + 1)] {
            for (case, write) in WRITES.iter().enumerate() {
                let is_refused_at = |n: &u64| {
                    let mut y = model.dense(&ctx);
                    refuse_commands(&ctx, *n..u64::MAX);
                    let outcome = write(&a, [&x, &z], &mut y);
                    refuse_commands(&ctx, 0..0);
                    let Err(error) = outcome else { return false };
                    assert!(matches!(error, Error::OutOfMemory { .. }), "{error}");
                    model.assert_is(Ok(y), (case, n));
                    true
                };
                assert!((0..).take_while(is_refused_at).count() > 0);
            }
        }
    }
}

/// Divides by zero at some of the arguments that each operation below gives it.
fn divide() -> Op<(i32, i32), i32> {
    op!(|l, r| l / (r - 3))
}

fn divide_options() -> Op<(Option<i32>, Option<i32>), Option<i32>> {
    let divide = divide();
    op!(|l, r| Some(divide(l?, r?)))
}

fn dividing() -> Semiring<i32, i32, i32> {
    Semiring::multiply(divide()).reduce(op!(|p, q| p + q))
}

/// It gets a matrix and a vector, and a target that it must leave alone.
type Operation<R> = fn(&ClMatrix<i32>, &ClVector<i32>, &mut ClVector<i32>) -> sparsecl::Result<R>;

fn fails<R: 'static>(on: &Setup, operation: Operation<R>) -> sparsecl::Result<Trial> {
    let (a, x) = (on.operand(&on.a, Csr)?, on.operand(&on.full, Dense)?);
    let run = move |target: &mut _| operation(&a, &x, target).map(drop);
    leaves(on.full.clone(), on.target(&on.full, Dense), run).map(Trial::dividing_by_zero)
}

const FAILING: &[Check] = &[
    check("from_pairs_with", |on| {
        fails(on, |_, x, _| {
            ClVector::from_pairs_with(x.context(), 9, [(4, 1), (2, 1), (4, 3)], &divide())
        })
    }),
    check("map", |on| fails(on, |a, _, _| a.map(&op!(|v| Some(1 / (v? - 3)))))),
    check("map_indexed", |on| {
        fails(on, |a, _, _| a.map_indexed(&op!(|_, j, v| Some(v / (j as i32 - 2)))))
    }),
    check("map2", |on| fails(on, |a, _, _| a.map2(&a.t(), &divide_options()))),
    check("map2_in_place", |on| fails(on, |_, x, y| y.map2_in_place(x, &divide_options()))),
    check("map2_into", |on| fails(on, |_, x, y| x.map2_into(x, &divide_options(), y))),
    check("kronecker", |on| fails(on, |a, x, _| a.kronecker(&x.clone().into(), &divide_options()))),
    check("reduce", |on| fails(on, |a, _, _| a.rows().reduce(&divide()))),
    check("scatter", |on| {
        fails(on, |_, x, y| y.scatter(&ClVector::iota(x.context(), x.len())?, x, &divide()))
    }),
    check("spmv_into", |on| fails(on, |a, x, y| a.spmv_into(x, &dividing(), y))),
    check("accumulate", |on| {
        fails(on, |a, x, y| {
            a.times(x, &Semiring::max_min()).accumulate(y, &op!(|p, q| q / (p - 3)))
        })
    }),
    check("spmspv", |on| fails(on, |a, x, _| x.spmspv(a, &dividing()))),
    check("spgemm", |on| fails(on, |a, _, _| a.spgemm(a, &dividing()))),
    check("propagate", |on| {
        fails(on, |a, x, y| {
            y.propagate(
                x,
                a,
                &dividing(),
                &op!(|old: Option<i32>, new| old.is_none_or(|old| new < old).then_some(new)),
            )
        })
    }),
    check("view", |on| fails(on, |_, x, _| x.view().map2(x, &divide_options()).eval())),
];

#[test]
fn a_closure_that_fails_changes_nothing_and_leaks_nothing() {
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = exclusive(schedule);
        let next = super::picked(&["spmspv push csr"])[0];
        assert_each(&ctx, FAILING, |check| {
            let round = || {
                check.run(&ctx, &INPUTS)?;
                next.run(&ctx, &INPUTS).map(|()| ctx.memory().in_use)
            };
            // A failure costs a spare status word, so this settles once the spares are used up.
            let mut idle = round()?;
            for _ in 0..8 {
                let before = std::mem::replace(&mut idle, round()?);
                ensure(idle <= before, "memory leaked")?;
            }
            Ok(())
        });
    }
}
