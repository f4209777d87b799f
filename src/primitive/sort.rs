//! A stable radix sort, on only the bits that the keys use.

use super::scan;
use crate::Result;
use crate::device::{Buffer, ClFile, Context, Schedule, Source, cl_file};

static SORT: ClFile = cl_file!(scheduled "sort.cl");

/// Sorted keys, and for each the position that it came from.
pub(crate) struct Sorted {
    pub keys: Buffer<u32>,
    pub order: Buffer<u32>,
}

/// Sorts `count` keys that are at most `largest`. An `order` from an earlier sort is carried
/// along in place of the positions.
pub(crate) fn sort(
    ctx: &Context,
    keys: Buffer<u32>,
    order: Option<Buffer<u32>>,
    count: u32,
    largest: u32,
) -> Result<Sorted> {
    let (widest_digit, groups): (u32, _) = match ctx.schedule() {
        Schedule::Cpu => (11, ctx.groups(count / 8)),
        Schedule::Gpu => (4, ctx.groups(count)),
    };
    let source = Source::new(&SORT).define("DIGIT_BITS", widest_digit);
    let program = source.build(ctx)?;
    let bits = largest.max(1).ilog2() + 1;
    let digit_bits = bits.div_ceil(bits.div_ceil(widest_digit));
    let digits = 1_u32 << digit_bits;
    let places = ctx.allocate(digits * groups + 1)?;

    let pass = |keys: Buffer<u32>, order: Option<Buffer<u32>>, shift: u32| {
        let out = Sorted {
            keys: ctx.allocate(count)?,
            order: ctx.allocate(count)?,
        };
        let digit = (count, shift, digits, &places);
        program.launch("count_digits", groups, (&keys, digit))?;
        scan(ctx, &places, digits * groups, &ctx.status(false)?)?;
        let arguments = (&keys, &order, digit, &out.keys, &out.order);
        program.launch("place_by_digit", groups, arguments)?;
        Ok(out)
    };
    (digit_bits..bits)
        .step_by(digit_bits as usize)
        .try_fold(pass(keys, order, 0)?, |sorted, shift| {
            pass(sorted.keys, Some(sorted.order), shift)
        })
}
