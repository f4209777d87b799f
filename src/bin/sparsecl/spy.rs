//! A picture of where a matrix's entries are.
//!
//! The matrix is cut into blocks, each of which is drawn as a rectangle: white if it has no entry,
//! and otherwise the darker the more it has, on a logarithmic scale.

use std::io::{self, Write};

use sparsecl::io::Triplets;

/// The bounds on the plot's sides, in pixels. The lower one stretches a very oblong matrix.
const LONGEST_SIDE: usize = 1024;
const SHORTEST_SIDE: usize = 64;
/// With no more entries than this, blocks are large enough to be seen alone.
const FEW_ENTRIES: usize = 1000;
const FEW_BLOCKS: usize = 256;
/// The frame is this far from the picture's edge, and the plot twice as far.
const MARGIN: usize = 3;

const PAPER: [u8; 3] = [255; 3];
const FRAME: [u8; 3] = [150; 3];
const FEWEST: [f64; 3] = [125.0, 175.0, 225.0];
const MOST: [f64; 3] = [8.0, 29.0, 88.0];

/// The rows or the columns, cut into blocks that are each a whole number of pixels.
struct Axis {
    block_lines: usize,
    blocks: usize,
    block_pixels: usize,
}

impl Axis {
    fn new(lines: usize, longer: usize, entries: usize) -> Self {
        let most_blocks = if entries <= FEW_ENTRIES { FEW_BLOCKS } else { LONGEST_SIDE };
        // Equal blocks, because unequal ones would show as stripes.
        let block_lines = longer.div_ceil(most_blocks).max(1);
        let block_pixels = LONGEST_SIDE / longer.div_ceil(block_lines).max(1);
        let fewest_blocks = SHORTEST_SIDE.div_ceil(block_pixels);
        let block_lines = block_lines.min(lines / fewest_blocks).max(1);
        let blocks = lines.div_ceil(block_lines).max(1);
        Self { block_lines, blocks, block_pixels: block_pixels.max(SHORTEST_SIDE.div_ceil(blocks)) }
    }

    fn pixels(&self) -> usize {
        self.blocks * self.block_pixels + 4 * MARGIN
    }

    fn block_at(&self, pixel: usize) -> Option<usize> {
        let offset = pixel.checked_sub(2 * MARGIN)?;
        let block = offset / self.block_pixels;
        // Large blocks stand a little apart, so that they can be counted.
        let is_gap = offset % self.block_pixels < self.block_pixels / 16;
        (block < self.blocks && !is_gap).then_some(block)
    }

    /// How far a pixel is from the nearer edge.
    fn depth(&self, pixel: usize) -> usize {
        pixel.min(self.pixels() - 1 - pixel)
    }
}

/// Writes the picture as a PNG file.
pub fn draw<T>(out: &mut dyn Write, matrix: &Triplets<T>) -> io::Result<()> {
    let (rows, columns) = matrix.shape;
    let [down, across] =
        [rows, columns].map(|n| Axis::new(n, rows.max(columns), matrix.entries.len()));
    let mut counts = vec![0_u64; down.blocks * across.blocks];
    for (row, column, _) in &matrix.entries {
        counts[row / down.block_lines * across.blocks + column / across.block_lines] += 1;
    }
    let most = counts.iter().copied().max().unwrap_or(0);

    let mut pixels = Vec::new();
    for y in 0..down.pixels() {
        for x in 0..across.pixels() {
            pixels.extend(match down.block_at(y).zip(across.block_at(x)) {
                Some((i, j)) => shade(counts[i * across.blocks + j], most),
                None if down.depth(y).min(across.depth(x)) == MARGIN => FRAME,
                None => PAPER,
            });
        }
    }
    // Encoded in memory, so that an error of `out` stays what it is.
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, across.pixels() as u32, down.pixels() as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    out.write_all(&file)
}

fn shade(count: u64, most: u64) -> [u8; 3] {
    let share = match count {
        0 => return PAPER,
        _ if count == most => 1.0,
        _ => (count as f64).log(most as f64),
    };
    [0, 1, 2].map(|hue| (FEWEST[hue] + share * (MOST[hue] - FEWEST[hue])) as u8)
}
