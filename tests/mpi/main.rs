//! The tests of `distributed`, which `make test-mpi` runs one after another.
//!
//! Those in `cases` are the same code in every process. A test here launches this very program under
//! `mpirun` to run them.

mod cases;
mod launch;

use launch::Job;

#[test]
fn cases_agree_with_one_device_on_any_number_of_processes() {
    // The first compiles most kernels, and the others find them in the cache.
    for processes in [1, 2, 3, 4, 6] {
        Job::of_cases(processes, "operations algorithms faults").succeeds();
    }
}

#[test]
fn cases_agree_on_the_gpu_schedule() {
    let mut job = Job::of_cases(2, "vector_products matrix_products");
    job.0.env("SPARSECL_SCHEDULE", "gpu");
    job.succeeds();
}

#[test]
fn four_processes_hold_what_one_cannot() {
    Job::of_cases(4, "sizes").succeeds();
}

#[test]
fn traffic_follows_the_cost_model() {
    for processes in [4, 9, 16] {
        Job::of_cases(processes, "cost").succeeds();
    }
}

/// What each process of a job runs: the cases that `SPARSECL_CASES` names.
#[test]
#[ignore = "the other tests launch it"]
fn process() {
    cases::run(&std::env::var("SPARSECL_CASES").unwrap());
}
