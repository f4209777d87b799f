//! `target[i] = source[i]` wherever a mask keeps `i`, with a vector as a matrix of one line.
//!
//! A dense target is written in place. A sparse one is merged with a change for each of the mask's
//! entries.

use super::fill::filled;
use crate::cl::indexing::assign as cl;
use crate::device::Program;
use crate::ops::container::Erased;
use crate::ops::map::ensure_alike;
use crate::primitive::{Cells, Entries, Filter, Slots, Spare, Values};
use crate::storage::{Body, Matrix, cell_count, span};
use crate::{ClMatrix, ClVector, Element, Mask, Op, Result, op};

impl<T: Element> ClVector<T> {
    /// `x[i] = source[i]` wherever the mask keeps `i`. If the source is absent there, the entry
    /// is removed. On an error this vector is unchanged.
    ///
    /// If this vector is dense and unshared, the cost is that of the positions that are kept.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut x = ClVector::from_dense(&ctx, &[1, 2, 3])?;
    /// let source = ClVector::from_pairs(&ctx, 3, [(0, 10), (1, 20)])?;
    /// let mask = ClVector::from_pairs(&ctx, 3, [(1, true), (2, true)])?;
    /// x.assign(&source, Mask::of(&mask))?;
    /// assert_eq!(x.to_options()?, [Some(1), Some(20), None]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn assign<M: Element>(&mut self, source: &Self, mask: Mask<ClVector<M>>) -> Result<()> {
        assign_to(self, Given::Entries(source.as_matrix()), mask.erased().positions()?)
    }

    /// `x[i] = value` wherever the mask keeps `i`, on the terms of [`assign`](Self::assign).
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut x = ClVector::from_pairs(&ctx, 3, [(0, 8)])?;
    /// let mask = ClVector::from_pairs(&ctx, 3, [(2, true)])?;
    /// x.assign_scalar(3, Mask::of(&mask))?;
    /// assert_eq!(x.to_pairs()?, [(0, 8), (2, 3)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn assign_scalar<M: Element>(&mut self, value: T, mask: Mask<ClVector<M>>) -> Result<()> {
        assign_to(self, Given::Scalar(value), mask.erased().positions()?)
    }
}

impl<T: Element> ClMatrix<T> {
    /// `A[i,j] = source[i,j]` wherever the mask keeps the position. If the source is absent there,
    /// the entry is removed. On an error this matrix is unchanged.
    ///
    /// If this matrix is dense and unshared, the cost is that of the positions that are kept.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 0, 1), (1, 1, 2)])?;
    /// let source = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 10), (1, 1, 20)])?;
    /// a.assign(&source, Mask::not(&a.pattern()))?;
    /// assert_eq!(a.to_triplets()?, [(0, 0, 1), (0, 1, 10), (1, 1, 2)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn assign<M: Element>(&mut self, source: &Self, mask: Mask<ClMatrix<M>>) -> Result<()> {
        self.assign_at(Given::Entries(source.erased()), mask.erased().positions()?)
    }

    /// `A[i,j] = value` wherever the mask keeps the position, on the terms of
    /// [`assign`](Self::assign).
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut a = ClMatrix::fill(&ctx, (1, 3), 0)?;
    /// let mask = ClMatrix::from_triplets(&ctx, (1, 3), [(0, 1, true)])?;
    /// a.assign_scalar(7, Mask::not(&mask))?;
    /// assert_eq!(a.to_options()?, [Some(7), Some(0), Some(7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn assign_scalar<M: Element>(&mut self, value: T, mask: Mask<ClMatrix<M>>) -> Result<()> {
        self.assign_at(Given::Scalar(value), mask.erased().positions()?)
    }

    pub(super) fn assign_at(&mut self, given: Given<T>, mask: (Matrix, bool)) -> Result<()> {
        match self {
            Self::Vector(vector) => assign_to(vector, given, mask),
            _ => assign_to(self, given, mask),
        }
    }
}

/// Assigns at the entries of `mask`, or else everywhere but there.
pub(super) fn assign_to<T: Element, C: Erased<T>>(
    container: &mut C,
    given: Given<T>,
    (mask, negated): (Matrix, bool),
) -> Result<()> {
    let spare = container.spare();
    let target = container.as_matrix();
    let operation = match &given {
        Given::Entries(source) => ensure_alike("assign", &target, source).map(|()| "assign")?,
        Given::Scalar(_) => "assign_scalar",
    };
    ensure_alike(operation, &target, &mask)?;
    *container = C::of_matrix(Assignment { target, given, mask, negated }.run(spare)?)?;
    Ok(())
}

/// What is assigned.
pub(super) enum Given<T> {
    Entries(Matrix),
    Scalar(T),
}

struct Assignment<T> {
    target: Matrix,
    given: Given<T>,
    /// Only its positions matter.
    mask: Matrix,
    negated: bool,
}

impl<T: Element> Assignment<T> {
    fn run(self, spare: Spare) -> Result<Matrix> {
        let _span = span("assign", &[&self.target, &self.mask]);
        let Self { target, mask, .. } = &self;
        let when_none_is_kept = if self.negated { mask.positions() } else { 0 };
        if u64::from(mask.count()) == when_none_is_kept {
            return Ok(self.target);
        }
        match &self.given {
            _ if target.is_dense() => self.write_cells(spare),
            given if !self.negated => merged(target, given, mask),
            // The source, but for the target's own entries under the mask.
            Given::Entries(source) if !source.is_dense() => {
                merged::<T>(source, &Given::Entries(target.clone()), mask)
            }
            _ => self.write_cells(Spare::default()),
        }
    }

    fn write_cells(&self, spare: Spare) -> Result<Matrix> {
        let (ctx, order, shape) = (self.target.ctx(), self.target.order, self.target.shape());
        let (len, is_scalar) = (cell_count(shape)?, matches!(self.given, Given::Scalar(_)));
        let flat = |operand: &Matrix| operand.in_order(order)?.flatten().map(|flat| flat.slots);
        let mut cells = flat(&self.target)?.to_writable_cells(ctx, len, spare)?;
        let source = match &self.given {
            Given::Scalar(value) => Slots::Dense(filled(ctx, 1, *value)?),
            Given::Entries(source) => flat(&self.source_to_flatten(source)?)?,
        };
        let program = cl::Unit { value: source.values().moved_type() }.build(ctx)?;
        let writing = Writing { program, source, is_scalar };
        match flat(&self.mask.with_values(Values::PATTERN))? {
            Slots::Sparse(kept) if !self.negated => writing.at_listed(&mut cells, &kept)?,
            mask => writing.at_flagged(&mut cells, &mask.to_cells(ctx, len)?, self.negated)?,
        }
        Ok(Matrix::new(ctx, order, shape, Body::Dense(cells)))
    }

    /// The source, cut down to a small mask if laying it out like the target would cost more.
    fn source_to_flatten(&self, source: &Matrix) -> Result<Matrix> {
        let is_flat =
            source.order == self.target.order && (source.is_dense() || source.store.height == 1);
        let is_mask_small = self.mask.store.slots().len() < source.store.slots().len() / 4;
        if is_flat || self.negated || !is_mask_small {
            return Ok(source.clone());
        }
        let (mask, source) = (self.mask.pattern(), source.clone().typed::<T>());
        Ok(mask.map2(&source, &op!(|kept, value| kept.and(value)))?.erased())
    }
}

/// Writing over cells that nothing else shares. The write is the last command, so no refusal can
/// come after it.
struct Writing<'a> {
    program: Program<'a>,
    source: Slots,
    is_scalar: bool,
}

impl Writing<'_> {
    fn at_listed(&self, cells: &mut Cells, kept: &Entries) -> Result<()> {
        let (ctx, Self { source, is_scalar, .. }) = (self.program.ctx(), self);
        let launch = |target: &Cells, writes: bool| {
            let (status, is_scalar, form) = (ctx.status(!writes)?, *is_scalar, source.form());
            let kernel =
                cl::AssignListed { kept, is_scalar, form, source, writes, target, status: &status };
            self.program.launch_over(kept.count, kernel)?;
            status.count()
        };
        let present = cells.present().cloned();
        // A first pass that writes nothing finds the count, and so whether flags are needed.
        if present.is_some() || !self.is_scalar && self.source.count() < cells.len {
            cells.count = cells.count.wrapping_add(launch(cells, false)?);
        }
        if present.is_none() && cells.count < cells.len {
            cells.flags = Some(ctx.repeat(1, cells.len)?);
        }
        launch(cells, true).map(drop)
    }

    fn at_flagged(&self, cells: &mut Cells, mask: &Cells, negated: bool) -> Result<()> {
        let (ctx, len, is_scalar) = (self.program.ctx(), cells.len, self.is_scalar);
        let flags = |of: &Cells| of.present().cloned().map_or_else(|| ctx.repeat(1, len), Ok);
        let source = &self.source.to_cells(ctx, len)?;
        let mask = &Filter::of_vector(Slots::Dense(Cells::uncounted(len, flags(mask)?)), negated);
        if cells.present().is_some() || source.present().is_some() {
            let (present, status) = (ctx.allocate(len)?, ctx.status(true)?);
            let (source_present, old_present) = (source.present(), &flags(cells)?);
            let kernel = cl::AssignFlags {
                len,
                mask,
                source_present,
                old_present,
                present: &present,
                status: &status,
            };
            self.program.launch_over(len, kernel)?;
            (cells.count, cells.flags) = (status.count()?, Some(present));
        }
        let values = &cells.values;
        self.program.launch_over(len, cl::AssignValues { len, mask, is_scalar, source, values })
    }
}

/// A sparse `target` with what is `given` at the entries of `mask`.
fn merged<T: Element>(target: &Matrix, given: &Given<T>, mask: &Matrix) -> Result<Matrix> {
    let (mask, blank) = (mask.pattern().to_sparse()?, T::BLANK);
    let change = op!(|kept: Option<bool>, value: Option<T>| {
        kept.map(|_| (value.is_some(), value.unwrap_or(blank)))
    });
    let changes = match *given {
        Given::Entries(ref source) => mask.map2(&source.clone().typed(), &change)?,
        Given::Scalar(value) => mask.map(&op!(|kept| change(kept, Some(value))))?,
    };
    Ok(target.clone().typed().map2(&changes, &changed::<T>())?.erased())
}

/// Whether there is to be an entry, and with what value.
pub(super) type Change<T> = (bool, T);
type Changed<T> = Op<(Option<T>, Option<Change<T>>), Option<T>>;

pub(super) fn changed<T: Element>() -> Changed<T> {
    op!(|old: Option<T>, change: Option<Change<T>>| match change {
        Some((is_present, value)) => is_present.then_some(value),
        None => old,
    })
}
