//! Aggregates of a line, which is some entries beside their indices.

use std::collections::BTreeMap;

pub fn values<K, T: Copy>(line: &[(K, T)]) -> impl Iterator<Item = T> + Clone {
    line.iter().map(|entry| entry.1)
}

pub fn sum<K>(line: &[(K, i32)]) -> i32 {
    values(line).sum()
}

pub fn mean<K>(line: &[(K, i32)]) -> f64 {
    f64::from(sum(line)) / line.len() as f64
}

/// Exact up to the one division.
pub fn variance<K>(line: &[(K, i32)], lost_degrees: i64) -> f64 {
    let (count, values) = (line.len() as i64, values(line).map(i64::from));
    let (sum, squares): (i64, i64) = (values.clone().sum(), values.map(|v| v * v).sum());
    (count * squares - sum * sum) as f64 / (count * (count - lost_degrees)) as f64
}

/// The least of the most frequent values.
pub fn mode<T: Ord>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    (values.into_iter()).for_each(|value| *counts.entry(value).or_insert(0) += 1);
    Some(counts.into_iter().rev().max_by_key(|entry| entry.1)?.0)
}

/// The first entry that no other beats. Anything beats NaN.
pub fn winner<K: Copy, T: Copy + PartialOrd>(line: &[(K, T)], beats: fn(&T, &T) -> bool) -> (K, T) {
    let numbers = line.iter().filter(|(_, v)| v.partial_cmp(v).is_some());
    let best = numbers.reduce(|best, next| if beats(&next.1, &best.1) { next } else { best });
    *best.unwrap_or(&line[0])
}
