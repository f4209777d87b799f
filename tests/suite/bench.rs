//! The measuring harness and the facts that it reads. No test depends on how long anything takes.

use std::cell::Cell;
use std::time::Duration;

use sparsecl::bench::Bench;
use sparsecl::prelude::*;
use sparsecl::{Error, Result, Schedule, Stats};

use crate::support::{assert_error, builder, fresh_context, open};

fn increment(x: &ClVector<i32>) -> Result<ClVector<i32>> {
    x.map(&op!(|v| Some(v? + 1)))
}

fn timing_context() -> Context {
    open(builder(Schedule::Cpu).time_kernels(true))
}

#[test]
fn finish_leaves_no_launch_to_wait_for() {
    let ctx = timing_context();
    let mut x = ClVector::from_dense(&ctx, &[0; 100]).unwrap();
    // More than the context holds events for.
    for _ in 0..2500 {
        x = increment(&x).unwrap();
    }
    ctx.finish().unwrap();
    let [ended] = ctx.kernel_times().unwrap()[..] else {
        panic!("a map is one kernel");
    };
    assert_eq!((ended.launches, ctx.stats().launches), (2500, 2500));
    assert!(ended.time > Duration::ZERO);
    assert_eq!(x.to_options().unwrap(), [Some(2500); 100]);
    assert_eq!(ctx.kernel_times().unwrap(), [ended]);
}

#[test]
fn a_measurement_describes_one_warm_call() {
    let ctx = timing_context();
    let x = ClVector::from_dense(&ctx, &[0; 1024]).unwrap();
    let (calls, resets) = (Cell::new(0), Cell::new(Vec::new()));
    let reset = || resets.set([resets.take(), vec![calls.get()]].concat());
    let twice = || {
        calls.set(calls.get() + 1);
        increment(&increment(&x)?)?.to_options()
    };
    let bench = Bench::new().warmups(4).repeats(5);
    let measured = bench.run_with_reset(&ctx, reset, twice).unwrap();
    assert_eq!((calls.get(), resets.take()), (2 + 4 + 5, vec![0, 1]));

    let mut times = measured.times.clone();
    times.sort();
    let summary = [measured.min, measured.median, measured.max];
    assert_eq!(summary, [times[0], times[2], times[4]]);
    let Stats { launches, waits, builds, bytes_uploaded, bytes_downloaded, .. } = measured.stats;
    assert_eq!((launches, waits, builds), (2, 2, 0));
    assert_eq!((bytes_uploaded, bytes_downloaded), (0, 4096));
    assert_eq!(measured.peak_memory, 2 * 4096);
    assert_eq!(Vec::from_iter(measured.kernels.iter().map(|k| k.launches)), [2]);

    let build_time = ctx.stats().build_time;
    assert!(measured.compile >= build_time && build_time > Duration::ZERO);
    assert_eq!(bench.run(&ctx, twice).unwrap().compile, Duration::ZERO);
}

#[test]
fn a_repeat_that_builds_a_program_is_made_again() {
    let ctx = fresh_context();
    let (x, mut calls) = (ClVector::from_dense(&ctx, &[0]).unwrap(), 0);
    let late = || {
        calls += 1;
        (calls >= 3).then(|| increment(&x)).transpose()
    };
    let measured = Bench::new().warmups(0).repeats(1).run(&ctx, late).unwrap();
    assert_eq!((calls, measured.stats.builds, measured.stats.launches), (4, 0, 1));
    assert_eq!(measured.compile, ctx.stats().build_time);
    assert_eq!(measured.kernels, [], "kernels are timed only on request");
    assert_eq!(Stats::default() - ctx.stats(), Stats::default());
}

#[test]
fn errors_end_a_measurement() {
    let ctx = fresh_context();
    let no_repeats = Bench::new().repeats(0).run(&ctx, || Ok(()));
    assert_error!(no_repeats, Error::InvalidArgument { name: "repeats", .. });
    let outside = Bench::new().run(&ctx, || ClVector::from_pairs(&ctx, 1, [(1, 0)]));
    assert_error!(outside, Error::IndexOutOfRange { .. });
}
