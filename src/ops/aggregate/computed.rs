//! Folds over cells that a closure computes, and that are never stored.

use std::sync::Arc;

use super::by_line::{LONG_LINE, finish_lines, fold_lines, suits_grid};
use super::fold::Fold;
use super::parts::Grid;
use super::whole::fold_whole;
use super::{Aggregate, Scope};
use crate::closure::{Closure, Presence};
use crate::device::{Arguments, ClFile, Source, cl_file};
use crate::element::Type;
use crate::primitive::{LineSums, Outline, Segments, Slots, Spare, Terms};
use crate::storage::{Matrix, Order, Traced, Vector, cell_count};
use crate::{Context, Element, Integer, Result, op};

static TERMS: ClFile = cl_file!("computed_terms.cl");

/// What an aggregate runs over.
#[derive(Clone)]
pub(crate) enum Operand {
    Stored(Matrix),
    Lazy(Arc<dyn Lazy>),
}

/// An operand that is computed only once an aggregate is asked for, and reports its errors then.
pub(crate) trait Lazy: Send + Sync {
    fn extents(&self) -> (u32, u32);
    fn context(&self) -> Result<Context>;
    /// The form that is cheapest to fold.
    fn prepare(&self) -> Result<Prepared>;
    fn store(&self) -> Result<Matrix>;
}

pub(crate) enum Prepared {
    Stored(Matrix),
    Computed(Computed),
}

/// A dense matrix that has positions, as a function of them.
pub(crate) struct Computed {
    pub ctx: Context,
    pub shape: (u32, u32),
    pub order: Order,
    pub ty: Type,
    /// From a line and a place in it, as `u64`s, to the optional element.
    pub element: Closure,
    /// Whether the places of line 0 run on through all the lines.
    pub is_one_line: bool,
}

/// `cl/computed_terms.cl` has the same numbers.
#[derive(Clone, Copy)]
enum Walk {
    Along,
    Across,
    Flat,
}

/// A view has no count of entries yet, so its positions stand in.
impl Traced for Operand {
    fn size(&self) -> ((usize, usize), usize) {
        if let Self::Stored(matrix) = self {
            return matrix.size();
        }
        let (rows, columns) = (self.shape().0 as usize, self.shape().1 as usize);
        ((rows, columns), rows.saturating_mul(columns))
    }
}

impl Operand {
    pub(super) fn shape(&self) -> (u32, u32) {
        match self {
            Self::Stored(matrix) => matrix.shape(),
            Self::Lazy(lazy) => lazy.extents(),
        }
    }

    pub(super) fn context(&self) -> Result<Context> {
        match self {
            Self::Stored(matrix) => Ok(matrix.ctx().clone()),
            Self::Lazy(lazy) => lazy.context(),
        }
    }

    /// Whether some position may be absent.
    pub(super) fn has_gaps(&self) -> bool {
        match self {
            Self::Stored(matrix) => u64::from(matrix.count()) < matrix.positions(),
            Self::Lazy(lazy) => !matches!(lazy.extents(), (0, _) | (_, 0)),
        }
    }

    /// For an aggregate that is not a fold.
    pub(super) fn stored(&self) -> Result<Matrix> {
        match self {
            Self::Stored(matrix) => Ok(matrix.clone()),
            Self::Lazy(lazy) => lazy.store(),
        }
    }

    fn prepare(&self) -> Result<Prepared> {
        match self {
            Self::Stored(matrix) => Ok(Prepared::Stored(matrix.clone())),
            Self::Lazy(lazy) => lazy.prepare(),
        }
    }

    pub(super) fn fold_lines(&self, order: Order, fold: &Fold, fills: bool) -> Result<Vector> {
        match self.prepare()? {
            Prepared::Stored(matrix) => fold_lines(&matrix, order, fold, fills),
            Prepared::Computed(cells) => {
                let states = cells.states(order, fold, None)?;
                finish_lines(&cells.ctx, states.len, &states.slots, fold, fills)
            }
        }
    }

    pub(super) fn fold_whole<R: Element>(&self, fold: &Fold, fills: bool) -> Result<Option<R>> {
        match self.prepare()? {
            Prepared::Stored(matrix) => fold_whole(&matrix, fold, fills),
            Prepared::Computed(cells) => cells.fold_whole(fold, fills),
        }
    }
}

impl<T: Element, S: Scope> Aggregate<T, S> {
    /// `count`, for an operand that does not know its entries.
    pub(super) fn count_by_folding<I: Integer>(&self) -> Result<S::Of<I>> {
        let least = if self.has_zeros() { self.length() } else { 0 };
        let finish = op!(|count: Option<I>| count.unwrap_or(I::zero()).max(least.cast::<I>()));
        self.run(&Fold::new(&op!(|_: T| I::one()), &op!(|p, q| p + q)).finishing(&finish))
    }
}

impl Computed {
    fn terms<'a>(&'a self, fold: &'a Fold, walk: Walk, steps: (u32, u32)) -> Terms<'a> {
        let are_total = self.element.outcome(&[]).presence == Presence::Always;
        let source = Source::new(&TERMS)
            .define("WALK", walk as u32)
            .define("HAS_GAPS", !are_total)
            .element("Term", self.ty)
            .closure("element", &self.element)
            .closure("lift", &fold.lift);
        let width = self.order.arrange(self.shape).1;
        Terms {
            source,
            arguments: Arguments::of((u64::from(width), u64::from(steps.0), u64::from(steps.1))),
            are_total,
        }
    }

    /// The merged state of each row or column. A cell's index is its place in that, unless
    /// `steps` say what a row and a column add to it.
    fn states(&self, order: Order, fold: &Fold, steps: Option<(u32, u32)>) -> Result<Vector> {
        let (ctx, cells) = (&self.ctx, cell_count(self.shape)?);
        let (lines, height) = order.arrange(self.shape);
        let walk = match order == self.order {
            _ if self.is_one_line && steps.is_none() => Walk::Flat,
            true => Walk::Along,
            false => Walk::Across,
        };
        let steps = self.order.arrange(steps.unwrap_or(order.arrange((0, 1))));
        let sums = if order != self.order || suits_grid(ctx, height, fold) {
            let (slabs, width) = if order == self.order {
                (lines, 1)
            } else {
                (1, lines)
            };
            let grid = Grid {
                slabs,
                height,
                width,
            };
            grid.sum_and_count(ctx, fold, (self.terms(fold, walk, steps), fold.append()))?
        } else {
            let outline = Outline::even(ctx, lines, height)?;
            let sums = LineSums {
                segments: Segments::All(&outline),
                entries: cells.into(),
                terms: self.terms(fold, walk, steps),
                sum: fold.sum(),
            };
            sums.run(ctx, Spare::default())?
        };
        Ok(Vector::dense(ctx, sums))
    }

    /// In one stage if the cells are one line in a suitable order, and otherwise line by line.
    fn fold_whole<R: Element>(&self, fold: &Fold, fills: bool) -> Result<Option<R>> {
        let (rows, columns) = self.shape;
        let is_row_after_row = self.order == Order::Rows || rows == 1 || columns == 1;
        if self.is_one_line && (is_row_after_row || !(fold.reads_index || fold.in_order)) {
            let terms = (self.terms(fold, Walk::Flat, (0, 0)), fold.append());
            let state =
                Grid::line(cell_count(self.shape)?).sum_and_count(&self.ctx, fold, terms)?;
            let result = finish_lines(&self.ctx, 1, &Slots::Dense(state), fold, fills)?;
            return Ok(result.typed().to_options()?.pop().flatten());
        }
        let order = match self.order.arrange(self.shape) {
            _ if fold.in_order && columns > 1 => Order::Rows,
            (height, width) if width < LONG_LINE.min(height) => self.order.flipped(),
            _ => self.order,
        };
        let states = self.states(order, fold, Some((columns, 1)))?;
        fold_whole(&Matrix::column(states), &fold.of_states(), fills)
    }
}
