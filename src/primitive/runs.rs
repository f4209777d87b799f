//! Merging the entries that have equal keys, once those are sorted.

use super::{Cells, LineSums, Outline, Segments, Slots, Spare, Sum, Terms, Values};
use crate::Result;
use crate::closure::Closure;
use crate::device::{Arguments, Buffer, ClFile, Context, Source, Status, cl_file};

static RUNS: ClFile = cl_file!("runs.cl");
static FOLD: ClFile = cl_file!("fold_runs.cl");
static TERMS: ClFile = cl_file!("stored_terms.cl");

/// The runs of equal keys among sorted ones.
pub(crate) struct Runs(Outline);

/// What each fold begins with: the entry at its key. A key that is not below `len` has no fold.
pub(crate) struct Start<'a> {
    pub keys: &'a Buffer<u32>,
    pub len: u32,
    pub slots: &'a Slots,
}

impl Runs {
    /// Tells `status` how many keys repeat the one before them.
    pub fn find(
        ctx: &Context,
        majors: Option<&Buffer<u32>>,
        indices: &Buffer<u32>,
        count: u32,
        status: &Status,
    ) -> Result<Self> {
        Self::find_checked(ctx, majors, indices, count, (status, &ctx.status(false)?))
    }

    /// The same for keys that are sorted only if no fault has been raised in `check`.
    pub fn find_checked(
        ctx: &Context,
        majors: Option<&Buffer<u32>>,
        indices: &Buffer<u32>,
        count: u32,
        (status, check): (&Status, &Status),
    ) -> Result<Self> {
        let offsets = ctx.allocate(u64::from(count) + 1)?;
        let arguments = (majors, indices, count, &offsets, status, check);
        let program = Source::new(&RUNS).build(ctx)?;
        program.launch("find_runs", ctx.groups(count), arguments)?;
        Ok(Self(Outline::new(count, None, offsets)))
    }

    /// One cell for each key: the sum of a run at its last key, and absent elsewhere.
    /// Sorted key `k` has the term `terms[order[k]]`. The one wait also reads the faults in `status`.
    pub fn sum(
        &self,
        ctx: &Context,
        terms: Cells,
        order: &Buffer<u32>,
        sum: Sum,
        status: Status,
    ) -> Result<Cells> {
        let has_gaps = terms.present().is_some();
        let source = Source::new(&TERMS).define("HAS_GAPS", has_gaps);
        let sums = LineSums {
            segments: Segments::Passing(&self.0),
            entries: self.0.lines.into(),
            terms: Terms {
                source: terms.values.declare("Term", source),
                arguments: Arguments::of((order, Slots::Dense(terms))),
                are_total: !has_gaps,
            },
            sum: Sum {
                settled: None,
                ..sum
            },
        };
        sums.run_with(ctx, status)
    }

    /// The same for an `add` that may not be associative, which meets each run strictly in order.
    pub fn fold(
        &self,
        ctx: &Context,
        start: Option<Start>,
        (terms, order): (&Values, &Buffer<u32>),
        add: &Closure,
        status: Status,
    ) -> Result<Cells> {
        let (count, unread) = (self.0.lines, Slots::Dense(Cells::full(0, terms.clone())));
        let (keys, len, slots) = match start {
            Some(start) => (Some(start.keys), start.len, start.slots),
            None => (None, 0, &unread),
        };
        let source = (slots.values()).declare("Start", terms.declare("Term", Source::new(&FOLD)));
        let program = source.closure("add", add).build(ctx)?;
        let mut out = Spare::default().cells(ctx, Some(terms.ty), count, None)?;
        let runs = (count, &self.0.offsets, order, terms);
        let start = (keys, len, u32::from(slots.form()), slots);
        let report = (&status, program.closures(&status));
        program.launch_over("fold_runs", count, (runs, start, &out, report))?;
        out.count = status.count()?;
        Ok(out)
    }
}
