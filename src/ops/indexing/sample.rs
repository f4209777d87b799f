//! A random sample of each of some rows.

use crate::cl::indexing::sample as cl;
use crate::primitive::{Entries, gather_indices};
use crate::storage::{Order, span};
use crate::{ClMatrix, ClVector, Element, Result, random};

impl<T: Element> ClMatrix<T> {
    /// [`extract_rows`](Self::extract_rows), with only `k` entries of each row, or all of a shorter
    /// one. Every choice of `k` is equally likely, and a vertex that is listed twice is sampled
    /// twice. A seed gives the same sample in every format and on every device.
    ///
    /// For a sparse matrix by rows, the cost follows `k`. One by columns keeps its other orientation.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 9), (0..9).map(|j| (j / 8, j, true)))?;
    /// let sample = a.sample_neighbours(&ClVector::from_dense(&ctx, &[0, 1, 0])?, 3, 42)?;
    /// assert_eq!(sample.rows().count()?.to_vec()?, [3, 1, 3]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn sample_neighbours(&self, vertices: &ClVector<u32>, k: usize, seed: u64) -> Result<Self> {
        let (ctx, operation) = (self.context(), "sample_neighbours");
        let _span = span(operation, &[self, vertices]);
        let sample = self.erased().choose(operation, Order::Rows, &vertices.erased(), |chosen| {
            let a = self.to_sparse()?.erased().in_order(Order::Rows)?;
            let measured = a.measure_lines(chosen, k.try_into().unwrap_or(u32::MAX))?;
            let (count, all) = (measured.count(&a, chosen)?, a.store.slots().to_entries(ctx)?);
            let (places, draw) = (&ctx.allocate(count)?, random::<u64>(seed));
            let kernel = cl::SampleLines {
                all: &a.quick_outline(chosen.count)?,
                count: all.count,
                chosen: &chosen.indices,
                samples: &measured.selection,
                places,
                status: &ctx.no_status(),
            };
            cl::Unit { draw: draw.closure() }.build(ctx)?.launch_over(count, kernel)?;
            let indices = gather_indices(ctx, &all.indices, places, count)?;
            let values = all.values.gather(ctx, places, count)?;
            Ok(measured.holding(&a, Entries { count, indices, values }))
        });
        Ok(sample?.typed())
    }
}
