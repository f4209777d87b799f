//! Products of two matrices. Every plan works row by row, since C = A·B by columns is
//! Cᵀ = Bᵀ·Aᵀ by rows with the multiplication's arguments swapped.

mod accumulate;
mod batches;
mod bins;
mod cuts;
mod dense;
mod dot;
mod expand;
mod factors;
mod hashed;
mod plan;
mod product;
mod staged;
mod symbolic;

pub(super) use product::Product;
pub(super) use symbolic::Symbolic;

use super::times::Call;
use crate::storage::Order;
use crate::{Result, op};

/// The order in which a checked call is computed, and its result is stored.
pub(super) fn order(call: &Call) -> Order {
    if !call.stages.is_empty() {
        return Order::Rows;
    }
    let mask = call.mask.as_ref().map(|mask| mask.0.sizes());
    plan::best_order(call.left.sizes(), call.right.sizes(), mask)
}

/// A negated mask that leaves few positions is as selective as a mask of those, so it becomes one.
pub(super) fn sharpen_mask(call: &mut Call) -> Result<()> {
    let Some((mask, true)) = &call.mask else {
        return Ok(());
    };
    let leaves_few = 2 * u64::from(mask.count()) > mask.positions();
    // Listing them visits every position, which must not cost more than the products do.
    let inner = f64::from(call.left.shape().1.max(1));
    let products = f64::from(call.left.count()) * f64::from(call.right.count()) / inner;
    if leaves_few && (!mask.is_dense() || products > mask.positions() as f64) {
        let others = mask.pattern().map(&op!(|m| m.is_none().then_some(true)))?;
        call.mask = Some((others.erased(), false));
    }
    Ok(())
}
