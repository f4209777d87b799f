//! Sixteen threads on one context, and on the same operands.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::{INPUTS, MEMORY_LIMIT, catalogue, exclusive};
use crate::support::assert_error;

#[test]
fn sixteen_threads_get_right_answers_while_memory_is_reclaimed() {
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = &*exclusive(schedule);
        let checks = catalogue().into_iter().filter(|check| check.applies_to(ctx));
        let trials =
            Vec::from_iter(checks.map(|check| (check.name, check.prepare(ctx, &INPUTS).unwrap())));
        let evictions = AtomicU64::new(0);
        let work = |seed| {
            let mut order = Vec::from_iter(&trials);
            order.shuffle(&mut rand_pcg::Pcg64Mcg::seed_from_u64(seed));
            for (turn, (name, trial)) in order.into_iter().enumerate() {
                trial.run().unwrap_or_else(|error| panic!("{schedule}, {name}: {error}"));
                if turn % 16 == seed as usize {
                    // This fits only an empty device, so it takes every kept orientation with it.
                    evictions.fetch_add((ctx.memory().cached > 0).into(), Relaxed);
                    assert_error!(
                        ClVector::fill(ctx, MEMORY_LIMIT / 4, 0),
                        Error::OutOfMemory { .. }
                    );
                } else if turn % 16 == 0 {
                    ctx.clear_pool();
                }
            }
        };
        std::thread::scope(|scope| (0..16).for_each(|seed| drop(scope.spawn(move || work(seed)))));
        assert!(evictions.into_inner() > 0);
        for (name, trial) in &trials {
            trial.verify_operands().unwrap_or_else(|error| panic!("{schedule}, {name}: {error}"));
        }
    }
}
