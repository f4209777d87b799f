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
pub fn queue_work(ctx: &Context) -> ClVector<i32> {
    let x = ClVector::from_dense(ctx, &[0; 1 << 16]).unwrap();
    (0..50).fold(x, |x, _| x.map(&op!(|v| Some(v? + 1))).unwrap())
}

/// How long a child lets the driver work before it exits.
const DELAY: &str = "SPARSECL_TEST_EXIT_MS";

/// Runs the calling test in children whose drivers have yet to compile anything.
fn assert_exits_with(status: i32, delays: &[u64]) {
    for delay in delays {
        let (cold, mut child) = (tempfile::tempdir().unwrap(), rerun());
        child.env("POCL_CACHE_DIR", cold.path());
        let ended = child.env(DELAY, delay.to_string()).output().unwrap().status;
        assert_eq!(ended.code(), Some(status), "{ended}, after {delay} ms");
    }
}

fn wait() {
    let delay = std::env::var(DELAY).unwrap().parse().unwrap();
    thread::sleep(Duration::from_millis(delay));
}

fn exit_later() -> ! {
    wait();
    process::exit(STATUS)
}

#[test]
fn exit_is_clean_with_work_queued() {
    if !is_child() {
        return assert_exits_with(STATUS, &[0, 60, 120]);
    }
    let _pending = queue_work(&open(builder(Schedule::Cpu)));
    exit_later();
}

#[test]
fn main_returns_cleanly_with_a_busy_context_in_a_static() {
    if !is_child() {
        return assert_exits_with(0, &[0]);
    }
    _ = queue_work(&CONTEXT);
}

#[test]
fn exit_is_clean_while_another_thread_builds_and_launches() {
    if !is_child() {
        return assert_exits_with(STATUS, &[20, 60, 120, 200, 350]);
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
    exit_later();
}

/// Here it is the main thread that ends the process, and it has never called the library.
#[test]
fn main_returns_cleanly_during_the_first_build_of_the_process() {
    if !is_child() {
        return assert_exits_with(0, &[30, 300, 600, 900]);
    }
    thread::spawn(|| {
        loop {
            _ = queue_work(&CONTEXT).sum();
        }
    });
    wait();
}
