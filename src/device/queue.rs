//! The in-order command queue, and the counts of what went through it.

use std::ops::Sub;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};

use super::handle::Handle;
use super::kernel_times::KernelTimer;
use super::outcomes::Outcomes;
use super::{Call, exit, fork};
use crate::Result;

/// Counts of what a [`Context`](crate::Context) has done. Subtract an earlier one for what it
/// did in between.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let before = ctx.stats();
/// ClVector::from_dense(&ctx, &[1_u32, 2, 3])?;
/// assert_eq!((ctx.stats() - before).bytes_uploaded, 12);
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Kernels launched.
    pub launches: u64,
    /// Times that the host waited for the device.
    pub waits: u64,
    /// Programs built, from source or from the disk cache.
    pub builds: u64,
    /// Those of the builds that came from the disk cache.
    pub cached_builds: u64,
    /// The time spent in builds. A driver may put off some compiling until a kernel's first launch.
    pub build_time: Duration,
    /// Bytes copied to the device.
    pub bytes_uploaded: u64,
    /// Bytes copied from the device.
    pub bytes_downloaded: u64,
}

/// No count goes below zero.
impl Sub for Stats {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        let since = |count: fn(&Self) -> u64| count(&self).saturating_sub(count(&earlier));
        Self {
            launches: since(|stats| stats.launches),
            waits: since(|stats| stats.waits),
            builds: since(|stats| stats.builds),
            cached_builds: since(|stats| stats.cached_builds),
            build_time: self.build_time.saturating_sub(earlier.build_time),
            bytes_uploaded: since(|stats| stats.bytes_uploaded),
            bytes_downloaded: since(|stats| stats.bytes_downloaded),
        }
    }
}

#[derive(Default)]
pub(super) struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, amount: usize) {
        self.0.fetch_add(amount as u64, Relaxed);
    }

    fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

#[derive(Default)]
pub(super) struct Counters {
    pub launches: Counter,
    pub waits: Counter,
    pub builds: Counter,
    pub cached_builds: Counter,
    pub build_microseconds: Counter,
    pub bytes_uploaded: Counter,
    pub bytes_downloaded: Counter,
}

/// Commands run in order, so a buffer can be reused as soon as its last use is queued.
pub(super) struct Queue {
    pub commands: Handle<CommandQueue>,
    pub counters: Counters,
    pub timer: Option<KernelTimer>,
    #[cfg(debug_assertions)]
    pub faults: super::faults::Faults,
    pub outcomes: Outcomes,
    /// The bytes that uploads have yet to copy.
    pub staged: Arc<AtomicUsize>,
}

impl Queue {
    pub fn open(runtime: &opencl3::context::Context, times_kernels: bool) -> Result<Arc<Self>> {
        let properties = if times_kernels { CL_QUEUE_PROFILING_ENABLE } else { 0 };
        let commands = exit::delay_for(|| CommandQueue::create_default(runtime, properties));
        let queue = Arc::new(Self {
            commands: Handle::new(commands.call("clCreateCommandQueue")?),
            counters: Counters::default(),
            timer: times_kernels.then(KernelTimer::default),
            #[cfg(debug_assertions)]
            faults: Default::default(),
            outcomes: Outcomes::default(),
            staged: Arc::default(),
        });
        exit::watch(&queue);
        Ok(queue)
    }

    pub fn finish(&self) -> Result<()> {
        fork::ensure_parent()?;
        self.counters.waits.add(1);
        let finished = self.commands.finish().call("clFinish");
        self.outcomes.look().and(finished)
    }

    pub fn stats(&self) -> Stats {
        let counters = &self.counters;
        Stats {
            launches: counters.launches.get(),
            waits: counters.waits.get(),
            builds: counters.builds.get(),
            cached_builds: counters.cached_builds.get(),
            build_time: Duration::from_micros(counters.build_microseconds.get()),
            bytes_uploaded: counters.bytes_uploaded.get(),
            bytes_downloaded: counters.bytes_downloaded.get(),
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        _ = self.finish();
    }
}
