//! How a sparse matrix is transposed.

use crate::cl::storage::cross::MOST_BUCKETS;
use crate::device::{Machine, Schedule};
use crate::primitive::dwarfs;

/// A bucket of this many entries fits a core's own cache.
const BUCKET_ENTRIES: u32 = 16_384;

/// A counting sort, in `buckets` of 2^`shift` minor indices that `shares` of the entries fill.
pub(super) struct Counting {
    pub shares: u32,
    pub buckets: u32,
    pub shift: u32,
}

impl Counting {
    /// `None` where a radix sort is better.
    pub fn plan(machine: &Machine, width: u32, count: u32) -> Option<Self> {
        let shares = machine.groups(count / 4);
        let wanted = (count / BUCKET_ENTRIES).max(shares).clamp(2, MOST_BUCKETS);
        let shift = width.div_ceil(wanted).next_power_of_two().ilog2();
        let buckets = width.div_ceil(1 << shift).max(1);
        let suits = machine.schedule == Schedule::Cpu && !dwarfs(width, count);
        suits.then_some(Self { shares, buckets, shift })
    }
}
