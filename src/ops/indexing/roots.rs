//! `y[i] = x[x[… x[i]]]`, by pointer jumping. Each round at least doubles how far an entry has come.

use super::ensure_in_range;
use crate::device::{ClFile, Schedule, Source, cl_file};
use crate::primitive::Values;
use crate::storage::{Order, Vector};
use crate::{ClVector, Error, Result};

static ROOTS: ClFile = cl_file!("roots.cl");

impl ClVector<u32> {
    /// Reads each entry as the index of its parent, and gives its root: the ancestor that is its
    /// own parent, or has none. The positions and the format are kept.
    ///
    /// It takes a number of passes that is logarithmic in the depth, with a wait for each. A cycle
    /// and an index out of range are errors.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let parents = ClVector::from_pairs(&ctx, 5, [(0, 0), (1, 0), (2, 1), (3, 4)])?;
    /// assert_eq!(parents.roots()?.to_pairs()?, [(0, 0), (1, 0), (2, 0), (3, 4)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn roots(&self) -> Result<Self> {
        let (ctx, x) = (self.context(), self.erased());
        if x.count() == 0 {
            return Ok(self.clone());
        }
        let source = Source::new(&ROOTS).define("FORM", x.slots.form());
        let (program, held) = (source.build(ctx)?, x.slots.len());
        // A walk in order goes further in a longer share.
        let groups = match ctx.schedule() {
            Schedule::Cpu => ctx.workers(held.into(), 0, 0).max(1),
            Schedule::Gpu => ctx.groups(held),
        };
        let mut ancestors = x.slots.values().clone();
        for _ in 0..=x.count().ilog2() {
            let (farther, status) = (Values::of(&ctx.allocate::<u32>(held)?), ctx.status(true)?);
            let arguments = (x.len, &x.slots, &ancestors, &farther, &status);
            program.launch("jump", groups, arguments)?;
            if status.count()? == 0 {
                let slots = x.slots.with_values(farther);
                return Ok(Vector { slots, ..x }.typed());
            }
            ancestors = farther;
        }
        ensure_in_range(self, Order::Rows, (x.len, 1))?;
        Err(Error::InvalidArgument {
            name: "parents",
            reason: "they form a cycle, which has no root".into(),
        })
    }
}
