//! A product by rows, and the way from its plan to its kernels.

use std::sync::Arc;

use super::Symbolic;
use super::factors::Factors;
use super::plan::{ByRows, Planner};
use crate::cl::spgemm::factors;
use crate::closure::{Closure, Presence};
use crate::device::Context;
use crate::ops::semiring::Multiplication;
use crate::ops::times::Call;
use crate::primitive::{Slots, Sum, Target};
use crate::storage::{Matrix, Order};
use crate::{Element, Result, Semiring, op};

/// `C = A·B`, with no entry where the mask rules one out.
#[derive(Clone)]
pub(crate) struct Product<'a> {
    pub a: Matrix,
    pub b: Matrix,
    /// With whether it is negated. It rules something out.
    pub mask: Option<(Matrix, bool)>,
    /// A `Multiplication`, which is absent if either side is.
    pub multiply: Closure,
    pub sum: Sum<'a>,
    /// Whether the rows of this product are the rows or the columns of the call's result.
    pub order: Order,
}

impl<'a> Product<'a> {
    /// For a call that has been checked, in its best order.
    pub fn new<A: Element, B: Element, C: Element>(
        call: &Call,
        semiring: &'a Semiring<A, B, C>,
    ) -> Self {
        let Call { left, right, mask, .. } = call;
        let (multiply, order) = (&semiring.multiply, super::order(call));
        // Absent on either side is no product, which lets kernels rule one out without a branch.
        let (a, b, mask, multiply) = match order {
            Order::Rows => {
                let strict: Multiplication<A, B, C> =
                    op!(|a, b, i, k, j| multiply(Some(a?), Some(b?), i, k, j));
                (left.clone(), right.clone(), mask.clone(), strict.closure().clone())
            }
            Order::Columns => {
                let swapped: Multiplication<B, A, C> =
                    op!(|b, a, j, k, i| multiply(Some(a?), Some(b?), i, k, j));
                let mask = mask.as_ref().map(|(mask, negated)| (mask.t(), *negated));
                (right.t(), left.t(), mask, swapped.closure().clone())
            }
        };
        let mask = mask.filter(|(mask, negated)| match negated {
            true => mask.count() > 0,
            false => u64::from(mask.count()) < mask.positions(),
        });
        Self { a, b, mask, multiply, sum: semiring.untyped_sum(), order }
    }

    pub fn ctx(&self) -> &Context {
        self.a.ctx()
    }

    pub fn shape(&self) -> (u32, u32) {
        (self.a.shape().0, self.b.shape().1)
    }

    /// The mask, if it lists the positions to keep.
    pub fn wanted(&self) -> Option<&Matrix> {
        self.mask.as_ref().filter(|mask| !mask.1).map(|mask| &mask.0)
    }

    /// Whether a position that has a pair of entries can still be absent.
    pub fn drops(&self) -> bool {
        !self.sum.never_drops() || self.multiply.outcome(&[true, true]).presence != Presence::Always
    }

    pub fn unit(&self, a: &Slots, b: &Slots) -> factors::Unit<'_> {
        factors::Unit {
            sum: self.sum.unit(),
            a: a.stored_type(),
            b: b.stored_type(),
            a_form: a.form(),
            b_form: b.form(),
            b_is_read: b.stored_type().is_some() && self.multiply.reads(1),
            drops: self.drops(),
            multiply: &self.multiply,
        }
    }

    /// How many launches should share so many of its products.
    pub(super) fn waves(&self, products: u64) -> u32 {
        self.ctx().machine().waves(products, self.multiply.loops() || self.sum.add.loops())
    }

    pub(super) fn planner(&self) -> Planner<'_> {
        let (a, b, wanted) = (self.a.sizes(), self.b.sizes(), self.wanted().map(Matrix::sizes));
        let is_square = Arc::ptr_eq(&self.a.store, &self.b.store);
        let operand_bytes = a.bytes + if is_square { 0 } else { b.bytes };
        Planner { machine: self.ctx().machine(), a, b, wanted, operand_bytes, sum: self.sum }
    }

    /// Whether it is known to have no entries.
    pub fn is_empty(&self) -> bool {
        let mut operands = [&self.a, &self.b].into_iter().chain(self.wanted());
        let is_full = |(mask, _): &(Matrix, bool)| u64::from(mask.count()) == mask.positions();
        operands.any(|operand| operand.count() == 0) || self.mask.as_ref().is_some_and(is_full)
    }

    /// The call's result, by the `symbolic` work if that has been done.
    pub fn run(&self, symbolic: Option<&Symbolic>, target: &mut Target) -> Result<Matrix> {
        let rows = match symbolic {
            Some(symbolic) => symbolic.rows(self, target)?,
            None => self.rows(target)?,
        };
        Ok(if self.order == Order::Rows { rows } else { rows.t() })
    }

    /// The result by rows, planned afresh.
    pub(super) fn rows(&self, target: &mut Target) -> Result<Matrix> {
        if self.is_empty() {
            return Matrix::empty(self.ctx(), Order::Rows, self.shape(), self.sum.ty);
        }
        if self.planner().suits_dense_rows()
            && let Some(product) = self.times_dense(target)?
        {
            return Ok(product);
        }
        if let Some((groups, mask)) = self.planner().samplers().zip(self.wanted())
            && !self.drops()
        {
            return self.sampled_products(mask, groups);
        }
        let plan = self.planner().plan()?;
        match (plan.dots.zip(self.wanted()), plan.by_rows) {
            (Some((b_order, mask)), _) => self.dot_products(mask, b_order),
            (_, ByRows::Accumulate { workers }) => Factors::of(self)?.accumulate(workers),
            (_, ByRows::Hash(tables)) => Factors::of(self)?.hash(tables),
            (_, ByRows::Expand(limits)) => Factors::of(self)?.expand(limits),
        }
    }
}
