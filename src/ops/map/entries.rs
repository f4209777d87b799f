//! A visit to the entries of one sparse operand, the driver, which looks the other up at each.
//! The result has the driver's format, and shares its index arrays if nothing is dropped.

use super::{Map2, Side};
use crate::Result;
use crate::cl::map::entries as cl;
use crate::primitive::{Cells, Form, Outline, Output, Spare, Values};
use crate::storage::Matrix;

impl Map2 {
    pub(super) fn at_entries(&self, side: Side, spare: Spare) -> Result<Matrix> {
        let (driver, other) = self.operands(side);
        let (ctx, count, met) = (driver.ctx(), driver.count(), self.cases_at(side));
        let (drops, can_fail) = (self.combiner.drops(met), self.combiner.f.can_fail());
        if count == 0 {
            return Ok(driver.with_values(Values::allocate(ctx, self.combiner.out, count)?));
        }
        let selects = self.combiner.selects(met, side as usize);
        if selects && !drops && !can_fail {
            return Ok(driver.clone());
        }

        let (form, driver, other) = if driver.shares_positions(other) {
            (Form::Aligned, driver.clone(), other.clone())
        } else if other.is_dense() {
            (Form::Bitmap, driver.clone(), other.clone())
        } else {
            // Only a result that drops entries has no index arrays to share.
            let order = if drops { driver.order_with(other) } else { driver.order };
            (Form::Sparse, driver.in_order(order)?, other.in_order(order)?)
        };
        let outline = |of: &Matrix| match form {
            Form::Aligned => Ok(Outline::implied(1, u32::MAX, None)),
            _ => of.quick_outline(of.count()),
        };
        let (major_stride, minor_stride) = match other.order == driver.order {
            true => (other.store.width, 1),
            false => (1, other.store.width),
        };
        let (own, others) = (driver.store.slots(), other.store.slots());
        let ((left_form, left), (right_form, right)) = match side {
            Side::Left => ((Form::Aligned, &own), (form, &others)),
            Side::Right => ((form, &others), (Form::Aligned, &own)),
        };
        let (combiner, computes) = (self.combiner.unit(left, right), !selects);
        let program = cl::Unit { combiner, left_form, right_form, computes, drops }.build(ctx)?;

        let clashes = form != Form::Aligned && spare.holds(others.values());
        let (faults, target) = (program.status(false)?, spare.unless(clashes).into());
        let computed = computes.then_some(self.combiner.out);
        let output = Output::new(faults, target, computed, count, (!drops).then_some(count))?;
        let kernel = cl::MapEntries {
            left,
            right,
            driver: &outline(&driver)?,
            other: &outline(&other)?,
            major_stride,
            minor_stride,
            out: &output.cells,
            status: &output.status,
        };
        program.launch_over(count, kernel)?;
        let out = output.wait()?;
        let values = if selects { own.values().clone() } else { out.values };
        driver.with_cells(Cells { values, ..out })
    }
}
