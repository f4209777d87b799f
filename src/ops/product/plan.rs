//! The choice between pulling along rows and pushing along columns, by estimated cost (Beamer,
//! Asanović and Patterson, "Direction-optimizing breadth-first search", 2012).

use crate::device::{Machine, Schedule};
use crate::primitive::{Sum, dwarfs};
use crate::storage::{Order, Sizes};

// Costs, in units of one entry pulled.
const PULLED_LINE: f64 = 3.0;
const PUSHED_LINE: f64 = 12.0;
const ACCUMULATED_PRODUCT: f64 = 3.0;
const TRANSPOSED_ENTRY: f64 = 12.0;

/// How many positions can be cleared and scanned, as bits, in the time that sorting takes
/// for one product, and in the time that its launches take.
const POSITIONS_FOR_A_PRODUCT: u64 = 1024;
const POSITIONS_FOR_FREE: u64 = 4 << 20;
/// A further accumulator costs little if it has a term for every so many positions.
const POSITIONS_FOR_A_TERM: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Plan {
    Pull,
    /// Push into a dense accumulator for each worker.
    Accumulate {
        workers: u32,
    },
    /// Push with no sum to take, by setting flags.
    Mark,
    /// Push by listing the products and sorting them.
    Sort,
}

/// What is known of A·x before it runs.
#[derive(Clone, Copy)]
pub(super) struct Planner<'a> {
    pub machine: &'a Machine,
    pub a: Sizes<'a>,
    pub x_count: u32,
    /// How many entries of `a` meet a present entry of `x`, if they have been counted.
    pub products: Option<u32>,
    /// How many rows the mask allows, and whether a pull visits those alone.
    pub allowed: u32,
    pub chooses_rows: bool,
    pub sum: Sum<'a>,
}

impl Planner<'_> {
    /// `regret` is `None` if the matrix has both orientations. Otherwise it is what has been lost
    /// for lack of one, and this product's loss is added to it.
    pub fn plan(&self, regret: Option<&mut u64>) -> Plan {
        let (push, pull) = (self.push_cost(), self.pull_cost());
        let mut order = if push < pull { Order::Columns } else { Order::Rows };
        // A grouping that shows must be the same on every call, whatever has been kept.
        if let Some(regret) = regret.filter(|_| order != self.a.order && !self.sum.shows_grouping) {
            // Transpose once doing without has cost as much, which is never worse than twice the best.
            *regret += (push - pull).abs() as u64;
            if (*regret as f64) < TRANSPOSED_ENTRY * f64::from(self.a.held) {
                order = self.a.order;
            }
        }
        if order == Order::Rows { Plan::Pull } else { self.push() }
    }

    /// The share of the entries that meet a present entry of `x`. Unless that is known,
    /// its columns are taken to be of average length.
    fn x_density(&self) -> f64 {
        match self.products {
            Some(products) => f64::from(products.max(1)) / f64::from(self.a.held),
            None => f64::from(self.x_count) / f64::from(self.a.shape.1),
        }
    }

    pub fn expected_products(&self) -> u64 {
        (f64::from(self.a.held) * self.x_density()).ceil() as u64
    }

    fn push_cost(&self) -> f64 {
        let each = match self.machine.schedule {
            Schedule::Gpu if !self.sum.is_pattern => self.machine.guesses.sorted_product.into(),
            _ => ACCUMULATED_PRODUCT,
        };
        PUSHED_LINE * f64::from(self.x_count) + each * self.expected_products() as f64
    }

    fn pull_cost(&self) -> f64 {
        let [len, entries, allowed] = [self.a.shape.0, self.a.held, self.allowed].map(f64::from);
        let (rows, mut read) = (len.min(entries), entries);
        if self.sum.settled.is_some() {
            // A row that can stop early reads until it meets a present entry of x.
            read = read.min(rows / self.x_density());
        }
        let visits = if self.chooses_rows { PUSHED_LINE * allowed } else { rows };
        visits + allowed / len * (PULLED_LINE * rows + read)
    }

    fn push(&self) -> Plan {
        let (rows, products) = (self.a.shape.0, self.expected_products());
        let len = u64::from(rows);
        let workers = match self.machine.schedule {
            _ if dwarfs(rows, self.a.held) => 0,
            Schedule::Gpu if self.sum.is_pattern && !dwarfs(rows, 1024 * products) => {
                return Plan::Mark;
            }
            Schedule::Cpu if len <= POSITIONS_FOR_A_PRODUCT * products + POSITIONS_FOR_FREE => {
                let sum_bytes = self.sum.stored_type().map_or(0, |ty| ty.size() as u64);
                let bytes = (len * sum_bytes + len / 8, self.a.bytes);
                (self.sum.accumulators(self.machine, products, len / POSITIONS_FOR_A_TERM, bytes))
                    .min(self.x_count)
                    .min((products / len.div_ceil(128)).clamp(1, 1024) as u32)
            }
            _ => 0,
        };
        if workers == 0 { Plan::Sort } else { Plan::Accumulate { workers } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Semiring;

    #[test]
    fn a_small_frontier_pushes_once_a_transposition_has_paid_for_itself() {
        let (rows, semiring) = (1 << 16, Semiring::<f32, f32, f32>::min_plus());
        let planner = |machine, x_count| Planner {
            machine,
            a: Sizes::csr(&rows, 1 << 20),
            x_count,
            products: None,
            allowed: rows,
            chooses_rows: false,
            sum: semiring.untyped_sum(),
        };
        assert_eq!(planner(&Machine::CPU, rows).plan(None), Plan::Pull);
        assert_eq!(planner(&Machine::GPU, 10).plan(None), Plan::Sort);
        let mut regret = 0;
        let plans = [(); 10].map(|()| planner(&Machine::CPU, 10).plan(Some(&mut regret)));
        assert_eq!(plans[8..], [Plan::Pull, Plan::Accumulate { workers: 1 }]);
    }
}
