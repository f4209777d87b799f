//! Element-wise operations: `C[i,j] = f(A[i,j], B[i,j])`, with a vector as a matrix of one line.
//!
//! Presence analysis tells which positions can give an entry, and so the [`plan`]: to visit
//! the [`entries`] of one operand, a [`merge`] of both, or all [`cells`].

mod cells;
mod diagonal;
mod entries;
mod indexed;
mod matrix;
mod merge;
mod plan;
mod vector;

pub(crate) use cells::{Given, map_cells};
use plan::{Plan, Side};
use tracing::span::EnteredSpan;

use super::presence::{Cases, Combiner};
use crate::closure::{Closure, Presence};
use crate::element::Type;
use crate::primitive::Spare;
use crate::storage::{Matrix, Symmetry, span, widen_shape};
use crate::{AtLeastOne, Element, Error, Op, Result, op};

struct Map2 {
    left: Matrix,
    right: Matrix,
    combiner: Combiner,
    _span: EnteredSpan,
}

impl Map2 {
    fn new<A: Element, B: Element, C: Element>(
        operation: &'static str,
        left: Matrix,
        right: Matrix,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
    ) -> Result<Self> {
        ensure_alike(operation, &left, &right)?;
        let _span = span(operation, &[&left, &right]);
        Ok(Self { left, right, combiner: Combiner::new(f), _span })
    }

    /// One operand is two that always agree.
    fn unary<A: Element, B: Element>(operand: Matrix, f: &Op<(Option<A>,), Option<B>>) -> Self {
        let _span = span("map", &[&operand]);
        let combiner = Combiner::new(&op!(|value, _: Option<A>| f(value)));
        Self { left: operand.clone(), right: operand, combiner, _span }
    }

    /// The result, in the `spare` arrays of a target where that is safe.
    fn run(&self, spare: Spare) -> Result<Matrix> {
        self.left.ctx().ensure_supports(self.combiner.out)?;
        let spare = spare.unless(self.takes_waves());
        let wanted = self.combiner.cases_to_visit(&self.left, &self.right)?;
        let sifts = |side| {
            !self.left.shares_positions(&self.right) && self.combiner.drops(self.cases_at(side))
        };
        let sizes = [self.left.sizes(), self.right.sizes()];
        let result = match Plan::new(sizes, wanted, sifts) {
            Plan::Entries(driver) => self.at_entries(driver, spare),
            Plan::Merge => self.merge(wanted),
            Plan::Cells => self.at_cells(spare),
        };
        result.inspect(|result| result.remember(self.symmetry()))
    }

    fn takes_waves(&self) -> bool {
        self.left.ctx().machine().splits_calls(self.combiner.f.loops())
    }

    /// What the result is sure to have, as A ∪ Aᵀ has symmetric positions.
    fn symmetry(&self) -> Symmetry {
        let Self { left, right, combiner, .. } = self;
        let of_both = left.store.symmetry().min(right.store.symmetry());
        let presence = |left, right| combiner.outcome(left, right).presence;
        let is_decided = || !Cases::ALL.filter(|l, r| presence(l, r) == Presence::Maybe).any();
        let are_mirrored = left.order != right.order && left.shares_structure(right);
        match of_both {
            Symmetry::Values => of_both,
            Symmetry::Positions if is_decided() => of_both,
            _ if are_mirrored && is_decided() && presence(true, false) == presence(false, true) => {
                Symmetry::Positions
            }
            _ => Symmetry::Unknown,
        }
    }

    /// The result, given the spare arrays of the left operand, which it replaces.
    /// A dense one stays dense.
    fn replace_left(&self, spare: Spare) -> Result<Matrix> {
        let spare = spare.unless(self.takes_waves());
        if !self.left.is_dense() {
            self.run(spare)
        } else if self.can_update(&spare)? {
            self.update()
        } else {
            self.at_cells(spare)
        }
    }

    /// The operand on this side, then the other.
    fn operands(&self, side: Side) -> (&Matrix, &Matrix) {
        match side {
            Side::Left => (&self.left, &self.right),
            Side::Right => (&self.right, &self.left),
        }
    }

    /// The kinds of position that occur at the entries of one operand.
    fn cases_at(&self, side: Side) -> Cases {
        Cases::possible(&self.left, &self.right).filter(|left, right| match side {
            Side::Left => left,
            Side::Right => right,
        })
    }
}

impl Matrix {
    /// `map2` with its types as data. The shapes agree, and `f` gives an optional `out`.
    pub fn map2(&self, other: &Self, f: Closure, out: Type) -> Result<Self> {
        let _span = span("map2", &[self, other]);
        let combiner = Combiner { f, left: self.element(), right: other.element(), out };
        Map2 { left: self.clone(), right: other.clone(), combiner, _span }.run(Spare::default())
    }
}

pub(crate) fn ensure_alike(operation: &'static str, left: &Matrix, right: &Matrix) -> Result<()> {
    left.ctx().ensure_same(right.ctx(), operation)?;
    if left.shape() == right.shape() {
        return Ok(());
    }
    let (left, right) = (widen_shape(left.shape()), widen_shape(right.shape()));
    Err(Error::ShapeMismatch { operation, expected: "operands of one shape", left, right })
}

fn over_options<A: Element, B: Element, C: Element>(
    f: &Op<(AtLeastOne<A, B>,), Option<C>>,
) -> Op<(Option<A>, Option<B>), Option<C>> {
    op!(|left: Option<A>, right: Option<B>| match (left, right) {
        (Some(left), Some(right)) => f(AtLeastOne::Both(left, right)),
        (Some(left), None) => f(AtLeastOne::Left(left)),
        (None, Some(right)) => f(AtLeastOne::Right(right)),
        (None, None) => None,
    })
}
