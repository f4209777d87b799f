//! Repeated edges, and the reverses of undirected ones.

use super::element::{Combine, Parse};
use super::share::Share;
use super::text::{Fault, ensure_room, quote};
use super::{FileElement, Vertices};
use crate::{Op, op};

type Entry<T> = (usize, usize, T);

/// What a repeated edge means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Merge {
    /// The weights add up, as payments do. An integer overflow is an error.
    Sum,
    /// The lightest counts, as among roads.
    Min,
    /// The heaviest counts.
    Max,
    /// The first in the file counts.
    First,
    /// The last in the file counts.
    Last,
}

impl Merge {
    pub(super) fn op<T: Combine>(self) -> Op<(T, T), T> {
        match self {
            Self::Sum => T::sum_of_repeats(),
            Self::Min => T::least_of_repeats(),
            Self::Max => T::greatest_of_repeats(),
            Self::First => op!(|first: T, _later: T| first),
            Self::Last => op!(|_earlier: T, last: T| last),
        }
    }
}

/// Sorts by row and then column, and keeps repeats in their order.
pub(super) fn sort<T: Copy>(entries: &mut [Entry<T>]) -> Result<(), Fault> {
    let position = |&(row, column, _): &Entry<T>| (row as u64) << 32 | column as u64;
    if entries.is_sorted_by_key(position) {
        return Ok(());
    }
    ensure_room::<Entry<T>>(entries.len() + entries.len() / 2)?;
    // Dealing the entries into bands of rows leaves sorts that fit the cache.
    const BANDS: usize = 1 << 10;
    let height = entries.iter().map(|entry| entry.0).max().unwrap_or(0) / BANDS + 1;
    let shift = height.next_power_of_two().ilog2();
    let mut next = vec![0; BANDS + 1];
    entries.iter().for_each(|entry| next[(entry.0 >> shift) + 1] += 1);
    (0..BANDS).for_each(|band| next[band + 1] += next[band]);
    let listed = entries.to_vec();
    for entry in listed {
        entries[next[entry.0 >> shift]] = entry;
        next[entry.0 >> shift] += 1;
    }
    for band in entries.chunk_by_mut(|a, b| a.0 >> shift == b.0 >> shift) {
        band.sort_by_key(position);
    }
    Ok(())
}

/// Sorts, and makes one entry of each position's. Without a rule, that is an error unless every
/// rule would give the same. Of several readers, the one that has the first such position fails.
pub(super) fn merge<T: FileElement>(
    entries: &mut Vec<Entry<T>>,
    rule: Option<Merge>,
    vertices: &Vertices,
    share: Share,
) -> Result<(), Fault> {
    sort(entries)?;
    let pick = rule.unwrap_or(Merge::First).op::<T>();
    let combine = |kept: T, value: T| match rule {
        Some(Merge::Sum) => kept.checked_sum(value),
        Some(_) => Some(pick(kept, value)),
        None => kept.checked_sum(value).filter(|&sum| sum == kept && sum == value),
    };
    let mut refused = None;
    entries.dedup_by(|&mut (row, column, value), kept| {
        let is_repeat = (row, column) == (kept.0, kept.1);
        match is_repeat.then(|| combine(kept.2, value)) {
            Some(Some(combined)) => kept.2 = combined,
            Some(None) => _ = refused.get_or_insert((*kept, value)),
            None => {}
        }
        is_repeat
    });
    let own = refused.map_or(u64::MAX, |((row, column, _), _)| (row as u64) << 32 | column as u64);
    let is_first = share.all(own).into_iter().all(|position| own <= position);
    let Some(((row, column, one), other)) = refused.filter(|_| is_first) else {
        return Ok(());
    };
    let [source, target] = [(vertices, row), (vertices.columns(), column)].map(|(names, index)| {
        let name = names.name(index).map(|name| name.to_string());
        quote(name.unwrap_or_default().as_bytes())
    });
    Err(Fault::Values(match rule {
        Some(_) => format!(
            "the sum of the repeats from {source} to {target} does not fit in {}",
            T::name_in_messages()
        ),
        None => format!(
            "the edge from {source} to {target} is repeated, with the weights {one:?} and {other:?}; \
             say what that means (`--merge sum`, `min`, `max`, `first` or `last`)"
        ),
    }))
}

/// Of undirected edges, drops each that only lists an earlier one the other way, with its weight.
pub(super) fn pair_off<T: Parse>(entries: &mut Vec<Entry<T>>) -> Result<(), Fault> {
    if entries.iter().all(|edge| edge.0 <= edge.1) || entries.iter().all(|edge| edge.0 >= edge.1) {
        return Ok(());
    }
    ensure_room::<(u64, usize, bool)>(entries.len())?;
    let ends = |edge: &Entry<T>| (edge.0.min(edge.1) as u64) << 32 | edge.0.max(edge.1) as u64;
    let mut order: Vec<_> = entries.iter().map(ends).zip(0..).collect();
    order.sort_unstable_by_key(|&(ends, _)| ends);
    let mut is_reverse = vec![false; entries.len()];
    for parallel in order.chunk_by_mut(|a, b| a.0 == b.0).filter(|edges| edges.len() > 1) {
        let bits = |&(_, at): &(u64, usize)| entries[at].2.bits();
        parallel.sort_unstable_by_key(|edge| (bits(edge), edge.1));
        for equal in parallel.chunk_by(|a, b| bits(a) == bits(b)) {
            // The edges that run upwards, less those that run downwards.
            let mut surplus = 0_isize;
            for &(_, at) in equal {
                let way = entries[at].1.cmp(&entries[at].0) as isize;
                is_reverse[at] = way * surplus < 0;
                surplus += way;
            }
        }
    }
    let mut is_reverse = is_reverse.into_iter();
    entries.retain(|_| is_reverse.next() == Some(false));
    Ok(())
}

/// Puts each edge's reverse after it, so that both directions see repeats in the same order.
pub(super) fn mirror<T: Copy>(edges: &mut Vec<Entry<T>>) -> Result<(), Fault> {
    let mut both_ways = Vec::new();
    both_ways.try_reserve_exact(2 * edges.len())?;
    both_ways.extend(with_reverses(edges, true));
    *edges = both_ways;
    Ok(())
}

/// The edges, as [`mirror`] would leave them if `mirrors` is set.
pub(super) fn with_reverses<T: Copy>(
    edges: &[Entry<T>],
    mirrors: bool,
) -> impl Iterator<Item = Entry<T>> {
    edges.iter().flat_map(move |&(from, to, weight)| {
        let reverse = (mirrors && from != to).then_some((to, from, weight));
        std::iter::once((from, to, weight)).chain(reverse)
    })
}
