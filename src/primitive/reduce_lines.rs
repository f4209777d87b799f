//! The sum of each line's terms, evenly shared out whatever the lines' lengths.
//!
//! The scheduling is here, and the arithmetic is the caller's: a matrix-vector product, a
//! reduction and the merging of duplicates differ only in their terms.

use super::plan::LinePlan;
use super::{Cells, Entries, EvenSlices, Filter, Outline, Output, Selection, Sum, Target};
use crate::Result;
use crate::cl::primitive::{reduce_lines as cl, reduce_slices, terms};
use crate::device::{Argument, Arguments, Context, Recipe, Record, Status};

/// What is added up: a unit as `cl/primitive/terms.cl` describes it, and its struct `Terms`.
pub(crate) struct Terms<'a> {
    pub recipe: Recipe<'a>,
    arguments: Arguments,
    /// Whether every entry has a term.
    pub are_total: bool,
}

impl<'a> Terms<'a> {
    pub fn new(recipe: Recipe<'a>, terms: impl Argument, are_total: bool) -> Self {
        let mut arguments = Arguments::default();
        arguments.push(&terms);
        Self { recipe, arguments, are_total }
    }

    pub fn unit(&'a self) -> terms::Unit<'a> {
        terms::Unit { terms: self }
    }
}

impl Argument for Terms<'_> {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&self.arguments);
    }
}

/// Which lines to add up.
#[derive(Clone, Copy)]
pub(crate) enum Segments<'a> {
    /// Each line of a matrix.
    All(&'a Outline),
    /// The same, for terms that read the entries of these slices.
    Sliced(&'a Outline, &'a EvenSlices),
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
    pub fn run(self, ctx: &Context) -> Result<Cells> {
        self.start(Target::default(), ctx.no_status())?.wait()
    }

    /// The same, up to that wait. Earlier kernels may have left a fault in `status`.
    pub fn start<'c>(self, mut target: Target, status: Status<'c>) -> Result<Output<'c>> {
        let (ctx, terms, Self { segments, sum, .. }) = (status.ctx(), &self.terms, &self);
        let (store, most_steps) = (target.unit(*sum), ctx.machine().guesses.line_steps);
        let unit = cl::Unit { terms: terms.unit(), store, settled: sum.settled, most_steps };
        let program = match segments {
            Segments::Sliced(..) => reduce_slices::Unit { reduce_lines: unit }.build(ctx)?,
            _ => unit.build(ctx)?,
        };
        let everywhere = &Filter::EVERYWHERE;
        let (lines, profile, filter) = match *segments {
            Segments::All(all) | Segments::Sliced(all, _) => {
                (all.lines, Some(all.profile(ctx)?), everywhere)
            }
            Segments::Allowed(all, filter) => (all.lines, Some(all.profile(ctx)?), filter),
            Segments::Chosen(_, chosen) => (chosen.count, None, everywhere),
            Segments::Passing(all) => (all.lines, None, everywhere),
            Segments::Selected(selection) => (selection.lines, None, everywhere),
        };
        let work = self.entries + u64::from(lines);
        let plan = LinePlan::new(ctx.machine(), *sum, work, profile.map(|it| it.longest));
        let cuts = sum.settled.is_some() && !plan.skips_itself;
        let tests_flags = plan.skips_itself && filter.stored.present().is_some();

        let selection;
        let (offsets, starts, filter) = match *segments {
            Segments::All(all) | Segments::Passing(all) if !cuts => {
                (all.offsets.as_ref(), None, filter)
            }
            Segments::Sliced(..) => (None, None, filter),
            Segments::Allowed(all, _) if tests_flags && all.ids.is_none() => {
                (all.offsets.as_ref(), None, filter)
            }
            _ => {
                selection = match *segments {
                    Segments::All(all)
                    | Segments::Passing(all)
                    | Segments::Allowed(all, _)
                    | Segments::Sliced(all, _) => Selection::measure(ctx, all, None, filter)?,
                    Segments::Chosen(all, at) => Selection::measure(ctx, all, Some(at), filter)?,
                    Segments::Selected(selection) => selection.clone(),
                };
                // A sum that settles has no closure that can fail.
                let status = &ctx.no_status();
                if cuts {
                    let kernel = cl::CutSettled { selection: &selection, terms, status };
                    program.launch_over(lines, kernel)?;
                }
                selection.lay_out(status)?;
                (Some(&selection.offsets), Some(&selection.starts), everywhere)
            }
        };

        let is_foreseen = terms.are_total
            && sum.never_drops()
            && matches!(segments, Segments::All(_) | Segments::Sliced(..));
        let count = profile.filter(|_| is_foreseen).map(|profile| profile.occupied);
        target.spare = target.spare.unless(plan.splits_lines);
        let faults = status.or_live(program.can_fail())?;
        let output = Output::new(faults, target, sum.stored_type(), lines, count)?;
        let (out, onto, status) = (&output.cells, output.onto(), &output.status);
        let piece_count = 2 * plan.groups;
        let pieces = plan.splits_lines.then(|| cl::Piece::allocate(ctx, Some(sum.ty), piece_count));
        let pieces = pieces.transpose()?;
        let pieces = pieces.as_ref();
        if let Segments::Sliced(all, slices) = *segments {
            let slices = slices.for_kernels();
            let kernel =
                reduce_slices::ReduceSlices { all, slices, terms, out, onto, pieces, status };
            program.launch(plan.groups, kernel)?;
        } else {
            let segments = cl::Segments { lines, offsets, starts };
            let kernel = cl::ReduceLines { segments, filter, terms, out, onto, pieces, status };
            program.launch(plan.groups, kernel)?;
        }
        if let Some(pieces) = pieces {
            program
                .launch(plan.joiners, cl::JoinPieces { pieces, piece_count, out, onto, status })?;
        }
        Ok(output)
    }
}
