//! Reading a table. Each load has its own guard, so it is safe on a path that is not taken.

use super::{Frame, Symbolic};
use crate::closure::graph::{Node, Primitive};
use crate::closure::table::part_name;
use crate::element::Scalar;

impl Frame<'_> {
    /// The entry at `index` of the closure's only table.
    pub fn lookup(&mut self, index: Node) -> Symbolic {
        let (graph, layout) = (&mut *self.graph, self.environment.source.tables[0]);
        let name = |part| part_name(self.environment.tables[0], part);
        let count = graph.input(Scalar::U32, name("count"));
        // A `Value` that is written by hand can pass off a signed field as a `u32`.
        let index = graph.cast(index, Scalar::U32);
        let mut slot = index;
        if layout.has_indices {
            // `find`, of `cl/prelude/search.cl`, gives a slot that is out of range if it finds none.
            let indices = graph.input(Scalar::U32, name("indices"));
            slot = graph.apply(Primitive::Exact("find"), &[indices, count, index]);
        }
        let in_range = graph.less(slot, count);
        self.read(0, in_range, slot)
    }

    /// The entry at `slot` of a table, if `in_range` holds.
    pub fn read(&mut self, table: usize, in_range: Node, slot: Node) -> Symbolic {
        let (graph, layout) = (&mut *self.graph, self.environment.source.tables[table]);
        let name = |part| part_name(self.environment.tables[table], part);
        let mut load =
            |scalar, part, member| graph.load(scalar, name(part), member, in_range, slot);
        let flag = match layout.has_flags {
            true => load(Scalar::Bool, "present", String::new()),
            false => in_range,
        };
        let value = match layout.has_values {
            true => Symbolic::build(layout.element, "", &mut |scalar, member| {
                load(scalar, "values", member)
            }),
            false => Symbolic::Scalar(Node::TRUE),
        };
        Symbolic::option(flag, value)
    }
}
