//! The state while a loop runs: a dense copy that nothing else sees, so a failure loses nothing.

use crate::Result;
use crate::device::{Argument, Arguments, Buffer, ClFile, Context, Source, cl_file};
use crate::primitive::{Cells, Slots, Values};
use crate::storage::Vector;

static STATE: ClFile = cl_file!("propagate_state.cl");

/// Unlike other cells, these have values and valid flags even when they are full or a pattern.
pub(super) struct State {
    pub ctx: Context,
    pub len: u32,
    pub count: u32,
    present: Buffer<bool>,
    pub values: Values,
}

impl State {
    pub fn copy_of(vector: &Vector) -> Result<Self> {
        let (ctx, len, cells) = (&vector.ctx, vector.len, vector.to_cells()?);
        let spare = cells.spare();
        let (present, values) = match (spare.flags, spare.values) {
            // Spreading sparse entries has made a copy already.
            (Some(present), Some(_)) => (present, cells.values),
            _ => {
                let copy = (
                    ctx.allocate(len)?,
                    Values::allocate(ctx, cells.values.ty, len)?,
                );
                let program = cells
                    .values
                    .declare_opaque(Source::new(&STATE))
                    .build(ctx)?;
                program.launch_over("copy_state", len, (Slots::Dense(cells), &copy))?;
                copy
            }
        };
        Ok(Self {
            ctx: ctx.clone(),
            len,
            count: vector.count(),
            present,
            values,
        })
    }

    /// It shares the arrays, so it must be gone before the next round.
    pub fn vector(&self) -> Vector {
        let cells = Cells {
            len: self.len,
            count: self.count,
            values: self.values.clone(),
            flags: Some(self.present.clone()),
        };
        Vector::dense(&self.ctx, cells)
    }
}

/// `STATE_PARAMS`.
impl Argument for State {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&(&self.present, &self.values));
    }
}
