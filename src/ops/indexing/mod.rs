//! Operations that move entries by their indices, which stay on the device.

mod assign;
mod chosen;
mod coordinates;
mod entry;
mod extract;
mod fill;
mod gather;
mod permute;
mod plan;
mod roots;
mod sample;
mod scatter;
mod stack;
mod unite;
mod values;

pub(crate) use scatter::are_below;

use crate::storage::{Order, widen_shape};
use crate::{ClVector, Error, Result};

/// Fails unless each of `indices` is a row, or a column, of `shape`. It names the greatest.
fn ensure_in_range(indices: &ClVector<u32>, order: Order, shape: (u32, u32)) -> Result<()> {
    match indices.max()? {
        Some(greatest) if greatest >= order.arrange(shape).0 => {
            Err(out_of_range(order.arrange((greatest as usize, 0)), shape))
        }
        _ => Ok(()),
    }
}

fn out_of_range(index: (usize, usize), shape: (u32, u32)) -> Error {
    Error::IndexOutOfRange { index, shape: widen_shape(shape) }
}
