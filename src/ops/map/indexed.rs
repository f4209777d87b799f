//! `C[i,j] = f(i, j, A[i,j])` at each present entry, in the operand's own format.

use crate::Result;
use crate::cl::map::indexed as cl;
use crate::closure::{Closure, Presence};
use crate::element::Type;
use crate::primitive::{Cells, Spare};
use crate::storage::{Matrix, Order, span};

impl Matrix {
    /// `map_indexed` with its types as data. `f` gives an optional `ty`.
    pub fn map_indexed(&self, f: &Closure, ty: Type) -> Result<Self> {
        let _span = span("map_indexed", &[self]);
        let (ctx, slots) = (self.ctx(), self.store.slots());
        let outcome = f.outcome(&[true; 3]);
        let drops = outcome.presence != Presence::Always;
        let selects = outcome.selects == Some(2) && self.element() == ty;
        let (input, form) = (slots.stored_type(), slots.form());
        let program = cl::Unit { input, out: ty, form, computes: !selects, drops, f }.build(ctx)?;

        let (len, computed) = (slots.len(), (!selects).then_some(ty));
        let out = Spare::default().cells(ctx, computed, len, (!drops).then_some(len))?;
        let status = program.status(drops)?;
        let (outline, by_rows) = (&self.quick_outline(self.count())?, self.order == Order::Rows);
        let kernel = cl::MapIndexed { outline, a: &slots, by_rows, out: &out, status: &status };
        program.launch_over(len, kernel)?;
        self.with_cells(Cells {
            len,
            count: status.read()?.unwrap_or(slots.count()),
            values: if selects { slots.values().clone() } else { out.values },
            flags: out.flags.or(slots.present().cloned()),
        })
    }
}
