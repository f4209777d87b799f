//! What an element-wise closure makes of each mix of present and absent operands, and so which
//! positions an operation must visit.

use crate::cl::map::{combiner, when_absent};
use crate::closure::{Closure, Outcome, Presence};
use crate::device::Context;
use crate::element::Type;
use crate::primitive::Slots;
use crate::storage::Matrix;
use crate::{Element, Error, Op, Result};

/// A closure from two options to one.
#[derive(Clone)]
pub(super) struct Combiner {
    pub f: Closure,
    pub left: Type,
    pub right: Type,
    pub out: Type,
}

/// Which kinds of position a result has to take in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cases {
    pub neither: bool,
    pub left_only: bool,
    pub right_only: bool,
    pub both: bool,
}

impl Cases {
    pub const ALL: Self = Self { neither: true, left_only: true, right_only: true, both: true };

    /// The kinds that may occur in operands of one shape, going by their counts and arrays.
    pub fn possible(left: &Matrix, right: &Matrix) -> Self {
        let positions = left.positions();
        let (in_left, in_right) = (u64::from(left.count()), u64::from(right.count()));
        let differ = !left.shares_positions(right);
        Self {
            neither: in_left < positions && in_right < positions,
            left_only: differ && in_left > 0 && in_right < positions,
            right_only: differ && in_right > 0 && in_left < positions,
            both: in_left > 0 && in_right > 0,
        }
    }

    /// Those of these kinds for which `test(left is present, right is present)` holds.
    pub fn filter(self, test: impl Fn(bool, bool) -> bool) -> Self {
        Self {
            neither: self.neither && test(false, false),
            left_only: self.left_only && test(true, false),
            right_only: self.right_only && test(false, true),
            both: self.both && test(true, true),
        }
    }

    pub fn has(self, left: bool, right: bool) -> bool {
        self.filter(|l, r| (l, r) == (left, right)).any()
    }

    pub fn any(self) -> bool {
        self.neither || self.left_only || self.right_only || self.both
    }
}

impl Combiner {
    pub fn new<A: Element, B: Element, C: Element>(
        f: &Op<(Option<A>, Option<B>), Option<C>>,
    ) -> Self {
        Self { f: f.closure().clone(), left: A::TYPE, right: B::TYPE, out: C::TYPE }
    }

    pub fn outcome(&self, has_left: bool, has_right: bool) -> Outcome {
        self.f.outcome(&[has_left, has_right])
    }

    /// Whether some position of these kinds can have an absent result.
    pub fn drops(&self, cases: Cases) -> bool {
        let may_drop = |left, right| self.outcome(left, right).presence != Presence::Always;
        cases.filter(may_drop).any()
    }

    pub fn unit(&self, left: &Slots, right: &Slots) -> combiner::Unit<'_> {
        let (left, right) = (left.stored_type(), right.stored_type());
        combiner::Unit { left, right, out: self.out, f: &self.f }
    }

    /// Those of these kinds of position that can give an entry or an error.
    pub fn that_matter(&self, cases: Cases) -> Cases {
        cases.filter(|left, right| {
            let outcome = self.outcome(left, right);
            outcome.presence != Presence::Never || outcome.can_fail
        })
    }

    /// Whether every entry that these kinds of position give has the value of one operand:
    /// 0 for the left, or 1 for the right.
    pub fn selects(&self, cases: Cases, operand: usize) -> bool {
        let computes = |left, right| {
            let outcome = self.outcome(left, right);
            outcome.presence != Presence::Never && outcome.selects != Some(operand)
        };
        self.out == [self.left, self.right][operand] && !cases.filter(computes).any()
    }

    /// The kinds of position that an element-wise operation has to visit.
    pub fn cases_to_visit(&self, left: &Matrix, right: &Matrix) -> Result<Cases> {
        let mut cases = self.that_matter(Cases::possible(left, right));
        let when_absent = self.outcome(false, false);
        let is_known = when_absent.presence == Presence::Always && !when_absent.can_fail;
        // Between dense operands every position is visited anyway.
        if cases.neither && !is_known && !(left.is_dense() && right.is_dense()) {
            let covered = u64::from(left.count()) + u64::from(right.count());
            let surely_occurs = left.shares_positions(right) || covered < left.positions();
            cases.neither = match self.fills(left.ctx()) {
                // The entries could cover every position, so only a visit to each can tell.
                Err(Error::Closure { .. } | Error::Overflow { .. }) if !surely_occurs => true,
                fills => fills?,
            };
        }
        Ok(cases)
    }

    /// Whether `f(None, None)` is present, where captured values decide that.
    fn fills(&self, ctx: &Context) -> Result<bool> {
        let (left, right) = (Some(self.left), Some(self.right));
        let combiner = combiner::Unit { left, right, out: self.out, f: &self.f };
        let (program, status) = (when_absent::Unit { combiner }.build(ctx)?, ctx.status(true)?);
        program.launch(1, when_absent::WhenAbsent { status: &status })?;
        Ok(status.count()? > 0)
    }
}
