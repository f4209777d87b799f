//! A stable radix sort, on only the bits that the keys use.

use super::plan::SortPlan;
use super::scan;
use crate::Result;
use crate::cl::primitive::sort as cl;
use crate::device::{Buffer, Context};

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
    let SortPlan { groups, bits, digit_bits, counts_first } =
        SortPlan::new(ctx.machine(), count, largest);
    let (program, digits) = (cl::Unit.build(ctx)?, 1 << digit_bits);
    let places = &ctx.allocate(digits * groups + 1)?;

    let pass = |keys: Buffer<u32>, order: Option<Buffer<u32>>, shift: u32| {
        let out = Sorted { keys: ctx.allocate(count)?, order: ctx.allocate(count)? };
        let (keys, order, out_keys, out_order) = (&keys, order.as_ref(), &out.keys, &out.order);
        if counts_first {
            program.launch(groups, cl::CountDigits { keys, count, shift, digits, places })?;
            scan(places, digits * groups, &ctx.no_status())?;
        }
        let kernel =
            cl::PlaceByDigit { keys, order, count, shift, digits, places, out_keys, out_order };
        program.launch(groups, kernel)?;
        Ok(out)
    };
    let mut sorted = pass(keys, order, 0)?;
    for shift in (digit_bits..bits).step_by(digit_bits as usize) {
        sorted = pass(sorted.keys, Some(sorted.order), shift)?;
    }
    Ok(sorted)
}
