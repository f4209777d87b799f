//! Which kernel folds a matrix, and in how many parts. No plan depends on what is cached.

use crate::Result;
use crate::cl::aggregate::fold_grid::Grid;
use crate::device::{Machine, Schedule};
use crate::primitive::{Sum, dwarfs};
use crate::storage::{Order, Sizes};

/// From this length on, a dense line is worth the whole width of a vector unit or a work-group.
pub(super) const LONG_LINE: u32 = 256;
/// The room for a CPU task's sums. A narrower band would read rows in pieces too short to prefetch.
const BAND_BYTES: u32 = 64 << 10;
/// About how many columns a GPU work-group takes at once.
const GPU_BAND: u32 = 256;
/// The fewest rows that are worth a part of their own.
const PART_ROWS: u32 = 8;
/// A CPU takes more than a few parts only if each has so many rows that merging costs little.
const FEW_PARTS: u32 = 16;
const CHEAP_PART_ROWS: u32 = 96;
/// The same for the entries of a sparse matrix, in each of a part's sums.
const CHEAP_PART_TERMS: u64 = 8;
/// A GPU work-group takes up to this many tasks in turn, if each has this many grains.
const MOST_TURNS: u64 = 8;
const TURN_GRAINS: u64 = 4;
/// A heap of more than so many grains misses the cache at each step, and sorting is faster.
const HEAP_GRAINS: u64 = 4;

/// How each row, or each column, is folded.
#[derive(Debug, PartialEq)]
pub(super) enum Plan {
    /// Down the columns of dense grids, with no outline.
    Grid(Grid),
    /// Each entry of a sparse matrix goes straight into an array over the lines.
    Scatter,
    /// Along the lines, after a transposition if they are not the stored ones.
    Along,
}

impl Plan {
    /// For the lines in `order` of a matrix that is stored in `stored`.
    pub fn dense(
        machine: &Machine,
        shape: (u32, u32),
        (stored, order): (Order, Order),
        in_order: bool,
    ) -> Self {
        let (lines, height) = order.arrange(shape);
        let is_long = height >= LONG_LINE || machine.schedule == Schedule::Gpu;
        match order == stored {
            false => Self::Grid(Grid { slabs: 1, height, width: lines }),
            true if is_long && !in_order => Self::Grid(Grid { slabs: lines, height, width: 1 }),
            true => Self::Along,
        }
    }

    pub fn new(machine: &Machine, a: Sizes, order: Order, in_order: bool) -> Self {
        let is_narrow = !dwarfs(order.arrange(a.shape).0, a.count);
        match machine.schedule {
            _ if a.is_dense => Self::dense(machine, a.shape, (a.order, order), in_order),
            Schedule::Cpu if order != a.order && is_narrow => Self::Scatter,
            _ => Self::Along,
        }
    }
}

/// Each sum is computed in `parts`, by `groups` work-groups.
#[derive(Debug, PartialEq)]
pub(super) struct Split {
    pub groups: u32,
    pub parts: u32,
}

impl Split {
    /// With how many columns a task takes.
    pub fn of_grid(machine: &Machine, sum: Sum, grid: Grid, loops: bool) -> (Self, u32) {
        let Grid { slabs, height, width } = grid;
        let groups = sum.sharing(machine).groups_for_calls((slabs * height * width).into(), loops);
        // A band is private memory, which any other device reserves for each of its many lanes.
        let band = match machine.schedule {
            Schedule::Cpu if machine.is_cpu => (BAND_BYTES / sum.ty.size().max(8) as u32).max(1),
            _ => GPU_BAND,
        };
        let tasks_per_part = slabs * width.div_ceil(band);
        let parts = match machine.schedule {
            Schedule::Cpu => {
                let most = (height / CHEAP_PART_ROWS).max(FEW_PARTS);
                groups.div_ceil(tasks_per_part).min(most)
            }
            // A GPU idles while a few work-groups take one task more than the rest, so the tasks
            // stop short of a whole number of turns, and large grids have several.
            Schedule::Gpu => {
                let share = u64::from(slabs * height * width / groups);
                let turns = (share / machine.grain / TURN_GRAINS).clamp(1, MOST_TURNS);
                groups * turns as u32 / tasks_per_part
            }
        };
        (Self { groups, parts: parts.min(height / PART_ROWS).max(1) }, band)
    }

    pub fn of_scatter(machine: &Machine, sum: Sum, a: Sizes) -> Self {
        let width = a.order.arrange(a.shape).1;
        let part_bytes = u64::from(width) * (sum.ty.size() as u64 + 1);
        let (work, enough) = (a.held.into(), CHEAP_PART_TERMS * u64::from(width));
        // The first part is the result, so one always fits.
        let parts = sum.accumulators(machine, work, enough, (part_bytes, a.bytes)).max(1);
        // Cores that are left over split each part's sums between them, which changes no grouping.
        let bands = (machine.workers(work, 0, 0) / parts).clamp(1, width.div_ceil(64));
        Self { groups: parts * bands, parts }
    }
}

/// How many workers count values in hash tables, and the size of one. `None` is to sort them.
pub(super) fn hash_tables(
    machine: &Machine,
    a: Sizes,
    longest: impl FnOnce() -> Result<u32>,
) -> Result<Option<(u32, u64)>> {
    if machine.schedule != Schedule::Cpu {
        return Ok(None);
    }
    let capacity = 2 * u64::from(longest()?).next_power_of_two();
    let workers = machine.workers(a.count.into(), 4 * capacity, a.bytes);
    Ok((workers > 0).then_some((workers, capacity)))
}

/// How many workers keep the `k` best of a line in a heap. `None` is to sort the entries.
pub(super) fn heaps(machine: &Machine, a: Sizes, k: u32) -> Option<u32> {
    let suits = machine.schedule == Schedule::Cpu && u64::from(k) / HEAP_GRAINS < machine.grain;
    let workers = machine.workers(a.held.into(), 16 * u64::from(k), a.bytes);
    (suits && workers > 0 && workers.checked_mul(k).is_some()).then_some(workers)
}

/// How many values one work-item scans. That groups a sum, so it follows from the grain alone.
pub(super) fn scanned_run(machine: &Machine) -> u32 {
    let runs_in_a_grain = if machine.schedule == Schedule::Cpu { 32 } else { 128 };
    (machine.grain / runs_in_a_grain).clamp(4, 1 << 16) as u32
}

/// Whether `f32`s are best combined in `f64`, where there is that. Most GPUs are too slow at it.
pub(super) fn prefers_doubles(machine: &Machine) -> bool {
    machine.schedule == Schedule::Cpu
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cpu_sums_columns_without_transposing_and_not_if_they_dwarf_the_entries() {
        let plan =
            |machine, rows| Plan::new(machine, Sizes::csr(&rows, 1000), Order::Columns, false);
        assert_eq!(plan(&Machine::CPU, 100), Plan::Scatter);
        assert_eq!(plan(&Machine::CPU, 1 << 30), Plan::Along);
        assert_eq!(plan(&Machine::GPU, 100), Plan::Along);
    }
}
