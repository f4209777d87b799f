//! A driver that fails on cue, as real ones do, so that tests can reach every such path. Only a
//! build with debug assertions has it.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use opencl3::error_codes::{CL_INVALID_WORK_GROUP_SIZE, CL_OUT_OF_RESOURCES};
use opencl3::event::{Event, create_user_event, set_user_event_status};

use super::pool::SHORT_OF_MEMORY;
use super::{Call, Context};
use crate::Result;

/// Picks some of a series of requests.
#[derive(Default)]
pub(super) struct Cue {
    requests: AtomicU64,
    first: AtomicU64,
    end: AtomicU64,
}

impl Cue {
    /// The number of this request, if it is picked.
    pub fn next(&self) -> Option<u64> {
        let picked = self.first.load(Relaxed)..self.end.load(Relaxed);
        let number = (!picked.is_empty()).then(|| self.requests.fetch_add(1, Relaxed))?;
        picked.contains(&number).then_some(number)
    }

    fn plan(&self, picked: Range<u64>) {
        self.requests.store(0, Relaxed);
        self.first.store(picked.start, Relaxed);
        self.end.store(picked.end, Relaxed);
    }
}

#[derive(Default)]
pub(super) struct Faults {
    refused: Cue,
    killed: Cue,
    work_items: OnceLock<fn(&str) -> usize>,
}

impl Faults {
    /// Each of the codes with which drivers refuse a command for want of memory, in turn.
    pub fn admit(&self) -> Result<(), i32> {
        let code = |number| SHORT_OF_MEMORY[number as usize % SHORT_OF_MEMORY.len()];
        self.refused.next().map(code).map_or(Ok(()), Err)
    }

    pub fn most_work_items(&self, kernel: &str) -> usize {
        self.work_items.get().map_or(usize::MAX, |limit| limit(kernel))
    }

    pub fn admit_launch(&self, kernel: &str, work_items: usize) -> Result<(), i32> {
        if work_items <= self.most_work_items(kernel) {
            Ok(())
        } else {
            Err(CL_INVALID_WORK_GROUP_SIZE)
        }
    }

    /// The command's own event, or one that tells of its failure.
    pub fn outcome(&self, ctx: &Context, command: Event) -> Result<Event> {
        if self.killed.next().is_none() {
            return Ok(command);
        }
        let failed = Event::new(create_user_event(ctx.0.runtime.get()).call("clCreateUserEvent")?);
        set_user_event_status(failed.get(), CL_OUT_OF_RESOURCES).call("clSetUserEventStatus")?;
        Ok(failed)
    }
}

/// Refuses these requests for a buffer, counted from now. A second try is a request too.
pub fn refuse_allocations(ctx: &Context, refused: Range<u64>) {
    ctx.0.pool.refused.plan(refused);
}

/// The same for commands, as a driver does that allocates a buffer only at its first use.
pub fn refuse_commands(ctx: &Context, refused: Range<u64>) {
    ctx.0.queue.faults.refused.plan(refused);
}

/// Accepts these commands, counted from now, and later reports that they failed.
pub fn kill_commands(ctx: &Context, killed: Range<u64>) {
    ctx.0.queue.faults.killed.plan(killed);
}

/// Gives each kernel, by its name, a limit on its work-groups. It must come before any launch.
pub fn limit_kernels(ctx: &Context, work_items: fn(&str) -> usize) {
    _ = ctx.0.queue.faults.work_items.set(work_items);
}
