//! `z[i] = f(x[i], y[i])`: choose the positions that can matter, then visit them with one kernel.

use super::unite::unite;
use crate::device::{Buffer, ClFile, Source, cl_file};
use crate::ops::presence::{Cases, Combiner};
use crate::primitive::{Cells, Entries, Form, Slots, Spare};
use crate::storage::Vector;
use crate::{Element, Op, Result};

static ZIP: ClFile = cl_file!("zip.cl");

pub(super) struct Zip {
    pub left: Vector,
    pub right: Vector,
    pub combiner: Combiner,
}

impl Zip {
    pub fn new<A: Element, B: Element, C: Element>(
        left: Vector,
        right: Vector,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
    ) -> Self {
        Self {
            left,
            right,
            combiner: Combiner::new(f),
        }
    }

    pub fn cases_to_visit(&self) -> Result<Cases> {
        let Self { left, right, .. } = self;
        (self.combiner).cases_to_visit(&left.ctx, &left.slots, &right.slots, left.len.into())
    }

    pub fn run(&self, spare: Spare) -> Result<Vector> {
        self.visit(self.cases_to_visit()?, spare)
    }

    pub fn visit(&self, wanted: Cases, spare: Spare) -> Result<Vector> {
        let (ctx, len) = (&self.left.ctx, self.left.len);
        let (left, right) = (&self.left.slots, &self.right.slots);
        let mut met = Cases::possible(left, right, len.into());

        let left_covers = !wanted.neither && !wanted.right_only;
        let right_covers = !wanted.neither && !wanted.left_only;
        let (count, indices) = match (left, right) {
            (Slots::Sparse(l), Slots::Sparse(r))
                if left_covers && right_covers && r.count < l.count =>
            {
                met.left_only = false;
                (r.count, r.indices.clone())
            }
            (Slots::Sparse(l), _) if left_covers => {
                met.right_only = false;
                (l.count, l.indices.clone())
            }
            (_, Slots::Sparse(r)) if right_covers => {
                met.left_only = false;
                (r.count, r.indices.clone())
            }
            (Slots::Sparse(l), Slots::Sparse(r)) if !wanted.neither && l.count <= len - r.count => {
                unite(ctx, l, r)?
            }
            _ => return Ok(Vector::dense(ctx, self.evaluate(len, None, met, spare)?)),
        };
        met.neither = false;
        // Compaction allocates, so it could fail after the target had been overwritten.
        let spare = if self.is_merged(&indices) || self.combiner.drops(met) {
            Spare::default()
        } else {
            spare
        };
        let cells = self.evaluate(count, Some(&indices), met, spare)?;
        let entries: Entries = cells.compact(ctx, Some(&indices))?;
        Ok(Vector::sparse(ctx, len, entries))
    }

    /// Whether the indices come from `unite`, and so may repeat, rather than from one operand.
    fn is_merged(&self, indices: &Buffer<u32>) -> bool {
        let is_own = |operand: &Vector| operand.slots.indices().is_some_and(|own| own.is(indices));
        !is_own(&self.left) && !is_own(&self.right)
    }

    /// One cell for each of the `indices`, or else for each position. `met` are their kinds.
    fn evaluate(
        &self,
        slots: u32,
        indices: Option<&Buffer<u32>>,
        met: Cases,
        spare: Spare,
    ) -> Result<Cells> {
        let (ctx, left, right) = (&self.left.ctx, &self.left.slots, &self.right.slots);
        if slots == 0 {
            ctx.ensure_supports(self.combiner.out)?;
            return spare.cells(ctx, Some(self.combiner.out), 0, Some(0));
        }
        let form = |operand: &Slots| match (operand.indices(), indices) {
            (Some(own), Some(visited)) if own.is(visited) => Form::Aligned,
            _ => operand.form(),
        };
        let merged = indices.is_some_and(|indices| self.is_merged(indices));
        let drops = merged || self.combiner.drops(met);
        let source = Source::new(&ZIP)
            .define("LISTED", indices.is_some())
            .define("MERGED", merged)
            .define("LEFT_FORM", form(left))
            .define("RIGHT_FORM", form(right))
            .define("DROPS", drops);
        let program = self.combiner.declare(left, right, source).build(ctx)?;

        // A sparse operand that is searched is read at other slots than the one being written.
        let clashes = form(left) == Form::Sparse
            && (left.values().array.as_ref().zip(spare.values.as_ref()))
                .is_some_and(|(read, written)| read.is(written));
        let spare = if clashes || program.can_fail() {
            Spare::default()
        } else {
            spare
        };

        let mut out = spare.cells(
            ctx,
            Some(self.combiner.out),
            slots,
            (!drops).then_some(slots),
        )?;
        let status = program.status(drops)?;
        let report = (&status, program.closures(&status));
        program.launch_over("zip", slots, (slots, indices, left, right, &out, report))?;
        out.count = status.read()?.unwrap_or(slots);
        Ok(out)
    }
}
