//! Dropping the entries of a matrix that a kernel has flagged as absent. It never waits.

use super::{Body, Matrix};
use crate::Result;
use crate::device::{Buffer, ClFile, Context, Source, cl_file};
use crate::primitive::{Cells, Outline, Values, scan};

static RETAIN: ClFile = cl_file!("retain.cl");

impl Matrix {
    /// The same format, with `cells` in place of its slots. If all are present, it shares the
    /// index arrays.
    pub fn with_cells(&self, cells: Cells) -> Result<Self> {
        let ctx = self.ctx();
        let body = match (&self.store.body, cells.present()) {
            (Body::Dense(_), _) => Body::Dense(cells),
            (_, None) => return Ok(self.with_values(cells.values)),
            (Body::Compressed { outline, entries }, Some(present)) => Body::Compressed {
                outline: retained(ctx, outline, present, cells.len)?,
                entries: cells.compact(ctx, Some(&entries.indices))?,
            },
            (Body::Coo { majors, entries }, Some(_)) => {
                let pattern = Cells {
                    values: Values::PATTERN,
                    ..cells.clone()
                };
                let compact = |majors| pattern.compact(ctx, Some(majors));
                let majors = majors.as_ref().map(compact).transpose()?;
                Body::Coo {
                    majors: majors.map(|majors| majors.indices),
                    entries: cells.compact(ctx, Some(&entries.indices))?,
                }
            }
        };
        Ok(Self::new(ctx, self.order, self.shape(), body))
    }
}

/// The lines once only the `present` ones of their `len` entries remain.
fn retained(ctx: &Context, outline: &Outline, present: &Buffer<bool>, len: u32) -> Result<Outline> {
    let program = Source::new(&RETAIN).build(ctx)?;
    let word_count = len / 64 + 1;
    let words = ctx.allocate::<u64>(word_count)?;
    let before = ctx.allocate::<u32>(word_count + 1)?;
    let groups = ctx.groups(len / 8);
    program.launch("pack_flags", groups, (present, len, &words, &before))?;
    scan(ctx, &before, word_count, &ctx.status(false)?)?;

    let offset_count = u64::from(outline.lines) + 1;
    let offsets = ctx.allocate(offset_count)?;
    let arguments = (outline.lines, &outline.offsets, &words, &before, &offsets);
    program.launch_over("retain_offsets", offset_count, arguments)?;
    Ok(Outline::new(outline.lines, None, offsets))
}
