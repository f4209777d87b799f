//! The arrays that say where the entries are, checked as they are read.

use super::Dtype;
use super::array::{Array, CHUNK_BYTES, Items, refused};
use super::checksum::Checksum;
use super::dtype::items;
use super::store::Store;
use crate::io::text::Fault;

/// A `u32`, as the device holds it.
pub type Word = [u8; 4];

/// Rows or columns from some entry on.
pub struct Indices<'s> {
    items: Items<'s>,
    name: &'static str,
    dtype: Dtype,
    bound: u32,
}

impl<'s> Indices<'s> {
    pub fn new(array: &Array, store: &'s Store, entry: u64, bound: u32) -> Result<Self, Fault> {
        let (name, dtype) = (array.name(), array.integer_dtype()?);
        Ok(Self { items: array.items_from(store, entry)?, name, dtype, bound })
    }

    pub fn read(&mut self, words: &mut [Word]) -> Result<(), Fault> {
        let (bytes, bound) = (self.items.next(words.len())?, self.bound);
        // These have loops that the compiler makes vectors of.
        let all_fit = match self.dtype {
            Dtype::I32 => narrow(items::<u32>(bytes), words, |i| (i, i < bound.min(1 << 31))),
            Dtype::U32 => narrow(items::<u32>(bytes), words, |i| (i, i < bound)),
            Dtype::I64 | Dtype::U64 => narrow(items::<u64>(bytes), words, |i| {
                (i as u32, ((i >> 32) as u32 == 0) & ((i as u32) < bound))
            }),
            _ => false,
        };
        if all_fit {
            return Ok(());
        }
        let mut wide = vec![0_i64; words.len()];
        self.dtype.decode(bytes, &mut wide).map_err(|why| out_of_range(self.name, &why))?;
        if let Some(index) = wide.iter().find(|&&index| !(0..bound.into()).contains(&index)) {
            return Err(out_of_range(self.name, &format!("{index}, where the size is {bound}")));
        }
        narrow(wide.into_iter(), words, |index| (index as u32, true));
        Ok(())
    }

    pub fn checksum(self) -> Checksum {
        self.items.checksum()
    }
}

/// Stores each index, and tells whether all of them fit.
fn narrow<T>(
    indices: impl Iterator<Item = T>,
    words: &mut [Word],
    check: impl Fn(T) -> (u32, bool),
) -> bool {
    indices.map(check).zip(words).fold(true, |all_fit, ((index, fits), word)| {
        *word = index.to_ne_bytes();
        all_fit & fits
    })
}

fn out_of_range(name: &str, which: &str) -> Fault {
    refused(name, format!("has an index out of range: {which}"))
}

/// Where each line begins, and where the last one ends. They rise from 0 to the number of entries.
pub struct Offsets<'s> {
    array: &'s Array,
    items: Items<'s>,
    entries: u64,
    unread: u64,
    chunk: Vec<u64>,
}

impl<'s> Offsets<'s> {
    pub fn new(array: &'s Array, store: &'s Store, entries: u64) -> Result<Self, Fault> {
        let items = array.items_from(store, 0)?;
        Ok(Self { array, items, entries, unread: array.len, chunk: Vec::new() })
    }

    /// The chunk that was read last.
    pub fn chunk(&self) -> &[u64] {
        &self.chunk
    }

    /// Reads another chunk, if there is one.
    pub fn advance(&mut self) -> Result<bool, Fault> {
        if self.unread == 0 {
            return Ok(false);
        }
        let fault = |why| {
            let rule = format!("must rise from 0 to the {} entries", self.entries);
            refused(self.array.name(), format!("{rule}, but {why}"))
        };
        let count = self.unread.min(CHUNK_BYTES as u64 / 8) as usize;
        let before = self.chunk.last().copied();
        self.unread -= count as u64;
        self.chunk.resize(count, 0);
        let (dtype, bytes) = (self.array.integer_dtype()?, self.items.next(count)?);
        dtype.decode(bytes, &mut self.chunk).map_err(|_| fault("one is negative".into()))?;

        let (first, last) = (self.chunk[0], self.chunk[count - 1]);
        Err(fault(match before {
            None if first != 0 => format!("starts at {first}"),
            _ if before > Some(first) || !self.chunk.is_sorted() => "falls on the way".into(),
            _ if last > self.entries => format!("reaches {last}"),
            _ if self.unread == 0 && last < self.entries => format!("ends at {last}"),
            _ => return Ok(true),
        }))
    }

    /// Checks the rest, and the sum of all.
    pub fn finish(mut self) -> Result<(), Fault> {
        while self.advance()? {}
        self.array.verify(self.items.checksum())
    }
}
