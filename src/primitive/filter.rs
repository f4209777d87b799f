//! A mask, as kernels test it.

use super::{Outline, Slots};
use crate::cl::prelude::operand;
use crate::device::{Argument, Arguments};

/// Allows the positions that `stored` holds or, if `negated`, the others.
#[derive(Clone)]
pub(crate) struct Filter {
    pub stored: Slots,
    pub negated: bool,
    /// The rows of a sparse matrix.
    pub rows: Option<Outline>,
    /// What a row and a column add to a position among dense cells.
    pub steps: (u32, u32),
}

impl Filter {
    pub const EVERYWHERE: Self = Self::of_vector(Slots::NONE, true);

    pub const fn of_vector(stored: Slots, negated: bool) -> Self {
        Self { stored, negated, rows: None, steps: (0, 1) }
    }

    /// How many of `len` positions it allows.
    pub fn allowed(&self, len: u32) -> u32 {
        if self.negated { len - self.stored.count() } else { self.stored.count() }
    }
}

impl Argument for Filter {
    fn push_to(&self, list: &mut Arguments) {
        let rows = self.rows.as_ref();
        list.push(&operand::Filter {
            lines: rows.map_or(0, |rows| rows.lines),
            ids: rows.and_then(|rows| rows.ids.as_ref()),
            offsets: rows.and_then(|rows| rows.offsets.as_ref()),
            count: self.stored.count(),
            indices: self.stored.indices(),
            present: self.stored.present(),
            row_step: self.steps.0,
            column_step: self.steps.1,
            negated: self.negated,
        });
    }
}
