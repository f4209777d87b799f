//! Merging the entries that have equal keys, once those are sorted.

use super::{Cells, LineSums, Outline, Output, Segments, Slots, Sum, Target, Terms, Values};
use crate::Result;
use crate::cl::primitive::{fold_runs, runs, stored_terms};
use crate::closure::Closure;
use crate::device::{Buffer, Status};

/// The runs of equal keys among sorted ones.
pub(crate) struct Runs(Outline);

/// What each fold begins with: the entry at its key. A key that is not below `len` has no fold.
pub(crate) struct Start<'a> {
    pub keys: &'a Buffer<u32>,
    pub len: u32,
    pub slots: &'a Slots,
}

impl Runs {
    /// Tells `status` how many keys repeat the one before them. The keys need be sorted only if no
    /// fault has been raised in `earlier`.
    pub fn find(
        majors: Option<&Buffer<u32>>,
        indices: &Buffer<u32>,
        count: u32,
        status: &Status,
        earlier: &Status,
    ) -> Result<Self> {
        let ctx = status.ctx();
        let offsets = ctx.allocate(u64::from(count) + 1)?;
        let kernel = runs::FindRuns { majors, indices, count, offsets: &offsets, status, earlier };
        runs::Unit.build(ctx)?.launch(ctx.groups(count), kernel)?;
        Ok(Self(Outline::new(count, None, offsets)))
    }

    /// One cell for each key: the sum of a run at its last key, and absent elsewhere.
    /// Sorted key `k` has the term `cells[order[k]]`. Its wait will read `status` too.
    pub fn sum<'c>(
        &self,
        cells: &Cells,
        order: &Buffer<u32>,
        sum: Sum,
        status: Status<'c>,
    ) -> Result<Output<'c>> {
        let (term, has_gaps) = (cells.values.stored_type(), cells.present().is_some());
        let recipe = stored_terms::Unit { term, has_gaps }.recipe();
        let sums = LineSums {
            segments: Segments::Passing(&self.0),
            entries: self.0.lines.into(),
            terms: Terms::new(recipe, stored_terms::Terms { order, cells }, !has_gaps),
            sum: Sum { settled: None, ..sum },
        };
        sums.start(Target::default(), status)
    }

    /// The same for an `add` that may not be associative, which meets each run strictly in order.
    pub fn fold(
        &self,
        start: Option<Start>,
        (terms, order): (&Values, &Buffer<u32>),
        add: &Closure,
        status: Status,
    ) -> Result<Cells> {
        let (ctx, runs, ty) = (status.ctx(), &self.0, terms.ty);
        let terms = &Slots::Dense(Cells::full(runs.lines, terms.clone()));
        let (keys, len, start) = match start {
            Some(start) => (Some(start.keys), start.len, start.slots),
            None => (None, 0, terms),
        };
        let unit = fold_runs::Unit { term: terms.stored_type(), start: start.stored_type(), add };
        let output = Output::new(status, Target::default(), Some(ty), runs.lines, None)?;
        let (form, out, status) = (start.form(), &output.cells, &output.status);
        let kernel =
            fold_runs::FoldRuns { runs, order, terms, keys, len, form, start, out, status };
        unit.build(ctx)?.launch_over(runs.lines, kernel)?;
        output.wait()
    }
}
