//! The choice between pulling along rows and pushing along columns, by estimated cost.

use super::Sums;
use crate::Result;
use crate::closure::{Closure, Presence};
use crate::device::{Context, Schedule, Source};
use crate::primitive::{Entries, Filter, Report, Slots, Spare, Sum, Values, dwarfs};
use crate::storage::{Matrix, Order, Vector, span};

// Costs, in units of one entry pulled.
const PULLED_LINE: f64 = 3.0;
const PUSHED_LINE: f64 = 12.0;
const ACCUMULATED_PRODUCT: f64 = 3.0;
const SORTED_PRODUCT: f64 = 12.0;
const TRANSPOSED_ENTRY: f64 = 12.0;

/// `y[i] = Σⱼ multiply(a[i,j], x[j])` wherever `filter` allows `i`.
pub(super) struct Product<'a> {
    pub operation: &'static str,
    pub a: Matrix,
    pub x: Vector,
    /// A `Multiplication`, whose last index is 0.
    pub multiply: Closure,
    pub sum: Sum<'a>,
    pub filter: Filter,
    /// How many entries of `a` meet a present entry of `x`, if that is known.
    pub products: Option<u32>,
    /// Where to leave the result's count and the faults, rather than wait for them.
    pub report: Option<&'a Report<'a>>,
}

impl Product<'_> {
    pub fn ctx(&self) -> &Context {
        self.a.ctx()
    }

    /// The length of the result.
    pub fn len(&self) -> u32 {
        self.a.shape().0
    }

    /// How many entries or cells the matrix holds.
    pub fn entries(&self) -> u32 {
        self.a.store.slots().len()
    }

    /// The share of the result's positions that the filter allows.
    fn allowed_share(&self) -> f64 {
        f64::from(self.filter.allowed(self.len())) / f64::from(self.len())
    }

    /// The share of the entries that meet a present entry of `x`. Unless that is known,
    /// its columns are taken to be of average length.
    fn x_density(&self) -> f64 {
        match self.products {
            Some(products) => f64::from(products.max(1)) / f64::from(self.entries()),
            None => f64::from(self.x.count()) / f64::from(self.x.len),
        }
    }

    pub fn expected_products(&self) -> u64 {
        (f64::from(self.entries()) * self.x_density()).ceil() as u64
    }

    /// Declares the types `A` and `X`, the form `A_FORM`, `A_IS_READ` and `multiply`.
    pub fn declare<'s>(&'s self, a: &Slots, source: Source<'s>) -> Source<'s> {
        let source = a.values().declare("A", source).define("A_FORM", a.form());
        let source = self.x.slots.values().declare("X", source);
        let is_read = a.values().array.is_some() && self.multiply.reads(0);
        source
            .define("A_IS_READ", is_read)
            .closure("multiply", &self.multiply)
    }

    /// Takes from `spare` only if the result is written there.
    pub fn run(mut self, spare: &mut Spare) -> Result<Vector> {
        let _span = span(self.operation, &[&self.a, &self.x]);
        self.sums(spare)?.into_vector(self.ctx(), self.len())
    }

    pub fn sums(&mut self, spare: &mut Spare) -> Result<Sums> {
        let allowed = self.filter.allowed(self.len());
        if allowed == self.len() {
            self.filter = Filter::default();
        }
        let may_push = self.may_push();
        if allowed == 0 || self.a.store.slots().count() == 0 || (may_push && self.x.count() == 0) {
            return self.nothing();
        }
        if may_push
            && self.prefers_push()
            && let Some(y) = self.push()?
        {
            return Ok(y);
        }
        self.pull(spare)
    }

    pub fn nothing(&self) -> Result<Sums> {
        Entries::empty(self.ctx(), self.sum.ty).map(Sums::of)
    }

    /// A push never visits the columns where `x` is absent, and may rule a product out by
    /// passing `x` as absent.
    fn may_push(&self) -> bool {
        let without_x = self.multiply.outcome(&[true, false]);
        let meets_absent_x = !self.x.is_full() || self.filter.stored.is_some();
        !meets_absent_x || (without_x.presence == Presence::Never && !without_x.can_fail)
    }

    fn prefers_push(&self) -> bool {
        let (push, pull) = (self.push_cost(), self.pull_cost());
        let (pushes, order) = if push < pull {
            (true, Order::Columns)
        } else {
            (false, Order::Rows)
        };
        // A grouping that shows must be the same on every call, whatever has been kept.
        if self.a.has_lines(order) || self.sum.shows_grouping {
            return pushes;
        }
        // Transpose once doing without has cost as much, which is never worse than twice the best.
        let regret = self.a.regret((push - pull).abs() as u64);
        pushes == (regret as f64 >= TRANSPOSED_ENTRY * f64::from(self.entries()))
    }

    fn push_cost(&self) -> f64 {
        let each = match self.ctx().schedule() {
            Schedule::Gpu if !self.sum.is_pattern => SORTED_PRODUCT,
            _ => ACCUMULATED_PRODUCT,
        };
        PUSHED_LINE * f64::from(self.x.count()) + each * self.expected_products() as f64
    }

    fn pull_cost(&self) -> f64 {
        let entries = f64::from(self.entries());
        let rows = f64::from(self.len()).min(entries);
        let mut read = entries;
        if self.sum.settled.is_some() {
            // A row that can stop early reads until it meets a present entry of x.
            read = read.min(rows / self.x_density());
        }
        let (rows_visited, allowed) = match self.chosen_rows() {
            Some(chosen) => (PUSHED_LINE * f64::from(chosen.count), self.allowed_share()),
            None => (rows, self.allowed_share()),
        };
        rows_visited + allowed * (PULLED_LINE * rows + read)
    }

    /// The mask's entries, if they are so few that a pull should visit those rows alone.
    pub fn chosen_rows(&self) -> Option<&Entries> {
        match &self.filter.stored {
            Some(Slots::Sparse(rows)) if !self.filter.negated && rows.count < self.len() / 16 => {
                Some(rows)
            }
            _ => None,
        }
    }

    /// The filter, in dense form if that is in proportion to the `tests` that it will serve.
    pub fn filter_for(&self, tests: u64) -> Result<Filter> {
        let mut filter = self.filter.clone();
        if let Some(Slots::Sparse(mask)) = &filter.stored
            && !dwarfs(self.len(), 8 * tests)
            && !dwarfs(
                self.len(),
                u64::from(self.entries()) + u64::from(mask.count),
            )
        {
            let mask = mask.with_values(Values::PATTERN);
            let cells = mask.spread(self.ctx(), self.len(), Spare::default())?;
            filter.stored = Some(Slots::Dense(cells));
        }
        Ok(filter)
    }

    /// Gives `None` if the products would not fit the scratch allowance.
    fn push(&self) -> Result<Option<Sums>> {
        let columns = self.a.lines(Order::Columns)?;
        let x = self.x.to_entries()?;
        let filter = self.filter_for(self.expected_products())?;
        match self.accumulators(&columns) {
            0 => self.push_by_expanding(&columns, x, &filter),
            workers => self
                .push_by_accumulating(&columns, x, &filter, workers)
                .map(Some),
        }
    }
}
