//! What must hold for every operation, tried on the catalogue of `sparsecl selftest`.

mod cost;
#[cfg(debug_assertions)] // Only such a build can fail on cue.
mod drivers;
#[cfg(debug_assertions)]
mod faults;
mod kernels;
mod report;
mod small_devices;
mod threads;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use sparsecl::selftest::inputs::Inputs;
use sparsecl::selftest::trial::Verdict;
use sparsecl::selftest::{Check, catalogue};
use sparsecl::{Context, ContextBuilder, Schedule};

use crate::support::{builder, open};

const MEMORY_LIMIT: usize = 16 << 20;

static INPUTS: LazyLock<Inputs> = LazyLock::new(|| Inputs::new(40));

/// Fixes all that a plan rests on, so that every device takes the same steps.
fn pinned(schedule: Schedule) -> ContextBuilder {
    let builder = (builder(schedule).work_group_size(16).local_memory(16 << 10))
        .memory_limit(MEMORY_LIMIT as u64)
        .scratch_budget(1 << 20);
    sparsecl::__private::assume_compute_units(builder, 3)
}

/// A context that no other test uses meanwhile. It is kept, for the sake of its programs.
fn exclusive(schedule: Schedule) -> MutexGuard<'static, Context> {
    static CONTEXTS: LazyLock<[Mutex<Context>; 2]> =
        LazyLock::new(|| [Schedule::Cpu, Schedule::Gpu].map(|each| Mutex::new(open(pinned(each)))));
    let ctx = &CONTEXTS[usize::from(schedule == Schedule::Gpu)];
    ctx.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The checks that have one of these words in their names.
fn picked(words: &[&str]) -> Vec<Check> {
    let picked = words.iter().flat_map(|word| {
        let mut checks = catalogue();
        checks.retain(|check| check.has(word));
        assert!(!checks.is_empty(), "no check has {word}");
        checks
    });
    picked.collect()
}

/// Tries all that apply before it fails, and names each one that did.
#[track_caller]
fn assert_each(ctx: &Context, checks: &[Check], test: impl Fn(&Check) -> Verdict) {
    let checks = checks.iter().filter(|check| check.applies_to(ctx));
    let failures =
        checks.filter_map(|check| Some(format!("{}: {}\n", check.name, test(check).err()?)));
    let failures = String::from_iter(failures);
    assert!(failures.is_empty(), "{ctx:?}\n{failures}");
}
