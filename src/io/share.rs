//! One of several readers of a file, each of which takes a run of its entries.
//!
//! All read the head, and so take it alike. What depends on the whole file, they ask each other.

use std::path::Path;

use encoding_rs::Encoding;

use super::text::Fault;
use crate::Element;

type Entry<T> = (usize, usize, T);

/// How the readers reach each other.
pub(crate) trait Post {
    /// Sends each reader its message, and gives the one from each. Once any reader has failed, they
    /// are empty. What is read then is thrown away, so it need only come to an end.
    fn exchange(&self, messages: &[&[u8]]) -> Vec<Vec<u8>>;
}

#[derive(Clone, Copy)]
pub(crate) struct Share<'a> {
    pub rank: usize,
    pub readers: usize,
    pub post: Option<&'a dyn Post>,
    /// The file, which a reader opens again at its own run.
    pub path: Option<&'a Path>,
    pub encoding: Option<&'static Encoding>,
}

impl Share<'_> {
    pub const WHOLE: Self = Self { rank: 0, readers: 1, post: None, path: None, encoding: None };

    pub fn is_whole(self) -> bool {
        self.readers == 1
    }

    /// Whether its run ends where the file does.
    pub fn is_last(self) -> bool {
        self.rank + 1 == self.readers
    }

    /// This reader's run of so many things.
    pub fn of(self, count: u64) -> std::ops::Range<u64> {
        let end = |rank| (u128::from(count) * rank as u128 / self.readers as u128) as u64;
        end(self.rank)..end(self.rank + 1)
    }

    /// The most entries that the readers can hold.
    pub fn most_entries(self) -> u64 {
        u64::from(u32::MAX) * self.readers as u64
    }

    fn exchange(self, messages: &[&[u8]]) -> Vec<Vec<u8>> {
        self.post.map_or_else(|| vec![messages[0].into()], |post| post.exchange(messages))
    }

    /// Each reader's value.
    pub fn all<T: Element>(self, value: T) -> Vec<T> {
        let own = encode([value]);
        let all = self.exchange(&vec![&own[..]; self.readers]);
        all.iter().map(|bytes| decode(bytes).next().unwrap_or(value)).collect()
    }

    pub fn any(self, holds: bool) -> bool {
        self.all(holds).contains(&true)
    }

    pub fn every(self, holds: bool) -> bool {
        !self.any(!holds)
    }

    pub fn total(self, count: usize) -> usize {
        self.all(count as u64).into_iter().sum::<u64>() as usize
    }

    /// Gives `take` the bytes of each other reader in turn, so that only one's are held at a time.
    pub fn each_other(
        self,
        own: &[u8],
        mut take: impl FnMut(&[u8]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        (0..self.readers).try_for_each(|sender| {
            let message = |to| if sender == self.rank && to != sender { own } else { &[] };
            take(&self.exchange(&Vec::from_iter((0..self.readers).map(message)))[sender])
        })
    }

    /// Brings the entries at (i, j) and (j, i) to one reader, in the file's order.
    pub fn regroup<T: Element>(self, entries: &mut Vec<Entry<T>>) {
        if self.is_whole() {
            return;
        }
        let mut hands = vec![Vec::new(); self.readers];
        for (i, j, value) in std::mem::take(entries) {
            let ends =
                ((i.min(j) as u64) << 32 | i.max(j) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let reader = ((ends >> 32) * self.readers as u64) >> 32;
            put((i as u32, j as u32, value), &mut hands[reader as usize]);
        }
        let received = self.exchange(&Vec::from_iter(hands.iter().map(Vec::as_slice)));
        drop(hands);
        for bytes in received {
            entries.extend(
                decode(&bytes).map(|(i, j, value): (u32, u32, T)| (i as usize, j as usize, value)),
            );
        }
    }

    /// Whether the entries rise from each reader to the next, so that no position repeats.
    pub fn is_ascending<T>(self, entries: &[Entry<T>]) -> bool {
        let position = |entry: &Entry<T>| (entry.0 as u64) << 32 | entry.1 as u64;
        let ends = [entries.first(), entries.last()].map(|entry| entry.map_or(0, position));
        let all = self.all((entries.is_empty(), ends[0], ends[1]));
        self.every(entries.is_sorted_by(|p, q| position(p) < position(q)))
            && all.iter().filter(|it| !it.0).is_sorted_by(|p, q| p.2 < q.1)
    }
}

fn put<T: Element>(item: T, bytes: &mut Vec<u8>) {
    let end = bytes.len();
    bytes.resize(end + const { T::TYPE.size() }, 0);
    item.to_device_bytes(&mut bytes[end..]);
}

pub(super) fn encode<T: Element>(items: impl IntoIterator<Item = T>) -> Vec<u8> {
    let mut bytes = Vec::new();
    items.into_iter().for_each(|item| put(item, &mut bytes));
    bytes
}

pub(super) fn decode<T: Element>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(const { T::TYPE.size() }).map(T::from_device_bytes)
}
