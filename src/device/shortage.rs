//! A driver that runs out of memory on cue, so that tests can reach every such path. Only a
//! build with debug assertions has it.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Context;

#[derive(Default)]
pub(super) struct Shortage {
    requests: AtomicU64,
    first_refused: AtomicU64,
    end: AtomicU64,
}

impl Shortage {
    pub fn refuses(&self) -> bool {
        let refused = self.first_refused.load(Relaxed)..self.end.load(Relaxed);
        !refused.is_empty() && refused.contains(&self.requests.fetch_add(1, Relaxed))
    }

    fn plan(&self, refused: Range<u64>) {
        self.requests.store(0, Relaxed);
        self.first_refused.store(refused.start, Relaxed);
        self.end.store(refused.end, Relaxed);
    }
}

/// Refuses these requests for a buffer, counted from now. A second try is a request too.
pub fn refuse_allocations(ctx: &Context, refused: Range<u64>) {
    ctx.0.pool.shortage.plan(refused);
}

/// The same for commands, as a driver does that allocates a buffer only at its first use.
pub fn refuse_commands(ctx: &Context, refused: Range<u64>) {
    ctx.0.queue.shortage.plan(refused);
}
