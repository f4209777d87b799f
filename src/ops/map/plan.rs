//! Which positions an element-wise operation visits, and how it shares them out.

use crate::cl::map::cells::Tiling;
use crate::device::{Machine, Schedule};
use crate::ops::presence::Cases;
use crate::storage::Sizes;

/// A search for each of one operand's entries beats a merge with this many times as many.
const SEARCH_RATIO: u32 = 8;

/// The height and width of a CPU's tile, if something is read across the lines. That is then read
/// in few enough streams for the prefetcher, and for one set of the cache.
const CPU_TILE: (u32, u32, u32) = (256, 8, 1);
/// The same for a GPU, and how many work-items stand abreast in it: few enough that neighbours
/// share memory sectors whichever way an operand runs.
const GPU_TILE: (u32, u32, u32) = (32, 32, 8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Plan {
    /// The entries of one sparse operand.
    Entries(Side),
    /// The entries of both.
    Merge,
    Cells,
}

impl Plan {
    /// `sifts` tells whether, at one operand's entries, it would have to search the other and
    /// then drop some.
    pub fn new([left, right]: [Sizes; 2], wanted: Cases, sifts: impl Fn(Side) -> bool) -> Self {
        let is_sparse = !(wanted.neither || left.is_dense || right.is_dense);
        // The smaller of the sparse operands whose entries cover the wanted positions.
        let sides = [
            (Side::Left, wanted.right_only, left, right),
            (Side::Right, wanted.left_only, right, left),
        ];
        let driver = (sides.into_iter())
            .filter(|(_, misses, own, _)| !(*misses || wanted.neither || own.is_dense))
            .min_by_key(|(_, _, own, _)| own.count);
        let merges = |(side, _, own, other): &(Side, bool, Sizes, Sizes)| {
            is_sparse && other.count / SEARCH_RATIO < own.count && sifts(*side)
        };
        match driver {
            Some(driver) if !merges(&driver) => Self::Entries(driver.0),
            _ if is_sparse => Self::Merge,
            _ => Self::Cells,
        }
    }
}

impl Tiling {
    /// For a shape that has cells. It `is_crossed` if something is read across its lines.
    pub fn plan(machine: &Machine, (height, width): (u32, u32), is_crossed: bool) -> Self {
        let len = height * width;
        let (tile_height, tile_width, abreast) = match machine.schedule {
            Schedule::Cpu if is_crossed && height > 1 => CPU_TILE,
            Schedule::Gpu if is_crossed && height > 1 => GPU_TILE,
            _ => {
                // Several tiles for each work-group, so that one more or less matters little.
                let cells = len / (8 * machine.groups(len)).max(machine.short_shares(len.into()));
                let cells = cells.max(machine.group_size);
                (1, cells.next_multiple_of(32), u32::MAX)
            }
        };
        // A tile that the shape cuts short one way grows the other way.
        let cells = tile_height * tile_width;
        let tile_width = (cells / tile_height.min(height)).min(width);
        let most_abreast = abreast.max(machine.group_size / height).min(tile_width);
        Self { height, width, tile_height: cells / tile_width, tile_width, most_abreast }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_intersection_searches_from_a_much_smaller_side_and_otherwise_merges() {
        let both = Cases::ALL.filter(|left, right| left && right);
        let plan = |wanted, count| {
            let sizes = [Sizes::csr(&1000, 9000), Sizes::csr(&1000, count)];
            Plan::new(sizes, wanted, |_| true)
        };
        assert_eq!(plan(both, 100), Plan::Entries(Side::Right));
        assert_eq!(plan(both, 8000), Plan::Merge);
        assert_eq!(plan(Cases::ALL, 8000), Plan::Cells);
    }
}
