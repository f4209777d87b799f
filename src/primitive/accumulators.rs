//! The memory of `cl/primitive/accumulator.cpu.cl`.

use super::{Sum, Values};
use crate::Result;
use crate::cl::primitive::accumulator as cl;
use crate::device::{Buffer, Context};

/// An accumulator is beyond a core's own cache if it has more bytes than this many grains.
const NEAR_GRAINS: u64 = 128;

/// A dense accumulator for each worker.
pub(crate) struct Accumulators {
    words: u64,
    mark_words: u64,
    are_far: bool,
    sums: Values,
    marks: Buffer<u64>,
}

impl Accumulators {
    /// With room for `len` sums each, and so many sets of a bit for each.
    pub fn allocate(
        ctx: &Context,
        sum: Sum,
        len: u32,
        workers: u32,
        bit_sets: u32,
    ) -> Result<Self> {
        let (words, workers) = (u64::from(len.div_ceil(64)), u64::from(workers));
        let mark_words = words * u64::from(bit_sets);
        let sums = Values::allocate_stored(ctx, sum.stored_type(), workers * words * 64)?;
        let bytes = u64::from(len) * sum.stored_type().map_or(0, |ty| ty.size() as u64);
        let are_far = bytes > NEAR_GRAINS * ctx.machine().grain;
        Ok(Self { words, mark_words, are_far, sums, marks: ctx.allocate(workers * mark_words)? })
    }

    pub fn all(&self) -> cl::Accumulators<'_> {
        let Self { words, mark_words, are_far, ref sums, ref marks } = *self;
        cl::Accumulators { words, mark_words, are_far, sums, marks }
    }
}
