//! Matrix products against the host model.

mod balance_kernels;
mod cases;
mod features;
mod kernels;
mod memory;
mod properties;

use std::sync::OnceLock;

use sparsecl::Schedule;
use sparsecl::prelude::*;

use crate::model::*;
use crate::support::{builder, open};

/// One context for each schedule, with no scratch beyond twice the operands' size,
/// so that all but the smallest products run in batches.
pub fn frugal_contexts() -> [Context; 2] {
    static SHARED: OnceLock<[Context; 2]> = OnceLock::new();
    let frugal = |schedule| open(builder(schedule).scratch_budget(0));
    SHARED.get_or_init(|| [Schedule::Cpu, Schedule::Gpu].map(frugal)).clone()
}

#[derive(Clone, Debug)]
pub struct Operands {
    pub a: Matrix<i32>,
    pub b: Matrix<i32>,
    pub mask: Matrix<i32>,
}

impl Operands {
    /// Checks the plain product and both masks for each choice of layouts for A, B and the mask.
    pub fn check(&self, ctx: &Context, layouts: &[[Layout; 3]], algebra: &Algebra<i32, i32, i32>) {
        let whole = self.a.spgemm(&self.b, algebra);
        let (inside, outside) = (whole.masked(&self.mask, false), whole.masked(&self.mask, true));
        let semiring = &algebra.semiring;
        for case in layouts {
            let (a, b) = (self.a.upload(ctx, case[0]), self.b.upload(ctx, case[1]));
            let mask = self.mask.upload(ctx, case[2]);
            whole.assert_is(a.spgemm(&b, semiring), case);
            inside.assert_is(a.spgemm_masked(&b, semiring, Mask::of(&mask)), (case, "of"));
            outside.assert_is(a.spgemm_masked(&b, semiring, Mask::not(&mask)), (case, "not"));
        }
    }
}
