//! The sum of each line's terms, evenly shared out whatever the lines' lengths.
//!
//! The scheduling is here, and the arithmetic is the caller's: a matrix-vector product, a
//! reduction and the merging of duplicates differ only in their terms.

use super::{Cells, Entries, Filter, Outline, Report, Selection, Spare, Sum, Tally};
use crate::Result;
use crate::device::{
    Arguments, Buffer, ClFile, Context, Program, Schedule, Source, Status, cl_file,
};

static SHARED: ClFile = cl_file!("line_sums.cl");
static REDUCE: ClFile = cl_file!(scheduled "reduce_lines.cl");

/// What is added up: a definition of `term`, as `cl/line_sums.cl` describes, and its arguments.
pub(crate) struct Terms<'a> {
    pub source: Source<'a>,
    pub arguments: Arguments,
    /// Whether every entry has a term.
    pub are_total: bool,
}

/// Which lines to add up.
#[derive(Clone, Copy)]
pub(crate) enum Segments<'a> {
    /// Each line of a matrix.
    All(&'a Outline),
    /// Each line, with an absent sum and no work where the filter rules it out.
    Allowed(&'a Outline, &'a Filter),
    /// The lines at the indices of these entries.
    Chosen(&'a Outline, &'a Entries),
    /// Each line of an outline that is used once, and so is not worth a profile.
    Passing(&'a Outline),
    /// Lines that have been measured, but not yet laid out.
    Selected(&'a Selection),
}

/// One reduction, ready to run.
pub(crate) struct LineSums<'a> {
    pub segments: Segments<'a>,
    /// About how many entries those lines hold.
    pub entries: u64,
    pub terms: Terms<'a>,
    pub sum: Sum<'a>,
}

impl LineSums<'_> {
    /// One cell for each line. Waits at most once, and not at all if the count is foreseeable.
    pub fn run(self, ctx: &Context, spare: Spare) -> Result<Cells> {
        self.run_to(ctx, spare, None)
    }

    /// The same, reporting to a status that earlier kernels may have left a fault in.
    pub(super) fn run_with(self, ctx: &Context, status: Status) -> Result<Cells> {
        self.run_to(ctx, Spare::default(), Some(Tally::Now(status)))
    }

    /// With a `report`, it never waits, and the cells have a count only if that is foreseeable.
    pub fn run_under(self, ctx: &Context, spare: Spare, report: Option<&Report>) -> Result<Cells> {
        self.run_to(ctx, spare, report.map(Tally::Later))
    }

    fn run_to(self, ctx: &Context, spare: Spare, tally: Option<Tally>) -> Result<Cells> {
        let Self { segments, sum, .. } = self;
        let mut source = sum.declare(self.terms.source.file(&SHARED).file(&REDUCE));
        if let Some(settled) = sum.settled {
            source = source.closure("settled", settled);
        }
        let program = source.define("SETTLES", sum.settled.is_some()).build(ctx)?;
        let terms = &self.terms.arguments;
        let walk = Walk::plan(ctx, segments, &program, terms, sum.settled.is_some())?;

        let work = self.entries + u64::from(walk.lines);
        let mut splits_lines = sum.groups(ctx, work) > 1;
        let mut count = None;
        if let Segments::All(outline) | Segments::Allowed(outline, _) = segments {
            let profile = outline.profile(ctx)?;
            // Joining pieces takes a launch, which a CPU can skip unless one line would stall it.
            let stalls = u64::from(profile.longest) * 4 * sum.units(ctx) > work;
            splits_lines &= stalls || ctx.schedule() == Schedule::Gpu;
            if self.terms.are_total && sum.never_drops() && matches!(segments, Segments::All(_)) {
                count = Some(profile.occupied);
            }
        }

        let groups = match splits_lines {
            true => sum.groups(ctx, work),
            false => ctx.groups(work),
        };
        let spare = spare.unless(program.can_fail() || count.is_none() || splits_lines);
        let mut out = spare.cells(ctx, sum.stored_type(), walk.lines, count)?;
        let piece_count = 2 * groups;
        let piece_bytes = u64::from(piece_count) * (sum.ty.size() as u64 + 16);
        let pieces = splits_lines
            .then(|| ctx.allocate::<u8>(piece_bytes))
            .transpose()?;
        let tally = match tally {
            Some(tally) => tally,
            None => Tally::Now(program.status(count.is_none())?),
        };
        let report = (&tally, program.closures(&tally));
        let arguments = (&walk.arguments, terms, &out, &pieces, &report);
        program.launch("reduce_lines", groups, arguments)?;
        if let Some(pieces) = &pieces {
            let arguments = (walk.lines, pieces, piece_count, &out, &report);
            program.launch("join_pieces", 1, arguments)?;
        }
        out.count = tally.read()?.unwrap_or(out.count);
        Ok(out)
    }
}

/// The lines as the schedule's kernel takes them.
struct Walk {
    lines: u32,
    arguments: Arguments,
}

impl Walk {
    /// A CPU tests a dense filter and exits early as it walks. Otherwise the lines are first
    /// cut down to the entries that matter, and only those are shared out.
    fn plan(
        ctx: &Context,
        segments: Segments,
        program: &Program,
        terms: &Arguments,
        settles: bool,
    ) -> Result<Self> {
        let on_cpu = ctx.schedule() == Schedule::Cpu;
        let (cuts, everything) = (settles && !on_cpu, Filter::default());
        let whole = |outline: &Outline, filter: &Filter| {
            Self::new(ctx, outline.lines, &outline.offsets, None, filter)
        };
        let selection = match segments {
            Segments::All(outline) | Segments::Passing(outline) if !cuts => {
                return Ok(whole(outline, &everything));
            }
            Segments::Allowed(outline, filter)
                if on_cpu && outline.ids.is_none() && filter.flags().is_some() =>
            {
                return Ok(whole(outline, filter));
            }
            Segments::All(outline) | Segments::Passing(outline) => {
                Selection::measure(ctx, outline, None, &everything)?
            }
            Segments::Allowed(outline, filter) => Selection::measure(ctx, outline, None, filter)?,
            Segments::Chosen(outline, chosen) => {
                Selection::measure(ctx, outline, Some(chosen), &everything)?
            }
            Segments::Selected(selection) => selection.clone(),
        };
        let starts = Some(&selection.starts);
        let walk = Self::new(
            ctx,
            selection.lines,
            &selection.offsets,
            starts,
            &everything,
        );
        // A sum that settles has no closure that can fail.
        let no_status = ctx.status(false)?;
        if cuts {
            let arguments = (&walk.arguments, terms, program.closures(&no_status));
            program.launch_over("cut_settled", walk.lines, arguments)?;
        }
        selection.lay_out(ctx, &no_status)?;
        Ok(walk)
    }

    fn new(
        ctx: &Context,
        lines: u32,
        offsets: &Buffer<u32>,
        starts: Option<&Buffer<u32>>,
        filter: &Filter,
    ) -> Self {
        let mut arguments = Arguments::of((lines, offsets, starts));
        if ctx.schedule() == Schedule::Cpu {
            arguments.push(&(filter.flags(), !filter.negated));
        }
        Self { lines, arguments }
    }
}
