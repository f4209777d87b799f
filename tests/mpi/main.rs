//! The tests of `distributed`, which `make test-mpi` runs.
//!
//! Those in `cases` are the same code in every process. A test here launches this very program under
//! `mpirun` to run them.

mod cases;
mod command_line;
mod launch;

use std::fs;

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
    Job::of_cases(2, "vector_products matrix_products").with("SPARSECL_SCHEDULE", "gpu").succeeds();
}

#[test]
fn files_are_read_in_shares() {
    for processes in [2, 6] {
        let folder = tempfile::tempdir().unwrap();
        Job::of_cases(processes, "files").with("SPARSECL_FOLDER", folder.path()).succeeds();
    }
}

#[test]
fn a_killed_process_fails_the_job_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old.mtx");
    fs::write(&old, "old").unwrap();
    let errors =
        Job::of_cases(3, "killed_while_writing").with("SPARSECL_FOLDER", folder.path()).fails();
    assert!(errors.contains("signal 9"), "{errors}");
    assert_eq!(fs::read_to_string(old).unwrap(), "old");
}

#[test]
fn a_panic_in_one_process_ends_the_job() {
    assert!(Job::of_cases(2, "one_panics").fails().contains("on purpose"));
}

#[test]
fn processes_on_one_machine_take_different_devices() {
    let vendor = "/etc/OpenCL/vendors/pocl.icd";
    Job::of_cases(3, "devices")
        .with("OCL_ICD_VENDORS", vendor)
        .with("POCL_DEVICES", "pthread pthread")
        .succeeds();
}

#[test]
fn the_manual_has_the_example_and_that_runs() {
    let example = include_str!("../../examples/distributed_widest_paths.rs");
    assert!(
        include_str!("../../docs/distributed.md").contains(example.split_once("\n\n").unwrap().1)
    );
    let built = std::path::Path::new(env!("CARGO_BIN_EXE_sparsecl")).with_file_name("examples");
    assert!(Job::new(2, built.join("distributed_widest_paths")).succeeds().contains("1.5"));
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
