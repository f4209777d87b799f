//! Very wide products on a CPU: each core adds up whole rows in a hash table of its own.

use super::accumulate::claims;
use super::factors::{Counted, Factors};
use super::plan::Tables;
use crate::Result;
use crate::cl::spgemm::factors::Rows;
use crate::cl::spgemm::hashed::{self, HashRows};
use crate::primitive::{Accumulators, Filter, Selection, Slots};
use crate::storage::Matrix;

/// All that the symbolic pass finds out.
pub(super) struct Hashing {
    /// The row of B that each entry of A meets.
    met: Selection,
    counted: Counted,
}

impl Factors<'_> {
    pub fn hash(&self, tables: Tables) -> Result<Matrix> {
        self.fill_hashed(&self.count_hashed(tables)?, tables)
    }

    pub fn count_hashed(&self, tables: Tables) -> Result<Hashing> {
        let Slots::Sparse(entries) = &self.a.slots else { unreachable!("factors are sparse") };
        let met =
            Selection::measure(self.ctx, &self.b.outline, Some(entries), &Filter::EVERYWHERE)?;
        met.lay_out(&self.ctx.no_status())?;
        let counted = self.count(|out| self.hash_rows(&met, tables, out))?;
        Ok(Hashing { met, counted })
    }

    pub fn fill_hashed(&self, hashing: &Hashing, tables: Tables) -> Result<Matrix> {
        self.fill(&hashing.counted, |out| self.hash_rows(&hashing.met, tables, out))
    }

    fn hash_rows(&self, met: &Selection, tables: Tables, out: Rows) -> Result<()> {
        let (Self { product, ctx, a, b, mask, .. }, Tables { workers, slots }) = (self, tables);
        let program = hashed::Unit { factors: self.unit() }.build(ctx)?;
        let accumulators = Accumulators::allocate(ctx, product.sum, slots, workers, 1)?;
        let tables = &ctx.allocate(2 * u64::from(slots) * u64::from(workers))?;
        let (claimed, faults) = (ctx.repeat(0, 1_u32)?, program.status(false)?);
        let (claims, all) = (claims(&claimed, workers, a.outline.lines), accumulators.all());
        let kernel = HashRows { a, b, mask, met, claims, all, tables, out, status: &faults };
        program.launch(workers, kernel)?;
        faults.read().map(drop)
    }
}
