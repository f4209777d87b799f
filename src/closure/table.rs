//! Tables: the arrays of a vector on the device, which a closure reads by index.

use super::site::{Site, Tree};
use super::tree::{Expr, Pattern, Place};
use super::{Op, Parameters};
use crate::element::{Element, Type};
use std::any::Any;
use std::sync::Arc;

/// A table's kernel arguments, in a form that only the device knows. Clones are the same table.
pub type Table = Arc<dyn Any + Send + Sync>;

/// All that code depends on about a table. Its arguments are the parts that it has, in the order
/// of these fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TableLayout {
    pub element: Type,
    /// The number of its slots, which a lookup checks against.
    pub has_count: bool,
    /// Sorted indices, one for each slot. Without them, a slot's index is its position.
    pub has_indices: bool,
    /// A byte for each slot, which tells whether it is present. Without them, all are.
    pub has_flags: bool,
    /// Without values, each is `true`.
    pub has_values: bool,
}

impl TableLayout {
    /// The C type and name of each parameter of table number `table`.
    pub(super) fn parameters(self, table: usize) -> impl Iterator<Item = (String, String)> {
        let values = format!("global const {} *", self.element.c_name());
        [
            (self.has_count, "uint ".into(), "count"),
            (self.has_indices, "global const uint *".into(), "indices"),
            (self.has_flags, "global const uchar *".into(), "present"),
            (self.has_values, values, "values"),
        ]
        .into_iter()
        .filter(|(exists, ..)| *exists)
        .map(move |(_, ty, part)| (ty, part_name(table, part)))
    }
}

pub(super) fn part_name(table: usize, part: &str) -> String {
    format!("table{table}_{part}")
}

impl<T: Element> Op<(u32,), Option<T>> {
    /// The op that reads `table` on the device, and calls `host` on the host.
    pub(crate) fn reading(
        table: Table,
        layout: TableLayout,
        host: Arc<<(u32,) as Parameters>::Function<Option<T>>>,
    ) -> Self {
        Self::from_site(host, Site::with_table(table, layout), || Tree {
            text: "|index| lookup(index)",
            parameters: &Pattern::Tuple(&[Pattern::Bind(Place(0, &[]))], &[]),
            body: &Expr::Lookup(&Expr::Local(0)),
            locals: 1,
            probes: Vec::new(),
        })
    }
}
