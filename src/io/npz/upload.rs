//! An archive's arrays, read on every core straight into the device's memory.

use std::path::Path;

use super::array::{Array, CHUNK_BYTES};
use super::ascent::ascends;
use super::checksum::Checksum;
use super::dtype::encode;
use super::entries::{CHUNK_ENTRIES, bad_value};
use super::positions::{Indices, Offsets, Word};
use super::{Dtype, Majors, Npz};
use crate::io::FileElement;
use crate::io::parallel::map_jobs;
use crate::io::text::Fault;
use crate::primitive::{Entries, Outline, Values, with_none_as_identity};
use crate::storage::{Body, Coordinates, Matrix, sort_and_combine};
use crate::{ClMatrix, Context, Op, Result};

/// The reading of a piece of one array.
type Job<'j> = Box<dyn FnOnce() -> Result<Checksum, Fault> + Send + 'j>;

impl Npz<'_> {
    /// The matrix in the file's own format. Only entries out of order are sorted, and then `add`
    /// combines repeats. A pattern's values have been checked already.
    pub(in crate::io) fn upload<T: FileElement>(
        &self,
        ctx: &Context,
        path: &Path,
        is_pattern: bool,
        add: &Op<(T, T), T>,
    ) -> Result<ClMatrix<T>> {
        let blame = |fault: Fault| fault.in_file(path);
        self.ensure_held_by::<T>().map_err(blame)?;
        let (count, (lines, width)) = (self.len as u32, self.order.arrange(self.shape));
        let is_compressed = matches!(self.majors, Majors::Offsets(_));
        let has_values = !is_pattern || Dtype::of::<T>() != Dtype::Bool;

        let major_count = if is_compressed { u64::from(lines) + 1 } else { self.len };
        let mut majors = ctx.map_new::<u32>(major_count)?;
        let mut minors = ctx.map_new::<u32>(self.len)?;
        let mut values = has_values.then(|| ctx.map_new::<T>(self.len)).transpose()?;
        let words = (majors.bytes().as_chunks_mut().0, minors.bytes().as_chunks_mut().0);
        self.fill::<T>(words.0, words.1, values.as_mut().map(|values| values.bytes()))
            .map_err(blame)?;
        let is_ascending = ascends(words.0, words.1, is_compressed).map_err(blame)?;

        let (majors, indices) = (majors.finish()?, minors.finish()?);
        let values = values.map(|values| values.finish()).transpose()?;
        let values = values.as_ref().map_or(Values::PATTERN, Values::of);
        let entries = Entries { count, indices, values };
        let mut given = Coordinates { majors, entries };
        if is_compressed {
            let outline = Outline::new(lines, None, given.majors);
            if is_ascending {
                let body = Body::Compressed { outline, entries: given.entries };
                return Ok(Matrix::new(ctx, self.order, self.shape, body).typed());
            }
            given.majors = outline.expand(ctx, count)?;
        }
        if !is_ascending {
            given.entries.values = given.entries.values.stored(ctx, count)?;
            let add = with_none_as_identity(add);
            given = sort_and_combine(ctx, given, (lines, width), Some(add.closure()))?;
        }
        let matrix = given.into_matrix(ctx, self.order, self.shape);
        Ok(if is_compressed { matrix.to_compressed(self.order)? } else { matrix }.typed())
    }

    fn fill<T: FileElement>(
        &self,
        majors: &mut [Word],
        minors: &mut [Word],
        values: Option<&mut [u8]>,
    ) -> Result<(), Fault> {
        let (lines, width) = self.order.arrange(self.shape);
        let (mut jobs, mut known) = (Vec::new(), Checksum::default());
        match values {
            Some(bytes) => jobs.extend(pieces(&self.values, bytes, |entry, bytes| {
                Box::new(move || self.fill_values::<T>(entry, bytes))
            })),
            None => known = self.values.checksum,
        }
        jobs.extend(self.index_jobs(&self.minors, minors, width));
        match &self.majors {
            Majors::Offsets(array) => jobs.push(Box::new(|| self.fill_offsets(array, majors))),
            Majors::Listed(array) => jobs.extend(self.index_jobs(array, majors, lines)),
            Majors::Single => majors.fill(Word::default()),
        }
        self.verify(map_jobs(jobs, |job| job())?.into_iter().sum::<Checksum>() ^ known)
    }

    fn index_jobs<'j>(&'j self, array: &'j Array, all: &'j mut [Word], bound: u32) -> Vec<Job<'j>> {
        pieces(array, all, |entry, words| {
            Box::new(move || {
                let mut indices = Indices::new(array, &self.store, entry, bound)?;
                words.chunks_mut(CHUNK_ENTRIES).try_for_each(|words| indices.read(words))?;
                Ok(indices.checksum())
            })
        })
    }

    fn fill_offsets(&self, array: &Array, words: &mut [Word]) -> Result<Checksum, Fault> {
        let (mut offsets, mut words) =
            (Offsets::new(array, &self.store, self.len)?, words.iter_mut());
        while offsets.advance()? {
            let pairs = offsets.chunk().iter().zip(&mut words);
            pairs.for_each(|(&offset, word)| *word = (offset as u32).to_ne_bytes());
        }
        offsets.finish().map(|()| Checksum::default())
    }

    fn fill_values<T: FileElement>(&self, entry: u64, bytes: &mut [u8]) -> Result<Checksum, Fault> {
        let (mut items, mut values) = (self.values.items_from(&self.store, entry)?, Vec::new());
        // NumPy takes any byte but 0 for `true`, and kernels only 1.
        if self.dtype == Dtype::of::<T>() && self.dtype != Dtype::Bool {
            bytes.chunks_mut(CHUNK_BYTES).try_for_each(|bytes| items.read(bytes))?;
            return Ok(items.checksum());
        }
        for bytes in bytes.chunks_mut(CHUNK_ENTRIES / 2 * T::TYPE.size()) {
            values.resize(bytes.len() / T::TYPE.size(), T::BLANK);
            self.dtype.decode(items.next(values.len())?, &mut values).map_err(bad_value)?;
            encode(values.iter().copied(), bytes);
        }
        Ok(items.checksum())
    }
}

/// A job for each of the array's pieces, from its first entry and its part of `target`.
fn pieces<'j, Slot>(
    array: &Array,
    target: &'j mut [Slot],
    job: impl Fn(u64, &'j mut [Slot]) -> Job<'j>,
) -> Vec<Job<'j>> {
    let pieces = array.pieces();
    let slots =
        pieces.first().map_or(1, |first| target.len() / array.len as usize * first.end as usize);
    pieces
        .iter()
        .zip(target.chunks_mut(slots))
        .map(|(piece, part)| job(piece.start, part))
        .collect()
}
