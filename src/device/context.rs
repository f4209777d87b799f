//! The handle that every matrix and vector belongs to.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::builder::Settings;
use super::handle::Handle;
use super::pool::Pool;
use super::program::Programs;
use super::queue::Queue;
use super::status::SpareStatuses;
use super::{
    Call, ContextBuilder, DeviceInfo, KernelTime, Machine, MemoryUsage, Schedule, Stats, exit,
    fork, lock,
};
use crate::element::{Scalar, Type};
use crate::{Error, Result};

/// One OpenCL device, with its queue, its memory pool and its compiled programs.
///
/// Clones share all of these, across threads too. Operands of one operation must come
/// from the same context. In a forked child, any use of the device is an [`Error::Forked`].
#[derive(Clone)]
pub struct Context(pub(super) Arc<Shared>);

pub(super) struct Shared {
    // First, so that queued work ends before anything that it uses is released.
    pub queue: Arc<Queue>,
    pub statuses: SpareStatuses,
    pub programs: Programs,
    pub pool: Arc<Pool>,
    pub runtime: Arc<Handle<opencl3::context::Context>>,
    pub settings: Settings,
    pub round_trip: OnceLock<Duration>,
}

impl Context {
    /// Opens the strongest GPU, else the CPU, unless `SPARSECL_DEVICE` names a device.
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// Starts from the default settings.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }

    pub(super) fn open(settings: Settings) -> Result<Self> {
        let create = || opencl3::context::Context::from_device(&settings.device.handle);
        let runtime = exit::delay_for_compiler(create).call("clCreateContext")?;
        let runtime = Arc::new(Handle::new(runtime));
        Ok(Self(Arc::new(Shared {
            queue: Queue::open(&runtime, settings.times_kernels)?,
            statuses: SpareStatuses::default(),
            programs: Programs::default(),
            pool: Arc::new(Pool::new(runtime.clone(), &settings)),
            runtime,
            settings,
            round_trip: OnceLock::new(),
        })))
    }

    /// The device in use, less whatever the builder took from it.
    pub fn device(&self) -> &DeviceInfo {
        &self.0.settings.device
    }

    /// The schedule in use.
    pub fn schedule(&self) -> Schedule {
        self.machine().schedule
    }

    /// Waits until the device has done all the work that was asked of it.
    /// Only timing needs this: reading a result waits by itself.
    pub fn finish(&self) -> Result<()> {
        let _span = tracing::trace_span!("wait").entered();
        self.0.queue.finish()
    }

    /// What the context has done since it was opened.
    pub fn stats(&self) -> Stats {
        self.0.queue.stats()
    }

    /// The device's time in each kernel since the context was opened, the longest first. It is
    /// empty without [`ContextBuilder::time_kernels`].
    ///
    /// A launch counts once it has ended, so call [`finish`](Self::finish) first.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// let ctx = Context::builder().time_kernels(true).build()?;
    /// ClVector::from_dense(&ctx, &[1, 2])?.map(&op!(|v| Some(v? + 1)))?;
    /// ctx.finish()?;
    /// assert_eq!(ctx.kernel_times()?[0].launches, 1);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn kernel_times(&self) -> Result<Vec<KernelTime>> {
        fork::ensure_parent()?;
        let timer = self.0.queue.timer.as_ref();
        timer.map_or(Ok(Vec::new()), |timer| timer.totals())
    }

    /// The device memory that the context holds.
    pub fn memory(&self) -> MemoryUsage {
        self.0.pool.usage()
    }

    /// Starts [`MemoryUsage::peak`] again from what is in use now.
    pub fn reset_peak_memory(&self) {
        self.0.pool.reset_peak();
    }

    /// Gives pooled buffers back to the driver.
    pub fn clear_pool(&self) {
        if !fork::is_child() {
            lock(&self.0.statuses).clear();
        }
        self.0.pool.clear();
    }

    /// What plans may know of it.
    pub(crate) fn machine(&self) -> &Machine {
        &self.0.settings.machine
    }

    /// [`Machine::groups`]
    pub(crate) fn groups(&self, work: impl Into<u64>) -> u32 {
        self.machine().groups(work)
    }

    pub(crate) fn ensure_same(&self, other: &Self, operation: &'static str) -> Result<()> {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ok(());
        }
        Err(Error::ContextMismatch { operation })
    }

    pub(crate) fn ensure_supports(&self, ty: Type) -> Result<()> {
        if self.device().has_f64 || !ty.leaves().contains(&Scalar::F64) {
            return Ok(());
        }
        Err(Error::NoF64 { device: self.device().name.clone() })
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("device", &self.device().name)
            .field("schedule", &self.schedule())
            .finish_non_exhaustive()
    }
}
