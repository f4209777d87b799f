//! All that a plan may know of the device, as a plain value.

use super::Schedule;

/// For each compute unit: 2²⁵ products by default.
const GRAINS_FOR_A_WAVE: u64 = 1 << 14;

/// The device's sizes and the context's settings. Nothing here depends on what is free or cached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Machine {
    pub schedule: Schedule,
    /// Whether the device is a CPU, whatever the schedule.
    pub is_cpu: bool,
    pub compute_units: u64,
    /// The most work-items in a work-group.
    pub group_size: u32,
    /// The local memory that one work-group may plan on.
    pub local_bytes: u32,
    /// The fewest entries that are worth a work-group of their own.
    pub grain: u64,
    pub scratch_budget: u64,
    pub memory_limit: u64,
    pub largest_allocation: u64,
}

impl Machine {
    /// How many work-groups should share `work` entries.
    /// A plan whose shares group a sum asks that [`Sum`](crate::primitive::Sum) instead.
    pub fn groups(&self, work: impl Into<u64>) -> u32 {
        let most = match self.schedule {
            Schedule::Cpu => 32 * self.compute_units,
            Schedule::Gpu => (8 * self.compute_units).max(64),
        };
        // Bounded, so that one work-group can cheaply go through a value from each.
        (work.into() / self.grain).clamp(1, most.min(1024)) as u32
    }

    /// How many work-groups should share `work` entries when each needs `private_bytes` of its
    /// own: at most one for each core, and no more than fit the scratch allowance; 0 if none does.
    pub fn workers(&self, work: u64, private_bytes: u64, operand_bytes: u64) -> u32 {
        let fitting = self.scratch_allowance(operand_bytes) / private_bytes.max(1);
        fitting.min(self.compute_units).min(self.groups(work).into()) as u32
    }

    /// How many launches should share so many products, for each to end well before a display
    /// driver's watchdog would kill it. Any other work is bounded by the memory that it reads.
    pub fn waves(&self, products: u64) -> u32 {
        let most =
            (self.grain.saturating_mul(self.compute_units)).saturating_mul(GRAINS_FOR_A_WAVE);
        match self.schedule {
            Schedule::Cpu => 1,
            Schedule::Gpu => products.div_ceil(most).clamp(1, 1 << 21) as u32,
        }
    }

    /// The same machine with as many compute units as a large one has, whatever its own number.
    pub fn standard(&self) -> Self {
        let compute_units = match self.schedule {
            Schedule::Cpu => 16,
            Schedule::Gpu => 128,
        };
        Self { compute_units, ..*self }
    }

    /// How many items of this size a work-group should hold in local memory: a power of two.
    pub fn tile(&self, item_bytes: usize) -> u32 {
        let fitting = self.local_bytes.saturating_sub(8 * self.group_size) / item_bytes as u32;
        1 << fitting.clamp(2, 8 * self.group_size).ilog2()
    }

    /// The temporary memory that an operation may plan on.
    pub fn scratch_allowance(&self, operand_bytes: u64) -> u64 {
        let in_proportion = (2 * operand_bytes).min(self.memory_limit / 4);
        self.scratch_budget.max(in_proportion).min(self.largest_allocation)
    }
}

#[cfg(test)]
impl Machine {
    pub const CPU: Self = Self {
        schedule: Schedule::Cpu,
        is_cpu: true,
        compute_units: 4,
        group_size: 1,
        local_bytes: 32 << 10,
        grain: 16_384,
        scratch_budget: 1 << 30,
        memory_limit: 8 << 30,
        largest_allocation: 2 << 30,
    };
    pub const GPU: Self =
        Self { schedule: Schedule::Gpu, is_cpu: false, group_size: 256, grain: 2048, ..Self::CPU };
}
