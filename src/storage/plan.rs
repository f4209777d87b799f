//! How a sparse matrix is transposed.

use crate::Result;
use crate::cl::storage::cross::{MOST_BUCKETS, RECENT_LINES};
use crate::device::{Machine, Schedule};
use crate::primitive::dwarfs;

/// A result of this many grains stays in the cache, wherever its entries go.
const CACHED_GRAINS: u64 = 64;
/// A share's counters cost little if it has an entry for every so many.
const COUNTERS_FOR_AN_ENTRY: u64 = 2;
/// Writes are local unless more than one in so many is far from all recent ones.
const ENTRIES_FOR_A_FAR_ONE: u32 = 4;

/// A counting sort of `shares` of the entries, by their minor indices without the lowest `shift`
/// bits. If that leaves any out, each of the `keys` is a bucket that must then be sorted.
#[derive(Debug, PartialEq)]
pub(super) struct Counting {
    pub shares: u32,
    pub keys: u32,
    pub shift: u32,
}

/// The first `entries` of each of so many equal shares.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub shares: u32,
    pub entries: u32,
}

impl Counting {
    /// `None` where a radix sort is better. Only a large matrix is asked to `count_far` entries.
    pub fn plan(
        machine: &Machine,
        (width, count): (u32, u32),
        count_far: impl FnOnce(Sample) -> Result<u32>,
    ) -> Result<Option<Self>> {
        if machine.schedule != Schedule::Cpu || dwarfs(width, count) {
            return Ok(None);
        }
        let cores = machine.workers(u64::from(count) / 2, 0, 0).max(1);
        let repaid = COUNTERS_FOR_AN_ENTRY * u64::from(count) / u64::from(width.max(1));
        let shares = repaid.clamp(1, cores.into()) as u32;
        let entries = machine.grain.min(4 * u64::from(RECENT_LINES)) as u32;
        let sample = Sample { shares: 8, entries };
        let is_direct = u64::from(count) <= CACHED_GRAINS * machine.grain
            || 2 * shares > cores
                && ENTRIES_FOR_A_FAR_ONE * count_far(sample)? <= sample.shares * entries;
        if is_direct {
            return Ok(Some(Self { shares, keys: width, shift: 0 }));
        }
        // A bucket of a grain's entries fits a core's own cache.
        let buckets = (u64::from(count) / machine.grain).min(MOST_BUCKETS.into()) as u32;
        let shift = width.div_ceil(buckets).next_power_of_two().ilog2();
        Ok(Some(Self {
            shares: machine.groups(count / 4),
            keys: width.div_ceil(1 << shift),
            shift,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_matrix_with_scattered_entries_goes_through_buckets() {
        let plan = |count, far| Counting::plan(&Machine::CPU, (1 << 18, count), |_| Ok(far));
        let direct = Counting { shares: 4, keys: 1 << 18, shift: 0 };
        assert_eq!(plan(1 << 20, 30_000).unwrap().as_ref(), Some(&direct));
        assert_eq!(plan(1 << 22, 2000).unwrap(), Some(direct));
        let buckets = Counting { shares: 64, keys: 256, shift: 10 };
        assert_eq!(plan(1 << 22, 30_000).unwrap(), Some(buckets));
    }
}
