//! A visit to the entries of two sparse operands, line by line.

use super::Map2;
use crate::Result;
use crate::cl::map::{align_lines, close_gaps, merge_shares};
use crate::device::{Buffer, Context};
use crate::ops::presence::Cases;
use crate::primitive::{Entries, Outline, Slots, narrow};
use crate::storage::{Body, Lines, Matrix, Order};

/// Two operands over the same lines: a single one, or some that both have offsets for.
struct Aligned<'a> {
    ctx: &'a Context,
    order: Order,
    shape: (u32, u32),
    left: Lines,
    right: Lines,
    /// How many entries they have together.
    total: u32,
    /// The index of each line, unless all are there.
    ids: Option<Buffer<u32>>,
    /// The result's, unless there is a single line.
    offsets: Option<Buffer<u32>>,
}

impl Map2 {
    /// One pass into room for the most entries that there can be, and then a copy.
    /// That costs less than merging twice, to count and to write.
    pub(super) fn merge(&self, wanted: Cases) -> Result<Matrix> {
        let aligned = Aligned::of(&self.left, &self.right)?;
        let Aligned { ctx, ref left, ref right, total, .. } = aligned;
        let combiner = self.combiner.unit(&left.slots, &right.slots);
        let items = ctx.machine().guesses.merge_items;
        let program = merge_shares::Unit { combiner, items }.build(ctx)?;
        let groups = program.groups(u64::from(total) + u64::from(left.outline.lines));
        let room = if wanted.right_only { total } else { left.slots.count() };
        let spaced = Entries::allocate(ctx, Some(self.combiner.out), room)?;
        let (shares, status) = (&ctx.allocate(groups)?, ctx.status(true)?);
        let offsets = aligned.offsets.as_ref();
        let kernel = merge_shares::MergeShares {
            left,
            right,
            visits_left_only: wanted.left_only,
            visits_right_only: wanted.right_only,
            out_offsets: offsets,
            out: &spaced,
            shares,
            status: &status,
        };
        program.launch(groups, kernel)?;
        let count = status.count()?;
        // There are then no gaps, and little room to spare.
        if count == room || groups == 1 && count >= room / 2 {
            return aligned.result(Entries { count, ..spaced });
        }
        let out = Entries::allocate(ctx, Some(self.combiner.out), count)?;
        let program = close_gaps::Unit { value: out.values.moved_type() }.build(ctx)?;
        let kernel = close_gaps::CloseGaps { shares, spaced: &spaced, offsets, out: &out };
        program.launch(groups, kernel)?;
        aligned.result(out)
    }
}

impl<'a> Aligned<'a> {
    fn of(left: &'a Matrix, right: &Matrix) -> Result<Self> {
        let (ctx, order, shape) = (left.ctx(), left.order_with(right), left.shape());
        let (left_count, right_count) = (left.count(), right.count());
        let total = u64::from(left_count) + u64::from(right_count);
        let total = narrow("the number of entries in both operands", total)?;
        let lines_of = |operand: &Matrix| {
            let operand = operand.in_order(order)?;
            let outline = operand.quick_outline(operand.count())?;
            Result::Ok(Lines { outline, slots: operand.store.slots() })
        };
        let (mut left, mut right, mut ids) = (lines_of(left)?, lines_of(right)?, None);
        if let (Some(left_majors), Some(right_majors)) = (&left.outline.ids, &right.outline.ids) {
            let allocate = || ctx.allocate(u64::from(total) + 1);
            let (left_offsets, right_offsets) = (allocate()?, allocate()?);
            let kernel = align_lines::AlignLines {
                left_count,
                left: left_majors,
                right_count,
                right: right_majors,
                ids: ids.insert(ctx.allocate(total)?),
                left_offsets: &left_offsets,
                right_offsets: &right_offsets,
            };
            align_lines::Unit.build(ctx)?.launch(ctx.groups(total), kernel)?;
            left.outline = Outline::new(total, None, left_offsets);
            right.outline = Outline::new(total, None, right_offsets);
        }
        // If only one lacks offsets, the other has paid for one for every line already.
        for Lines { outline, slots } in [&mut left, &mut right] {
            if outline.ids.is_some() {
                let offsets = outline.to_offsets(ctx, slots.count())?;
                *outline = Outline::new(outline.lines, None, offsets);
            }
        }
        let lines = u64::from(left.outline.lines);
        let offsets = left.outline.offsets.as_ref().map(|_| ctx.allocate(lines + 1)).transpose()?;
        Ok(Self { ctx, order, shape, left, right, total, ids, offsets })
    }

    /// Once its offsets have been written.
    fn result(self, entries: Entries) -> Result<Matrix> {
        let Self { ctx, order, shape, ids, .. } = self;
        let Some(offsets) = self.offsets else {
            return Ok(Matrix::new(ctx, order, shape, Body::Coo { majors: None, entries }));
        };
        let outline = Outline::new(self.left.outline.lines, ids, offsets);
        Matrix::of_lines(ctx, order, shape, Lines { outline, slots: Slots::Sparse(entries) })
    }
}
