//! How a sort and a sum over lines share out their work.

use super::Sum;
use crate::cl::primitive::sort::{CPU_DIGIT_BITS, GPU_DIGIT_BITS};
use crate::device::{Machine, Schedule};

/// The passes of a radix sort. Each takes `digit_bits` of the keys.
#[derive(Debug, PartialEq)]
pub(super) struct SortPlan {
    pub groups: u32,
    pub passes: u32,
    pub digit_bits: u32,
}

impl SortPlan {
    pub fn new(machine: &Machine, count: u32, largest: u32) -> Self {
        let (widest_digit, groups) = match machine.schedule {
            Schedule::Cpu => (CPU_DIGIT_BITS, machine.groups(count / 8)),
            Schedule::Gpu => (GPU_DIGIT_BITS, machine.groups(count)),
        };
        let bits = largest.max(1).ilog2() + 1;
        let passes = bits.div_ceil(widest_digit);
        Self { groups, passes, digit_bits: bits.div_ceil(passes) }
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct LinePlan {
    pub groups: u32,
    /// Whether work-groups may share a line, whose pieces then take a launch to join.
    pub splits_lines: bool,
    pub joiners: u32,
    /// Whether the kernel tests a mask's flags and exits early as it goes. Otherwise the lines are
    /// first cut down to the entries that matter, and only those are shared out.
    pub skips_itself: bool,
}

impl LinePlan {
    /// For `work` entries and lines, of which the `longest` may have been measured.
    pub fn new(machine: &Machine, sum: Sum, work: u64, longest: Option<u32>) -> Self {
        let (sharing, on_cpu) = (sum.sharing(machine), machine.schedule == Schedule::Cpu);
        // A CPU leaves lines whole unless one would stall it.
        let stalls = longest.is_none_or(|it| u64::from(it) * 4 * sharing.compute_units > work);
        let splits_lines = sharing.groups(work) > 1 && (stalls || !on_cpu);
        let groups = if splits_lines { &sharing } else { machine }.short_shares(work);
        // A GPU's work-item takes a piece.
        let joiners = if on_cpu { 1 } else { machine.groups(16 * u64::from(groups)) };
        Self { groups, joiners, splits_lines, skips_itself: on_cpu }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Semiring;

    #[test]
    fn a_sort_spreads_the_bits_in_use_evenly_over_the_fewest_passes() {
        let digits = |machine| SortPlan::new(machine, 1000, (1 << 21) - 1).digit_bits;
        assert_eq!((digits(&Machine::CPU), digits(&Machine::GPU)), (11, 7));
    }

    #[test]
    fn an_exact_sum_fills_a_card_a_whole_number_of_times() {
        let semiring = Semiring::<f32, f32, f32>::min_plus();
        let card = Machine { compute_units: 132, ..Machine::GPU };
        let plan = LinePlan::new(&card, semiring.untyped_sum(), 1 << 27, None);
        assert_eq!(plan.groups, 16 * 8 * 132);
    }

    #[test]
    fn a_rounded_sum_splits_lines_alike_on_any_number_of_cores() {
        let semiring = Semiring::<f32, f32, f32>::plus_times();
        let plan = |compute_units, longest| {
            let machine = Machine { compute_units, ..Machine::CPU };
            LinePlan::new(&machine, semiring.untyped_sum(), 1 << 24, Some(longest))
        };
        assert!(plan(2, 1 << 20).splits_lines && !plan(64, 100).splits_lines);
        assert_eq!(plan(2, 1 << 20), plan(64, 1 << 20));
    }
}
