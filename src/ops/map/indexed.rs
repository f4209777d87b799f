//! `C[i,j] = f(i, j, A[i,j])` at each present entry, in the operand's own format.

use crate::closure::{Closure, Presence};
use crate::device::{ClFile, Source, cl_file};
use crate::element::Type;
use crate::primitive::{Cells, Spare};
use crate::storage::{MAJORS, Matrix, Order, span};
use crate::{Element, Op, Result};

static MAP_INDEXED: ClFile = cl_file!("map_indexed.cl");

pub(super) fn map_indexed<A: Element, B: Element>(
    a: &Matrix,
    f: &Op<(u32, u32, A), Option<B>>,
) -> Result<Matrix> {
    a.map_indexed(f.closure(), B::TYPE)
}

impl Matrix {
    /// `map_indexed` with its types as data. `f` gives an optional `ty`.
    pub fn map_indexed(&self, f: &Closure, ty: Type) -> Result<Self> {
        let _span = span("map_indexed", &[self]);
        let (ctx, slots) = (self.ctx(), self.store.slots());
        let outcome = f.outcome(&[true; 3]);
        let drops = outcome.presence != Presence::Always;
        let selects = outcome.selects == Some(2) && self.element() == ty;
        let source = slots
            .values()
            .declare("In", Source::new(&MAJORS).file(&MAP_INDEXED));
        let source = source
            .define("FORM", slots.form())
            .define("COMPUTES", !selects)
            .define("DROPS", drops);
        let program = source.element("Out", ty).closure("f", f).build(ctx)?;

        let (len, computed) = (slots.len(), (!selects).then_some(ty));
        let out = Spare::default().cells(ctx, computed, len, (!drops).then_some(len))?;
        let status = program.status(drops)?;
        let input = (self.majors()?, &slots, self.order == Order::Rows);
        let report = (&status, program.closures(&status));
        program.launch_over("map_indexed", len, (input, &out, report))?;
        self.with_cells(Cells {
            len,
            count: status.read()?.unwrap_or(slots.count()),
            values: if selects {
                slots.values().clone()
            } else {
                out.values
            },
            flags: out.flags.or(slots.present().cloned()),
        })
    }
}
