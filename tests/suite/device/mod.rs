//! Devices, memory, the program cache, and what a call costs.

mod cache;
mod choice;
#[cfg(target_os = "linux")]
mod environment;
mod exit;
#[cfg(unix)]
mod fork;
mod memory;
mod small;
mod spans;
mod warm;

use std::process::{Child, Command, Stdio};

use sparsecl::prelude::*;

const CHILD: &str = "SPARSECL_TEST_CHILD";

/// Whether this process was started by [`rerun`].
fn is_child() -> bool {
    std::env::var_os(CHILD).is_some()
}

/// A command that runs the calling test alone in a new process.
fn rerun() -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]);
    command.env(CHILD, "1").stdout(Stdio::piped());
    command
}

#[track_caller]
fn assert_passes(child: std::io::Result<Child>) {
    let output = child.unwrap().wait_with_output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{}: {report}", output.status);
    assert!(report.contains(" 1 passed"), "{report}");
}

/// Checks a map that takes one program.
#[track_caller]
fn assert_increments(ctx: &Context) {
    let x = ClVector::from_dense(ctx, &[1, 2]).unwrap();
    let y = x.map(&op!(|v| Some(v? + 1))).unwrap();
    assert_eq!(y.to_options().unwrap(), [Some(2), Some(3)]);
}
