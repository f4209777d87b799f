//! The choice of a plan. It rests on the operands and the context's settings alone, so that a sum
//! is grouped alike on every call.

use std::sync::Arc;

use super::factors::Factors;
use crate::Result;
use crate::closure::{Closure, Presence};
use crate::device::{ClFile, Context, Schedule, Source, cl_file};
use crate::primitive::{Slots, Sum, dwarfs};
use crate::storage::{Matrix, Order};

pub(super) static SHARED: ClFile = cl_file!("spgemm.cl");

// Costs, in units of one product added to an accumulator.
const SORTED_PRODUCT: f64 = 12.0;
const SURVEYED_ENTRY: f64 = 4.0;
const TRANSPOSED_ENTRY: f64 = 4.0;
const DOT_PRODUCT: f64 = 24.0;
const SEARCHED_ENTRY: f64 = 8.0;
const CLEARED_COLUMN: f64 = 1.0 / 8.0;
const SORT_LAUNCHES: f64 = 200_000.0;

/// `C = A·B`, with no entry where the mask, `negated` or not, rules one out.
pub(super) struct Product<'a> {
    pub a: Matrix,
    pub b: Matrix,
    pub mask: Option<Matrix>,
    /// Also set if there is no mask, which rules nothing out.
    pub negated: bool,
    /// A `Multiplication`, which is absent if either side is.
    pub multiply: &'a Closure,
    pub sum: Sum<'a>,
}

/// Dense storage with few entries is better made sparse.
pub(super) fn is_worth_dense(matrix: &Matrix) -> bool {
    matrix.is_dense() && 8 * u64::from(matrix.count()) >= matrix.positions()
}

/// The order that puts a lone dense operand on the right, or one that meets little of the other
/// on the left, since all of the left operand is walked; or else the one that transposes least.
pub(super) fn best_order(a: &Matrix, b: &Matrix, mask: Option<&Matrix>) -> Order {
    let transposed = |order| -> u64 {
        let operands = [a, b].into_iter().chain(mask);
        let crossing = operands.filter(|matrix| matrix.order != order);
        crossing.map(|matrix| u64::from(matrix.count())).sum()
    };
    let meets_little =
        |own: &Matrix, other: &Matrix| own.count() < a.shape().1.min(other.count()) / 16;
    match (is_worth_dense(a), is_worth_dense(b)) {
        (false, true) => Order::Rows,
        (true, false) => Order::Columns,
        _ if meets_little(a, b) => Order::Rows,
        _ if meets_little(b, a) => Order::Columns,
        _ if transposed(Order::Columns) < transposed(Order::Rows) => Order::Columns,
        _ => Order::Rows,
    }
}

/// The mean length of the lines that have entries, or a guess at it if they are not stored.
fn mean_length(matrix: &Matrix, order: Order) -> Result<f64> {
    let occupied = if order == matrix.order {
        matrix.lines(order)?.outline.profile(matrix.ctx())?.occupied
    } else {
        matrix.store.width.min(matrix.count())
    };
    Ok(f64::from(matrix.count()) / f64::from(occupied))
}

impl<'a> Product<'a> {
    pub fn new(
        a: Matrix,
        b: Matrix,
        mask: Option<(Matrix, bool)>,
        multiply: &'a Closure,
        sum: Sum<'a>,
    ) -> Self {
        let rules_out = |(mask, negated): &(Matrix, bool)| match negated {
            true => mask.count() > 0,
            false => u64::from(mask.count()) < mask.positions(),
        };
        let mask = mask.filter(rules_out);
        Self {
            a,
            b,
            negated: mask.as_ref().is_none_or(|mask| mask.1),
            mask: mask.map(|mask| mask.0),
            multiply,
            sum,
        }
    }

    pub fn ctx(&self) -> &Context {
        self.a.ctx()
    }

    pub fn shape(&self) -> (u32, u32) {
        (self.a.shape().0, self.b.shape().1)
    }

    /// The mask, if it lists the positions to keep.
    pub fn wanted(&self) -> Option<&Matrix> {
        self.mask.as_ref().filter(|_| !self.negated)
    }

    /// Whether a position that has a pair of entries can still be absent.
    pub fn drops(&self) -> bool {
        !self.sum.never_drops() || self.multiply.outcome(&[true, true]).presence != Presence::Always
    }

    /// The start of every program: the types `A` and `B`, their forms, and `multiply`.
    pub fn source(&self, a: &Slots, b: &Slots) -> Source<'_> {
        let source = b
            .values()
            .declare("B", a.values().declare("A", Source::new(&SHARED)));
        let source = source.define("A_FORM", a.form()).define("B_FORM", b.form());
        source.closure("multiply", self.multiply)
    }

    /// The temporary memory to plan on.
    pub fn allowance(&self) -> u64 {
        self.ctx().scratch_allowance(self.operand_bytes())
    }

    fn operand_bytes(&self) -> u64 {
        let bytes = |matrix: &Matrix| matrix.store.slots().data_bytes();
        let is_square = Arc::ptr_eq(&self.a.store, &self.b.store);
        bytes(&self.a) + if is_square { 0 } else { bytes(&self.b) }
    }

    pub fn run(&self) -> Result<Matrix> {
        let operands = [&self.a, &self.b].into_iter().chain(self.wanted());
        let is_full = |mask: &Matrix| u64::from(mask.count()) == mask.positions();
        if operands.map(Matrix::count).any(|count| count == 0)
            || self.mask.as_ref().is_some_and(is_full)
        {
            return Matrix::empty(self.ctx(), Order::Rows, self.shape(), self.sum.ty);
        }
        let is_selective = |mask: &Matrix| 16 * u64::from(mask.count()) < mask.positions();
        if is_worth_dense(&self.b)
            && !self.wanted().is_some_and(is_selective)
            && let Some(product) = self.times_dense()?
        {
            return Ok(product);
        }

        // A GPU has one plan unless a mask lists positions, and an estimate may cost a wait.
        if self.ctx().schedule() == Schedule::Gpu && self.wanted().is_none() {
            return self.expand(&Factors::of(self)?);
        }
        let products = self.expected_products()?;
        let workers = self.accumulators(products);
        if let Some(mask) = self.wanted() {
            let (dots, b_order) = self.cheapest_dots(mask)?;
            if dots < self.cost_by_rows(products, workers) {
                return self.dot_products(mask, b_order);
            }
        }
        let factors = Factors::of(self)?;
        match &factors.mask {
            _ if workers == 0 => self.expand(&factors),
            Some(mask) if !self.negated => self.accumulate_at_mask(&factors, mask, workers),
            _ => self.accumulate(&factors, workers),
        }
    }

    /// The products that a plan by rows goes through, if lines are of equal length. It skips rows
    /// that the mask has nothing in, and searches a row of B that is much longer than the mask's.
    fn expected_products(&self) -> Result<f64> {
        let (mut entries, mut met) = (
            f64::from(self.a.count()),
            mean_length(&self.b, Order::Rows)?,
        );
        if let Some(mask) = self.wanted() {
            let mask_length = mean_length(mask, Order::Rows)?;
            let rows = f64::from(mask.count()) / mask_length;
            entries = entries.min(rows * mean_length(&self.a, Order::Rows)?);
            met = met.min(SEARCHED_ENTRY * mask_length);
        }
        Ok(entries * met)
    }

    /// How many dense accumulators to use: none where they would cost more than sorting.
    fn accumulators(&self, products: f64) -> u32 {
        let (ctx, width) = (self.ctx(), self.shape().1);
        let clearing = CLEARED_COLUMN * f64::from(width);
        if ctx.schedule() != Schedule::Cpu
            || dwarfs(width, products.max(self.b.count().into()) as u32)
            || clearing > SORTED_PRODUCT * products + SORT_LAUNCHES
        {
            return 0;
        }
        let private_bytes = u64::from(width) * (self.sum.ty.size() as u64 + 6);
        ctx.workers(products as u64, private_bytes, self.operand_bytes())
    }

    fn cost_by_rows(&self, products: f64, workers: u32) -> f64 {
        let reordering = |matrix: &Matrix| match matrix.is_dense() || matrix.order != Order::Rows {
            true => TRANSPOSED_ENTRY * f64::from(matrix.count()),
            false => 0.0,
        };
        let multiplying = match workers {
            0 => SORTED_PRODUCT * products + SURVEYED_ENTRY * f64::from(self.a.count()),
            _ => products + CLEARED_COLUMN * f64::from(self.shape().1),
        };
        multiplying
            + reordering(&self.b)
            + if self.a.is_dense() {
                reordering(&self.a)
            } else {
                0.0
            }
    }

    /// The cost of the mask's dot products, and the order in which they had best read B.
    pub fn cheapest_dots(&self, mask: &Matrix) -> Result<(f64, Order)> {
        let row = mean_length(&self.a, Order::Rows)?;
        let shorter = row.min(mean_length(&self.b, Order::Columns)?);
        let cost = |order, searches: f64| {
            let transposed = if order == self.b.order {
                0
            } else {
                self.b.count()
            };
            f64::from(mask.count()) * (DOT_PRODUCT + SEARCHED_ENTRY * searches)
                + TRANSPOSED_ENTRY * f64::from(transposed)
        };
        // By rows, each search is in another row of B, and so misses the cache.
        let (by_rows, by_columns) = (cost(Order::Rows, 2.0 * row), cost(Order::Columns, shorter));
        Ok(if by_rows < by_columns {
            (by_rows, Order::Rows)
        } else {
            (by_columns, Order::Columns)
        })
    }
}
