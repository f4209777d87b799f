//! The choices of indexing that depend on the schedule.

use crate::device::{Machine, Schedule};
use crate::primitive::dwarfs;

/// How many workers scatter `pairs` straight into the `len` cells of a target. `None` is to sort.
pub(super) fn scatter_workers(
    machine: &Machine,
    pairs: u32,
    len: u32,
    is_full: bool,
) -> Option<u32> {
    let suits = machine.schedule == Schedule::Cpu && (is_full || !dwarfs(len, pairs));
    suits.then(|| machine.workers(pairs.into(), 0, 0).max(1))
}

/// How many work-groups jump `held` pointers. A CPU goes in order, and so further in a long share.
pub(super) fn jumping_groups(machine: &Machine, held: u32) -> u32 {
    match machine.schedule {
        Schedule::Cpu => machine.workers(held.into(), 0, 0).max(1),
        Schedule::Gpu => machine.groups(held),
    }
}
