//! Any run of an archive's entries on the host, in memory that does not follow its length.

use std::ops::Range;

use super::array::{CHUNK_BYTES, Items, refused};
use super::checksum::Checksum;
use super::positions::{Indices, Offsets, Word};
use super::{Dtype, Majors, Npz};
use crate::device::reserve_on_huge_pages;
use crate::io::element::Parse;
use crate::io::share::Share;
use crate::io::text::Fault;
use crate::storage::Order;

pub const CHUNK_ENTRIES: usize = CHUNK_BYTES / 8;

/// Entries in the file's order, repeats and zeros included.
pub struct Entries<'s, T> {
    unread: Range<u64>,
    order: Order,
    majors: Lines<'s>,
    minors: Indices<'s>,
    values: Items<'s>,
    dtype: Dtype,
    chunk: (Vec<Word>, Vec<Word>, Vec<T>),
}

/// Where each entry's line comes from.
enum Lines<'s> {
    /// The entry is on the last line that begins at or before it. `passed` counts those lines, of
    /// which `in_chunk` begin in the offsets' chunk.
    Spanned {
        offsets: Offsets<'s>,
        passed: u64,
        in_chunk: usize,
    },
    Listed(Indices<'s>),
    Single,
}

impl Npz<'_> {
    /// The entries whose places in the file are in `range`.
    /// Stored arrays are read only there, but for the offsets of lines, which are checked whole.
    pub fn entries<T: Parse>(&self, range: Range<u64>) -> Result<Entries<'_, T>, Fault> {
        self.ensure_held_by::<T>()?;
        let range = range.start.min(range.end).min(self.len)..range.end.min(self.len);
        let (store, (lines, width)) = (&self.store, self.order.arrange(self.shape));
        let majors = match &self.majors {
            Majors::Offsets(array) => {
                let offsets = Offsets::new(array, store, self.len)?;
                Lines::Spanned { offsets, passed: 0, in_chunk: 0 }
            }
            Majors::Listed(array) => Lines::Listed(Indices::new(array, store, range.start, lines)?),
            Majors::Single => Lines::Single,
        };
        Ok(Entries {
            order: self.order,
            majors,
            minors: Indices::new(&self.minors, store, range.start, width)?,
            values: self.values.items_from(store, range.start)?,
            dtype: self.dtype,
            chunk: (Vec::new(), Vec::new(), Vec::new()),
            unread: range,
        })
    }

    pub(super) fn share_of_entries<T: Parse>(
        &self,
        share: Share,
    ) -> Result<Vec<(usize, usize, T)>, Fault> {
        let run = share.of(self.len);
        let (mut reader, mut entries) = (self.entries(run.clone())?, Vec::new());
        reserve_on_huge_pages(&mut entries, (run.end - run.start) as usize)?;
        while reader.append_chunk(&mut entries)? {}
        let checksums = share.all(reader.finish()?.0);
        self.verify(Checksum(checksums.into_iter().fold(0, |all, one| all ^ one)))?;
        Ok(entries)
    }
}

impl<T: Parse> Entries<'_, T> {
    /// Adds up to [`CHUNK_ENTRIES`] of `(row, column, value)`, and tells whether there were any.
    pub fn append_chunk(&mut self, entries: &mut Vec<(usize, usize, T)>) -> Result<bool, Fault> {
        let count = (self.unread.end - self.unread.start).min(CHUNK_ENTRIES as u64) as usize;
        let (majors, minors, values) = &mut self.chunk;
        majors.resize(count, Word::default());
        minors.resize(count, Word::default());
        values.resize(count, T::from_small(0));
        self.majors.read(self.unread.start, majors)?;
        self.minors.read(minors)?;
        self.dtype.decode(self.values.next(count)?, values).map_err(bad_value)?;
        self.unread.start += count as u64;

        let (rows, columns) = self.order.arrange((majors, minors));
        let index = |word: &Word| u32::from_ne_bytes(*word) as usize;
        let positions = rows.iter().map(index).zip(columns.iter().map(index));
        entries.try_reserve(count)?;
        entries.extend(positions.zip(values).map(|((row, column), value)| (row, column, *value)));
        Ok(count > 0)
    }

    /// The share of [`Npz::verify`] that belongs to the entries that were read.
    pub fn finish(self) -> Result<Checksum, Fault> {
        let majors = match self.majors {
            Lines::Spanned { offsets, .. } => offsets.finish().map(|()| Checksum::default())?,
            Lines::Listed(indices) => indices.checksum(),
            Lines::Single => Checksum::default(),
        };
        Ok(majors ^ self.minors.checksum() ^ self.values.checksum())
    }
}

pub(super) fn bad_value(why: String) -> Fault {
    refused("data", format!("cannot be read as asked: {why}"))
}

impl Lines<'_> {
    /// The lines of the entries from `entry` on.
    fn read(&mut self, mut entry: u64, mut words: &mut [Word]) -> Result<(), Fault> {
        let (offsets, passed, in_chunk) = match self {
            Self::Spanned { offsets, passed, in_chunk } => (offsets, passed, in_chunk),
            Self::Listed(indices) => return indices.read(words),
            Self::Single => return Ok(()),
        };
        // The last offset is beyond every entry, so there is always another chunk when one is due.
        while !words.is_empty() {
            match offsets.chunk().get(*in_chunk) {
                None => (_, *in_chunk) = (offsets.advance()?, 0),
                Some(&start) if start <= entry => {
                    (*passed, *in_chunk) = (*passed + 1, *in_chunk + 1)
                }
                Some(&end) => {
                    let count = (end - entry).min(words.len() as u64);
                    let (line, rest) = words.split_at_mut(count as usize);
                    line.fill(((*passed - 1) as u32).to_ne_bytes());
                    (words, entry) = (rest, entry + count);
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::npz::Store;

    #[test]
    fn any_two_runs_make_up_the_entries_and_their_checksum() {
        for name in ["csr", "csc-deflated", "coo-deflated", "coords"] {
            let file = std::fs::File::open(format!("fixtures/npz/{name}.npz")).unwrap();
            let npz = Npz::open(Store::of_stream(file).unwrap()).unwrap();
            for cut in 0..=npz.len {
                let mut found = Vec::new();
                let [later, earlier] = [cut..npz.len, 0..cut].map(|range| {
                    let mut run = npz.entries::<u8>(range).unwrap();
                    while run.append_chunk(&mut found).unwrap() {}
                    run.finish().unwrap()
                });
                found.sort();
                assert_eq!(found, [(0, 1, 1), (0, 3, 2), (2, 0, 0), (2, 2, 100)], "{name}");
                npz.verify(earlier ^ later).unwrap();
                assert_eq!(npz.verify(earlier).is_ok(), cut == npz.len);
            }
        }
    }
}
