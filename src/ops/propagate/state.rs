//! The state while a loop runs: a dense copy that nothing else sees, so a failure loses nothing.

use crate::Result;
use crate::device::Context;
use crate::primitive::{Cells, Spare};
use crate::storage::Vector;

pub(super) struct State {
    pub ctx: Context,
    pub count: u32,
    /// They are left uncounted, since they have values and valid flags even when they are full.
    pub cells: Cells,
}

impl State {
    pub fn copy_of(vector: &Vector) -> Result<Self> {
        let (ctx, mut cells) = (&vector.ctx, vector.to_cells()?);
        // Spreading sparse entries has made a copy already.
        if !matches!(cells.spare(), Spare { values: Some(_), flags: Some(_) }) {
            cells = cells.copied(ctx, None)?;
        }
        Ok(Self { ctx: ctx.clone(), count: vector.count(), cells: Cells { count: 0, ..cells } })
    }

    /// It shares the arrays, so it must be gone before the next round.
    pub fn vector(&self) -> Vector {
        Vector::dense(&self.ctx, Cells { count: self.count, ..self.cells.clone() })
    }
}
