//! `target[indices[k]] = combine(target[indices[k]], values[k])`, in rising `k`.
//!
//! A CPU writes straight into a dense target. Otherwise the pairs are sorted by index and each
//! run is folded, which gives a sparse vector to combine with the target.

use super::ensure_in_range;
use crate::closure::Closure;
use crate::device::{
    Argument, Arguments, Buffer, ClFile, Program, Schedule, Source, Status, cl_file,
};
use crate::ops::map::ensure_alike;
use crate::primitive::{
    Cells, Entries, Runs, Slots, Sorted, Start, Sum, dwarfs, sort, with_none_as_identity,
};
use crate::storage::{Matrix, Order, Vector, span};
use crate::{ClVector, Context, Element, Error, Op, Result, op};

static KEYS: ClFile = cl_file!("scatter_keys.cl");
static SCATTER: ClFile = cl_file!("cpu/scatter.cl");

impl<T: Element> ClVector<T> {
    /// `x[indices[k]] = combine(x[indices[k]], values[k])` wherever both `indices[k]` and
    /// `values[k]` are present. An absent entry takes the value as it is.
    ///
    /// The values meet in rising `k`. Any closure will do, and one that is plainly
    /// associative, such as a sum or a minimum, may be regrouped to run in parallel. If this vector is dense and unshared, the cost is that of the pairs. An index
    /// out of range is an error, and on any error this vector is unchanged.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut x = ClVector::from_options(&ctx, &[Some(9), None, None])?;
    /// let indices = ClVector::from_dense(&ctx, &[0, 0, 2, 0])?;
    /// let values = ClVector::from_dense(&ctx, &[4, 2, 5, 7])?;
    /// x.scatter(&indices, &values, &op!(|old, new| old.min(new)))?;
    /// assert_eq!(x.to_pairs()?, [(0, 2), (2, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn scatter(
        &mut self,
        indices: &ClVector<u32>,
        values: &Self,
        combine: &Op<(T, T), T>,
    ) -> Result<()> {
        let _span = span("scatter", &[self, indices, values]);
        let (ctx, len) = (indices.context(), self.len() as u32);
        ctx.ensure_same(self.context(), "scatter")?;
        let Some(pairs) = Pairs::align(indices.erased(), values.erased())? else {
            return Ok(());
        };
        // Kernels report an index out of range as a fault, which takes no wait of its own.
        let explain = |error| match error {
            Error::Closure { .. } | Error::Overflow { .. } => (indices
                .map2(&values.pattern(), &op!(|i, v| v.and(i))))
            .and_then(|used| ensure_in_range(&used, Order::Rows, (len, 1)))
            .err()
            .unwrap_or(error),
            _ => error,
        };
        let (keys, status) = (keys_program(ctx, len)?, ctx.status(true)?);
        let arguments = (&pairs, keys.closures(&status));
        keys.launch_over("check_pairs", pairs.len(), arguments)?;

        // Filling gaps ends with reading a count, which could fail, so that takes a copy.
        let is_full = matches!(self, Self::Dense(_)) && self.nnz() == self.len();
        let suits_cells = is_full || !dwarfs(len, pairs.len());
        if ctx.schedule() == Schedule::Cpu && suits_cells && combine.closure().is_harmless() {
            status.read().map_err(explain)?;
            let spare = self.spare().unless(!is_full);
            let target = self.erased().slots.to_writable_cells(ctx, len, spare)?;
            *self = Vector::dense(ctx, pairs.apply(ctx, target, combine.closure())?).typed();
            return Ok(());
        }
        let add = with_none_as_identity(combine);
        let (changes, change) = match add.closure().is_associative() {
            true => (
                pairs.sum_by_index(ctx, &keys, len, add.closure(), status),
                add,
            ),
            false => (
                pairs.fold_by_index(&self.erased(), &keys, add.closure(), status),
                op!(|old, new: Option<T>| new.or(old)),
            ),
        };
        let changes = Vector::sparse(ctx, len, changes.map_err(explain)?);
        self.map2_in_place(&changes.typed(), &change)
    }
}

/// Whether the indices in each list, which is full, are below its bound. It waits once for all.
pub(crate) fn are_below(ctx: &Context, lists: &[(Cells, u32)]) -> Result<bool> {
    let status = ctx.status(!lists.is_empty())?;
    for (list, bound) in lists {
        let keys = keys_program(ctx, *bound)?;
        let pairs = Pairs {
            indices: list.clone(),
            values: list.clone(),
        };
        keys.launch_over("check_pairs", list.len, (pairs, keys.closures(&status)))?;
    }
    match status.read() {
        Err(Error::Closure { .. }) => Ok(false),
        outcome => outcome.map(|_| true),
    }
}

fn keys_program(ctx: &Context, len: u32) -> Result<Program<'_>> {
    let check = op!(|index: u32| (index < len).then_some(index).unwrap());
    let source = Source::new(&KEYS).closure("check", check.closure());
    source.build(ctx)
}

/// Indices and values in the same slots. Either may have gaps, whose number need not be known.
struct Pairs {
    indices: Cells,
    values: Cells,
}

/// `PAIR_PARAMS`.
impl Argument for Pairs {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&(self.len(), &self.indices, self.values.present()));
    }
}

impl Pairs {
    /// In the slots of the operand that has the fewest; `None` if either has no entries.
    fn align(indices: Vector, values: Vector) -> Result<Option<Self>> {
        let column = |vector: &Vector| Matrix::column(vector.clone());
        ensure_alike("scatter", &column(&indices), &column(&values))?;
        if indices.count() == 0 || values.count() == 0 {
            return Ok(None);
        }
        let (ctx, len) = (&indices.ctx, indices.len);
        let driver = std::cmp::min_by_key(&indices.slots, &values.slots, |slots| slots.len());
        let align = |slots: &Slots| match driver {
            Slots::Sparse(entries) if entries.count < len && !slots.shares_structure(driver) => {
                slots.look_up(ctx, &entries.positions(), &ctx.status(false)?)
            }
            _ => Ok(slots.held()),
        };
        Ok(Some(Self {
            indices: align(&indices.slots)?,
            values: align(&values.slots)?,
        }))
    }

    fn len(&self) -> u32 {
        self.indices.len
    }

    /// Writes over `target`. The indices are in range, and `combine` cannot fail.
    fn apply(&self, ctx: &Context, mut target: Cells, combine: &Closure) -> Result<Cells> {
        let source = self.values.values.declare("Term", Source::new(&SCATTER));
        let program = source.closure("combine", combine).build(ctx)?;
        let status = ctx.status(target.present().is_some())?;
        let report = (&status, program.closures(&status));
        let arguments = (self, &self.values.values, target.len, &target, report);
        let workers = ctx.workers(self.len().into(), 0, 0).max(1);
        program.launch("scatter", workers, arguments)?;
        target.count += status.count()?;
        Ok(target)
    }

    /// The sum of the values for each index. The one wait also reads the faults in `status`.
    fn sum_by_index(
        &self,
        ctx: &Context,
        program: &Program,
        len: u32,
        add: &Closure,
        status: Status,
    ) -> Result<Entries> {
        let (keys, terms) = self.keys_and_terms(ctx, program, 0)?;
        let (sorted, runs) = self.sort(ctx, keys, len.saturating_sub(1), &status)?;
        let sum = Sum::new(terms.values.ty, add);
        let sums = runs.sum(ctx, terms, &sorted.order, sum, status)?;
        sums.compact(ctx, Some(&sorted.keys))
    }

    /// What each entry of `target` becomes by meeting its values strictly in order.
    fn fold_by_index(
        &self,
        target: &Vector,
        program: &Program,
        add: &Closure,
        status: Status,
    ) -> Result<Entries> {
        let (ctx, len, slots) = (&target.ctx, target.len, &target.slots);
        let (keys, terms) = self.keys_and_terms(ctx, program, len)?;
        let (Sorted { keys, order }, runs) = self.sort(ctx, keys, len, &status)?;
        let keys = &keys;
        let start = Some(Start { keys, len, slots });
        let folds = runs.fold(ctx, start, (&terms.values, &order), add, status)?;
        folds.compact(ctx, Some(keys))
    }

    /// A slot with no pair has the `spare_key`, and no term.
    fn keys_and_terms(
        &self,
        ctx: &Context,
        program: &Program,
        spare_key: u32,
    ) -> Result<(Buffer<u32>, Cells)> {
        let (count, values) = (self.len(), self.values.values.clone());
        if self.indices.present().or(self.values.present()).is_none() {
            let keys = self.indices.values.to_array(ctx, count)?;
            return Ok((keys, Cells::full(count, values)));
        }
        let (keys, flags) = (ctx.allocate(count)?, ctx.allocate(count)?);
        program.launch_over("list_keys", count, (self, spare_key, &keys, &flags))?;
        let paired = Cells::uncounted(count, flags);
        Ok((keys, Cells { values, ..paired }))
    }

    /// No key is above `largest`, unless `status` has a fault.
    fn sort(
        &self,
        ctx: &Context,
        keys: Buffer<u32>,
        largest: u32,
        status: &Status,
    ) -> Result<(Sorted, Runs)> {
        let sorted = sort(ctx, keys, None, self.len(), largest)?;
        let statuses = (&ctx.status(false)?, status);
        let runs = Runs::find_checked(ctx, None, &sorted.keys, self.len(), statuses)?;
        Ok((sorted, runs))
    }
}
