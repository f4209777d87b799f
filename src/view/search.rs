//! A sparse matrix's entry at any position, for a leaf that is read where others have entries.

use crate::device::Buffer;
use crate::storage::Matrix;
use crate::{ClVector, Op, Result, op};

/// From a major and a minor index to the slot of that entry.
pub(super) fn slot_finder(matrix: &Matrix) -> Result<Op<(u64, u64), Option<u64>>> {
    let (ctx, count) = (matrix.ctx(), matrix.count());
    let outline = matrix.quick_outline(count)?;
    let read = |array: &Buffer<u32>, len| ClVector::of_array(ctx, array, len).lookup();
    let line: Op<(u32,), (u32, u32)> = match (&outline.offsets, &outline.ids) {
        (Some(offsets), _) => {
            let offset = read(offsets, outline.lines.saturating_add(1));
            op!(|major| (offset(major).unwrap_or(0), offset(major + 1).unwrap_or(count)))
        }
        (_, Some(majors)) => {
            let search = lower_bound(read(majors, count));
            op!(|major| (search(0, count, major), search(0, count, major + 1)))
        }
        _ => op!(|_| (0, count)),
    };
    let minor_at = read(&matrix.store.slots().to_entries(ctx)?.indices, count);
    let search = lower_bound(minor_at.clone());
    Ok(op!(|major: u64, minor: u64| {
        let (begin, end) = line(major as u32);
        let slot = search(begin, end, minor as u32);
        (slot < end && minor_at(slot) == Some(minor as u32)).then_some(u64::from(slot))
    }))
}

/// The first slot from `begin` up to `end` whose key is at least the one given, else `end`.
fn lower_bound(key_at: Op<(u32,), Option<u32>>) -> Op<(u32, u32, u32), u32> {
    op!(|begin: u32, end: u32, key: u32| {
        let (mut low, mut high) = (begin, end);
        for _ in 0..u32::BITS {
            if low >= high {
                break;
            }
            let middle = low + (high - low) / 2;
            if key_at(middle).unwrap_or(0) < key {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    })
}
