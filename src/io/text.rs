//! A file as numbered lines, read a block at a time so that memory does not follow its size.

use std::io::{self, Read};
use std::mem;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memchr2, memrchr, memrchr2};

use super::input::Bytes;
use super::patience::Patience;
use crate::device::host_memory::ensure_host_room;
use crate::{Error, Result};

const BLOCK_BYTES: usize = 1 << 18;
const LONGEST_LINE: usize = 1 << 20;
/// Names and comments take many small allocations, which cannot report failure. So reading stops
/// now and then to see that the memory for as many more is there.
const BLOCKS_PER_CHECK: usize = 16;
const HEADROOM: usize = 128 << 20;

/// What is wrong with a file, before the file's name is attached.
#[derive(Debug)]
pub enum Fault {
    Io(io::Error),
    Line(u64, String),
    /// A fault of the values together, which lies on no one line.
    Values(String),
}

impl Fault {
    pub fn in_file(self, path: &Path) -> Error {
        let path = PathBuf::from(path);
        match self {
            Self::Io(cause) => Error::Io { path, cause },
            Self::Line(line, reason) => Error::Parse { path, line, reason },
            Self::Values(reason) => Error::InvalidFile { path, reason },
        }
    }
}

impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause)
    }
}

impl From<std::collections::TryReserveError> for Fault {
    fn from(cause: std::collections::TryReserveError) -> Self {
        Self::Io(cause.into())
    }
}

/// Asks whether `count` more items fit in memory, before a step that would abort if they did not.
pub fn ensure_room<T>(count: usize) -> Result<(), Fault> {
    ensure_host_room::<T>(count).map_err(|_| Fault::Io(io::ErrorKind::OutOfMemory.into()))
}

/// A line that is not blank.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: u64,
    /// The line without the white space around it.
    pub text: &'a [u8],
}

impl<'a> Line<'a> {
    #[inline]
    pub fn new(number: u64, line: &'a [u8]) -> Self {
        let text = line.trim_ascii();
        Self { number, text }
    }

    pub fn fault(self, reason: impl Into<String>) -> Fault {
        Fault::Line(self.number, reason.into())
    }

    pub fn is_comment(self) -> bool {
        matches!(self.text, [b'%' | b'#', ..])
    }
}

/// The number of lines before some text, and that text, in which each line ends in `\n`.
pub type Lines<'a> = (u64, &'a [u8]);

/// Whole lines, each ended by `\n`, of which those before `start` have been consumed.
#[derive(Default)]
pub struct Block {
    text: Vec<u8>,
    start: usize,
    lines_before: u64,
}

impl Block {
    /// The number of lines before it, and its bytes.
    pub fn extent(&self) -> (u64, usize) {
        (self.lines_before, self.text.len())
    }

    /// The lines that are left.
    pub fn rest(&self) -> Lines<'_> {
        (self.lines_before, &self.text[self.start..])
    }

    /// The lines that are not blank.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        Self::lines_of(self.rest())
    }

    pub fn lines_of((lines_before, text): Lines<'_>) -> impl Iterator<Item = Line<'_>> {
        let mut start = 0;
        memchr_iter(b'\n', text)
            .zip(lines_before + 1..)
            .map(move |(end, number)| {
                Line::new(number, &text[mem::replace(&mut start, end + 1)..end])
            })
            .filter(|line| !line.text.is_empty())
    }

    /// Adds each line's items to `items`. `plain` has the first try, and sees the rest of the block:
    /// it gives the item and what follows the line, or else leaves the line to `parse`.
    #[inline]
    pub fn parse<Item>(
        &self,
        plain: impl Fn(&[u8]) -> Option<(Item, &[u8])>,
        parse: impl Fn(Line, &mut Vec<Item>) -> Result<(), String>,
        items: &mut Vec<Item>,
    ) -> Result<(), Fault> {
        let (mut rest, mut number) = (&self.text[self.start..], self.lines_before);
        loop {
            number += 1;
            if let Some((item, after)) = plain(rest) {
                items.push(item);
                rest = after;
                continue;
            }
            let Some(end) = memchr(b'\n', rest) else {
                return Ok(());
            };
            let line = Line::new(number, &rest[..end]);
            if !line.text.is_empty() {
                parse(line, items).map_err(|reason| line.fault(reason))?;
            }
            rest = &rest[end + 1..];
        }
    }

    /// Consumes the first line, if there is one.
    fn skip_line(&mut self) {
        if let Some(end) = memchr(b'\n', &self.text[self.start..]) {
            self.start += end + 1;
            self.lines_before += 1;
        }
    }
}

/// An open file.
pub struct Text<'a> {
    reader: Bytes<'a>,
    current: Block,
    /// The start of a line whose end has not been read yet.
    unfinished: Vec<u8>,
    lines_read: u64,
    bytes_read: u64,
    blocks_read: usize,
    /// Whether the last block has been read.
    pub is_exhausted: bool,
    pub patience: Patience,
    comments: Vec<(u64, Box<[u8]>)>,
}

impl<'a> Text<'a> {
    pub fn new(bytes: Bytes<'a>, encoding: Option<&'static Encoding>, patience: Patience) -> Self {
        let reader = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        Self {
            reader: Box::new(reader),
            current: Block::default(),
            unfinished: Vec::new(),
            lines_read: 0,
            bytes_read: 0,
            blocks_read: 0,
            is_exhausted: false,
            patience,
            comments: Vec::new(),
        }
    }

    /// The next line that is not blank, which stays unconsumed.
    pub fn peek(&mut self) -> Result<Option<Line<'_>>, Fault> {
        while self.current.lines().next().is_none() {
            let Some(block) = self.read_block(Vec::new())? else {
                break;
            };
            self.patience.pass(&block, 0)?;
            // Any of its lines may be a comment.
            if !self.comments.is_empty() {
                let lines = self.lines_read - block.lines_before;
                self.comments.try_reserve(lines as usize)?;
            }
            self.current = block;
        }
        Ok(self.current.lines().next())
    }

    /// Consumes the line that `peek` gave, and remembers it if it is a comment.
    pub fn advance(&mut self) {
        if let Some(line) = self.current.lines().next().filter(|line| line.is_comment()) {
            self.comments.push((line.number, line.text.into()));
        }
        self.skip();
    }

    /// Consumes the line that `peek` gave, and remembers all but its first word as a comment.
    pub fn keep_as_comment(&mut self) {
        if let Some(line) = self.current.lines().next() {
            self.comments.push((line.number, [b"#", &line.text[1..]].concat().into()));
        }
        self.skip();
    }

    /// A block or more of the lines that come next, which stay unconsumed.
    pub fn look_ahead(&mut self) -> Result<Lines<'_>, Fault> {
        while self.current.rest().1.len() < BLOCK_BYTES
            && let Some(mut block) = self.read_block(Vec::new())?
        {
            self.current.text.append(&mut block.text);
        }
        Ok(self.current.rest())
    }

    /// Consumes the lines up to this number, and remembers the comments among them if `remembers`.
    pub fn skip_lines(&mut self, last: u64, remembers: bool) -> Result<(), Fault> {
        while self.peek()?.is_some_and(|line| line.number <= last) {
            if remembers { self.advance() } else { self.skip() }
        }
        Ok(())
    }

    /// The comments that `advance` has passed.
    pub fn comments(&self) -> impl Iterator<Item = Line<'_>> {
        (self.comments.iter()).map(|(number, text)| Line::new(*number, text))
    }

    /// Consumes the line that `peek` gave.
    pub fn skip(&mut self) {
        let peeked = self.current.lines().next().map_or(0, |line| line.number);
        while self.current.lines_before < peeked {
            self.current.skip_line();
        }
    }

    /// The lines and the bytes in the blocks so far, and the current one.
    pub fn head(&self) -> (u64, u64, &Block) {
        (self.lines_read, self.bytes_read - self.unfinished.len() as u64, &self.current)
    }

    /// Goes on with other lines, which are decoded already and have so many before them.
    pub fn continue_with(&mut self, bytes: Bytes<'a>, lines_before: u64, keeps_block: bool) {
        (self.reader, self.lines_read, self.is_exhausted) = (bytes, lines_before, false);
        self.unfinished.clear();
        if !keeps_block {
            self.current = Block::default();
        }
    }

    /// The decoded bytes that have not been read.
    pub fn into_bytes(self) -> Bytes<'a> {
        self.reader
    }

    /// A fault found at the end of the file.
    pub fn fault_at_end(&self, reason: impl Into<String>) -> Fault {
        Fault::Line(self.lines_read.max(1), reason.into())
    }

    /// The unconsumed lines of the current block, or else the next block, in the memory of `spare`.
    pub fn take_block(&mut self, spare: Block) -> Result<Option<Block>, Fault> {
        match self.current.text.is_empty() {
            true => self.read_block(spare.text),
            false => Ok(Some(mem::take(&mut self.current))),
        }
    }

    /// Reads the next block into the memory of `text`.
    fn read_block(&mut self, mut text: Vec<u8>) -> Result<Option<Block>, Fault> {
        if self.is_exhausted {
            return Ok(None);
        }
        self.blocks_read += 1;
        if self.blocks_read.is_multiple_of(BLOCKS_PER_CHECK) {
            ensure_room::<u8>(HEADROOM)?;
        }
        text.clear();
        text.reserve(self.unfinished.len() + BLOCK_BYTES + 1);
        text.append(&mut self.unfinished);
        let mut window = self.reader.by_ref().take(BLOCK_BYTES as u64);
        let read = window.read_to_end(&mut text)?;
        (self.is_exhausted, self.bytes_read) = (read < BLOCK_BYTES, self.bytes_read + read as u64);
        if text.is_empty() {
            return Ok(None);
        }
        // Only the first line can have begun in an earlier block.
        if memchr2(b'\n', b'\r', &text).unwrap_or(text.len()) > LONGEST_LINE {
            let reason = "the line is longer than the limit of 1 MiB";
            return Err(Fault::Line(self.lines_read + 1, reason.into()));
        }
        if !self.is_exhausted {
            // A final `\r` may be half of a line end.
            let settled = text.strip_suffix(b"\r").unwrap_or(&text);
            let end = memrchr2(b'\n', b'\r', settled).map_or(0, |end| end + 1);
            self.unfinished = text.split_off(end_outside_quotes(&text[..end]));
        } else if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        replace_lone_returns(&mut text);
        let lines_before = self.lines_read;
        self.lines_read += memchr_iter(b'\n', &text).count() as u64;
        Ok(Some(Block { text, start: 0, lines_before }))
    }
}

/// Turns each `\r` that ends a line by itself into `\n`.
fn replace_lone_returns(text: &mut [u8]) {
    let lone: Vec<_> =
        memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n')).collect();
    for at in lone {
        text[at] = b'\n';
    }
}

/// The end of the last line that no quoted field runs past, or else the end of the text.
fn end_outside_quotes(text: &[u8]) -> usize {
    let quotes = |text| memchr_iter(b'"', text).count();
    let (mut before, mut end) = (quotes(text), text.len());
    while before % 2 == 1 {
        let start = memrchr(b'\n', &text[..end - 1]).map_or(0, |at| at + 1);
        (before, end) = (before - quotes(&text[start..end]), start);
    }
    if end == 0 { text.len() } else { end }
}

/// The parts of a line between white space.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// A piece of a file, for a message: short, and with invisible characters spelled out.
pub fn quote(text: &[u8]) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::from("`");
    for character in String::from_utf8_lossy(&text[..text.len().min(LONGEST)]).chars() {
        match character {
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown + if text.len() > LONGEST { "…`" } else { "`" }
}
