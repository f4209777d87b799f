//! What it costs to go to the device and back, measured once for a context.

use std::time::{Duration, Instant};

use super::Context;
use crate::Result;

/// About half of what a product with a small vector launches, for each of its two waits.
const LAUNCHES: usize = 4;
const TRIES: usize = 5;

impl Context {
    /// The least time that a few launches with no work take, with their wait. It is `None` on the
    /// `cpu` schedule, and where the grain was set. It varies, so no result may depend on it.
    pub(crate) fn round_trip(&self) -> Result<Option<Duration>> {
        let known = &self.0.round_trip;
        if self.0.settings.measures_latency && known.get().is_none() {
            let mut least = Duration::MAX;
            for _ in 0..TRIES {
                let start = Instant::now();
                (0..LAUNCHES).try_for_each(|_| self.repeat::<u32>(0, 1_u32).map(drop))?;
                self.finish()?;
                least = least.min(start.elapsed());
            }
            _ = known.set(least);
        }
        Ok(known.get().copied())
    }
}
