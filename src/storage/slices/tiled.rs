//! A CPU's layout of a prepared matrix, which `cl/storage/slices.cpu.cl` describes.

use super::plan::Tiling;
use crate::Result;
use crate::cl::storage::prepare as cl;
use crate::cl::storage::slices::{Band, Tiles};
use crate::device::{Buffer, Context, Footprint};
use crate::primitive::Values;
use crate::storage::Lines;

#[derive(Clone)]
pub(crate) struct TiledSlices {
    pub tiling: Tiling,
    bands: Buffer<Band>,
    runs: Buffer<u32>,
    pub words: Buffer<u16>,
    pub values: Values,
}

impl TiledSlices {
    pub(super) fn of(ctx: &Context, a: &Lines, tiling: Tiling) -> Result<Self> {
        let program = cl::Unit { value: a.slots.values().moved_type() }.build(ctx)?;
        let (bands, runs) = (ctx.allocate(tiling.bands)?, ctx.allocate(tiling.runs())?);
        let Tiling { panels, panel_bits, row_weight, .. } = tiling;
        let (tiles, status) =
            (Tiles { panels, panel_bits, bands: &bands, runs: &runs }, ctx.status(true)?);
        program.launch(tiling.bands, cl::CountPieces { a, row_weight, tiles, status: &status })?;
        let words = ctx.allocate(status.count()?)?;
        let values = a.slots.values().allocate_like(ctx, a.slots.count())?;
        let all_cursors = &ctx.allocate(tiling.runs())?;
        let kernel = cl::PlacePieces { a, tiles, all_cursors, words: &words, values: &values };
        program.launch(tiling.bands, kernel)?;
        Ok(Self { tiling, bands, runs, words, values })
    }

    pub fn tiles(&self) -> Tiles<'_> {
        let Tiling { panels, panel_bits, .. } = self.tiling;
        Tiles { panels, panel_bits, bands: &self.bands, runs: &self.runs }
    }

    pub(super) fn pattern(&self) -> Self {
        Self { values: Values::PATTERN, ..self.clone() }
    }
}

impl Footprint for TiledSlices {
    fn bytes(&self) -> u64 {
        self.bands.bytes() + self.runs.bytes() + self.words.bytes() + self.values.bytes()
    }
}
