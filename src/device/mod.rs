//! The OpenCL runtime: devices, memory, programs and launches. All `unsafe` code lives here.
#![allow(unsafe_code)]

mod buffer;
mod builder;
mod compile;
mod context;
mod copies;
mod discovery;
mod disk_cache;
mod draft;
mod evictable;
mod exit;
#[cfg(debug_assertions)]
pub mod faults;
mod fork;
mod guesses;
mod handle;
pub(crate) mod host_memory;
mod kernel_times;
mod latency;
mod launch;
mod machine;
mod mapping;
mod outcomes;
mod pages;
mod pocl;
mod pool;
mod program;
mod queue;
mod recipe;
#[cfg(feature = "mpi")]
mod sharing;
mod site;
mod status;

pub use builder::{ContextBuilder, Schedule, assume_compute_units, guess};
pub use context::Context;
pub use discovery::{DeviceInfo, DeviceKind, devices};
pub use guesses::Guesses;
pub use kernel_times::KernelTime;
pub use pocl::{compile_pocl_kernels_once, pin_pocl_workers};
pub use pool::MemoryUsage;
pub use queue::Stats;
#[cfg(feature = "mpi")]
pub use sharing::share_cores;

pub(crate) use buffer::Buffer;
pub(crate) use draft::Draft;
pub(crate) use evictable::{Evictable, Footprint};
pub(crate) use launch::{Argument, Arguments, Kernel, Record, TableArguments};
pub(crate) use machine::Machine;
pub(crate) use pages::reserve_on_huge_pages;
pub(crate) use program::Program;
pub(crate) use recipe::{Recipe, Text};
pub(crate) use status::Status;

use std::sync::{Mutex, MutexGuard, PoisonError};

use opencl3::error_codes::ClError;

use crate::{Error, Result};

/// Names the OpenCL call that a result came from.
trait Call<T> {
    fn call(self, name: &'static str) -> Result<T>;
}

impl<T, E: Into<ClError>> Call<T> for Result<T, E> {
    fn call(self, name: &'static str) -> Result<T> {
        self.map_err(|error| Error::Driver { call: name, code: error.into().0 })
    }
}

/// No lock in this module guards an invariant that a panic elsewhere could leave broken.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
