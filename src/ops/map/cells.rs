//! A dense result: a visit to every position, or an update in place at a sparse operand's entries.

use std::sync::Arc;

use super::{Map2, Side};
use crate::Result;
use crate::cl::map::cells::{self as cl, Tiling};
use crate::cl::map::{combiner, update};
use crate::closure::Closure;
use crate::device::{Buffer, Status};
use crate::ops::presence::Cases;
use crate::primitive::{Cells, Slots, Spare};
use crate::storage::{Body, Matrix, Order, cell_count};

/// With an entry in this many cells, spreading an operand beats searching it at each cell.
const SPREAD_RATIO: u32 = 32;

/// What the closure of a visit to every cell is given.
pub(crate) enum Given<'a> {
    /// The entry of each operand, if it has one.
    Operands(&'a Slots, &'a Slots),
    /// The line and the place, as `u64`s. First a check is called on each number below its own.
    Position(Tiling, Option<(&'a Closure, u32)>),
}

/// Writes each cell of `out` with what `f` makes of it, and tells `status` how many are present.
pub(crate) fn map_cells(f: &Closure, given: Given, out: &Cells, status: &Status) -> Result<()> {
    if out.len == 0 {
        return Ok(());
    }
    let (ctx, reads_position) = (status.ctx(), matches!(given, Given::Position(..)));
    let (left, right, tiling, check) = match given {
        Given::Operands(left, right) => {
            (left, right, Tiling::plan(ctx.machine(), (1, out.len), false), None)
        }
        Given::Position(tiling, check) => (&Slots::NONE, &Slots::NONE, tiling, check),
    };
    let unit = cl::Unit {
        combiner: combiner::Unit {
            left: left.stored_type(),
            right: right.stored_type(),
            out: out.values.ty,
            f,
        },
        left_form: left.form(),
        right_form: right.form(),
        reads_position,
        drops: out.present().is_some(),
        check: check.map(|check| check.0),
    };
    let checked = check.map_or(0, |check| check.1);
    let kernel = cl::MapCells { tiling, left, right, checked, out, status };
    unit.build(ctx)?.launch_over(out.len.max(checked), kernel)
}

impl Map2 {
    pub(super) fn at_cells(&self, spare: Spare) -> Result<Matrix> {
        let Self { left, right, .. } = self;
        let (ctx, len) = (left.ctx(), cell_count(left.shape())?);
        let drops = self.combiner.drops(Cases::possible(left, right));
        // A sparse operand is read at other slots than the one being written.
        let clashes = !left.is_dense() && spare.holds(left.store.slots().values());
        let spare = spare.unless(clashes || drops || self.combiner.f.can_fail());
        let is_in_place = spare.values.is_some();
        // The result comes first, so that one that is too large costs nothing else.
        let mut out = spare.cells(ctx, Some(self.combiner.out), len, (!drops).then_some(len))?;
        if len == 0 {
            return Ok(self.dense(left.order, out));
        }

        let follows_right = right.is_dense() && !left.is_dense();
        let order = if follows_right { right } else { left }.order;
        let read = |operand| match flattened(operand, order)? {
            Slots::Sparse(entries) if !is_in_place && entries.count > len / SPREAD_RATIO => {
                entries.spread(ctx, len, Spare::default()).map(Slots::Dense)
            }
            slots => Ok(slots),
        };
        let is_unary = Arc::ptr_eq(&left.store, &right.store) && left.order == right.order;
        let left = &read(left)?;
        let right = &if is_unary { left.clone() } else { read(right)? };
        let status = ctx.status(drops || self.combiner.f.can_fail())?;
        map_cells(&self.combiner.f, Given::Operands(left, right), &out, &status)?;
        out.count = status.read()?.filter(|_| drops).unwrap_or(len);
        Ok(self.dense(order, out))
    }

    /// Whether the dense left operand, with these spare arrays, changes only at the entries of a
    /// sparse right one. One that is shared has to be copied, which a visit to every cell does.
    pub(super) fn can_update(&self, spare: &Spare) -> Result<bool> {
        let Self { left, right, .. } = self;
        Ok(!right.is_dense()
            && self.combiner.outcome(true, false).passes_through == Some(0)
            && spare.values.is_some()
            && (spare.flags.is_some() || left.store.slots().present().is_none())
            && !self.combiner.cases_to_visit(left, right)?.neither)
    }

    pub(super) fn update(&self) -> Result<Matrix> {
        let (ctx, order) = (self.left.ctx(), self.left.order);
        let (left, right) = (self.left.store.slots(), flattened(&self.right, order)?);
        let mut cells = left.to_cells(ctx, left.len())?;
        let program = update::Unit { combiner: self.combiner.unit(&left, &right) }.build(ctx)?;
        let (values, right) = (&cells.values, &right);
        let launch = |writes: bool, present: Option<&Buffer<bool>>, status: Status| {
            let kernel = update::UpdateCells { writes, present, values, right, status: &status };
            program.launch_over(right.count(), kernel)?;
            status.read()
        };
        let met = self.cases_at(Side::Right);
        let recounts = met.right_only || self.combiner.drops(met);
        // A rehearsal finds any fault and the count, so that nothing has to follow the writing.
        let change = match recounts || program.can_fail() {
            true => launch(false, cells.present(), ctx.status(true)?)?.unwrap_or(0),
            false => 0,
        };
        let present = match cells.present() {
            None if change != 0 => Some(ctx.repeat(1, cells.len)?),
            present => present.cloned(),
        };
        launch(true, present.as_ref(), ctx.no_status())?;
        cells.flags = present.or(cells.flags);
        cells.count = cells.count.wrapping_add(change);
        Ok(self.dense(order, cells))
    }

    fn dense(&self, order: Order, cells: Cells) -> Matrix {
        let left = &self.left;
        Matrix::new(left.ctx(), order, left.shape(), Body::Dense(cells))
    }
}

/// Its slots, with each index a cell of a dense matrix in that order.
fn flattened(operand: &Matrix, order: Order) -> Result<Slots> {
    Ok(operand.in_order(order)?.flatten()?.slots)
}
