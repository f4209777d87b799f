//! A context's settings, from code and from the environment.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::disk_cache::DiskCache;
use super::{Context, DeviceInfo, DeviceKind, Guesses, Machine, discovery};
use crate::{Error, Result};

const LEAST_LOCAL_MEMORY: u64 = 4 << 10;

/// How kernels spread their work. Either schedule runs on any device, with the same meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Schedule {
    /// A few coarse work-items, each going through a balanced range in order.
    Cpu,
    /// Entries spread evenly over work-groups, with coalesced loads and local memory.
    Gpu,
}

impl FromStr for Schedule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "cpu" => Ok(Self::Cpu),
            "gpu" => Ok(Self::Gpu),
            _ => {
                Err(Error::invalid("schedule", format!("{text:?} is neither \"cpu\" nor \"gpu\"")))
            }
        }
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        })
    }
}

/// Settings for a [`Context`]. What is set here overrides the environment.
///
/// ```
/// use sparsecl::{Context, Schedule};
///
/// let ctx = Context::builder().schedule(Schedule::Gpu).memory_limit(1 << 30).build()?;
/// assert_eq!(ctx.schedule(), Schedule::Gpu);
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ContextBuilder {
    device: Option<String>,
    schedule: Option<Schedule>,
    cache_dir: Option<Option<PathBuf>>,
    cache_limit: Option<u64>,
    memory_limit: Option<u64>,
    pool_limit: Option<u64>,
    scratch_budget: Option<u64>,
    work_group_size: Option<usize>,
    local_memory: Option<u64>,
    largest_allocation: Option<u64>,
    compute_units: Option<usize>,
    guesses: Option<Guesses>,
    no_f64: bool,
    no_shared_memory: bool,
    grain: Option<u64>,
    compiler_options: String,
    times_kernels: bool,
}

/// Plans for this many cores, whatever the device has, so that tests see the same plans everywhere.
pub fn assume_compute_units(mut builder: ContextBuilder, count: usize) -> ContextBuilder {
    builder.compute_units = Some(count.max(1));
    builder
}

/// Tries other constants for the `gpu` schedule.
pub fn guess(mut builder: ContextBuilder, guesses: Guesses) -> ContextBuilder {
    builder.guesses = Some(guesses);
    builder
}

/// The settings, with every default filled in.
pub(super) struct Settings {
    pub device: DeviceInfo,
    pub machine: Machine,
    pub cache: Option<DiskCache>,
    pub pool_limit: u64,
    pub measures_latency: bool,
    pub compiler_options: String,
    pub times_kernels: bool,
}

impl ContextBuilder {
    /// Picks the device by its index in [`devices`](crate::devices) or by part of its name,
    /// as `SPARSECL_DEVICE` does. The default is the strongest GPU, else the CPU.
    pub fn device(mut self, index_or_name: impl ToString) -> Self {
        self.device = Some(index_or_name.to_string());
        self
    }

    /// Overrides the schedule that suits the device, as `SPARSECL_SCHEDULE` does.
    pub fn schedule(mut self, schedule: Schedule) -> Self {
        self.schedule = Some(schedule);
        self
    }

    /// Keeps compiled programs in this folder, as `SPARSECL_CACHE` does.
    /// The default is `sparsecl` in the user's cache folder.
    pub fn cache_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache_dir = Some(Some(folder.into()));
        self
    }

    /// Keeps compiled programs in memory only.
    pub fn no_cache_dir(mut self) -> Self {
        self.cache_dir = Some(None);
        self
    }

    /// Caps the programs on disk. Those unused for longest go first. The default is 512 MiB.
    pub fn cache_limit(mut self, bytes: u64) -> Self {
        self.cache_limit = Some(bytes);
        self
    }

    /// Caps all device memory that the context holds. The default is 90% of the device's.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Caps the freed memory that is kept for reuse. The default is a quarter of the memory
    /// limit. With 0, each buffer has its exact size, which suits memory checkers.
    pub fn pool_limit(mut self, bytes: u64) -> Self {
        self.pool_limit = Some(bytes);
        self
    }

    /// The temporary memory that an operation may use, unless twice its operands' size is more.
    /// The default is an eighth of the memory limit, and at most 1 GiB.
    pub fn scratch_budget(mut self, bytes: u64) -> Self {
        self.scratch_budget = Some(bytes);
        self
    }

    /// Caps the work-groups of the `gpu` schedule. The default is 256 work-items.
    pub fn work_group_size(mut self, work_items: usize) -> Self {
        self.work_group_size = Some(work_items);
        self
    }

    /// Caps a work-group's local memory, as on a smaller device. The least is 4 KiB.
    pub fn local_memory(mut self, bytes: u64) -> Self {
        self.local_memory = Some(bytes);
        self
    }

    /// Caps the size of one buffer, as on a smaller device.
    pub fn largest_allocation(mut self, bytes: u64) -> Self {
        self.largest_allocation = Some(bytes);
        self
    }

    /// With `false`, `f64` is an [`Error::NoF64`], as on a device that lacks it.
    pub fn allow_f64(mut self, allow: bool) -> Self {
        self.no_f64 = !allow;
        self
    }

    /// With `false`, the driver owns every buffer and the host reaches it only by copying, as on
    /// a discrete card. Otherwise a CPU device's large buffers are the host's own huge pages.
    pub fn allow_shared_memory(mut self, allow: bool) -> Self {
        self.no_shared_memory = !allow;
        self
    }

    /// The fewest entries that are worth a work-group of their own. Lowering it makes small
    /// inputs take the parallel paths, which is useful in tests. Once it is set, no choice of
    /// kernels rests on a measured time.
    pub fn grain(mut self, entries: usize) -> Self {
        self.grain = Some(entries as u64);
        self
    }

    /// Adds options for the OpenCL compiler, such as `-Werror` or `-cl-opt-disable`.
    /// Those that relax arithmetic also relax what closures mean. Those that define macros change
    /// the kernels' own code, and nothing then keeps it within its buffers.
    pub fn compiler_options(mut self, options: &str) -> Self {
        self.compiler_options.extend([" ", options]);
        self
    }

    /// Whether the device times each kernel, for [`Context::kernel_times`]. That slows launches
    /// a little, so the default is not to.
    pub fn time_kernels(mut self, time_kernels: bool) -> Self {
        self.times_kernels = time_kernels;
        self
    }

    /// Opens the device.
    pub fn build(self) -> Result<Context> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let text = |name| variable(name).map(|value| value.to_string_lossy().into_owned());

        let wanted = self.device.clone().or_else(|| text("SPARSECL_DEVICE"));
        let device = self.restrict(discovery::choose(wanted.as_deref())?)?;
        let schedule = match (self.schedule, text("SPARSECL_SCHEDULE")) {
            (Some(schedule), _) => schedule,
            (None, Some(name)) => name.parse()?,
            (None, None) if device.kind == DeviceKind::Cpu => Schedule::Cpu,
            (None, None) => Schedule::Gpu,
        };
        let cache_dir = self.cache_dir.unwrap_or_else(|| {
            let moved = variable("SPARSECL_CACHE").map(PathBuf::from);
            moved.or_else(|| Some(dirs::cache_dir()?.join("sparsecl")))
        });
        let cache_limit = self.cache_limit.unwrap_or(512 << 20);
        let guesses = self.guesses.unwrap_or(Guesses::DEFAULT);
        let (group_size, grain) = match schedule {
            Schedule::Cpu => (1, 16_384),
            Schedule::Gpu => {
                let most = device.largest_work_group.clamp(1, guesses.group_size as usize);
                (1 << most.ilog2(), guesses.grain.into())
            }
        };
        // The driver and the display need some of the device's memory too.
        let memory_limit = self.memory_limit.unwrap_or(device.memory / 10 * 9);
        let machine = Machine {
            schedule,
            is_cpu: device.kind == DeviceKind::Cpu,
            compute_units: device.compute_units as u64,
            group_size,
            local_bytes: device.local_memory.min(guesses.local_bytes.into()) as u32,
            grain: self.grain.unwrap_or(grain).max(1),
            scratch_budget: self.scratch_budget.unwrap_or((memory_limit / 8).min(1 << 30)),
            memory_limit,
            largest_allocation: device.largest_allocation,
            guesses,
        };
        Context::open(Settings {
            device,
            machine,
            cache: cache_dir.map(|folder| DiskCache::new(folder, cache_limit)),
            pool_limit: self.pool_limit.unwrap_or(memory_limit / 4),
            measures_latency: schedule == Schedule::Gpu && self.grain.is_none(),
            compiler_options: self.compiler_options,
            times_kernels: self.times_kernels,
        })
    }

    /// The device as the context is to see it. No setting gives it more than it has.
    fn restrict(&self, mut device: DeviceInfo) -> Result<DeviceInfo> {
        fn cap<T: Ord + Copy>(limit: &mut T, setting: Option<T>) {
            *limit = setting.map_or(*limit, |setting| setting.min(*limit));
        }
        if let Some(bytes @ ..LEAST_LOCAL_MEMORY) = self.local_memory {
            return Err(Error::invalid(
                "local_memory",
                format!("kernels need {LEAST_LOCAL_MEMORY} bytes, not {bytes}"),
            ));
        }
        cap(&mut device.largest_work_group, self.work_group_size);
        cap(&mut device.local_memory, self.local_memory);
        cap(&mut device.largest_allocation, self.largest_allocation);
        device.compute_units = self.compute_units.unwrap_or(device.compute_units);
        device.has_f64 &= !self.no_f64;
        device.shares_host_memory &= !self.no_shared_memory;
        Ok(device)
    }
}
