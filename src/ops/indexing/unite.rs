//! Joining the trees of a forest along the entries of a matrix.

use crate::cl::indexing::unite::{self as cl, Step};
use crate::primitive::{Cells, Values};
use crate::storage::{Lines, Symmetry, Vector, span};
use crate::{ClMatrix, ClVector, Element, Error, Result};

impl ClVector<u32> {
    /// Reads each entry as the index of its parent, joins the trees of `i` and `j` for each entry
    /// (i, j) of `edges`, and gives each index the smallest in its tree. The result can be joined again.
    ///
    /// Every index needs a parent that is no greater than itself, as in [`iota`](Self::iota). The
    /// cost is at most a pass over the edges, with one wait and no transposition.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let sets = ClVector::from_dense(&ctx, &[0, 1, 2, 1])?;
    /// let edges = ClMatrix::from_triplets(&ctx, (4, 4), [(2, 3, true)])?;
    /// assert_eq!(sets.unite(&edges)?.to_pairs()?, [(0, 0), (1, 1), (2, 1), (3, 1)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    #[doc(alias = "union_find")]
    pub fn unite<T: Element>(&self, edges: &ClMatrix<T>) -> Result<Self> {
        let (ctx, x, operation) = (self.context(), self.erased(), "unite");
        let _span = span(operation, &[self, edges]);
        ctx.ensure_same(edges.context(), operation)?;
        let (left, right) = ((self.len(), 1), edges.shape());
        if right != (self.len(), self.len()) {
            let expected = "a square matrix with a row for each parent";
            return Err(Error::ShapeMismatch { operation, expected, left, right });
        } else if !x.is_full() {
            return Err(Error::invalid("parents", "some index has none"));
        } else if x.len == 0 {
            return Ok(self.clone());
        }

        let (edges, len) = (edges.pattern().to_sparse()?.erased(), x.len);
        let given = &x.slots.values().to_array(ctx, len)?;
        let (parents, largest, roots) =
            (&ctx.allocate(len)?, &ctx.allocate(1_u32)?, &ctx.allocate(len)?);
        let (program, status) = (cl::Unit.build(ctx)?, ctx.status(true)?);
        let run = |step, a: &Lines| {
            let kernel =
                cl::Unite { step, a, len, given, parents, largest, roots, status: &status };
            program.launch_over(u64::from(len) + u64::from(a.slots.len()), kernel)
        };
        let (lines, across) = (&edges.store.lines()?, edges.order.flipped());
        for step in [Step::Seed, Step::LinkLast, Step::Gather, Step::LinkFrom] {
            run(step, lines)?;
        }
        // An edge that was skipped at one end is met at the other.
        match (edges.store.symmetry(), edges.has_lines(across)) {
            (Symmetry::Unknown, true) => run(Step::LinkFrom, &edges.lines(across)?)?,
            (Symmetry::Unknown, false) => run(Step::LinkTo, lines)?,
            _ => {}
        }
        run(Step::Finish, lines)?;
        match status.count()? {
            0 => Ok(Vector::dense(ctx, Cells::full(len, Values::of(roots))).typed()),
            _ => Err(Error::invalid("parents", "one is greater than its own index")),
        }
    }
}
