//! `y[i] = f(… f(f(x[0], x[1]), x[2]) …, x[i])` over the present entries.
//!
//! Runs of the values are added up, their totals are scanned in the same way, and each run is then
//! scanned from the total before it.

use super::plan::scanned_run;
use crate::cl::aggregate::prefixes as cl;
use crate::device::{Program, Status};
use crate::primitive::{Cells, Values};
use crate::storage::{Vector, span};
use crate::{ClVector, Element, Op, Result};

impl<T: Element> ClVector<T> {
    /// Each present entry combined with all before it, in their order, by an associative closure.
    /// The positions and the format are kept.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 9, [(1, 5), (4, -2), (7, 3)])?;
    /// assert_eq!(x.scan(&op!(|p, q| p + q))?.to_pairs()?, [(1, 5), (4, 3), (7, 6)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    #[doc(alias("cumsum", "prefix_sum"))]
    pub fn scan(&self, f: &Op<(T, T), T>) -> Result<Self> {
        let (ctx, f, _span) = (self.context(), f.closure(), span("scan", &[self]));
        f.ensure_may_regroup("closure")?;
        if self.nnz() == 0 {
            return Ok(self.clone());
        }
        let x = self.values()?.erased().slots.held();
        let x = Cells::full(x.len, x.values.stored(ctx, x.len)?);
        let program = cl::Unit { value: T::TYPE, f }.build(ctx)?;
        let faults = program.status(false)?;
        let sums = scanned(&program, &x, &faults)?;
        faults.read()?;
        self.with_values(&Vector::dense(ctx, Cells::full(x.len, sums)).typed())
    }
}

fn scanned(program: &Program, x: &Cells, status: &Status) -> Result<Values> {
    let ctx = program.ctx();
    let (run, mut totals) = (scanned_run(ctx.machine()), None);
    if x.len > run {
        let len = (x.len - 1) / run;
        let own = x.values.allocate_like(ctx, len)?;
        program
            .launch_over(x.len, cl::ScanRuns { x, run, totals: Some(&own), out: None, status })?;
        totals = Some(scanned(program, &Cells::full(len, own), status)?);
    }
    let out = x.values.allocate_like(ctx, x.len)?;
    let kernel = cl::ScanRuns { x, run, totals: totals.as_ref(), out: Some(&out), status };
    program.launch_over(x.len, kernel).map(|()| out)
}
