//! Building each kernel once, and launching it.

use std::ops::Range;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use opencl3::command_queue::enqueue_nd_range_kernel;
use opencl3::event::{Event, retain_event};
use opencl3::kernel::Kernel as ClKernel;
use opencl3::program::Program as ClProgram;
use rustc_hash::FxHashMap;

use super::compile::{Effort, load_or_compile};
use super::handle::Handle;
use super::recipe::{Part, definition};
use super::{Arguments, Call, Context, Kernel, Recipe, Status, exit, fork, lock};
use crate::{Error, Result};

/// An array is tiny if it has a byte for every so many entries of the grain: 2 KiB by default.
const ENTRIES_FOR_A_BYTE: u64 = 8;

/// A context's built programs, by recipe.
#[derive(Default)]
pub(super) struct Programs {
    built: Mutex<FxHashMap<Box<[Part]>, Arc<Built>>>,
    /// Held during a build, so that no kernel is built twice and warm calls go on meanwhile.
    building: Mutex<()>,
}

/// A program's text. Each kernel is compiled when it is first launched.
struct Built {
    source: String,
    /// Locked from the first argument to the launch, since arguments are a kernel's state.
    kernels: Mutex<FxHashMap<(&'static str, Effort), Compiled>>,
    group_size: usize,
    /// What `tracing` knows it by.
    number: usize,
}

struct Compiled {
    kernel: Handle<ClKernel>,
    _program: Handle<ClProgram>,
    /// The program's own, unless the driver allows this kernel fewer work-items.
    group_size: usize,
    has_run: bool,
}

/// A built program, with the values that its closures captured for this call.
pub(crate) struct Program<'a> {
    ctx: &'a Context,
    built: Arc<Built>,
    captures: Arguments,
    can_fail: bool,
    loops: bool,
}

impl Recipe<'_> {
    /// Finds the program in memory, or else writes its text.
    pub fn build<'c>(&self, ctx: &'c Context) -> Result<Program<'c>> {
        fork::ensure_parent()?;
        let programs = &ctx.0.programs;
        let find = || lock(&programs.built).get(&self.parts[..]).cloned();
        let build = || {
            let (source, group_size) = (self.source(ctx)?, self.group_size(ctx) as usize);
            let (kernels, number) = (Mutex::default(), announce(ctx, &source));
            let built = Arc::new(Built { source, kernels, group_size, number });
            let mut all = lock(&programs.built);
            Ok::<_, Error>(all.entry(self.parts[..].into()).or_insert(built).clone())
        };
        let mut captures = Arguments::default();
        for (_, closure) in &self.closures {
            captures.push_captures(ctx, closure)?;
        }
        captures.ensure_fit(ctx)?; // Before a compiler can refuse them in its own words.
        let built = find().map_or_else(build, Ok)?;
        Ok(Program { ctx, built, captures, can_fail: self.can_fail(), loops: self.loops() })
    }
}

/// Shows a program's text to `tracing`, and gives it a number that no other in the process has.
fn announce(ctx: &Context, source: &str) -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let program = NEXT.fetch_add(1, Ordering::Relaxed);
    tracing::trace!(target: "sparsecl::source", program, schedule = %ctx.schedule(), source);
    program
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

    /// How many work-groups suit `work` entries, given its closures.
    pub fn groups(&self, work: impl Into<u64>) -> u32 {
        self.ctx.machine().groups_for_calls(work.into(), self.loops)
    }

    /// Queues a kernel on `groups` work-groups.
    pub fn launch(&self, groups: u32, kernel: impl Kernel) -> Result<()> {
        let machine = self.ctx.machine();
        let most =
            if machine.splits_calls(self.loops) { machine.capacity() as u32 } else { groups };
        self.launch_in_waves(groups, most, kernel)
    }

    /// The same, with at `most` so many to a launch.
    pub fn launch_in_waves<K: Kernel>(&self, groups: u32, most: u32, kernel: K) -> Result<()> {
        let mut arguments = Arguments::default();
        kernel.push_to(&mut arguments, &self.captures);
        (0..groups).step_by(most.max(1) as usize).try_for_each(|first| {
            self.enqueue(K::NAME, first..groups.min(first + most), groups, &arguments)
        })
    }

    /// Queues a kernel on as many work-groups as suit `work` entries; on none if there is no work.
    pub fn launch_over(&self, work: impl Into<u64>, kernel: impl Kernel) -> Result<()> {
        match work.into() {
            0 => Ok(()),
            work => self.launch(self.groups(work), kernel),
        }
    }

    /// On arrays this small, a kernel would never repay the time that PoCL takes to optimise it.
    fn effort(&self, arguments: &Arguments) -> Effort {
        let (device, machine) = (self.ctx.device(), self.ctx.machine());
        let is_tiny =
            !self.loops && arguments.largest_array() <= machine.grain / ENTRIES_FOR_A_BYTE;
        if is_tiny && device.is_pocl_cpu() { Effort::Quick } else { Effort::Full }
    }

    fn compile(&self, key: (&'static str, Effort)) -> Result<()> {
        let _turn = lock(&self.ctx.0.programs.building);
        if !lock(&self.built.kernels).contains_key(&key) {
            let compiled = self.compile_to_fit(key, self.built.group_size)?;
            lock(&self.built.kernels).insert(key, compiled);
        }
        Ok(())
    }

    /// Compiles again for smaller work-groups while the kernel's own limit asks for that. No plan
    /// rests on their size.
    fn compile_to_fit(
        &self,
        key @ (name, effort): (&'static str, Effort),
        group_size: usize,
    ) -> Result<Compiled> {
        let [planned, fitted] =
            [self.built.group_size, group_size].map(|size| definition("GROUP_SIZE", size as u64));
        let source = self.built.source.replacen(&planned, &fitted, 1);
        let program = load_or_compile(self.ctx, &source, name, effort)?;
        let kernel = Handle::new(exit::delay_for(|| self.create_kernel(&program, name))?);
        let most = kernel.get_work_group_size(self.ctx.device().handle.id());
        let most = most.call("clGetKernelWorkGroupInfo")?.max(1);
        #[cfg(debug_assertions)]
        let most = most.min(self.ctx.0.queue.faults.most_work_items(name));
        if most < group_size {
            return self.compile_to_fit(key, 1 << most.ilog2());
        }
        Ok(Compiled { kernel, _program: program, group_size, has_run: false })
    }

    /// Refuses a kernel that takes more local memory than the context's device has.
    fn create_kernel(&self, program: &ClProgram, name: &'static str) -> Result<ClKernel> {
        let device = self.ctx.device();
        let kernel = ClKernel::create(program, name).call("clCreateKernel")?;
        let needed = kernel.get_local_mem_size(device.handle.id());
        let (needed, limit) = (needed.call("clGetKernelWorkGroupInfo")?, device.local_memory);
        if needed > limit {
            return Err(Error::Build {
                log: format!("{name} needs {needed} bytes of local memory, and there are {limit}"),
            });
        }
        Ok(kernel)
    }

    /// Launches one `wave` of `all` work-groups.
    fn enqueue(
        &self,
        name: &'static str,
        wave: Range<u32>,
        all: u32,
        arguments: &Arguments,
    ) -> Result<()> {
        arguments.ensure_fit(self.ctx)?;
        let (key, mut kernels) = ((name, self.effort(arguments)), lock(&self.built.kernels));
        let Compiled { kernel, group_size, has_run, .. } = loop {
            if let Some(compiled) = kernels.get_mut(&key) {
                break compiled;
            }
            drop(kernels);
            self.compile(key)?;
            kernels = lock(&self.built.kernels);
        };
        let (program, groups) = (self.built.number, wave.len());
        let _span = tracing::trace_span!("launch", kernel = name, program, groups).entered();
        arguments.set_on(kernel)?;

        let queue = &self.ctx.0.queue;
        queue.counters.launches.add(1);
        let (local, global) = ([*group_size, 1, 1], [*group_size * groups, 1, 1]);
        // The prelude's `GROUP` and `GROUPS` add these to what the launch itself has.
        let offsets = [0, wave.start as usize, all as usize - groups];
        #[cfg(debug_assertions)]
        queue.faults.admit_launch(name, *group_size).call("clEnqueueNDRangeKernel")?;
        // SAFETY: every argument is set, the driver keeps the buffers alive until the kernel ends,
        // and kernels index only by sizes and indices that the storage types have validated.
        let command = || unsafe {
            enqueue_nd_range_kernel(
                queue.commands.get(),
                kernel.get(),
                3,
                offsets.as_ptr(),
                global.as_ptr(),
                local.as_ptr(),
                0,
                ptr::null(),
            )
        };
        let event = self.ctx.enqueue("clEnqueueNDRangeKernel", arguments, command)?;
        let is_first = !std::mem::replace(has_run, true);
        drop(kernels);
        if is_first {
            // PoCL may compile the kernel only now, on a thread of its own.
            _ = exit::delay_for_compiler(|| event.wait()); // Its outcome is watched like any other.
        }
        if let Some(timer) = &queue.timer {
            // SAFETY: the event is alive, and the timer's copy releases what this retains.
            unsafe { retain_event(event.get()) }.call("clRetainEvent")?;
            timer.add(name, Event::new(event.get()))?;
        }
        self.ctx.watch(name, event)
    }
}
