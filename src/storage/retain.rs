//! Dropping the entries of a matrix that a kernel has flagged as absent. It never waits.

use super::{Body, Matrix};
use crate::Result;
use crate::cl::storage::retain as cl;
use crate::device::{Buffer, Context};
use crate::primitive::{Cells, Outline, Values, scan};

impl Matrix {
    /// The same format, with `cells` in place of its slots. If all are present, it shares the
    /// index arrays.
    pub fn with_cells(&self, cells: Cells) -> Result<Self> {
        let ctx = self.ctx();
        let body = match (&self.store.body, cells.present()) {
            (Body::Dense(_), _) => Body::Dense(cells),
            (_, None) => return Ok(self.with_values(cells.values)),
            (Body::Compressed { outline, .. }, _) if cells.count == 0 => Body::Compressed {
                outline: Outline::new(
                    outline.lines,
                    None,
                    ctx.repeat(0, u64::from(outline.lines) + 1)?,
                ),
                entries: cells.compact(ctx, None)?,
            },
            (Body::Compressed { outline, entries }, Some(present)) => Body::Compressed {
                outline: retained(ctx, outline, present, cells.len)?,
                entries: cells.compact(ctx, Some(&entries.indices))?,
            },
            (Body::Coo { majors, entries }, Some(_)) => {
                let pattern = Cells { values: Values::PATTERN, ..cells.clone() };
                let kept = |majors| pattern.compact(ctx, Some(majors)).map(|kept| kept.indices);
                let majors = majors.as_ref().map(kept).transpose()?;
                Body::Coo { majors, entries: cells.compact(ctx, Some(&entries.indices))? }
            }
        };
        Ok(Self::new(ctx, self.order, self.shape(), body))
    }
}

/// The lines once only the flagged ones of their `len` entries remain.
fn retained(ctx: &Context, outline: &Outline, flags: &Buffer<bool>, len: u32) -> Result<Outline> {
    let (program, offset_count) = (cl::Unit.build(ctx)?, u64::from(outline.lines) + 1);
    let out_offsets = &ctx.allocate(offset_count)?;
    if ctx.groups(offset_count + u64::from(len)) == 1 {
        program.launch(1, cl::RetainAlone { outline, flags, out_offsets })?;
    } else {
        let word_count = len / 64 + 1;
        let (words, before) = (&ctx.allocate(word_count)?, &ctx.allocate(word_count + 1)?);
        program.launch(ctx.groups(len / 8), cl::PackFlags { flags, len, words, counts: before })?;
        scan(before, word_count, &ctx.no_status())?;
        program
            .launch_over(offset_count, cl::RetainOffsets { outline, words, before, out_offsets })?;
    }
    Ok(Outline::new(outline.lines, None, out_offsets.clone()))
}
