//! Finding the lowest bucket with the whole device. The later ones stay parked in a cell for each
//! vertex, where a new value replaces an old one with no search.

use super::counts::{Counts, REPORT};
use super::{State, Waiting};
use crate::Result;
use crate::closure::Closure;
use crate::device::{Argument, Arguments, Buffer, ClFile, Program, Source, cl_file};
use crate::primitive::{Cells, Entries, Outline, Report, Values};
use crate::storage::Vector;

static BUCKETS: ClFile = cl_file!("propagate_buckets.cl");

pub(super) struct Buckets<'a> {
    pub bucket: &'a Closure,
    pub rows: &'a Outline,
}

/// Kernels change these in place, and only [`Buckets::split`] counts them.
pub(super) struct Parked {
    pub waits: Buffer<bool>,
    values: Values,
}

impl Argument for Parked {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&(&self.waits, &self.values));
    }
}

/// The entries that wait, in two parts.
pub(super) struct Split {
    /// The lowest bucket.
    pub due: Vector,
    pub later: Parked,
    /// The highest bucket that is below all of `later`.
    pub last_bucket: u32,
}

impl Buckets<'_> {
    fn program<'s>(&self, state: &'s State) -> Result<Program<'s>> {
        let source = Source::new(&REPORT).file(&BUCKETS);
        let source = source.element("State", state.values.ty);
        source.closure("bucket", self.bucket).build(&state.ctx)
    }

    /// Adds a list, in any order, to those that are `parked`, and splits them all.
    pub fn park(&self, state: &State, list: &Entries, parked: Option<&Parked>) -> Result<Waiting> {
        let ctx = &state.ctx;
        let parked = match parked {
            Some(parked) => parked,
            None => &Parked {
                waits: ctx.repeat(0, state.len)?,
                values: state.values.allocate_like(ctx, state.len)?,
            },
        };
        let values = list.values.to_array::<u8>(ctx, list.count)?;
        let arguments = (list.count, &list.indices, values, parked);
        (self.program(state)?).launch_over("park", list.count, arguments)?;
        let report = Report::new(ctx)?;
        Ok(self.split(state, parked, report)?.0)
    }

    /// Its one wait also reads what earlier launches have left in `report`.
    pub fn split(
        &self,
        state: &State,
        parked: &Parked,
        report: Report,
    ) -> Result<(Waiting, Counts)> {
        let (ctx, len, program) = (&state.ctx, state.len, self.program(state)?);
        let (due, later) = (ctx.allocate(len)?, ctx.allocate(len)?);
        let tail = (&report, program.closures(&report));
        program.launch_over("find_lowest", len, (len, parked, &tail))?;
        let arguments = (len, parked, &self.rows.offsets, &due, &later, tail);
        program.launch_over("split_lowest", len, arguments)?;

        let counts = Counts::read(report)?;
        let vector = |flags, count| {
            let (values, flags) = (parked.values.clone(), Some(flags));
            let cells = Cells {
                len,
                count,
                values,
                flags,
            };
            Vector::dense(ctx, cells)
        };
        let split = Split {
            due: vector(due, counts.next),
            later: Parked {
                waits: later,
                values: parked.values.clone(),
            },
            last_bucket: counts.follows - u32::from(counts.later > 0),
        };
        let waiting = Waiting {
            entries: vector(parked.waits.clone(), counts.next + counts.later),
            edges: Some(counts.edges),
            split: Some(split),
        };
        Ok((waiting, counts))
    }
}
