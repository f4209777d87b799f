//! Folds over cells that a closure computes, and that are never stored.

use super::by_line::finish_lines;
use super::fold::Fold;
use super::plan::{LONG_LINE, Plan};
use super::whole::{fold_line, fold_whole};
use crate::cl::aggregate::computed_terms::{self as cl, Direction};
use crate::cl::aggregate::fold_grid::Grid;
use crate::closure::{Closure, Presence};
use crate::element::Type;
use crate::primitive::{LineSums, Outline, Segments, Terms};
use crate::storage::{Matrix, Order, Traced, Vector, cell_count};
use crate::{Context, Element, Result};

/// What an aggregate runs over: a matrix, or a view. A view is computed only once an aggregate is
/// asked for, and reports its errors then.
pub(crate) trait Operand: Traced + Send + Sync {
    fn extents(&self) -> (u32, u32);
    fn context(&self) -> Result<Context>;
    /// The matrix, if it is one.
    fn stored(&self) -> Option<&Matrix>;
    /// The form that is cheapest to fold.
    fn prepare(&self) -> Result<Prepared>;
    /// For an aggregate that is not a fold.
    fn to_matrix(&self) -> Result<Matrix>;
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

impl Operand for Matrix {
    fn extents(&self) -> (u32, u32) {
        self.shape()
    }

    fn context(&self) -> Result<Context> {
        Ok(self.ctx().clone())
    }

    fn stored(&self) -> Option<&Self> {
        Some(self)
    }

    fn prepare(&self) -> Result<Prepared> {
        Ok(Prepared::Stored(self.clone()))
    }

    fn to_matrix(&self) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Computed {
    fn terms<'a>(&'a self, fold: &'a Fold, direction: Direction, steps: (u32, u32)) -> Terms<'a> {
        let are_total = self.element.outcome(&[]).presence == Presence::Always;
        let unit = cl::Unit { direction, term: self.ty, element: &self.element, lift: &fold.lift };
        let [width, line_step, place_step] =
            [self.order.arrange(self.shape).1, steps.0, steps.1].map(u64::from);
        Terms::new(unit.recipe(), cl::Terms { width, line_step, place_step }, are_total)
    }

    /// The merged state of each row or column. A cell's index is its place in that, unless
    /// `steps` say what a row and a column add to it.
    pub fn states(&self, order: Order, fold: &Fold, steps: Option<(u32, u32)>) -> Result<Vector> {
        let (ctx, cells) = (&self.ctx, cell_count(self.shape)?);
        let (lines, height) = order.arrange(self.shape);
        let direction = match order == self.order {
            _ if self.is_one_line && steps.is_none() => Direction::Flat,
            true => Direction::Along,
            false => Direction::Across,
        };
        let steps = self.order.arrange(steps.unwrap_or(order.arrange((0, 1))));
        let terms = self.terms(fold, direction, steps);
        let plan = Plan::dense(ctx.machine(), self.shape, (self.order, order), fold.in_order);
        let sums = if let Plan::Grid(grid) = plan {
            grid.sum_and_count(ctx, fold, (terms, fold.append()))?
        } else {
            let segments = Segments::All(&Outline::even(ctx, lines, height)?);
            LineSums { segments, entries: cells.into(), terms, sum: fold.sum() }.run(ctx)?
        };
        Ok(Vector::dense(ctx, sums))
    }

    /// In one stage if the cells are one line in a suitable order, and otherwise line by line.
    pub fn fold_whole<R: Element>(&self, fold: &Fold, fills: bool) -> Result<Option<R>> {
        let (rows, columns) = self.shape;
        let is_row_after_row = self.order == Order::Rows || rows == 1 || columns == 1;
        if self.is_one_line && (is_row_after_row || !(fold.reads_index || fold.in_order)) {
            let terms = (self.terms(fold, Direction::Flat, (0, 0)), fold.append());
            let cells = cell_count(self.shape)?;
            if terms.0.are_total {
                return fold_line(&self.ctx, cells, fold, terms);
            }
            let state = Grid::line(cells).sum_and_count(&self.ctx, fold, terms)?;
            let result = finish_lines(Vector::dense(&self.ctx, state), fold, fills)?;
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
