//! What the host learns from one wait.

use crate::Result;
use crate::device::{ClFile, cl_file};
use crate::primitive::Report;

pub(super) static REPORT: ClFile = cl_file!("propagate_report.cl");

/// The words of `cl/propagate_report.cl`.
pub(super) struct Counts {
    pub sums_or_rounds: u32,
    pub added: u32,
    pub next: u32,
    pub edges: u32,
    pub later: u32,
    /// The lowest of the later buckets.
    pub follows: u32,
}

impl Counts {
    pub fn read(report: Report) -> Result<Self> {
        let [_, sums_or_rounds, added, next, edges, later, _, follows] = report.read()?;
        Ok(Self {
            sums_or_rounds,
            added,
            next,
            edges,
            later,
            follows: !follows,
        })
    }
}
