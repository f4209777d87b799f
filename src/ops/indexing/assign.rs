//! `target[i] = source[i]` wherever a mask keeps `i`, with a vector as a matrix of one line.
//!
//! A dense target is written in place. A sparse one is merged with a change for each of the mask's
//! entries.

use super::fill::filled;
use crate::device::{ClFile, Program, Source, cl_file};
use crate::ops::map::ensure_alike;
use crate::primitive::{Cells, Entries, Slots, Spare, Values};
use crate::storage::{Body, Matrix, cell_count, span};
use crate::{ClMatrix, ClVector, Context, Element, Mask, Result, op};

static ASSIGN: ClFile = cl_file!("assign.cl");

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
        let source = Given::Entries(Matrix::column(source.erased()));
        self.assign_at(source, Matrix::column(mask.of.erased()), mask.negated)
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
        let source = Given::Scalar(value);
        self.assign_at(source, Matrix::column(mask.of.erased()), mask.negated)
    }

    pub(super) fn assign_at(&mut self, given: Given<T>, mask: Matrix, negated: bool) -> Result<()> {
        let spare = self.spare();
        let assignment = Assignment::new(Matrix::column(self.erased()), given, mask, negated)?;
        *self = assignment.run(spare)?.flatten()?.typed();
        Ok(())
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
        self.assign_at(
            Given::Entries(source.erased()),
            mask.of.erased(),
            mask.negated,
        )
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
        self.assign_at(Given::Scalar(value), mask.of.erased(), mask.negated)
    }

    pub(super) fn assign_at(&mut self, given: Given<T>, mask: Matrix, negated: bool) -> Result<()> {
        if let Self::Vector(vector) = self {
            return vector.assign_at(given, mask, negated);
        }
        let spare = self.spare();
        let assignment = Assignment::new(self.erased(), given, mask, negated)?;
        *self = assignment.run(spare)?.typed();
        Ok(())
    }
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
    fn new(target: Matrix, given: Given<T>, mask: Matrix, negated: bool) -> Result<Self> {
        let operation = match &given {
            Given::Entries(source) => ensure_alike("assign", &target, source).map(|()| "assign")?,
            Given::Scalar(_) => "assign_scalar",
        };
        ensure_alike(operation, &target, &mask)?;
        Ok(Self {
            target,
            given,
            mask,
            negated,
        })
    }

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
            Given::Entries(source) => flat(&self.worth_flattening(source)?)?,
        };
        let program = source.values().declare_opaque(Source::new(&ASSIGN));
        let program = program.build(ctx)?;
        let writing = Writing {
            ctx,
            program,
            source,
            is_scalar,
        };
        match flat(&self.mask.with_values(Values::PATTERN))? {
            Slots::Sparse(kept) if !self.negated => writing.at_listed(&mut cells, &kept)?,
            mask => writing.at_flagged(&mut cells, &mask.to_cells(ctx, len)?, self.negated)?,
        }
        Ok(Matrix::new(ctx, order, shape, Body::Dense(cells)))
    }

    /// The source, cut down to a small mask if laying it out like the target would cost more.
    fn worth_flattening(&self, source: &Matrix) -> Result<Matrix> {
        let is_flat =
            source.order == self.target.order && (source.is_dense() || source.store.height == 1);
        let is_mask_small = self.mask.store.slots().len() < source.store.slots().len() / 4;
        if is_flat || self.negated || !is_mask_small {
            return Ok(source.clone());
        }
        let (mask, source) = (pattern(&self.mask), source.clone().typed::<T>());
        Ok(mask
            .map2(&source, &op!(|kept, value| kept.and(value)))?
            .erased())
    }
}

/// Writing over cells that nothing else shares. The write is the last command, so no refusal can
/// come after it.
struct Writing<'a> {
    ctx: &'a Context,
    program: Program<'a>,
    source: Slots,
    is_scalar: bool,
}

impl Writing<'_> {
    fn at_listed(&self, cells: &mut Cells, kept: &Entries) -> Result<()> {
        let ctx = self.ctx;
        let launch = |cells: &Cells, writes: bool| {
            let (status, form) = (ctx.status(!writes)?, u32::from(self.source.form()));
            let input = (
                kept.count,
                &kept.indices,
                self.is_scalar,
                form,
                &self.source,
            );
            let arguments = (input, writes, cells, &status);
            self.program
                .launch_over("assign_listed", kept.count, arguments)?;
            status.count()
        };
        let present = cells.present().cloned();
        // A rehearsal finds the count, and so whether a full target will need flags.
        if present.is_some() || !self.is_scalar && self.source.count() < cells.len {
            cells.count = cells.count.wrapping_add(launch(cells, false)?);
        }
        if present.is_none() && cells.count < cells.len {
            cells.flags = Some(ctx.repeat(1, cells.len)?);
        }
        launch(cells, true).map(drop)
    }

    fn at_flagged(&self, cells: &mut Cells, mask: &Cells, negated: bool) -> Result<()> {
        let (ctx, len, program) = (self.ctx, cells.len, &self.program);
        let flags = |of: &Cells| of.present().cloned().map_or_else(|| ctx.repeat(1, len), Ok);
        let (source, kept) = (
            self.source.to_cells(ctx, len)?,
            (len, flags(mask)?, negated),
        );
        if cells.present().is_some() || source.present().is_some() {
            let (present, status) = (ctx.allocate(len)?, ctx.status(true)?);
            let arguments = (&kept, source.present(), flags(cells)?, &present, &status);
            program.launch_over("assign_flags", len, arguments)?;
            (cells.count, cells.flags) = (status.count()?, Some(present));
        }
        let arguments = (kept, self.is_scalar, source.values, &cells.values);
        program.launch_over("assign_values", len, arguments)
    }
}

/// A sparse `target` with what is `given` at the entries of `mask`.
fn merged<T: Element>(target: &Matrix, given: &Given<T>, mask: &Matrix) -> Result<Matrix> {
    let (mask, blank) = (
        pattern(mask).to_sparse()?,
        T::from_device_bytes(&vec![0; T::TYPE.size()]),
    );
    // A change says whether there is to be an entry, and with what value.
    let change = op!(|kept: Option<bool>, value: Option<T>| {
        kept.map(|_| (value.is_some(), value.unwrap_or(blank)))
    });
    let changes = match *given {
        Given::Entries(ref source) => mask.map2(&source.clone().typed(), &change)?,
        Given::Scalar(value) => mask.map(&op!(|kept| change(kept, Some(value))))?,
    };
    let apply = op!(|old: Option<T>, change: Option<(bool, T)>| match change {
        Some((is_present, value)) => is_present.then_some(value),
        None => old,
    });
    Ok(target.clone().typed().map2(&changes, &apply)?.erased())
}

fn pattern(mask: &Matrix) -> ClMatrix<bool> {
    mask.with_values(Values::PATTERN).typed()
}
