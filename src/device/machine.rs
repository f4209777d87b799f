//! All that a plan may know of the device, as a plain value.

use super::{Guesses, Schedule};

/// For each compute unit: 2²⁵ products by default.
const GRAINS_FOR_A_WAVE: u64 = 1 << 14;
/// The largest of a GPU's short shares: 64 entries for each work-item by default.
const GRAINS_FOR_A_SHARE: u64 = 8;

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
    pub guesses: Guesses,
}

impl Machine {
    /// The work-groups that keep the device busy.
    pub fn capacity(&self) -> u64 {
        match self.schedule {
            Schedule::Cpu => 32 * self.compute_units,
            Schedule::Gpu => u64::from(self.guesses.groups_for_a_unit) * self.compute_units.max(8),
        }
    }

    /// How many work-groups should share `work` entries.
    /// A plan whose shares group a sum asks that [`Sum`](crate::primitive::Sum) instead.
    pub fn groups(&self, work: impl Into<u64>) -> u32 {
        // Bounded, so that one work-group can cheaply go through a value from each.
        (work.into() / self.grain).clamp(1, self.capacity().min(1024)) as u32
    }

    /// The same with no such bound. A GPU gets short shares that fill it many times, so that it
    /// idles little at the end, however many of this kernel's work-groups it really holds.
    pub fn short_shares(&self, work: u64) -> u32 {
        let (grains, waves) = (work / self.grain, u64::from(self.guesses.waves_of_shares));
        let most = (waves * self.capacity()).max(grains / GRAINS_FOR_A_SHARE).min(1 << 20);
        match self.schedule {
            Schedule::Cpu => self.groups(work),
            Schedule::Gpu => grains.clamp(1, most) as u32,
        }
    }

    /// A closure that loops may take any time, so a launch has one wave of short shares of its calls.
    pub fn groups_for_calls(&self, work: u64, loops: bool) -> u32 {
        if loops { self.short_shares(work) } else { self.groups(work) }
    }

    /// Whether a kernel may then take several launches, of which a later one can be refused.
    pub fn splits_calls(&self, loops: bool) -> bool {
        loops && self.schedule == Schedule::Gpu
    }

    /// How many work-groups should share `work` entries when each needs `private_bytes` of its
    /// own: at most one for each core, and no more than fit the scratch allowance; 0 if none does.
    pub fn workers(&self, work: u64, private_bytes: u64, operand_bytes: u64) -> u32 {
        let fitting = self.scratch_allowance(operand_bytes) / private_bytes.max(1);
        fitting.min(self.compute_units).min(self.groups(work).into()) as u32
    }

    /// How many launches should share so many products, for each to end well before a display
    /// driver's watchdog would kill it. Any other work is bounded by the memory that it reads.
    pub fn waves(&self, products: u64, loops: bool) -> u32 {
        let grains = match loops {
            true => GRAINS_FOR_A_SHARE * self.capacity(),
            false => GRAINS_FOR_A_WAVE * self.compute_units,
        };
        let most = self.grain.saturating_mul(grains);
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
        guesses: Guesses::DEFAULT,
    };
    pub const GPU: Self =
        Self { schedule: Schedule::Gpu, is_cpu: false, group_size: 256, grain: 2048, ..Self::CPU };
}
