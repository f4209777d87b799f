//! Operations that move entries by their indices, which stay on the device.

mod fill;
mod gather;
mod scatter;

use crate::{ClVector, Error, Result};

/// Fails if an entry of `indices` is no position in a vector of `len`, and names the greatest.
fn ensure_in_range(indices: &ClVector<u32>, len: u32) -> Result<()> {
    match indices.max()? {
        Some(greatest) if greatest >= len => Err(out_of_range((greatest, 0), (len, 1))),
        _ => Ok(()),
    }
}

fn out_of_range(index: (u32, u32), shape: (u32, u32)) -> Error {
    Error::IndexOutOfRange {
        index: (index.0 as usize, index.1 as usize),
        shape: (shape.0 as usize, shape.1 as usize),
    }
}
