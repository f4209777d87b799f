//! The rows that a GPU multiplies in local memory, binned by their number of products. Light ones
//! share tiles, and each heavier one has a work-group's accumulator to itself.

use std::ops::Range;

use super::factors::Factors;
use super::plan::Limits;
use crate::Result;
use crate::cl::spgemm::bins::{self, Binned};
use crate::cl::spgemm::factors::Rows;
use crate::cl::spgemm::sizes::{ACCUMULATED_BIN, FIRST_BIN};
use crate::cl::spgemm::{tiles, windows};
use crate::device::{Buffer, Status};
use crate::primitive::Selection;

/// Bin `b`, from 1 on, has the rows of up to 2ᵇ products that fit a tile.
pub(super) struct Bins {
    /// The steps of each entry of A.
    pub met: Selection,
    /// In the order of their bins.
    pub rows: Buffer<u32>,
    pub sizes: Vec<u32>,
    /// The sizes on the device, from `FIRST_BIN` on.
    pub summary: Buffer<u32>,
}

impl Bins {
    /// Counts or fills its rows of `out`.
    pub fn multiply(
        &self,
        factors: &Factors,
        limits: Limits,
        out: Rows,
        status: &Status,
    ) -> Result<()> {
        let (Factors { ctx, a, b, mask, product, .. }, tile) = (factors, limits.tile);
        let unit = || bins::Unit { factors: factors.unit(), tile };
        // Launches over some tiles or rows, each with at most so many products.
        let in_waves = |all: Range<u32>, each: u32, launch: &dyn Fn(u32, Binned) -> Result<()>| {
            let waves = product.waves(all.len() as u64 * u64::from(each));
            let step = (all.len() as u32).div_ceil(waves).max(1);
            all.clone().step_by(step as usize).try_for_each(|first| {
                let end = first.saturating_add(step).min(all.end);
                let groups = ctx.groups(u64::from(end - first) * u64::from(each)).min(end - first);
                launch(groups, Binned { rows: &self.rows, met: &self.met, first, end })
            })
        };

        let tiles_of = |bin: u32| self.sizes[bin as usize].div_ceil(tile >> bin);
        let (sizes, first_size) = (&self.summary, FIRST_BIN);
        in_waves(0..(1..=tile.ilog2()).map(tiles_of).sum(), tile, &|groups, binned| {
            let program = tiles::Unit { bins: unit() }.build(ctx)?;
            if out.indices.is_none() && !product.drops() {
                return program.launch(
                    groups,
                    tiles::CountTiles { a, b, mask, binned, sizes, first_size, out },
                );
            }
            program.launch(
                groups,
                tiles::MultiplyTiles { a, b, mask, binned, sizes, first_size, out, status },
            )
        })?;

        let (rows, width) = (a.outline.lines, product.shape().1);
        in_waves(
            rows - self.sizes[ACCUMULATED_BIN as usize]..rows,
            limits.binned,
            &|groups, binned| {
                let kernel = windows::AccumulateWindows { a, b, mask, binned, width, out, status };
                windows::Unit { bins: unit() }.build(ctx)?.launch(groups, kernel)
            },
        )
    }
}
