//! Whether a matrix is laid out in slices, and how.

use crate::cl::primitive::even_slices::ABREAST;
use crate::cl::storage::slices::{INDEX_BITS, LANES, LONGEST_PIECE};
use crate::device::{Machine, Schedule};
use crate::primitive::dwarfs;
use crate::storage::Sizes;

/// Enough to balance the cores. Taller bands make more use of each panel of the vector.
const BANDS_FOR_A_CORE: u64 = 8;

pub(super) enum Plan {
    Tiled(Tiling),
    Even { piece_entries: u32 },
}

impl Plan {
    pub fn new(machine: &Machine, a: Sizes) -> Option<Self> {
        let piece_entries = machine.guesses.piece_entries;
        match machine.schedule {
            _ if a.is_dense
                || dwarfs(a.shape.0.max(a.shape.1), a.count)
                || a.count > u32::MAX / 2 =>
            {
                None
            }
            Schedule::Cpu => Tiling::plan(machine, a).map(Self::Tiled),
            Schedule::Gpu => {
                (a.count >= ABREAST * piece_entries).then_some(Self::Even { piece_entries })
            }
        }
    }
}

/// How a matrix is cut into tiles. Only the panels show in the grouping of a sum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tiling {
    pub bands: u32,
    pub row_weight: u32,
    pub panels: u32,
    pub panel_bits: u32,
}

impl Tiling {
    fn plan(machine: &Machine, a: Sizes) -> Option<Self> {
        let ((rows, columns), entries) = (a.shape, u64::from(a.count));
        let panel_bits = machine.grain.saturating_mul(4).ilog2().min(INDEX_BITS);
        let panels = columns.div_ceil(1 << panel_bits).max(1);
        // A band's top is rounded to a whole slice, and its weight down.
        let tallest = (1 << INDEX_BITS) - 4 * u64::from(LANES);
        let fewest = (3 * u64::from(rows)).div_ceil(2 * tallest).max(1);
        let affordable = entries / (16 * u64::from(panels * LONGEST_PIECE));
        let wanted =
            u64::from(machine.groups(entries)).min(BANDS_FOR_A_CORE * machine.compute_units);
        let bands = wanted.min(affordable).max(fewest);
        let row_weight = entries.div_ceil(tallest * bands - u64::from(rows)).max(2) as u32;
        (fewest <= affordable).then_some(Self {
            bands: bands as u32,
            row_weight,
            panels,
            panel_bits,
        })
    }

    pub fn runs(&self) -> u64 {
        u64::from(self.bands) * u64::from(self.panels * LONGEST_PIECE)
    }
}
