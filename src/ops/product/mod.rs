//! Products of a matrix and a vector. x·A is Aᵀ·x with the multiplication's arguments swapped,
//! so both become one [`Product`].

mod plan;
mod pull;
mod push;
mod sliced;

use plan::{Plan, Planner};

use super::semiring::Multiplication;
use super::times::{Call, Form};
use crate::cl::product::multiply;
use crate::closure::{Closure, Presence};
use crate::device::{Buffer, Context, Status};
use crate::primitive::{Cells, Entries, Filter, Output, Slots, Spare, Sum, Target, Values, dwarfs};
use crate::storage::{Matrix, Vector, span};
use crate::{Element, Result, Semiring, op};

/// `y[i] = Σⱼ multiply(a[i,j], x[j])` wherever `filter` allows `i`.
pub(super) struct Product<'a> {
    operation: &'static str,
    a: Matrix,
    x: Vector,
    /// A `Multiplication`, whose last index is 0.
    multiply: Closure,
    sum: Sum<'a>,
    /// `None` if every position is allowed.
    filter: Option<Filter>,
    /// How many entries of `a` meet a present entry of `x`, if the caller knows.
    pub products: Option<u32>,
}

/// A result that has not been waited for. Cell `k` is its entry `labels[k]`, or else `k`.
/// Only absent cells repeat a label.
pub(super) struct Sums<'a> {
    pub output: Output<'a>,
    pub labels: Option<Buffer<u32>>,
    /// Whether only the first cells are in use: as many as the status counts.
    pub is_list: bool,
}

impl<'a> Sums<'a> {
    fn new(output: Output<'a>, labels: Option<Buffer<u32>>) -> Self {
        Self { output, labels, is_list: false }
    }

    /// As many of the entries in `room` as `status` is to count.
    fn listed(room: Entries, status: Status<'a>) -> Self {
        let output = Output::pending(Cells::full(room.count, room.values), status);
        Self { output, labels: Some(room.indices), is_list: true }
    }

    fn of(ctx: &'a Context, entries: Entries) -> Self {
        let cells = Cells::full(entries.count, entries.values);
        Self::new(Output::done(ctx, cells), Some(entries.indices))
    }
}

impl<'a> Product<'a> {
    /// For a call that has been checked.
    pub fn new<L: Element, R: Element, O: Element>(
        call: &Call,
        semiring: &'a Semiring<L, R, O>,
    ) -> Result<Self> {
        let multiply = &semiring.multiply;
        let (a, x, multiply) = match call.form {
            Form::VectorMatrix => {
                let swapped: Multiplication<R, L, O> = op!(|a, x, j, k, i| multiply(x, a, i, k, j));
                (call.right.t(), &call.left, swapped.closure().clone())
            }
            _ => (call.left.clone(), &call.right, multiply.closure().clone()),
        };
        let filter = (call.mask.as_ref())
            .map(|(mask, negated)| Filter::of_vector(mask.store.slots(), *negated))
            .filter(|filter| filter.allowed(a.shape().0) < a.shape().0);
        let (operation, x, sum) = (call.operation, x.flatten()?, semiring.untyped_sum());
        Ok(Self { operation, a, x, multiply, sum, filter, products: None })
    }

    pub fn run(&self, target: &mut Target) -> Result<Vector> {
        let _span = span(self.operation, &[&self.a, &self.x]);
        let Sums { output, labels, .. } = self.sums(target, true)?;
        Vector::labelled(self.ctx(), self.len(), output.wait()?, labels)
    }

    /// Launches the product, and leaves the wait to the caller, who may queue more before it.
    pub fn start(&self) -> Result<Sums<'_>> {
        let _span = span(self.operation, &[&self.a, &self.x]);
        self.sums(&mut Target::default(), false)
    }

    /// If it `may_wait` for its count, it may guess how much room the result needs.
    fn sums(&self, target: &mut Target, may_wait: bool) -> Result<Sums<'_>> {
        let planner = Planner {
            machine: self.ctx().machine(),
            a: self.a.sizes(),
            x_count: self.x.count(),
            products: self.products,
            allowed: self.allowed(),
            chooses_rows: self.chosen_rows().is_some(),
            sum: self.sum,
        };
        let may_push = self.may_push();
        if planner.allowed == 0 || planner.a.count == 0 || (may_push && planner.x_count == 0) {
            return self.nothing();
        }
        let plan =
            if may_push { self.a.with_regret(|regret| planner.plan(regret)) } else { Plan::Pull };
        let push = || self.push(planner.expected_products());
        match plan {
            Plan::Pull => self.pull(target),
            Plan::Accumulate { workers } => push()?.accumulate(workers, may_wait),
            Plan::Mark => push()?.mark(),
            Plan::Sort => {
                // What the push holds is gone before a pull begins.
                let sorted = push()?.sort(may_wait)?;
                sorted.map_or_else(|| self.pull(target), Ok)
            }
        }
    }

    fn ctx(&self) -> &Context {
        self.a.ctx()
    }

    /// The length of the result.
    fn len(&self) -> u32 {
        self.a.shape().0
    }

    fn allowed(&self) -> u32 {
        self.filter.as_ref().map_or(self.len(), |filter| filter.allowed(self.len()))
    }

    fn unit(&self, a: &Slots) -> multiply::Unit<'_> {
        let (a_form, a, multiply) = (a.form(), a.stored_type(), &self.multiply);
        let a_is_read = a.is_some() && multiply.reads(0);
        multiply::Unit { a, x: self.x.slots.stored_type(), a_form, a_is_read, multiply }
    }

    fn nothing(&self) -> Result<Sums<'_>> {
        Ok(Sums::of(self.ctx(), Entries::empty(self.ctx(), self.sum.ty)?))
    }

    /// A push never visits the columns where `x` is absent, and may rule a product out by
    /// passing `x` as absent.
    fn may_push(&self) -> bool {
        let without_x = self.multiply.outcome(&[true, false]);
        let meets_absent_x = !self.x.is_full() || self.filter.is_some();
        !meets_absent_x || (without_x.presence == Presence::Never && !without_x.can_fail)
    }

    /// The mask's entries, if they are so few that a pull should visit those rows alone.
    fn chosen_rows(&self) -> Option<&Entries> {
        let filter = self.filter.as_ref().filter(|filter| !filter.negated)?;
        match &filter.stored {
            Slots::Sparse(rows) if rows.count < self.len() / 16 => Some(rows),
            _ => None,
        }
    }

    /// The filter, in dense form if that is in proportion to the `tests` that it will serve.
    fn filter_for(&self, tests: u64) -> Result<Filter> {
        let mut filter = self.filter.clone().unwrap_or(Filter::EVERYWHERE);
        let held = self.a.sizes().held;
        if let Slots::Sparse(mask) = &filter.stored
            && !dwarfs(self.len(), (8 * tests).min(u64::from(held) + u64::from(mask.count)))
        {
            let mask = mask.with_values(Values::PATTERN);
            filter.stored = Slots::Dense(mask.spread(self.ctx(), self.len(), Spare::default())?);
        }
        Ok(filter)
    }
}
