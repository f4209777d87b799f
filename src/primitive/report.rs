//! What a chain of launches tells the host in one wait, so that none of them waits for itself.

use crate::device::{Argument, Arguments, Buffer, Context, Status};
use crate::{ClosureFault, Result};

const WORDS: usize = 8;

/// Words that start at zero. The first two are laid out as a status is; the others are the caller's.
pub(crate) struct Report<'a> {
    ctx: &'a Context,
    words: Buffer<u32>,
}

impl<'a> Report<'a> {
    pub fn new(ctx: &'a Context) -> Result<Self> {
        let words = ctx.repeat(0, WORDS as u32)?;
        Ok(Self { ctx, words })
    }

    /// Waits for the words, or for the error that a closure raised.
    pub fn read(self) -> Result<[u32; WORDS]> {
        let words = self.ctx.download(&self.words, WORDS)?;
        ClosureFault::raise(words[0])?;
        Ok(std::array::from_fn(|word| words[word]))
    }
}

impl Argument for Report<'_> {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&self.words);
    }
}

/// Where a step leaves its count and its faults. As an argument it is the kernel's `status`.
pub(crate) enum Tally<'a> {
    /// The step reads them itself.
    Now(Status<'a>),
    /// A later step will.
    Later(&'a Report<'a>),
}

impl<'a> Tally<'a> {
    /// The `report` if there is one, and otherwise a status.
    pub fn new(ctx: &'a Context, report: Option<&'a Report<'a>>, needed: bool) -> Result<Self> {
        match report {
            Some(report) => Ok(Self::Later(report)),
            None => ctx.status(needed).map(Self::Now),
        }
    }

    /// Waits for the count, if it is needed now.
    pub fn read(self) -> Result<Option<u32>> {
        match self {
            Self::Now(status) => status.read(),
            Self::Later(_) => Ok(None),
        }
    }
}

impl Argument for Tally<'_> {
    fn push_to(&self, list: &mut Arguments) {
        match self {
            Self::Now(status) => list.push(status),
            Self::Later(report) => list.push(report),
        }
    }
}
