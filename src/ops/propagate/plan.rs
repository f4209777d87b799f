//! Which rounds are small enough for one work-group.

use crate::device::{Machine, Schedule};
use crate::primitive::Sum;
use crate::storage::Sizes;

/// The work of one launch, in grains. It keeps a launch well below a display driver's watchdog.
const GRAINS_FOR_A_LAUNCH: u64 = 512;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// The most edges of a small round, and the most vertices that may wait for one.
    pub most_edges: u32,
    pub room: u32,
    /// The work after which a launch ends, in edges.
    pub budget: u64,
}

impl Limits {
    /// Each edge needs `scratch_bytes`, and the state may act as a mask.
    pub fn plan(machine: &Machine, a: Sizes, sum: Sum, masks: bool, scratch_bytes: u64) -> Self {
        let vertices = u64::from(a.shape.0);
        // On a CPU, a product passes over all vertices for each core. A mask lets it pull.
        let worthwhile = match machine.schedule {
            Schedule::Gpu => machine.grain.saturating_mul(8),
            Schedule::Cpu if masks => vertices / 16,
            Schedule::Cpu => vertices / 2 / sum.sharing(machine).compute_units,
        };
        let fitting = machine.scratch_allowance(a.bytes) / scratch_bytes;
        let most_edges =
            worthwhile.max(machine.grain).min(fitting).min((u32::MAX / 2).into()) as u32;
        let budget = GRAINS_FOR_A_LAUNCH.saturating_mul(machine.grain);
        Self { most_edges, room: most_edges.min(a.shape.0), budget }
    }
}
