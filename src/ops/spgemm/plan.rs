//! The choice of a plan. It rests on the operands and the context's settings alone, so that a sum
//! is grouped alike on every call.

use crate::Result;
use crate::device::{Machine, Schedule};
use crate::element::Type;
use crate::primitive::{Profile, Sum, dwarfs};
use crate::storage::{Order, Sizes};

// Costs, in units of one product added to an accumulator.
const SORTED_PRODUCT: f64 = 12.0;
const SURVEYED_ENTRY: f64 = 4.0;
const TRANSPOSED_ENTRY: f64 = 4.0;
const DOT_PRODUCT: f64 = 24.0;
const SEARCHED_ENTRY: f64 = 8.0;
const CLEARED_COLUMN: f64 = 1.0 / 8.0;
const SORT_LAUNCHES: f64 = 200_000.0;

/// Local memory for each product in a tile, beside its value: a key and a share of the counts.
const BYTES_FOR_A_SLOT: usize = 10;
/// A work-group that accumulates a row goes through it for each of at most so many windows of columns.
const MOST_WINDOWS: u32 = 8;
/// Scratch for each product in a batch, beside three values: positions, and copies while sorting.
const BYTES_FOR_A_PRODUCT: u64 = 44;

/// The scratch of a batch of rows that goes through stages, unless the operands are larger.
const STAGED_BYTES: u64 = 32 << 20;

/// Scratch for hashing: where the row is that an entry of A meets; and, beside a slot's value, its
/// column, its mark and a place in the list.
const BYTES_FOR_AN_ENTRY: u64 = 8;
const BYTES_FOR_A_TABLE_SLOT: u64 = 9;

/// The key of a light row's product needs a bit beside its column.
const WIDEST_ACCUMULATOR: u32 = u32::MAX / 2;

/// A GPU reads A together only across a row of a dense result. If that is narrower than this, and
/// A's rows are this many times longer, dot products read them better.
const NARROW: u32 = 8;

/// How a product with a sparse result is computed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plan {
    pub by_rows: ByRows,
    /// If a dot product for each entry of the mask costs less, the order in which those read B.
    pub dots: Option<Order>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ByRows {
    /// In a dense accumulator for each worker.
    Accumulate { workers: u32 },
    /// In a hash table for each worker.
    Hash(Tables),
    /// In local memory, or else by sorting in batches.
    Expand(Limits),
}

/// The most products of a row that shares a tile, of any that is binned, and of a batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Limits {
    pub tile: u32,
    pub binned: u32,
    pub batch: u32,
}

impl Limits {
    pub fn batches_of(batch: u32) -> Self {
        Self { tile: 0, binned: 0, batch }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tables {
    pub workers: u32,
    /// A power of two, and at least twice the entries of any row of the result.
    pub slots: u32,
}

/// Work-groups that form a grid over a dense result: `strips` across, and the rest down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Blocks {
    pub groups: u32,
    pub strips: u32,
    /// How many columns a CPU keeps in registers.
    pub columns: u32,
}

/// What is known of A·B before it runs.
#[derive(Clone, Copy)]
pub(super) struct Planner<'a> {
    pub machine: &'a Machine,
    pub a: Sizes<'a>,
    pub b: Sizes<'a>,
    /// The mask, if it lists the positions to keep.
    pub wanted: Option<Sizes<'a>>,
    /// The size of both operands, less what they share.
    pub operand_bytes: u64,
    pub sum: Sum<'a>,
}

/// Dense storage with few entries is better made sparse.
pub(super) fn is_worth_dense(matrix: Sizes) -> bool {
    matrix.is_dense && 8 * u64::from(matrix.count) >= matrix.positions()
}

/// The order that puts a lone dense operand on the right, or one that meets little of the other
/// on the left, since all of the left operand is read; or else the one that transposes least.
pub(super) fn best_order(a: Sizes, b: Sizes, mask: Option<Sizes>) -> Order {
    let transposed = |order| -> u64 {
        let crossing = [a, b].into_iter().chain(mask).filter(|matrix| matrix.order != order);
        crossing.map(|matrix| u64::from(matrix.count)).sum()
    };
    let meets_little = |own: Sizes, other: Sizes| own.count < a.shape.1.min(other.count) / 16;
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
fn mean_length(matrix: Sizes, order: Order) -> Result<f64> {
    let occupied = match order == matrix.order {
        true => matrix.lines.profile()?.occupied,
        false => order.arrange(matrix.shape).0.min(matrix.count),
    };
    Ok(f64::from(matrix.count) / f64::from(occupied))
}

impl Planner<'_> {
    /// The temporary memory to plan on.
    pub fn allowance(&self) -> u64 {
        self.machine.scratch_allowance(self.operand_bytes)
    }

    /// Whether to try for dense rows of the result.
    pub fn suits_dense_rows(&self) -> bool {
        let is_selective = |mask: Sizes| 16 * u64::from(mask.count) < mask.positions();
        is_worth_dense(self.b) && !self.wanted.is_some_and(is_selective)
    }

    /// For dense rows, from `rows` of A that hold so many values. `None` if dot products do better.
    pub fn blocks(
        &self,
        rows: u32,
        held: u32,
        is_sparse: bool,
        profile: Profile,
    ) -> Option<Blocks> {
        let (machine, width) = (self.machine, self.b.shape.1);
        let products = u64::from(held) * u64::from(width);
        let on_cpu = machine.schedule == Schedule::Cpu;
        let is_scattered =
            !on_cpu && is_sparse && width < NARROW && held / profile.occupied >= NARROW * width;
        // The device would idle while one work-item goes through the longest row.
        let lanes = self.sum.sharing(machine).compute_units * u64::from(machine.group_size);
        let stalls =
            machine.groups(profile.longest) > 1 && u64::from(profile.longest) * lanes > products;
        let groups = machine.groups(products + u64::from(rows) * u64::from(width));
        // A CPU shares out rows first, and columns only if the rows are too few.
        let strips = if on_cpu { groups.div_ceil(rows.div_ceil(16)) } else { 1 };
        let widest = if is_sparse && self.sum.ty.size() <= 4 { 64 } else { 32 };
        let columns = if on_cpu { 1 << width.clamp(8, widest).ilog2() } else { 0 };
        let groups = groups - groups % strips;
        (!is_scattered && !stalls).then_some(Blocks { groups, strips, columns })
    }

    /// How many work-groups should take whole dot products of two full operands at the mask's
    /// entries. `None` where that does not apply, or the dot products are too few for their length.
    pub fn samplers(&self) -> Option<u32> {
        let (Self { machine, a, b, .. }, dots) = (self, self.wanted?.count);
        let is_full = |it: &Sizes| it.is_dense && u64::from(it.count) == it.positions();
        let suits = machine.schedule == Schedule::Cpu && is_full(a) && is_full(b);
        let terms = u64::from(dots) * u64::from(a.shape.1);
        // Turning B must cost no more than the products do.
        let pays = b.order == Order::Columns || terms >= b.count.into();
        (suits && pays && dots >= a.shape.1 && self.sum.ty.size() <= 32)
            .then(|| machine.groups(terms))
    }

    /// How many workers pick the best `k` of so many `rows` from their accumulators, as values of
    /// type `kept`. `None` if there are no accumulators, or no room for that many in every row.
    pub fn selectors(&self, rows: u32, k: u32, kept: Type) -> Result<Option<u32>> {
        let places = u64::from(rows) * u64::from(k.min(self.b.shape.1));
        let fits = places <= (self.allowance() / (4 + kept.size() as u64)).min(u32::MAX.into());
        if self.machine.schedule != Schedule::Cpu || k == 0 || !fits {
            return Ok(None);
        }
        let workers = self.accumulators(self.expected_products()?).min(rows);
        Ok((workers > 0).then_some(workers))
    }

    /// The products, or the cells, of a batch of rows that goes through stages.
    pub fn staged_batch(&self) -> u32 {
        self.products_within(self.allowance().min(STAGED_BYTES.max(2 * self.operand_bytes)))
    }

    /// How many products can be sorted in so much scratch.
    fn products_within(&self, bytes: u64) -> u32 {
        let each = BYTES_FOR_A_PRODUCT + 3 * self.sum.ty.size() as u64;
        (bytes / each).clamp(1, (u32::MAX / 2).into()) as u32
    }

    pub fn plan(&self) -> Result<Plan> {
        let batch = self.products_within(self.allowance());
        let by_rows = match self.machine.schedule {
            Schedule::Gpu => ByRows::Expand(self.limits_in_local_memory(batch)),
            Schedule::Cpu => match self.accumulators(self.expected_products()?) {
                0 => self.tables()?.map_or(ByRows::Expand(Limits::batches_of(batch)), ByRows::Hash),
                workers => ByRows::Accumulate { workers },
            },
        };
        let Some(mask) = self.wanted else {
            return Ok(Plan { by_rows, dots: None });
        };
        let (dots, order) = self.cheapest_dots(mask.count)?;
        Ok(Plan { by_rows, dots: (dots < self.cost(by_rows)?).then_some(order) })
    }

    fn limits_in_local_memory(&self, batch: u32) -> Limits {
        let tile = self.machine.tile(BYTES_FOR_A_SLOT + self.sum.ty.size());
        let accumulates = self.sum.never_drops() && self.b.shape.1 / (32 * tile) < MOST_WINDOWS;
        let grains = u64::from(self.machine.guesses.accumulated_grains);
        // Each product may take a turn, and those are numbered in 24 bits.
        let most = grains.saturating_mul(self.machine.grain).min(1 << 23) as u32;
        Limits { tile, binned: if accumulates { most.max(tile) } else { tile }, batch }
    }

    /// The products that a plan by rows goes through, if lines are of equal length. It skips rows
    /// that the mask has nothing in, and searches a row of B that is much longer than the mask's.
    fn expected_products(&self) -> Result<f64> {
        let (mut entries, mut met) = (f64::from(self.a.count), mean_length(self.b, Order::Rows)?);
        if let Some(mask) = self.wanted {
            let mask_length = mean_length(mask, Order::Rows)?;
            let rows = f64::from(mask.count) / mask_length;
            entries = entries.min(rows * mean_length(self.a, Order::Rows)?);
            met = met.min(SEARCHED_ENTRY * mask_length);
        }
        Ok(entries * met)
    }

    /// How many dense accumulators to use: none where they would cost more than sorting.
    fn accumulators(&self, products: f64) -> u32 {
        let width = self.b.shape.1;
        if width > WIDEST_ACCUMULATOR
            || dwarfs(width, products.max(self.b.count.into()) as u32)
            || CLEARED_COLUMN * f64::from(width) > SORTED_PRODUCT * products + SORT_LAUNCHES
        {
            return 0;
        }
        let private_bytes = u64::from(width) * (self.sum.ty.size() as u64 + 6);
        self.machine.workers(products as u64, private_bytes, self.operand_bytes)
    }

    /// `None` if none fits, or if a mask lets a plan skip most of the products.
    fn tables(&self) -> Result<Option<Tables>> {
        if self.wanted.is_some() {
            return Ok(None);
        }
        let longest = |matrix: Sizes| match matrix.order {
            Order::Rows => matrix.lines.profile().map(|profile| u64::from(profile.longest)),
            Order::Columns => Ok(matrix.shape.1.min(matrix.count).into()),
        };
        let most = (longest(self.a)? * longest(self.b)?).min(self.b.count.into());
        let slots = (2 * most).next_power_of_two().max(64);
        let room = self.allowance().saturating_sub(BYTES_FOR_AN_ENTRY * u64::from(self.a.count));
        let fitting = room / (slots * (BYTES_FOR_A_TABLE_SLOT + self.sum.ty.size() as u64));
        let cores = self.machine.workers(self.expected_products()? as u64, 0, 0);
        let workers = fitting.min(cores.into()) as u32;
        Ok(slots.try_into().ok().filter(|_| workers > 0).map(|slots| Tables { workers, slots }))
    }

    fn cost(&self, by_rows: ByRows) -> Result<f64> {
        let (Self { a, b, .. }, products) = (self, self.expected_products()?);
        let multiplying = match by_rows {
            ByRows::Accumulate { .. } => products + CLEARED_COLUMN * f64::from(b.shape.1),
            _ => SORTED_PRODUCT * products + SURVEYED_ENTRY * f64::from(a.count),
        };
        let moved = |matrix: &Sizes, is_moved| f64::from(if is_moved { matrix.count } else { 0 });
        let moved = moved(a, a.is_dense) + moved(b, b.is_dense || b.order != Order::Rows);
        Ok(multiplying + TRANSPOSED_ENTRY * moved)
    }

    /// The cost of so many dot products, and the order in which they had best read B.
    pub fn cheapest_dots(&self, dots: u32) -> Result<(f64, Order)> {
        let row = mean_length(self.a, Order::Rows)?;
        let shorter = row.min(mean_length(self.b, Order::Columns)?);
        let cost = |order, searches: f64| {
            let transposed = if order == self.b.order { 0 } else { self.b.count };
            let cost = f64::from(dots) * (DOT_PRODUCT + SEARCHED_ENTRY * searches);
            (cost + TRANSPOSED_ENTRY * f64::from(transposed), order)
        };
        // By rows, each search is in another row of B, and so misses the cache.
        let (by_rows, by_columns) = (cost(Order::Rows, 2.0 * row), cost(Order::Columns, shorter));
        Ok(if by_rows.0 < by_columns.0 { by_rows } else { by_columns })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Semiring;

    #[test]
    fn a_cpu_accumulates_unless_the_result_is_too_wide_or_the_mask_is_tiny() {
        let semiring = Semiring::<f32, f32, f32>::plus_times();
        let plan = |machine, rows, wanted: Option<u32>| {
            let (a, sum) = (Sizes::csr(&rows, 1 << 20), semiring.untyped_sum());
            let wanted = wanted.map(|count| Sizes { lines: &1, ..Sizes::csr(&rows, count) });
            Planner { machine, a, b: a, wanted, operand_bytes: a.bytes, sum }.plan().unwrap()
        };
        assert_eq!(plan(&Machine::CPU, 1 << 16, None).by_rows, ByRows::Accumulate { workers: 4 });
        let wide = plan(&Machine::CPU, 1 << 30, None);
        assert!(matches!(wide.by_rows, ByRows::Hash(Tables { slots: 8192, .. })));
        let on_gpu = plan(&Machine::GPU, 1 << 16, None);
        assert!(matches!(
            on_gpu.by_rows,
            ByRows::Expand(Limits { tile: 2048, binned: 262_144, .. })
        ));
        assert_eq!(plan(&Machine::CPU, 1 << 16, Some(3)).dots, Some(Order::Rows));
    }
}
