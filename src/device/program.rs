//! Building programs once, and launching their kernels.

use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use opencl3::command_queue::enqueue_nd_range_kernel;
use opencl3::error_codes::CL_BUILD_PROGRAM_FAILURE;
use opencl3::kernel::Kernel as ClKernel;
use opencl3::program::Program as ClProgram;
use rustc_hash::FxHashMap;

use super::handle::Handle;
use super::host_memory::ensure_driver_room;
use super::recipe::Part;
use super::{Arguments, Call, Context, Kernel, Recipe, Status, exit, fork, lock, pocl};
use crate::{Error, Result};

/// A compiler crashes or hangs if the host refuses it memory. PoCL's takes 120 MiB to start.
const ROOM_TO_COMPILE: usize = 160 << 20;
/// To give out a binary, PoCL compiles every kernel and then takes 256 MiB without checking.
const ROOM_FOR_BINARY: usize = 320 << 20;

/// A context's built programs, by recipe.
#[derive(Default)]
pub(super) struct Programs {
    built: Mutex<FxHashMap<Box<[Part]>, Arc<Built>>>,
    /// Held during a build, so that no program is built twice and warm calls go on meanwhile.
    building: Mutex<()>,
}

struct Built {
    /// Locked from the first argument to the launch, since arguments are a kernel's state.
    kernels: Mutex<FxHashMap<&'static str, Handle<ClKernel>>>,
    program: Handle<ClProgram>,
    group_size: usize,
    /// What `tracing` knows it by.
    number: usize,
}

/// A built program, with the values that its closures captured for this call.
pub(crate) struct Program<'a> {
    ctx: &'a Context,
    built: Arc<Built>,
    captures: Arguments,
    can_fail: bool,
}

impl Recipe<'_> {
    /// Finds the program in memory or on disk, or else compiles it.
    pub fn build<'c>(&self, ctx: &'c Context) -> Result<Program<'c>> {
        fork::ensure_parent()?;
        let programs = &ctx.0.programs;
        let find = || lock(&programs.built).get(&self.parts[..]).cloned();
        let build = || {
            let _turn = lock(&programs.building);
            if let Some(built) = find() {
                return Ok(built);
            }
            let text = self.source(ctx)?;
            let built = Arc::new(Built {
                kernels: Mutex::default(),
                number: announce(ctx, &text),
                program: load_or_compile(ctx, &text)?,
                group_size: self.group_size(ctx) as usize,
            });
            lock(&programs.built).insert(self.parts[..].into(), built.clone());
            Ok::<_, Error>(built)
        };
        let mut captures = Arguments::default();
        for (_, closure) in &self.closures {
            captures.push_captures(ctx, closure)?;
        }
        captures.ensure_fit(ctx)?; // Before a compiler can refuse them in its own words.
        let built = find().map_or_else(build, Ok)?;
        Ok(Program { ctx, built, captures, can_fail: self.can_fail() })
    }
}

/// Shows a program's text to `tracing`, and gives it a number that no other in the process has.
fn announce(ctx: &Context, source: &str) -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let program = NEXT.fetch_add(1, Ordering::Relaxed);
    tracing::trace!(target: "sparsecl::source", program, schedule = %ctx.schedule(), source);
    program
}

fn load_or_compile(ctx: &Context, text: &str) -> Result<Handle<ClProgram>> {
    let span = tracing::debug_span!("build", cached = tracing::field::Empty).entered();
    let (shared, device, start) = (&ctx.0, ctx.device(), Instant::now());
    let mut options = format!("-cl-std=CL1.2{}", shared.settings.compiler_options);
    if device.divides_exactly {
        options += " -cl-fp32-correctly-rounded-divide-sqrt";
    }
    if device.skips_header() {
        options += " -D_OPENCL_H_";
    }
    let options = options.as_str();
    let key = [text, options, &device.name, &device.platform, &device.driver];
    let file = shared.settings.cache.as_ref().map(|cache| cache.file(&key));
    let load = |binary: &[u8]| {
        let build = || ClProgram::create_and_build_from_binary(&shared.runtime, &[binary], options);
        exit::delay_for_compiler(build).ok().map(Handle::new)
    };

    let read = || load(&file.as_ref()?.read()?);
    let mut _claim = None;
    let cached = read().or_else(|| {
        _claim = file.as_ref()?.claim().ok();
        read()
    });
    span.record("cached", cached.is_some());
    let program = match cached {
        Some(program) => {
            shared.queue.counters.cached_builds.add(1);
            program
        }
        None => {
            ensure_driver_room(ROOM_TO_COMPILE)?;
            let program = Handle::new(exit::delay_for_compiler(|| compile(ctx, text, options))?);
            let stored = file.as_ref().and_then(|file| {
                ensure_driver_room(ROOM_FOR_BINARY).ok()?;
                let binaries = exit::delay_for_compiler(|| program.get_binaries());
                let binary = binaries.ok()?.pop()?;
                // PoCL compiles every kernel for the binary, and would compile each again at
                // launch. Loading it first also keeps a bad one out of the cache.
                let loaded = load(&binary)?;
                _ = file.write(&binary); // A cache that cannot be written only costs time.
                Some(loaded)
            });
            stored.unwrap_or(program)
        }
    };
    let counters = &shared.queue.counters;
    counters.builds.add(1);
    counters.build_microseconds.add(start.elapsed().as_micros() as usize);
    Ok(program)
}

fn compile(ctx: &Context, text: &str, options: &str) -> Result<ClProgram> {
    let device = ctx.device().handle.id();
    let program = ClProgram::create_from_source(&ctx.0.runtime, text);
    let mut program = program.call("clCreateProgramWithSource")?;
    let outcome = program.build(&[device], options);
    if outcome.is_err() && ctx.device().platform == pocl::PLATFORM {
        pocl::ensure_cache_is_writable()?;
    }
    match outcome {
        Err(error) if error.0 == CL_BUILD_PROGRAM_FAILURE => {
            Err(Error::Build { log: program.get_build_log(device).unwrap_or_default() })
        }
        outcome => outcome.call("clBuildProgram").map(|()| program),
    }
}

impl<'a> Program<'a> {
    pub fn ctx(&self) -> &'a Context {
        self.ctx
    }

    pub fn can_fail(&self) -> bool {
        self.can_fail
    }

    /// A status that is live if the caller wants a count or a closure can fail.
    pub fn status(&self, wants_count: bool) -> Result<Status<'a>> {
        self.ctx.status(wants_count || self.can_fail)
    }

    /// Queues a kernel on `groups` work-groups.
    pub fn launch<K: Kernel>(&self, groups: u32, kernel: K) -> Result<()> {
        let mut arguments = Arguments::default();
        kernel.push_to(&mut arguments, &self.captures);
        self.enqueue(K::NAME, groups, &arguments)
    }

    /// Queues a kernel on as many work-groups as suit `work` entries; on none if there is no work.
    pub fn launch_over(&self, work: impl Into<u64>, kernel: impl Kernel) -> Result<()> {
        match work.into() {
            0 => Ok(()),
            work => self.launch(self.ctx.groups(work), kernel),
        }
    }

    /// Refuses a kernel that takes more local memory than the context's device has.
    fn create_kernel(&self, name: &'static str) -> Result<ClKernel> {
        let device = self.ctx.device();
        let kernel = ClKernel::create(&self.built.program, name).call("clCreateKernel")?;
        let needed = kernel.get_local_mem_size(device.handle.id());
        let (needed, limit) = (needed.call("clGetKernelWorkGroupInfo")?, device.local_memory);
        if needed > limit {
            return Err(Error::Build {
                log: format!("{name} needs {needed} bytes of local memory, and there are {limit}"),
            });
        }
        Ok(kernel)
    }

    fn enqueue(&self, name: &'static str, groups: u32, arguments: &Arguments) -> Result<()> {
        let program = self.built.number;
        let _span = tracing::trace_span!("launch", kernel = name, program, groups).entered();
        arguments.ensure_fit(self.ctx)?;
        let mut kernels = lock(&self.built.kernels);
        let is_first = !kernels.contains_key(name);
        if is_first {
            kernels.insert(name, Handle::new(exit::delay_for(|| self.create_kernel(name))?));
        }
        let kernel = &kernels[name];
        arguments.set_on(kernel)?;

        let queue = &self.ctx.0.queue;
        queue.counters.launches.add(1);
        let local = self.built.group_size;
        let global = local * groups as usize;
        // SAFETY: every argument is set, the driver keeps the buffers alive until the kernel ends,
        // and kernels index only by sizes and indices that the storage types have validated.
        let command = || unsafe {
            enqueue_nd_range_kernel(
                queue.commands.get(),
                kernel.get(),
                1,
                ptr::null(),
                &global,
                &local,
                0,
                ptr::null(),
            )
        };
        let event = self.ctx.enqueue("clEnqueueNDRangeKernel", arguments, command)?;
        drop(kernels);
        if is_first {
            // PoCL may compile the kernel only now, on a thread of its own.
            exit::delay_for_compiler(|| event.wait()).call("clWaitForEvents")?;
        }
        (queue.timer.as_ref()).map_or(Ok(()), |timer| timer.add(name, event))
    }
}
