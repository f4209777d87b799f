//! A Kronecker product with more pairs than can be held, of which the closure may keep few. The
//! entries are counted, then written in no order, and sorted.
//!
//! Opposite an absent position, only one value decides. So that side is filtered first, and only
//! pairs of two entries cost more than they give.

use super::Kronecker;
use super::factor::{Factor, Part};
use crate::Result;
use crate::closure::{Closure, Presence};
use crate::device::{Arguments, Buffer, ClFile, Program, Source, cl_file};
use crate::ops::presence::Cases;
use crate::primitive::{Entries, Values, narrow};
use crate::storage::{Matrix, Order, SortedPositions};

static SIFT: ClFile = cl_file!("kronecker_sift.cl");

const LEAST: &str = "a lower bound on the entries of a Kronecker product";

/// The most pairs that a work-item tries in one go.
const RUN: u32 = 1024;

/// Keeps a launch well below a display driver's watchdog, and its count within 32 bits.
const RUNS_FOR_A_LAUNCH: u64 = 1 << 18;

/// The present or else the absent positions of a matrix.
type Side<'a> = (&'a Matrix, bool);

/// Every pair from two sides.
struct Pairs<'a> {
    program: Program<'a>,
    factors: Arguments,
    runs: u64,
}

/// Where `sift_pairs` writes: how much is filled, the majors, and the entries.
type Target<'a> = (&'a Buffer<u32>, &'a Buffer<u32>, &'a Entries);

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
        narrow(
            LEAST,
            certain.map(|&[l, r]| size(l) * size(r)).sum::<u128>(),
        )?;
        let kinds = kinds.into_iter().map(|sides| self.pairs(sides, order));
        let (kinds, mut count) = (kinds.collect::<Result<Vec<_>>>()?, 0);
        for pairs in &kinds {
            for first in pairs.launches() {
                let found = pairs.sift(first, None)?;
                count = narrow(LEAST, u64::from(count) + u64::from(found))?;
            }
        }
        if count == 0 {
            return Matrix::empty(ctx, order, shape, self.combiner.out);
        }

        let (filled, majors) = (ctx.repeat(0, 1_u32)?, ctx.allocate(count)?);
        let entries = Entries {
            count,
            indices: ctx.allocate(count)?,
            values: Values::allocate(ctx, self.combiner.out, count)?,
        };
        for pairs in kinds {
            for first in pairs.launches() {
                pairs.sift(first, Some((&filled, &majors, &entries)))?;
            }
        }
        let sorted =
            SortedPositions::sort(ctx, majors, entries.indices, count, order.arrange(shape))?;
        Ok(sorted
            .with_values(ctx, &entries.values)?
            .into_matrix(ctx, order, shape))
    }

    fn pairs(&self, sides: [Side; 2], order: Order) -> Result<Pairs<'_>> {
        let (ctx, mut factors) = (self.left.ctx(), Arguments::default());
        let mut factor = |(matrix, present): Side| -> Result<_> {
            let lines = Factor::new(matrix, Part::of(present), order)?.lines;
            let majors = lines.outline.expand(ctx, lines.slots.count())?;
            factors.push(&(present, majors, &lines.slots));
            Ok(lines.slots)
        };
        let (left, right) = (factor(sides[0])?, factor(sides[1])?);
        factors.push(&order.arrange(self.right.shape()));
        let source = Source::new(&SIFT).define("RUN", RUN);
        Ok(Pairs {
            program: self.combiner.declare(&left, &right, source).build(ctx)?,
            factors,
            runs: u64::from(left.count()) * u64::from(right.count().div_ceil(RUN)),
        })
    }
}

impl Pairs<'_> {
    /// The first run of each launch.
    fn launches(&self) -> impl Iterator<Item = u64> {
        (0..self.runs).step_by(RUNS_FOR_A_LAUNCH as usize)
    }

    /// Waits for the number of entries that one launch finds.
    fn sift(&self, first: u64, target: Option<Target>) -> Result<u32> {
        let runs = (self.runs - first).min(RUNS_FOR_A_LAUNCH) as u32;
        let out = (
            target.map(|target| target.0),
            target.map(|target| target.1),
            target.map(|target| &target.2.indices),
            target.and_then(|target| target.2.values.array.as_ref()),
        );
        let status = self.program.status(true)?;
        let report = (&status, self.program.closures(&status));
        let arguments = (&self.factors, first, runs, out, report);
        self.program.launch_over("sift_pairs", runs, arguments)?;
        status.count()
    }
}
