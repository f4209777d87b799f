//! Element-wise operations: `C[i,j] = f(A[i,j], B[i,j])`, with a vector as a matrix of one line.
//!
//! Presence analysis tells which positions can give an entry, and so which walk to take: the
//! [`entries`] of one operand, a [`merge`] of both, or all [`cells`].

mod cells;
mod diagonal;
mod entries;
mod indexed;
mod matrix;
mod merge;
mod vector;

use tracing::span::EnteredSpan;

use super::presence::{Cases, Combiner};
use crate::closure::Closure;
use crate::device::{ClFile, Schedule, cl_file};
use crate::element::Type;
use crate::primitive::Spare;
use crate::storage::{Matrix, span};
use crate::{AtLeastOne, Element, Error, Op, Result, op};

static WINDOW: ClFile = cl_file!("window.cl");

/// A search for each of one operand's entries beats a merge with this many times as many.
const SEARCH_RATIO: u32 = 8;

struct Map2 {
    left: Matrix,
    right: Matrix,
    combiner: Combiner,
    _span: EnteredSpan,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
}

impl Map2 {
    fn new<A: Element, B: Element, C: Element>(
        operation: &'static str,
        left: Matrix,
        right: Matrix,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
    ) -> Result<Self> {
        ensure_alike(operation, &left, &right)?;
        Ok(Self {
            _span: span(operation, &[&left, &right]),
            left,
            right,
            combiner: Combiner::new(f),
        })
    }

    /// One operand is two that always agree.
    fn unary<A: Element, B: Element>(operand: Matrix, f: &Op<(Option<A>,), Option<B>>) -> Self {
        Self {
            _span: span("map", &[&operand]),
            left: operand.clone(),
            right: operand,
            combiner: Combiner::new(&op!(|value, _: Option<A>| f(value))),
        }
    }

    /// The result, in the `spare` arrays of a target where that is safe.
    fn run(&self, spare: Spare) -> Result<Matrix> {
        self.left.ctx().ensure_supports(self.combiner.out)?;
        let wanted = self.combiner.cases_to_visit(&self.left, &self.right)?;
        let is_sparse = !(wanted.neither || self.left.is_dense() || self.right.is_dense());
        match self.driver(wanted) {
            Some(driver) if !(is_sparse && self.merges_faster(driver)) => {
                self.at_entries(driver, spare)
            }
            _ if is_sparse => self.merge(wanted),
            _ => self.at_cells(spare),
        }
    }

    /// The result, given the spare arrays of the left operand, which it replaces.
    /// A dense one stays dense.
    fn replace_left(&self, spare: Spare) -> Result<Matrix> {
        if !self.left.is_dense() {
            self.run(spare)
        } else if self.can_update(&spare)? {
            self.update()
        } else {
            self.at_cells(spare)
        }
    }

    /// The smaller of the sparse operands whose entries cover the `wanted` positions.
    fn driver(&self, wanted: Cases) -> Option<Side> {
        let covers = [
            (Side::Left, !wanted.right_only, &self.left),
            (Side::Right, !wanted.left_only, &self.right),
        ];
        (covers.into_iter())
            .filter(|(_, covers, operand)| *covers && !wanted.neither && !operand.is_dense())
            .min_by_key(|(_, _, operand)| operand.count())
            .map(|(side, ..)| side)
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

    /// Whether to merge two sparse operands although one of them could drive.
    fn merges_faster(&self, side: Side) -> bool {
        let (driver, other) = self.operands(side);
        driver.ctx().schedule() == Schedule::Cpu
            && !driver.shares_positions(other)
            && self.combiner.drops(self.cases_at(side))
            && other.count() / SEARCH_RATIO < driver.count()
    }
}

impl Matrix {
    /// `map2` with its types as data. The shapes agree, and `f` gives an optional `out`.
    pub fn map2(&self, other: &Self, f: Closure, out: Type) -> Result<Self> {
        let (left, right) = (self.element(), other.element());
        let map = Map2 {
            _span: span("map2", &[self, other]),
            left: self.clone(),
            right: other.clone(),
            combiner: Combiner {
                f,
                left,
                right,
                out,
            },
        };
        map.run(Spare::default())
    }
}

pub(super) fn ensure_alike(operation: &'static str, left: &Matrix, right: &Matrix) -> Result<()> {
    left.ctx().ensure_same(right.ctx(), operation)?;
    if left.shape() == right.shape() {
        return Ok(());
    }
    let widen = |(rows, columns): (u32, u32)| (rows as usize, columns as usize);
    Err(Error::ShapeMismatch {
        operation,
        expected: "operands of one shape",
        left: widen(left.shape()),
        right: widen(right.shape()),
    })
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
