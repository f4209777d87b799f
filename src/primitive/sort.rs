//! A stable radix sort, on only the bits that the keys use.

use super::plan::SortPlan;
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
    let SortPlan { groups, passes, digit_bits } = SortPlan::new(ctx.machine(), count, largest);
    let program = cl::Unit { most_items: ctx.machine().guesses.sort_items }.build(ctx)?;
    let digits = 1 << digit_bits;
    let places = &ctx.allocate(digits * (groups + 1))?;
    let allocate =
        || Result::Ok(Sorted { keys: ctx.allocate(count)?, order: ctx.allocate(count)? });

    let run = |keys: Buffer<u32>, order: Option<Buffer<u32>>, shift: u32, passes: u32| {
        let (sorted, spare) = (allocate()?, (passes > 1).then(allocate).transpose()?);
        let [out, spare] = [&sorted, spare.as_ref().unwrap_or(&sorted)]
            .map(|Sorted { keys, order }| cl::Keyed { keys, order });
        let (keys, order) = (&keys, order.as_ref());
        if groups > 1 {
            program.launch(groups, cl::CountDigits { keys, count, shift, digits, places })?;
            program
                .launch_over(digits * groups, cl::ScanDigits { digits, shares: groups, places })?;
        }
        let kernel =
            cl::PlaceByDigit { keys, order, count, shift, digits, passes, places, out, spare };
        program.launch(groups, kernel)?;
        Ok(sorted)
    };
    if groups == 1 {
        return run(keys, order, 0, passes);
    }
    (1..passes).try_fold(run(keys, order, 0, 1)?, |sorted, pass| {
        run(sorted.keys, Some(sorted.order), pass * digit_bits, 1)
    })
}
