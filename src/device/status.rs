//! What kernels report to the host: a closure's fault, and one count. Reading both is one wait.

use std::sync::Mutex;

use super::{Argument, Arguments, Buffer, Context, fork, lock};
use crate::{ClosureFault, Result};

/// The words `[fault, tally]`. The tally is never cleared, which would cost a command for each
/// operation; the host remembers where it stood.
pub(super) struct Words {
    buffer: Buffer<u32>,
    tally: u32,
}

pub(super) type SpareStatuses = Mutex<Vec<Words>>;

/// As a kernel argument it is the `status` of `report_count`, or null when nobody will look.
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
            None => self
                .repeat(0, 2_u32)
                .map(|buffer| Words { buffer, tally: 0 }),
        };
        let words = needed.then(take).transpose()?;
        Ok(Status { ctx: self, words })
    }
}

impl Status<'_> {
    /// Waits for the count, modulo 2³², or for the error that a closure raised.
    /// The count is `None` if the status was not needed.
    pub fn read(self) -> Result<Option<u32>> {
        let Some(Words { buffer, tally }) = self.words else {
            return Ok(None);
        };
        let words = self.ctx.download(&buffer, 2)?;
        ClosureFault::raise(words[0])?;
        lock(&self.ctx.0.statuses).push(Words {
            buffer,
            tally: words[1],
        });
        Ok(Some(words[1].wrapping_sub(tally)))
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
