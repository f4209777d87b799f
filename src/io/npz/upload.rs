//! An archive's arrays, read on every core straight into the device's memory.

use std::path::Path;
use std::sync::Mutex;

use super::array::{Array, CHUNK_BYTES};
use super::checksum::Checksum;
use super::dtype::encode;
use super::entries::{CHUNK_ENTRIES, bad_value};
use super::positions::{Indices, Offsets, Word};
use super::{Dtype, Majors, Npz};
use crate::io::FileElement;
use crate::io::parallel::on_every_core;
use crate::io::text::Fault;
use crate::primitive::{Entries, Outline, Values, with_none_as_identity};
use crate::storage::{Body, Coordinates, Matrix, sort_and_combine};
use crate::{ClMatrix, Context, Op, Result};

/// The entries of a stored array that one core takes at a time.
const PIECE_ENTRIES: usize = 1 << 19;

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
        let is_ascending = match is_compressed {
            true => lines_ascend(words.0, words.1),
            false => positions_ascend(words.0, words.1),
        };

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
        self.verify(run(jobs)? ^ known)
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

/// A job for each piece of `target`, from its first entry. A deflated array is one piece.
fn pieces<'j, Slot>(
    array: &Array,
    target: &'j mut [Slot],
    job: impl Fn(u64, &'j mut [Slot]) -> Job<'j>,
) -> Vec<Job<'j>> {
    let len = (array.len as usize).max(1);
    let entries = if array.can_seek() { PIECE_ENTRIES } else { len };
    let pieces = target.chunks_mut((target.len() / len).max(1) * entries);
    (0..).step_by(entries).zip(pieces).map(|(entry, piece)| job(entry, piece)).collect()
}

/// The `^` of the jobs' checksums, or the fault of the first that fails.
fn run(jobs: Vec<Job>) -> Result<Checksum, Fault> {
    let mut outcomes = Vec::from_iter(jobs.iter().map(|_| Ok(Checksum::default())));
    let most_workers = jobs.len();
    let queue = Mutex::new(Some(jobs.into_iter().zip(&mut outcomes)));
    on_every_core(most_workers, || {
        while let Some((job, outcome)) = queue.lock().ok().and_then(|mut q| q.as_mut()?.next()) {
            *outcome = job();
            if let (Err(_), Ok(mut queue)) = (outcome, queue.lock()) {
                *queue = None;
            }
        }
    });
    drop(queue);
    outcomes.into_iter().try_fold(Checksum::default(), |sum, share| Ok(sum ^ share?))
}

fn number(word: &Word) -> u32 {
    u32::from_ne_bytes(*word)
}

/// Whether the indices fail to rise only where a line begins. Counting all such places needs no
/// loop over lines, and so no branch.
fn lines_ascend(offsets: &[Word], indices: &[Word]) -> bool {
    let falls = |(before, index): (&Word, &Word)| u32::from(number(before) >= number(index));
    let everywhere: u32 = indices.iter().zip(indices.iter().skip(1)).map(falls).sum();
    let spans = offsets.windows(2).map(|span| (number(&span[0]), number(&span[1])));
    let starts = spans.filter(|&(start, end)| 0 < start && start < end);
    let pairs = starts.map(|(start, _)| (&indices[start as usize - 1], &indices[start as usize]));
    everywhere == pairs.map(falls).sum::<u32>()
}

fn positions_ascend(majors: &[Word], minors: &[Word]) -> bool {
    let key = |(major, minor)| u64::from(number(major)) << 32 | u64::from(number(minor));
    majors.iter().zip(minors).map(key).is_sorted_by(|before, after| before < after)
}
