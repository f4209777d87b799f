//! A Kronecker product with more pairs than can be held, of which the closure may keep few. The
//! entries are counted, then written in no order, and sorted.
//!
//! Opposite an absent position, only one value decides. So that side is filtered first, and only
//! pairs of two entries cost more than they give.

use super::Kronecker;
use super::factor::{Factor, Part};
use crate::Result;
use crate::cl::kronecker::sift::{self as cl, RUN};
use crate::closure::{Closure, Presence};
use crate::device::Buffer;
use crate::ops::presence::Cases;
use crate::primitive::{Entries, Slots, narrow};
use crate::storage::{Matrix, Order, SortedPositions};

const LEAST: &str = "a lower bound on the entries of a Kronecker product";

/// Keeps a launch well below a display driver's watchdog, and its count within 32 bits.
const RUNS_FOR_A_LAUNCH: u64 = 1 << 18;

/// The present or else the absent positions of a matrix.
type Side<'a> = (&'a Matrix, bool);

/// The positions of a side, with the major index of each.
struct Listed {
    slots: Slots,
    majors: Buffer<u32>,
    is_present: bool,
}

/// Where `sift_pairs` writes: how much is filled, unless it only counts; the majors; the entries.
type Target<'a> = (Option<&'a Buffer<u32>>, &'a Buffer<u32>, &'a Entries);

impl Kronecker {
    /// `alone` has a filter for each operand, for `map_indexed`, that keeps the entries that give
    /// something opposite an absent position.
    pub(super) fn sift(
        &self,
        shape: (u32, u32),
        wanted: Cases,
        alone: [&Closure; 2],
    ) -> Result<Matrix> {
        let Self { left, right, .. } = self;
        let (ctx, order) = (left.ctx(), left.order_with(right));
        let filtered = |operand: &Matrix, is_wanted, filter| match is_wanted {
            true => operand.map_indexed(filter, operand.element()),
            false => Ok(operand.clone()),
        };
        let left_alone = filtered(left, wanted.left_only, alone[0])?;
        let right_alone = filtered(right, wanted.right_only, alone[1])?;
        let mut kinds = vec![
            [(left, true), (right, true)],
            [(&left_alone, true), (right, false)],
            [(left, false), (&right_alone, true)],
            [(left, false), (right, false)],
        ];
        let size = |(matrix, present): Side| u128::from(Part::of(present).size(matrix));
        kinds.retain(|&[l, r]| wanted.has(l.1, r.1) && size(l) * size(r) > 0);

        // The size of all but the pairs of two entries is known, and may already be too much.
        let keeps_both = self.combiner.outcome(true, true).presence == Presence::Always;
        let certain = kinds.iter().filter(|[l, r]| keeps_both || !(l.1 && r.1));
        narrow(LEAST, certain.map(|&[l, r]| size(l) * size(r)).sum::<u128>())?;
        let kinds =
            kinds.into_iter().map(|[l, r]| Ok([Listed::of(l, order)?, Listed::of(r, order)?]));
        let (kinds, none) =
            (kinds.collect::<Result<Vec<_>>>()?, Entries::empty(ctx, self.combiner.out)?);
        let count = self.sift_pairs(&kinds, order, (None, &none.indices, &none))?;
        if count == 0 {
            return Matrix::empty(ctx, order, shape, self.combiner.out);
        }

        let (filled, majors) = (ctx.repeat(0, 1_u32)?, ctx.allocate(count)?);
        let entries = Entries::allocate(ctx, Some(self.combiner.out), count)?;
        self.sift_pairs(&kinds, order, (Some(&filled), &majors, &entries))?;
        drop(kinds);
        let sorted =
            SortedPositions::sort(ctx, majors, entries.indices, count, order.arrange(shape))?;
        Ok(sorted.with_values(ctx, &entries.values)?.into_matrix(ctx, order, shape))
    }

    /// Tries every pair of each kind, and gives the number of entries. It waits for each launch.
    fn sift_pairs(&self, kinds: &[[Listed; 2]], order: Order, target: Target) -> Result<u32> {
        let (ctx, (filled, out_majors, out), mut count) = (self.left.ctx(), target, 0);
        let (right_height, right_width) = order.arrange(self.right.shape());
        for [left, right] in kinds {
            let program =
                cl::Unit { combiner: self.combiner.unit(&left.slots, &right.slots) }.build(ctx)?;
            let sides = cl::Sides {
                left: &left.slots,
                right: &right.slots,
                left_majors: &left.majors,
                right_majors: &right.majors,
                has_left: left.is_present,
                has_right: right.is_present,
                right_height,
                right_width,
            };
            let all = u64::from(left.slots.count()) * u64::from(right.slots.count().div_ceil(RUN));
            for first in (0..all).step_by(RUNS_FOR_A_LAUNCH as usize) {
                let (runs, status) =
                    ((all - first).min(RUNS_FOR_A_LAUNCH) as u32, ctx.status(true)?);
                let kernel =
                    cl::SiftPairs { sides, first, runs, filled, out_majors, out, status: &status };
                program.launch_over(runs, kernel)?;
                count = narrow(LEAST, u64::from(count) + u64::from(status.count()?))?;
            }
        }
        Ok(count)
    }
}

impl Listed {
    fn of((matrix, is_present): Side, order: Order) -> Result<Self> {
        let lines = Factor::new(matrix, Part::of(is_present), order)?.lines;
        let majors = lines.outline.expand(matrix.ctx(), lines.slots.count())?;
        Ok(Self { slots: lines.slots, majors, is_present })
    }
}
