//! Transposition in memory: from a matrix's stored lines to those that run across them.

use super::store::Store;
use super::{Lines, convert::Coordinates};
use crate::Result;
use crate::device::{ClFile, Schedule, Source, cl_file};
use crate::primitive::{Cells, Entries, Outline, Slots, dwarfs, gather_indices, scan, sort};

static COUNTING: ClFile = cl_file!("cpu/cross.cl");
static DENSE: ClFile = cl_file!("cross_dense.cl");

impl Store {
    pub(super) fn cross(&self) -> Result<Lines> {
        let (ctx, lines) = (&self.ctx, self.lines()?);
        let entries = match &lines.slots {
            Slots::Dense(cells) => return self.cross_dense(cells),
            Slots::Sparse(entries) => entries,
        };
        // A worker earns its row of counters only with about as many entries.
        let useful = (2 * u64::from(entries.count) / u64::from(self.width.max(1))).max(1);
        let workers = ctx.workers(
            entries.count.into(),
            4 * u64::from(self.width),
            lines.slots.data_bytes(),
        );
        if ctx.schedule() == Schedule::Cpu && workers > 0 && !dwarfs(self.width, entries.count) {
            self.cross_by_counting(&lines.outline, entries, useful.min(workers.into()) as u32)
        } else {
            self.cross_by_sorting(Coordinates::of(ctx, &lines, self.width)?)
        }
    }

    fn cross_by_counting(
        &self,
        outline: &Outline,
        entries: &Entries,
        workers: u32,
    ) -> Result<Lines> {
        let (ctx, width) = (&self.ctx, self.width);
        let source = entries.values.declare_opaque(Source::new(&COUNTING));
        let program = source.build(ctx)?;
        let places = ctx.allocate::<u32>(u64::from(workers) * u64::from(width))?;
        let offsets = ctx.allocate(u64::from(width) + 1)?;
        let out = Entries::allocate(ctx, &entries.values, entries.count)?;

        let minors = (entries.count, &entries.indices);
        program.launch("count_minors", workers, (minors, width, &places))?;
        program.launch_over("total_counts", width, (width, workers, &places, &offsets))?;
        scan(ctx, &offsets, width, &ctx.status(false)?)?;
        let input = (outline, minors, &entries.values, width, &places);
        let output = (&offsets, &out.indices, &out.values);
        program.launch("place_entries", workers, (input, output))?;
        Ok(Lines {
            outline: Outline::new(width, None, offsets),
            slots: Slots::Sparse(out),
        })
    }

    /// The sort is stable, so each new line keeps its indices in order.
    fn cross_by_sorting(&self, Coordinates { majors, entries }: Coordinates) -> Result<Lines> {
        let (ctx, count) = (&self.ctx, entries.count);
        let sorted = sort(
            ctx,
            entries.indices,
            None,
            count,
            self.width.saturating_sub(1),
        )?;
        Ok(Lines {
            outline: Outline::of_sorted(ctx, &sorted.keys, count, self.width)?,
            slots: Slots::Sparse(Entries {
                count,
                indices: gather_indices(ctx, &majors, &sorted.order, count)?,
                values: entries.values.gather(ctx, &sorted.order, count)?,
            }),
        })
    }

    fn cross_dense(&self, cells: &Cells) -> Result<Lines> {
        let ctx = &self.ctx;
        let mut out = cells.clone();
        if self.height > 1 && self.width > 1 {
            out.values = cells.values.allocate_like(ctx, cells.len)?;
            out.flags = cells
                .present()
                .map(|_| ctx.allocate(cells.len))
                .transpose()?;
            let source = Source::new(&DENSE).define("RUN", 16_u32);
            let program = cells.values.declare_opaque(source).build(ctx)?;
            let arguments = (self.height, self.width, cells, &out);
            program.launch_over("cross_dense", cells.len, arguments)?;
        }
        Ok(Lines {
            outline: Outline::dense(ctx, self.width, self.height)?,
            slots: Slots::Dense(out),
        })
    }
}
