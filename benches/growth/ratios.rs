//! The table of a larger job's costs over a smaller one's.

use std::time::Duration;

use crate::mebibytes;

/// Large inputs fall out of the caches, which makes each entry slower.
const TIME_TOLERANCE: f64 = 2.0;
/// Buffers are rounded up, and plans change with size.
const MEMORY_TOLERANCE: f64 = 1.5;
/// A lower peak counts as this, since fixed costs decide it.
const LEAST_PEAK: u64 = 1 << 20;

pub struct Sample {
    /// What the time should follow.
    pub job: u64,
    pub time: Duration,
    /// What the memory should follow: the entries of the operands and the result.
    pub entries: u64,
    pub peak: u64,
}

pub fn print_titles() {
    println!(
        "\nEach × is the larger input's figure over the smaller's. Time may grow {TIME_TOLERANCE} \
         times as much as the job,\nand the peak {MEMORY_TOLERANCE} times as much as the entries \
         in and out. A peak under 1 MiB counts as 1 MiB.\n\n\
         | operation | input | job | job × | ms | larger, ms | time × | entries × \
         | peak MiB | larger, MiB | peak × | |\n\
         |---|---|---|--:|--:|--:|--:|--:|--:|--:|--:|---|"
    );
}

pub fn print_row(operation: &str, input: &str, job: &str, [small, large]: [&Sample; 2]) {
    let ratio = |of: fn(&Sample) -> u64| of(large) as f64 / of(small) as f64;
    let (work, time) = (ratio(|s| s.job), large.time.div_duration_f64(small.time));
    let (entries, peak) = (ratio(|s| s.entries), ratio(|s| s.peak.max(LEAST_PEAK)));
    let verdict = match (time <= TIME_TOLERANCE * work, peak <= MEMORY_TOLERANCE * entries) {
        (true, true) => "met",
        (false, true) => "MISSED in time",
        (true, false) => "MISSED in memory",
        (false, false) => "MISSED in both",
    };
    let [small_time, large_time] = [small, large].map(|s| s.time.as_secs_f64() * 1e3);
    let [small_peak, large_peak] = [small, large].map(|s| mebibytes(s.peak));
    println!(
        "| {operation:<22} | {input:<7} | {job:<8} | {work:>5.1} | {small_time:>8.2} \
         | {large_time:>9.2} | {time:>5.1} | {entries:>5.1} | {small_peak:>6.1} \
         | {large_peak:>7.1} | {peak:>5.1} | {verdict} |"
    );
}
