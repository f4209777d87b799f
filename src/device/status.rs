//! What kernels report to the host: a closure's fault, a count, and notes. Reading all is one wait.

use std::sync::Mutex;

use super::{Argument, Arguments, Buffer, Context, fork, lock};
use crate::cl::prelude::base::{COUNT_WORD, FIRST_NOTE, STATUS_WORDS};
use crate::{ClosureFault, Element, Result};

/// The count is never cleared, which would cost a command for each operation. The host remembers
/// where it stood.
pub(super) struct Words {
    buffer: Buffer<u32>,
    counted: u32,
}

/// Those whose fault and notes are still zero.
pub(super) type SpareStatuses = Mutex<Vec<Words>>;

/// As a kernel argument it is null if nobody will look.
pub(crate) struct Status<'a> {
    ctx: &'a Context,
    words: Option<Words>,
}

impl Context {
    /// A status for one operation. One that is not `needed` costs nothing and never waits.
    pub(crate) fn status(&self, needed: bool) -> Result<Status<'_>> {
        fork::ensure_parent()?;
        let take = || match lock(&self.0.statuses).pop() {
            Some(words) => Ok(words),
            None => self.repeat(0, STATUS_WORDS).map(|buffer| Words { buffer, counted: 0 }),
        };
        Ok(Status { ctx: self, words: needed.then(take).transpose()? })
    }

    /// A status that nobody reads.
    pub(crate) fn no_status(&self) -> Status<'_> {
        Status { ctx: self, words: None }
    }
}

impl<'a> Status<'a> {
    pub fn ctx(&self) -> &'a Context {
        self.ctx
    }

    /// Whether reading it is a wait.
    pub fn is_live(&self) -> bool {
        self.words.is_some()
    }

    /// This one, made live if it is `needed`.
    pub fn or_live(self, needed: bool) -> Result<Self> {
        if needed && !self.is_live() { self.ctx.status(true) } else { Ok(self) }
    }

    /// What a kernel must take from the word on the device, to get this operation's count.
    pub fn counted_before(&self) -> u32 {
        self.words.as_ref().map_or(0, |words| words.counted)
    }

    /// Waits for the count, modulo 2³², or for the error that a closure raised.
    /// The count is `None` if the status was not needed.
    pub fn read(self) -> Result<Option<u32>> {
        Ok(self.wait(0)?.map(|(count, _)| count))
    }

    /// The same, with the notes as the struct that kernels took them for. A status whose notes
    /// have been written must be read so.
    pub fn read_with_notes<N: Element>(self) -> Result<(Option<u32>, N)> {
        let (count, notes) = self.wait(N::TYPE.size())?.unzip();
        Ok((count, notes.map_or(N::BLANK, |notes| N::from_device_bytes(&notes))))
    }

    fn wait(self, note_bytes: usize) -> Result<Option<(u32, Vec<u8>)>> {
        let Some(Words { buffer, counted }) = self.words else {
            return Ok(None);
        };
        let mut bytes = self.ctx.download(&buffer.cast(), 4 * FIRST_NOTE as usize + note_bytes)?;
        let notes = bytes.split_off(4 * FIRST_NOTE as usize);
        ClosureFault::raise(u32::from_device_bytes(&bytes))?;
        let now = u32::from_device_bytes(&bytes[4 * COUNT_WORD as usize..]);
        if notes.iter().all(|&byte| byte == 0) {
            lock(&self.ctx.0.statuses).push(Words { buffer, counted: now });
        }
        Ok(Some((now.wrapping_sub(counted), notes)))
    }

    /// The count of a status that was needed.
    pub fn count(self) -> Result<u32> {
        Ok(self.read()?.unwrap_or(0))
    }
}

impl Argument for Status<'_> {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&self.words.as_ref().map(|words| &words.buffer));
    }
}
