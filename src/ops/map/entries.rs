//! A visit to the entries of one sparse operand, the driver, which looks the other up at each.
//! The result has the driver's format, and shares its index arrays if nothing is dropped.

use super::{Map2, Side, WINDOW};
use crate::Result;
use crate::device::{ClFile, Source, cl_file};
use crate::primitive::{Cells, Form, Spare, Values};
use crate::storage::{MAJORS, Majors, Matrix};

static MAP_ENTRIES: ClFile = cl_file!("map_entries.cl");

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
            let order = if drops {
                driver.order_with(other)
            } else {
                driver.order
            };
            (
                Form::Sparse,
                driver.in_order(order)?,
                other.in_order(order)?,
            )
        };
        let majors = match form {
            Form::Aligned => (Majors::FLAT, Majors::FLAT),
            _ => (driver.majors()?, other.majors()?),
        };
        let strides = match other.order == driver.order {
            true => (other.store.width, 1_u32),
            false => (1, other.store.width),
        };
        let (own, others) = (driver.store.slots(), other.store.slots());
        let ((left_form, left), (right_form, right)) = match side {
            Side::Left => ((Form::Aligned, &own), (form, &others)),
            Side::Right => ((form, &others), (Form::Aligned, &own)),
        };
        let source = Source::new(&MAJORS)
            .file(&WINDOW)
            .file(&MAP_ENTRIES)
            .define("LEFT_FORM", left_form)
            .define("RIGHT_FORM", right_form)
            .define("COMPUTES", !selects)
            .define("DROPS", drops);
        let program = self.combiner.declare(left, right, source).build(ctx)?;

        // Dropping allocates, so it could fail after the target had been overwritten.
        let clashes = form != Form::Aligned && spare.holds(others.values());
        let spare = spare.unless(drops || can_fail || clashes);
        let computed = (!selects).then_some(self.combiner.out);
        let out = spare.cells(ctx, computed, count, (!drops).then_some(count))?;
        let status = program.status(drops)?;
        let report = (&status, program.closures(&status));
        let arguments = (left, right, majors, strides, &out, report);
        program.launch_over("map_entries", count, arguments)?;
        driver.with_cells(Cells {
            count: status.read()?.unwrap_or(count),
            values: if selects {
                own.values().clone()
            } else {
                out.values
            },
            ..out
        })
    }
}
