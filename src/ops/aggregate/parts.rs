//! Sums that need no outline and no transposition: each worker computes a part of every sum, and
//! the parts are merged in order.

use super::fold::{Fold, Indexing};
use crate::Result;
use crate::closure::Closure;
use crate::device::{
    Argument, Arguments, Buffer, ClFile, Context, DeviceKind, Program, Schedule, Source, Status,
    cl_file,
};
use crate::element::{Scalar, Type};
use crate::primitive::{Cells, Spare, Sum, Terms, Values};
use crate::storage::{Lines, Matrix};

static PARTS: ClFile = cl_file!("partial_sums.cl");
static MERGE: ClFile = cl_file!(scheduled "merge_parts.cl");
static GRID: ClFile = cl_file!(scheduled "fold_grid.cl");
static SPARSE: ClFile = cl_file!("cpu/fold_sparse.cl");

/// The room for a CPU task's sums. A narrower band would read rows in pieces too short to prefetch.
const BAND_BYTES: u32 = 64 << 10;
/// About how many columns a GPU work-group takes at once.
const GPU_BAND: u32 = 256;
/// The fewest rows that are worth a part of their own.
const PART_ROWS: u32 = 8;
/// A CPU takes more than a few parts only if each has so many rows that merging costs little.
const FEW_PARTS: u32 = 16;
const CHEAP_PART_ROWS: u32 = 96;
/// The same for the entries of a sparse matrix, in each of a part's sums.
const CHEAP_PART_TERMS: u64 = 8;
/// A GPU work-group takes up to this many tasks in turn, if each has this many grains.
const MOST_TURNS: u64 = 8;
const TURN_GRAINS: u64 = 4;

/// `slabs` dense grids of `height` rows by `width` columns, one after another. None is empty.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub slabs: u32,
    pub height: u32,
    pub width: u32,
}

impl Grid {
    pub fn line(height: u32) -> Self {
        Self {
            slabs: 1,
            height,
            width: 1,
        }
    }

    /// The sum of each column of each grid, with their count.
    pub fn sum_and_count<'a>(
        self,
        ctx: &Context,
        fold: &'a Fold,
        terms: (Terms<'a>, &'a Closure),
    ) -> Result<Cells> {
        let has_gaps = !terms.0.are_total;
        let can_fail = fold.sum().add.can_fail() || terms.0.source.can_fail();
        let status = ctx.status(has_gaps || can_fail)?;
        let mut sums = self.sum_columns(ctx, fold, terms, &status, &status)?;
        sums.count = status.read()?.filter(|_| has_gaps).unwrap_or(sums.len);
        Ok(sums)
    }

    /// The sum of each column of each grid. If the terms have gaps, `counter` is told how many
    /// sums are present, and the caller sets that count.
    pub fn sum_columns<'a>(
        self,
        ctx: &Context,
        fold: &'a Fold,
        (terms, append): (Terms<'a>, &'a Closure),
        counter: &Status,
        faults: &Status,
    ) -> Result<Cells> {
        let Self {
            slabs,
            height,
            width,
        } = self;
        let sum = fold.sum();
        let groups = sum.groups(ctx, slabs * height * width);
        let band = match ctx.schedule() {
            // A band is private memory, which any other device reserves for each of its many lanes.
            Schedule::Cpu if ctx.device().kind != DeviceKind::Cpu => GPU_BAND,
            Schedule::Cpu => (BAND_BYTES / sum.ty.size().max(8) as u32).max(1),
            Schedule::Gpu => GPU_BAND,
        };
        let tasks_per_part = slabs * width.div_ceil(band);
        let count = match ctx.schedule() {
            Schedule::Cpu => {
                let most = (height / CHEAP_PART_ROWS).max(FEW_PARTS);
                groups.div_ceil(tasks_per_part).min(most)
            }
            // A GPU idles while a few work-groups take one task more than the rest, so the tasks
            // stop short of a whole number of turns, and large grids have several.
            Schedule::Gpu => {
                let share = u64::from(slabs * height * width / groups);
                let turns = (share / ctx.grain() / TURN_GRAINS).clamp(1, MOST_TURNS);
                groups * turns as u32 / tasks_per_part
            }
        };
        let count = count.min(height / PART_ROWS).max(1);

        let has_gaps = !terms.are_total;
        let source = Parts::declare(terms.source, sum, has_gaps).file(&GRID);
        let widest = sum.ty.leaves().into_iter().max_by_key(|leaf| leaf.size());
        let word = Type::Scalar(widest.map_or(Scalar::U8, Scalar::unsigned));
        let source = source.element("Word", word).closure("append", append);
        let program = source.define("BAND", band).build(ctx)?;
        let parts = Parts::allocate(ctx, sum, slabs * width, count, has_gaps)?;
        let nobody = ctx.status(false)?;
        let report = if count == 1 { counter } else { &nobody };
        let input = (slabs, height, width, fold.in_order, terms.arguments);
        let arguments = (input, &parts, report, program.closures(faults));
        program.launch("fold_grid", groups, arguments)?;
        if count > 1 {
            parts.merge(&program, counter, faults)?;
        }
        Ok(parts.first)
    }
}

/// The sum at each minor index of a sparse matrix, by scattering into parts on a CPU.
pub(super) fn sum_by_minor(matrix: &Matrix, fold: &Fold) -> Result<Cells> {
    let (ctx, width, sum) = (matrix.ctx(), matrix.store.width, fold.sum());
    let Lines { outline, slots } = matrix.store.lines()?;
    let terms = fold.terms(&slots, Indexing::Position);
    let part_bytes = u64::from(width) * (sum.ty.size() as u64 + 1);
    let (work, enough) = (slots.len().into(), CHEAP_PART_TERMS * u64::from(width));
    // The first part is the result, so one always fits.
    let count = sum.accumulators(ctx, work, enough, (part_bytes, slots.data_bytes()));
    let count = count.max(1);
    // Cores that are left over split each part's sums between them, which changes no grouping.
    let bands = (ctx.workers(work, 0, 0) / count).clamp(1, width.div_ceil(64));

    let mut source = Parts::declare(terms.source, sum, true).file(&SPARSE);
    if let Some(empty) = &fold.empty {
        source = source.closure("empty_sum", empty);
    }
    let program = source.define("READS_INDEX", fold.reads_index).build(ctx)?;
    let mut parts = Parts::allocate(ctx, sum, width, count, true)?;
    let status = program.status(true)?;
    let input = (outline, slots.len(), slots.indices(), width);
    let arguments = (input, terms.arguments, &parts, program.closures(&status));
    program.launch("fold_sparse", count * bands, arguments)?;
    parts.merge(&program, &status, &status)?;
    parts.first.count = status.count()?;
    Ok(parts.first)
}

struct Parts {
    first: Cells,
    count: u32,
    /// The distance between later parts, which keeps them off each other's cache lines.
    stride: u64,
    later_present: Option<Buffer<bool>>,
    later_sums: Values,
}

impl Parts {
    fn declare<'a>(source: Source<'a>, sum: Sum<'a>, has_gaps: bool) -> Source<'a> {
        let source = source.define("PARTS_HAVE_GAPS", has_gaps);
        sum.declare(source.file(&PARTS).file(&MERGE))
    }

    fn allocate(ctx: &Context, sum: Sum, len: u32, count: u32, has_gaps: bool) -> Result<Self> {
        let stride = u64::from(len).next_multiple_of(64);
        let later = stride * u64::from(count - 1);
        let present = (!has_gaps).then_some(len);
        Ok(Self {
            first: Spare::default().cells(ctx, Some(sum.ty), len, present)?,
            count,
            stride,
            later_present: has_gaps.then(|| ctx.allocate(later)).transpose()?,
            later_sums: Values::allocate(ctx, sum.ty, later)?,
        })
    }

    fn merge(&self, program: &Program, counter: &Status, faults: &Status) -> Result<()> {
        let work = u64::from(self.first.len) * u64::from(self.count);
        let arguments = (self.first.len, self, counter, program.closures(faults));
        program.launch_over("merge_parts", work, arguments)
    }
}

/// `PARTS_PARAMS`.
impl Argument for Parts {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&(&self.first, self.count, self.stride));
        list.push(&(&self.later_present, &self.later_sums));
    }
}
