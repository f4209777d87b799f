//! Cutting the rest of a text into a run of whole lines for each of its readers.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use memchr::memchr_iter;

use super::Input;
use super::input::{Bytes, Content, GZIP_MAGIC};
use super::patience::Patience;
use super::share::Share;
use super::text::{Block, Fault, Text};

/// A file's text, by the offsets of its bytes once they are unzipped and decoded.
struct Decoded<'a> {
    path: &'a Path,
    encoding: Option<&'static Encoding>,
    /// Where the text starts, if the file holds it as it is. Any other is read from its beginning.
    start: Option<u64>,
}

impl<'a> Decoded<'a> {
    fn new(path: &'a Path, encoding: Option<&'static Encoding>) -> io::Result<Self> {
        let mut first = Vec::new();
        File::open(path)?.take(3).read_to_end(&mut first)?;
        let (found, mark) = Encoding::for_bom(&first).unwrap_or((UTF_8, 0));
        let is_plain = encoding.is_none() && found == UTF_8 && !first.starts_with(&GZIP_MAGIC);
        Ok(Self { path, encoding, start: is_plain.then_some(mark as u64) })
    }

    fn from(&self, offset: u64) -> Result<Bytes<'static>, Fault> {
        if let Some(start) = self.start {
            let mut file = File::open(self.path)?;
            file.seek(SeekFrom::Start(start + offset))?;
            return Ok(Box::new(file));
        }
        let Content::Text(text) = Input::from(self.path).open(self.encoding)? else {
            return Err(Fault::Values("the file has changed while it was read".into()));
        };
        let mut bytes = text.into_bytes();
        io::copy(&mut bytes.by_ref().take(offset), &mut io::sink())?;
        Ok(bytes)
    }

    fn len(&self) -> Result<u64, Fault> {
        Ok(match self.start {
            Some(start) => self.path.metadata()?.len() - start,
            None => io::copy(&mut self.from(0)?, &mut io::sink())?,
        })
    }

    /// Where the line ends that has the byte at `offset`.
    fn end_of_line(&self, mut offset: u64) -> Result<u64, Fault> {
        let mut previous = 0;
        for byte in BufReader::new(self.from(offset)?).bytes() {
            match (previous, byte?) {
                (_, b'\n') => return Ok(offset + 1),
                (b'\r', _) => break,
                (_, byte) => (previous, offset) = (byte, offset + 1),
            }
        }
        Ok(offset)
    }

    fn between(&self, start: u64, end: u64) -> Result<Bytes<'static>, Fault> {
        Ok(Box::new(self.from(start)?.take(end.saturating_sub(start))))
    }
}

impl Share<'_> {
    /// Leaves `text` only this reader's lines, under their numbers in the whole file. The first
    /// reader keeps those that are in memory. Returns the `items` of the lines before them.
    pub(super) fn narrow(
        self,
        text: &mut Text,
        items: impl Fn(&Block) -> usize,
    ) -> Result<usize, Fault> {
        let Some(path) = self.path.filter(|_| !self.is_whole()) else {
            return Ok(0);
        };
        let file = Decoded::new(path, self.encoding)?;
        let ((head_lines, head_end, current), len) = (text.head(), file.len()?);
        let start = match self.of(len.saturating_sub(head_end)).start {
            0 => head_end,
            offset => file.end_of_line(head_end + offset - 1)?,
        };
        let cuts = [self.all(start), vec![len]].concat();

        let mut run = Text::new(Box::new(io::empty()), None, Patience::default());
        run.continue_with(file.between(start, cuts[self.rank + 1])?, 0, false);
        let (mut counted, mut quotes) = (0, 0);
        // A fault is met again when the lines are parsed, and their numbers known.
        while let Ok(Some(block)) = run.take_block(Block::default()) {
            counted += items(&block) as u64;
            quotes += memchr_iter(b'"', block.rest().1).count() as u64;
        }
        let runs = self.all((run.head().0, counted, quotes));

        // A cut that may lie within a quoted field moves on to the next that does not.
        let is_sound = |cut: &usize| runs[..*cut].iter().map(|run| run.2).sum::<u64>() % 2 == 0;
        let sound = |cut| (cut..self.readers).find(is_sound).unwrap_or(self.readers);
        let (first, end) = (sound(self.rank), sound(self.rank + 1));
        let (lines, counted) =
            runs[..first].iter().fold((0, 0), |sum, run| (sum.0 + run.0, sum.1 + run.1));
        let before = if self.rank == 0 { 0 } else { items(current) + counted as usize };
        text.continue_with(
            file.between(cuts[first], cuts[end])?,
            head_lines + lines,
            self.rank == 0,
        );
        Ok(before)
    }
}
