//! A stream may never end, so it may go only so far without an entry.

use super::text::{Block, Fault};

const MOST_LINES: u64 = 10_000_000;
const MOST_BYTES: usize = 256 << 20;

/// Measures the latest run of blocks that hold only comments and blank lines.
#[derive(Clone, Copy, Default)]
pub struct Patience {
    may_be_endless: bool,
    entries: usize,
    lines_before: u64,
    bytes: usize,
}

impl Patience {
    pub fn new(may_be_endless: bool) -> Self {
        Self { may_be_endless, ..Self::default() }
    }

    /// Takes in a block, after which there are this many `entries` in all.
    pub fn pass(&mut self, block: &Block, entries: usize) -> Result<(), Fault> {
        let (lines_before, bytes) = block.extent();
        if entries > self.entries {
            (self.entries, self.bytes) = (entries, 0);
            return Ok(());
        }
        if self.bytes == 0 {
            self.lines_before = lines_before;
        }
        let is_spent = lines_before - self.lines_before > MOST_LINES || self.bytes > MOST_BYTES;
        if is_spent && self.may_be_endless {
            let reason = "no entry follows within 10,000,000 lines or 256 MiB, the limit for a \
                          stream or gzip; if one does later, read a plain file";
            return Err(Fault::Line(self.lines_before + 1, reason.into()));
        }
        self.bytes = self.bytes.saturating_add(bytes);
        Ok(())
    }
}
