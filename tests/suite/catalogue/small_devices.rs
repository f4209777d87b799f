//! Devices that lack `f64`, local memory or large buffers.

use std::cell::Cell;

use sparsecl::{Error, Schedule};

use super::{Check, INPUTS, Inputs, assert_each, catalogue, picked};
use crate::support::{builder, open};

fn assert_needs_no_f64(checks: &[Check]) {
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = open(builder(schedule).allow_f64(false));
        assert_each(&ctx, checks, |check| check.run(&ctx, &INPUTS));
    }
}

/// Full work-groups in little local memory give right answers, unless a buffer is too large.
fn assert_fits_or_says_so(checks: &[Check], local_bytes: u64) {
    let small = builder(Schedule::Gpu).work_group_size(256).local_memory(local_bytes);
    let ctx = open(small.grain(256).largest_allocation(24 << 10));
    let (inputs, refused) = (Inputs::new(600), Cell::new(0));
    assert_each(&ctx, checks, |check| match check.run(&ctx, &inputs) {
        Err(error) if matches!(error.downcast_ref(), Some(Error::OutOfMemory { .. })) => {
            refused.set(refused.get() + 1);
            Ok(())
        }
        verdict => verdict,
    });
    assert!((1..=checks.len() / 2).contains(&refused.get()), "{refused:?}");
}

#[test]
fn floats_hide_no_double() {
    assert_needs_no_f64(&picked(&[
        "mean",
        "variance",
        "std_dev",
        "pagerank",
        "functions",
        "casts",
    ]));
}

#[test]
fn tiles_shrink_to_the_least_local_memory() {
    assert_fits_or_says_so(
        &picked(&["sort", "union csr csr", "spmv pull csr", "kronecker csr"]),
        4 << 10,
    );
}

#[test]
#[ignore = "slow"]
fn slow_only_the_checks_that_say_so_need_f64() {
    assert_needs_no_f64(&catalogue());
}

#[test]
#[ignore = "slow"]
fn slow_every_operation_fits_4_kib() {
    assert_fits_or_says_so(&catalogue(), 4 << 10);
}

#[test]
#[ignore = "slow"]
fn slow_every_operation_fits_16_kib() {
    assert_fits_or_says_so(&catalogue(), 16 << 10);
}
