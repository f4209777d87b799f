//! `target[indices[k]] = combine(target[indices[k]], values[k])`, in rising `k`.
//!
//! A CPU writes straight into a dense target. Otherwise the pairs are sorted by index and each
//! run is folded, which gives a sparse vector to combine with the target.

use super::ensure_in_range;
use super::plan::scatter_workers;
use crate::cl::indexing::{keys, pairs, scatter};
use crate::closure::Closure;
use crate::device::{Buffer, Program, Status};
use crate::ops::container::Erased;
use crate::ops::map::ensure_alike;
use crate::primitive::{
    Cells, Entries, Runs, Slots, Sorted, Start, Sum, sort, with_none_as_identity,
};
use crate::storage::{Order, Vector, span};
use crate::{ClVector, Context, Element, Error, Op, Result, op};

impl<T: Element> ClVector<T> {
    /// `x[indices[k]] = combine(x[indices[k]], values[k])` wherever both `indices[k]` and
    /// `values[k]` are present. An absent entry takes the value as it is.
    ///
    /// The values meet in rising `k`. Any closure will do, and one that is plainly associative,
    /// such as a sum or a minimum, may be regrouped to run in parallel. If this vector is dense and
    /// unshared, the cost is that of the pairs. An index out of range is an error, and on any error
    /// this vector is unchanged.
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
        ensure_alike("scatter", &indices.as_matrix(), &values.as_matrix())?;
        let Some(pairs) = Pairs::align(indices.erased(), values.erased())? else {
            return Ok(());
        };
        // Kernels report an index out of range as a fault, which takes no wait of its own.
        let explain = |error| match error {
            Error::Closure { .. } | Error::Overflow { .. } => {
                let used = indices.map2(&values.pattern(), &op!(|i, v| v.and(i)));
                let check = |used| ensure_in_range(&used, Order::Rows, (len, 1));
                used.and_then(check).err().unwrap_or(error)
            }
            _ => error,
        };
        let (keys, status) = (keys_program(ctx, len)?, ctx.status(true)?);
        keys.launch_over(pairs.len(), keys::CheckPairs { pairs: pairs.all(), status: &status })?;

        // Filling gaps ends with reading a count, which could fail, so that takes a copy.
        let is_full = matches!(self, Self::Dense(_)) && self.nnz() == self.len();
        let workers = scatter_workers(ctx.machine(), pairs.len(), len, is_full);
        if let Some(workers) = workers.filter(|_| combine.closure().is_harmless()) {
            status.read().map_err(explain)?;
            let spare = self.spare().unless(!is_full);
            let target = self.erased().slots.to_writable_cells(ctx, len, spare)?;
            let target = pairs.apply(ctx, workers, target, combine.closure())?;
            *self = Vector::dense(ctx, target).typed();
            return Ok(());
        }
        let add = with_none_as_identity(combine);
        let changes = pairs.by_index(&self.erased(), &keys, add.closure(), status);
        let changes = Vector::sparse(ctx, len, changes.map_err(explain)?).typed();
        match add.closure().is_associative() {
            true => self.map2_in_place(&changes, &add),
            false => self.map2_in_place(&changes, &op!(|old, new: Option<T>| new.or(old))),
        }
    }
}

/// Whether the indices in each list, which is full, are below its bound. It waits once for all.
pub(crate) fn are_below(ctx: &Context, lists: &[(Cells, u32)]) -> Result<bool> {
    let status = ctx.status(!lists.is_empty())?;
    for (list, bound) in lists {
        let pairs = pairs::Pairs { indices: list, value_present: None };
        keys_program(ctx, *bound)?
            .launch_over(list.len, keys::CheckPairs { pairs, status: &status })?;
    }
    match status.read() {
        Err(Error::Closure { .. }) => Ok(false),
        outcome => outcome.map(|_| true),
    }
}

fn keys_program(ctx: &Context, len: u32) -> Result<Program<'_>> {
    let check = op!(|index: u32| (index < len).then_some(index).unwrap());
    keys::Unit { check: check.closure() }.build(ctx)
}

/// Indices and values in the same slots. Either may have gaps, whose number need not be known.
struct Pairs {
    indices: Cells,
    values: Cells,
}

impl Pairs {
    /// In the slots of the operand that has the fewest; `None` if either has no entries.
    fn align(indices: Vector, values: Vector) -> Result<Option<Self>> {
        if indices.count() == 0 || values.count() == 0 {
            return Ok(None);
        }
        let (ctx, len) = (&indices.ctx, indices.len);
        let driver = std::cmp::min_by_key(&indices.slots, &values.slots, |slots| slots.len());
        let align = |slots: &Slots| match driver {
            Slots::Sparse(entries) if entries.count < len && !slots.shares_structure(driver) => {
                slots.look_up(ctx, &entries.positions(), &ctx.no_status())
            }
            _ => Ok(slots.held()),
        };
        Ok(Some(Self { indices: align(&indices.slots)?, values: align(&values.slots)? }))
    }

    fn len(&self) -> u32 {
        self.indices.len
    }

    fn all(&self) -> pairs::Pairs<'_> {
        pairs::Pairs { indices: &self.indices, value_present: self.values.present() }
    }

    /// Writes over `target`. The indices are in range, and `combine` cannot fail.
    fn apply(
        &self,
        ctx: &Context,
        workers: u32,
        mut target: Cells,
        combine: &Closure,
    ) -> Result<Cells> {
        let (pairs, terms) = (self.all(), &self.values);
        let program = scatter::Unit { term: terms.values.stored_type(), combine }.build(ctx)?;
        let status = ctx.status(target.present().is_some())?;
        let kernel = scatter::Scatter { pairs, terms, target: &target, status: &status };
        program.launch(workers, kernel)?;
        target.count += status.count()?;
        Ok(target)
    }

    /// For each index, the sum of its values if `add` is associative. Otherwise, what the entry of
    /// `target` becomes by meeting them strictly in order. The one wait also reads the faults in
    /// `status`, without which no key is out of range.
    fn by_index(
        &self,
        target: &Vector,
        program: &Program,
        add: &Closure,
        status: Status,
    ) -> Result<Entries> {
        let Vector { ref ctx, len, ref slots } = *target;
        let sums = add.is_associative();
        let (spare_key, largest) = if sums { (0, len.saturating_sub(1)) } else { (len, len) };
        let (keys, terms) = self.keys_and_terms(ctx, program, spare_key)?;
        let Sorted { keys, order } = &sort(ctx, keys, None, self.len(), largest)?;
        let runs = Runs::find(None, keys, self.len(), &ctx.no_status(), &status)?;
        let results = if sums {
            runs.sum(&terms, order, Sum::new(terms.values.ty, add), status)?.wait()?
        } else {
            runs.fold(Some(Start { keys, len, slots }), (&terms.values, order), add, status)?
        };
        results.compact(ctx, Some(keys))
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
        let kernel = keys::ListKeys { pairs: self.all(), spare_key, keys: &keys, present: &flags };
        program.launch_over(count, kernel)?;
        Ok((keys, Cells { values, ..Cells::uncounted(count, flags) }))
    }
}
