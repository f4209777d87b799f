//! Messages of elements, which travel as they lie on the device.

use std::marker::PhantomData;
use std::ops::Range;

use super::Cluster;
use crate::{ClVector, Element, Error, Op, Result};

/// Elements as bytes.
#[derive(Clone)]
pub(super) struct Packed<T> {
    bytes: Vec<u8>,
    element: PhantomData<T>,
}

impl<T: Element> Packed<T> {
    const SIZE: usize = T::TYPE.size();

    pub fn of(items: impl ExactSizeIterator<Item = T>) -> Self {
        let mut bytes = vec![0; items.len() * Self::SIZE];
        let slots = bytes.chunks_exact_mut(Self::SIZE);
        items.zip(slots).for_each(|(item, slot)| item.to_device_bytes(slot));
        Self { bytes, element: PhantomData }
    }

    pub fn push(&mut self, item: T) {
        let end = self.bytes.len();
        self.bytes.resize(end + Self::SIZE, 0);
        item.to_device_bytes(&mut self.bytes[end..]);
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / Self::SIZE
    }

    pub fn items(&self, range: Range<usize>) -> impl ExactSizeIterator<Item = T> + Clone {
        self.bytes_in(range).chunks_exact(Self::SIZE).map(T::from_device_bytes)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> + Clone {
        self.items(0..self.len())
    }

    fn bytes_in(&self, range: Range<usize>) -> &[u8] {
        &self.bytes[range.start * Self::SIZE..range.end * Self::SIZE]
    }
}

pub(super) fn block_size(entries: u64) -> Result<u32> {
    let what = "the number of entries in a block";
    u32::try_from(entries).or(Err(Error::TooLarge { what, size: entries.into() }))
}

/// A list that is cut into a run for each process: where each run starts, and the last ends.
#[derive(Clone)]
pub(super) struct Runs(pub Vec<usize>);

impl Runs {
    pub fn with_lengths(lengths: impl Iterator<Item = usize>) -> Self {
        let ends = lengths.scan(0, |end, length| {
            *end += length;
            Some(*end)
        });
        Self(std::iter::once(0).chain(ends).collect())
    }

    pub fn of(&self, rank: usize) -> Range<usize> {
        self.0[rank]..self.0[rank + 1]
    }

    pub fn iter(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.windows(2).map(|ends| ends[0]..ends[1])
    }

    pub fn total(&self) -> usize {
        self.0[self.0.len() - 1]
    }
}

/// What came from each process, end to end.
pub(super) type Received<T> = (Packed<T>, Runs);

impl Cluster {
    /// Sends each process its range of `items`.
    pub(super) fn send_ranges<T: Element>(
        &self,
        items: &Packed<T>,
        ranges: impl Iterator<Item = Range<usize>>,
    ) -> Result<Received<T>> {
        self.post(ranges.map(|range| items.bytes_in(range)))
    }

    /// Sends all of `items` to each process for which `wants` holds.
    pub(super) fn send_to<T: Element>(
        &self,
        items: &Packed<T>,
        wants: impl Fn(usize) -> bool,
    ) -> Result<Packed<T>> {
        let ranges = (0..self.size()).map(|rank| 0..if wants(rank) { items.len() } else { 0 });
        Ok(self.send_ranges(items, ranges)?.0)
    }

    /// Sends each item to the process beside it. Those from one process keep their order.
    pub(super) fn deal<T: Element>(
        &self,
        items: impl Iterator<Item = (usize, T)>,
    ) -> Result<Received<T>> {
        let mut hands = self.hands(items.size_hint().0);
        items.for_each(|(rank, item)| hands[rank].push(item));
        self.post(hands.iter().map(|hand| &hand.bytes[..]))
    }

    /// An empty message for each process, with room for an even share of so many items.
    pub(super) fn hands<T: Element>(&self, items: usize) -> Vec<Packed<T>> {
        let bytes = items / self.size() * Packed::<T>::SIZE;
        let hand = |_| Packed { bytes: Vec::with_capacity(bytes), element: PhantomData };
        (0..self.size()).map(hand).collect()
    }

    /// Sends each process its hand. Those that come here lie end to end on the device.
    pub(super) fn deliver<T: Element>(&self, hands: Vec<Packed<T>>) -> Result<ClVector<T>> {
        let counts = self.link().round(Ok(hands.iter().map(|hand| hand.len() as u64).collect()))?;
        let len = block_size(counts.into_iter().sum())?;
        let messages = Vec::from_iter(hands.iter().map(|hand| &hand.bytes[..]));
        let receive = |_: &mut _, room: &mut _| self.link().exchange_into(&messages, room);
        ClVector::from_arrays(self.context(), (len, len), receive)
    }

    fn post<'a, T: Element>(
        &self,
        messages: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Received<T>> {
        let (bytes, lengths) = self.link().exchange(&Vec::from_iter(messages))?;
        let lengths = lengths.into_iter().map(|bytes| bytes as usize / Packed::<T>::SIZE);
        Ok((Packed { bytes, element: PhantomData }, Runs::with_lengths(lengths)))
    }

    /// The `items` of all processes, end to end.
    pub(super) fn pooled<T: Element>(&self, items: &[T]) -> Result<Vec<T>> {
        Ok(self.send_to(&Packed::of(items.iter().copied()), |_| true)?.iter().collect())
    }

    /// Each process's count.
    pub(super) fn counts(&self, count: usize) -> Result<Vec<u64>> {
        self.link().round(Ok(vec![count as u64; self.size()]))
    }

    pub(super) fn total(&self, count: usize) -> Result<u64> {
        Ok(self.counts(count)?.into_iter().sum())
    }

    /// The values that processes have, as a vector on each one's device.
    pub(super) fn side_by_side<T: Element>(&self, value: Option<T>) -> Result<ClVector<T>> {
        ClVector::from_dense(self.context(), &self.pooled(value.as_slice())?)
    }

    /// The values that processes have, combined in their order.
    pub(super) fn reduced<T: Element>(
        &self,
        value: Option<T>,
        combine: &Op<(T, T), T>,
    ) -> Result<Option<T>> {
        self.side_by_side(value)?.reduce(combine)
    }
}
