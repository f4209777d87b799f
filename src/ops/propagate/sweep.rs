//! Sweeps through levels that are known: each vertex gathers from those of earlier levels, once.
//! This is the level scheduling of a triangular solve, for each row of a matrix.

use super::plan::SweepPlan;
use super::{ensure_alike, ensure_graph_fits};
use crate::cl::propagate::levels::{self, SortLevels, Sorted};
use crate::cl::propagate::sweep::{self as cl, Sweep, SweepLevels};
use crate::device::Buffer;
use crate::ops::semiring::Operands;
use crate::primitive::{Cells, Values};
use crate::storage::{Body, Matrix, Order, span};
use crate::{ClMatrix, Element, Error, Op, Result, Semiring, op};

/// From the level, the entry of `x` and the sum to the result.
type Finish<X, C, Y> = Op<(u32, Option<X>, Option<C>), Y>;

/// The vertices in the order of their levels, for each row of a matrix of levels such as
/// [`bfs_from_each`](crate::algorithm::bfs_from_each) gives. It takes 13 bytes for each position.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let diamond = [(0, 1, true), (0, 2, true), (1, 3, true), (2, 3, true)];
/// let graph = ClMatrix::from_triplets(&ctx, (4, 4), diamond)?;
/// let depths = sparsecl::algorithm::bfs_from_each(&graph, &[0])?;
/// let (levels, plus) = (sparsecl::Levels::new(&depths)?, Semiring::plus_first());
///
/// let paths = levels.ascend(&depths, &graph, &plus, &op!(|_, _, sum| sum.unwrap_or(1_u32)))?;
/// assert_eq!(paths.to_options()?, [1, 1, 1, 2].map(Some));
/// let onward = levels.descend(&depths, &graph.t(), &plus, &op!(|_, _, sum| sum.unwrap_or(1)))?;
/// assert_eq!(onward.to_options()?, [2, 1, 1, 1].map(Some));
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Levels {
    /// A dense pattern by rows, with the positions that have a level.
    positions: Matrix,
    /// The arrays of [`Sorted`].
    arrays: [Buffer<u32>; 4],
}

impl std::fmt::Debug for Levels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Levels").field("shape", &self.positions.shape()).finish_non_exhaustive()
    }
}

fn cells_by_rows(matrix: &Matrix) -> Result<Cells> {
    matrix.in_order(Order::Rows)?.flatten()?.to_cells()
}

impl Levels {
    /// Sorts each row. A level must be less than the number of columns, and an absent one leaves
    /// its vertex out.
    pub fn new(levels: &ClMatrix<u32>) -> Result<Self> {
        let _span = span("levels", &[levels]);
        let (ctx, shape @ (rows, _)) = (levels.context(), levels.erased().shape());
        let cells = cells_by_rows(&levels.erased())?;
        let (len, rows) = (u64::from(cells.len), if cells.len == 0 { 0 } else { rows });
        let [own, order, ends, depths] =
            [len, len, len + u64::from(rows), rows.into()].map(|len| ctx.allocate(len));
        let pattern = Body::Dense(Cells { values: Values::PATTERN, ..cells.clone() });
        let positions = Matrix::new(ctx, Order::Rows, shape, pattern);
        let sorted = Self { positions, arrays: [own?, order?, ends?, depths?] };
        if rows == 0 {
            return Ok(sorted);
        }
        let (given, status) = (&cells.values.to_array(ctx, cells.len)?, ctx.status(true)?);
        let (present, all) = (cells.present(), sorted.for_kernels());
        levels::Unit
            .build(ctx)?
            .launch(rows, SortLevels { present, given, all, status: &status })?;
        match status.count()? {
            0 => Ok(sorted),
            _ => Err(Error::invalid("levels", format!("one is not below {}", shape.1))),
        }
    }

    /// From the lowest level up, `y[s,j] = finish(level[s,j], x[s,j], Σ y[s,i] ⊗ a[i,j])`, over
    /// the `i` of lower levels in row `s`. The result is dense, and present wherever a level is.
    ///
    /// It reads the columns of `a`, and adds up each in order. See [`Levels`] for an example.
    pub fn ascend<X: Element, Y: Element, A: Element, C: Element>(
        &self,
        x: &ClMatrix<X>,
        a: &ClMatrix<A>,
        semiring: &Semiring<Y, A, C>,
        finish: &Op<(u32, Option<X>, Option<C>), Y>,
    ) -> Result<ClMatrix<Y>> {
        self.sweep(false, x, a, semiring, finish)
    }

    /// [`ascend`](Self::ascend) from the highest level down, over the `i` of higher levels.
    /// To go back along the edges that an ascent followed, give it `a.t()`.
    pub fn descend<X: Element, Y: Element, A: Element, C: Element>(
        &self,
        x: &ClMatrix<X>,
        a: &ClMatrix<A>,
        semiring: &Semiring<Y, A, C>,
        finish: &Op<(u32, Option<X>, Option<C>), Y>,
    ) -> Result<ClMatrix<Y>> {
        self.sweep(true, x, a, semiring, finish)
    }

    fn for_kernels(&self) -> Sorted<'_> {
        let [levels, order, ends, depths] = &self.arrays;
        Sorted { vertices: self.positions.shape().1, levels, order, ends, depths }
    }

    fn sweep<X: Element, Y: Element, A: Element, C: Element>(
        &self,
        descends: bool,
        x: &ClMatrix<X>,
        a: &ClMatrix<A>,
        semiring: &Semiring<Y, A, C>,
        finish: &Finish<X, C, Y>,
    ) -> Result<ClMatrix<Y>> {
        let operation = if descends { "descend" } else { "ascend" };
        let _span = span(operation, &[x, a]);
        let (x, a) = (&x.erased(), &a.erased());
        ensure_graph_fits(operation, &self.positions, a)?;
        ensure_alike(operation, &self.positions, x)?;
        let y = semiring.exactly(
            Operands { left: None, right: a.clone(), share: 1.0 },
            |semiring| self.launch(descends, x, a, semiring, finish),
            |(semiring, narrow)| {
                let finish = op!(|level, x, sum| finish(level, x, narrow(sum)));
                self.launch(descends, x, a, semiring, &finish)
            },
        );
        y.map(Matrix::typed)
    }

    fn launch<X: Element, Y: Element, A: Element, C: Element>(
        &self,
        descends: bool,
        x: &Matrix,
        a: &Matrix,
        semiring: &Semiring<Y, A, C>,
        finish: &Finish<X, C, Y>,
    ) -> Result<Matrix> {
        let (ctx, (rows, vertices), x) = (a.ctx(), x.shape(), &cells_by_rows(x)?);
        let y = Values::allocate(ctx, Y::TYPE, x.len)?;
        if x.len == 0 {
            return Ok(self.positions.with_values(y));
        }
        let columns = &a.to_compressed(Order::Columns)?.lines(Order::Columns)?;
        let multiply = &semiring.multiply;
        let along =
            op!(|row: u32, i: u32, j: u32, y: Y, a: A| multiply(Some(y), Some(a), row, i, j));
        let unit = cl::Unit {
            sum: semiring.untyped_sum().unit(),
            a: columns.slots.stored_type(),
            x: x.values.stored_type(),
            y: Y::TYPE,
            descends,
            multiply: along.closure(),
            finish: finish.closure(),
        };
        let SweepPlan { parts, narrow, budget } =
            SweepPlan::new(ctx.machine(), rows, vertices, columns.slots.len());
        let (program, mut before) = (unit.build(ctx)?, None);
        loop {
            let (after, status) = (ctx.allocate(rows)?, ctx.status(true)?);
            let kernel = SweepLevels {
                all_sorted: self.for_kernels(),
                all: Sweep { row: 0, first_cell: 0, columns, x, y: &y },
                parts,
                narrow,
                budget,
                before: before.as_ref(),
                after: &after,
                status: &status,
            };
            program.launch(rows * parts, kernel)?;
            if status.count()? == 0 {
                return Ok(self.positions.with_values(y));
            }
            before = Some(after);
        }
    }
}
