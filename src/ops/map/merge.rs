//! A visit to the entries of two sparse operands, line by line.

use super::{Map2, WINDOW};
use crate::Result;
use crate::device::{Argument, Buffer, ClFile, Context, Program, Schedule, Source, cl_file};
use crate::ops::presence::Cases;
use crate::primitive::{Entries, Outline, Spare, Values, narrow};
use crate::storage::{Body, MAJORS, Majors, Matrix};

static MERGE: ClFile = cl_file!(scheduled "merge.cl");
static CLOSE_GAPS: ClFile = cl_file!("cpu/close_gaps.cl");
static ALIGN: ClFile = cl_file!("align_lines.cl");

/// Lines that two operands have in common: a single one, or some that both have offsets for.
struct CommonLines {
    left: Majors,
    right: Majors,
    /// The index of each line, unless all are there.
    ids: Option<Buffer<u32>>,
    /// The result's, unless there is a single line.
    offsets: Option<Buffer<u32>>,
}

impl Map2 {
    pub(super) fn merge(&self, wanted: Cases) -> Result<Matrix> {
        let (ctx, order) = (self.left.ctx(), self.left.order_with(&self.right));
        let total = u64::from(self.left.count()) + u64::from(self.right.count());
        let total = narrow("the number of entries in both operands", total)?;
        let (left, right) = (self.left.in_order(order)?, self.right.in_order(order)?);
        let lines = CommonLines::of(&left, &right)?;
        let (left, right) = (left.store.slots(), right.store.slots());
        let source = Source::new(&MAJORS).file(&WINDOW).file(&MERGE);
        let program = self.combiner.declare(&left, &right, source).build(ctx)?;
        let operands = (&left, &lines.left, &right, &lines.right);
        let matrix = |entries| {
            Ok(Matrix::new(
                ctx,
                order,
                self.left.shape(),
                lines.body(ctx, entries)?,
            ))
        };

        if ctx.schedule() == Schedule::Cpu {
            let room = if wanted.right_only {
                total
            } else {
                left.count()
            };
            let visits = (wanted.left_only, wanted.right_only);
            return matrix(self.merge_in_shares(
                &program,
                (operands, visits),
                &lines,
                (room, total),
            )?);
        }
        let mut cells = Spare::default().cells(ctx, Some(self.combiner.out), total, None)?;
        let (indices, status) = (ctx.allocate(total)?, program.status(true)?);
        let out = (&lines.offsets, &indices, &cells);
        let report = (&status, program.closures(&status));
        program.launch("merge", lines.groups(ctx, total), (operands, out, report))?;
        cells.count = status.count()?;
        let candidates = matrix(Entries {
            count: total,
            indices,
            values: cells.values.clone(),
        })?;
        candidates.with_cells(cells)
    }

    /// One pass into `room` for the most that `total` entries can give, and then a copy.
    /// That costs less than merging twice, to count and to write.
    fn merge_in_shares(
        &self,
        program: &Program,
        input: impl Argument,
        lines: &CommonLines,
        (room, total): (u32, u32),
    ) -> Result<Entries> {
        let ctx = self.left.ctx();
        let groups = lines.groups(ctx, total);
        let shares = ctx.allocate::<u32>(4 * groups)?;
        let spaced = Entries {
            count: room,
            indices: ctx.allocate(room)?,
            values: Values::allocate(ctx, self.combiner.out, room)?,
        };
        let status = program.status(true)?;
        let out = (&lines.offsets, &spaced.indices, &spaced.values, &shares);
        let report = (&status, program.closures(&status));
        program.launch("merge", groups, (input, out, report))?;
        let count = status.count()?;
        // There are then no gaps, and little room to spare.
        if count == room || groups == 1 && count >= room / 2 {
            return Ok(Entries { count, ..spaced });
        }
        let out = Entries::allocate(ctx, &spaced.values, count)?;
        let source = out.values.declare_opaque(Source::new(&CLOSE_GAPS));
        let input = (&shares, &spaced.indices, &spaced.values, &lines.offsets);
        let arguments = (input, &out.indices, &out.values);
        source.build(ctx)?.launch("close_gaps", groups, arguments)?;
        Ok(out)
    }
}

impl CommonLines {
    /// The operands are in one order, and their counts together fit in `u32`.
    fn of(left: &Matrix, right: &Matrix) -> Result<Self> {
        let (ctx, counts) = (left.ctx(), (left.count(), right.count()));
        let (mut left, mut right, mut ids) = (left.majors()?, right.majors()?, None);
        match (left.of_entries.take(), right.of_entries.take()) {
            (None, None) => {}
            // The other has paid for an offset for every line already.
            (Some(majors), None) => {
                left.offsets =
                    Some(Outline::of_every_line(ctx, &majors, counts.0, left.height)?.offsets);
            }
            (None, Some(majors)) => {
                right.offsets =
                    Some(Outline::of_every_line(ctx, &majors, counts.1, right.height)?.offsets);
            }
            (Some(left_majors), Some(right_majors)) => {
                let lines = counts.0 + counts.1;
                ids = Some(ctx.allocate(lines)?);
                for operand in [&mut left, &mut right] {
                    operand.height = lines;
                    operand.offsets = Some(ctx.allocate(u64::from(lines) + 1)?);
                }
                let input = (counts.0, left_majors, counts.1, right_majors);
                let arguments = (input, &ids, &left.offsets, &right.offsets);
                let program = Source::new(&ALIGN).build(ctx)?;
                program.launch("align_lines", ctx.groups(lines), arguments)?;
            }
        }
        let allocate = |_| ctx.allocate(u64::from(left.height) + 1);
        Ok(Self {
            offsets: left.offsets.as_ref().map(allocate).transpose()?,
            left,
            right,
            ids,
        })
    }

    fn groups(&self, ctx: &Context, entries: u32) -> u32 {
        ctx.groups(u64::from(entries) + u64::from(self.left.height))
    }

    /// The result, once its offsets have been written.
    fn body(&self, ctx: &Context, entries: Entries) -> Result<Body> {
        let outline = |offsets| Outline::new(self.left.height, self.ids.clone(), offsets);
        Ok(match self.offsets.clone().map(outline) {
            Some(outline) if outline.ids.is_none() => Body::Compressed { outline, entries },
            outline => {
                let majors = outline.map(|outline| outline.expand(ctx, entries.count));
                Body::Coo {
                    majors: majors.transpose()?,
                    entries,
                }
            }
        })
    }
}
