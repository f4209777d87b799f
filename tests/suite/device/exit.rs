//! Ending a process while the device is at work.

use std::sync::{LazyLock, mpsc};
use std::time::Duration;
use std::{process, thread};

use sparsecl::Schedule;
use sparsecl::prelude::*;

use super::{is_child, rerun};
use crate::support::{builder, open};

/// Not a status that a crash, a panic or a run of no tests could give.
const STATUS: i32 = 42;

static CONTEXT: LazyLock<Context> = LazyLock::new(|| open(builder(Schedule::Cpu)));

/// Queues maps that nothing waits for.
fn queue_work(ctx: &Context) -> ClVector<i32> {
    let x = ClVector::from_dense(ctx, &[0; 1 << 16]).unwrap();
    (0..50).fold(x, |x, _| x.map(&op!(|v| Some(v? + 1))).unwrap())
}

/// Runs the calling test as a child, whose driver has yet to compile anything.
fn exit_status() -> Option<i32> {
    let cold = tempfile::tempdir().unwrap();
    let child = rerun().env("POCL_CACHE_DIR", cold.path()).output();
    child.unwrap().status.code()
}

#[test]
fn exit_is_clean_with_work_queued() {
    if !is_child() {
        return assert_eq!(exit_status(), Some(STATUS));
    }
    let _pending = queue_work(&open(builder(Schedule::Cpu)));
    // Long enough for the driver to be compiling for the first launch.
    thread::sleep(Duration::from_millis(process::id() as u64 % 40));
    process::exit(STATUS);
}

#[test]
fn main_returns_cleanly_with_a_busy_context_in_a_static() {
    if !is_child() {
        return assert_eq!(exit_status(), Some(0));
    }
    _ = queue_work(&CONTEXT);
}

#[test]
fn exit_is_clean_while_another_thread_builds_and_launches() {
    if !is_child() {
        return assert_eq!(exit_status(), Some(STATUS));
    }
    let (started, has_started) = mpsc::channel();
    thread::spawn(move || {
        let x = queue_work(&CONTEXT);
        started.send(()).unwrap();
        loop {
            x.sum().unwrap();
            _ = queue_work(&CONTEXT);
        }
    });
    has_started.recv().unwrap();
    thread::sleep(Duration::from_millis(process::id() as u64 % 400));
    process::exit(STATUS);
}
