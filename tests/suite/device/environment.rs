//! An environment in which the driver cannot work.

use std::env::var;

use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::{assert_passes, is_child, rerun};
use crate::support::builder;

#[test]
fn a_folder_that_pocl_cannot_write_is_named() {
    const EXPECTED: &str = "SPARSECL_TEST_EXPECTED";
    if is_child() {
        let run = || ClVector::iota(&builder(Schedule::Cpu).build()?, 3)?.sum();
        let error = run().unwrap_err();
        assert!(!matches!(error, Error::NoDevice { .. }));
        let (message, start) = (error.to_string(), var(EXPECTED).unwrap());
        let names_both = message.starts_with(&start) && message.contains("POCL_CACHE_DIR");
        return assert!(names_both, "{message}");
    }
    let is_pocl = |device: &sparsecl::DeviceInfo| device.platform.starts_with("Portable");
    if !sparsecl::devices().unwrap().iter().all(is_pocl) {
        return;
    }
    for (name, value, expected) in [
        ("HOME", "/dev/null", "/dev/null/.cache/pocl/kcache: PoCL cannot write"),
        ("XDG_CACHE_HOME", "/dev/null", "/dev/null/pocl/kcache: "),
        ("POCL_CACHE_DIR", "/dev/null/pocl", "/dev/null/pocl: "),
        // It exists, but not even root can add a file there.
        ("POCL_CACHE_DIR", "/proc/self", "/proc/self: "),
        ("POCL_CACHE_DIR", "", "invalid POCL_CACHE_DIR: it is empty"),
    ] {
        let mut child = rerun();
        child.env_remove("POCL_CACHE_DIR").env_remove("XDG_CACHE_HOME");
        assert_passes(child.env(name, value).env(EXPECTED, expected).spawn());
    }
}
