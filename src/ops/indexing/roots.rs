//! `y[i] = x[x[… x[i]]]`, by pointer jumping. Each round at least doubles how far an entry has come.

use super::ensure_in_range;
use super::plan::jumping_groups;
use crate::cl::indexing::roots as cl;
use crate::primitive::Values;
use crate::storage::{Order, Vector};
use crate::{ClVector, Error, Result};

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
        let (program, held) = (cl::Unit { form: x.slots.form() }.build(ctx)?, x.slots.len());
        let mut ancestors = x.slots.values().to_array(ctx, held)?;
        for _ in 0..=x.count().ilog2() {
            let (farther, status) = (ctx.allocate(held)?, ctx.status(true)?);
            let (from, to) = (&ancestors, &farther);
            let kernel = cl::Jump { len: x.len, x: &x.slots, from, to, status: &status };
            program.launch(jumping_groups(ctx.machine(), held), kernel)?;
            if status.count()? == 0 {
                let slots = x.slots.with_values(Values::of(&farther));
                return Ok(Vector { slots, ..x }.typed());
            }
            ancestors = farther;
        }
        ensure_in_range(self, Order::Rows, (x.len, 1))?;
        Err(Error::invalid("parents", "they form a cycle, which has no root"))
    }
}
