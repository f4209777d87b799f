//! Reading and setting single entries.

use super::assign::{Change, Given, assign_to, changed};
use super::fill::filled;
use crate::cl::indexing::read_entry as cl;
use crate::primitive::{Entries, Values};
use crate::storage::{Body, Matrix, narrow_position, span};
use crate::{ClMatrix, ClVector, Element, Op, Result, op};

impl<T: Element> ClVector<T> {
    /// The entry at `index`. It waits for the device, and reads only that entry back.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 9, [(4, 0.5)])?;
    /// assert_eq!((x.get(4)?, x.get(5)?), (Some(0.5), None));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn get(&self, index: usize) -> Result<Option<T>> {
        let _span = span("get", &[self]);
        read(&Matrix::column(self.erased()), (index, 0))
    }

    /// Sets the entry at `index`, or removes it. That takes constant time if this vector is dense
    /// and unshared, but for a removal from a full one. Otherwise it copies the entries.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut x = ClVector::fill(&ctx, 3, 1)?;
    /// x.set(0, Some(5))?;
    /// x.set(1, None)?;
    /// assert_eq!(x.to_pairs()?, [(0, 5), (2, 1)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn set(&mut self, index: usize, value: Option<T>) -> Result<()> {
        let (given, mask) = setting(&Matrix::column(self.erased()), (index, 0), value)?;
        assign_to(self, given, (mask, false))
    }

    /// [`set`](Self::set) for each of a batch of changes, on the terms of [`ClMatrix::update`].
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut x = ClVector::from_pairs(&ctx, 3, [(0, 5)])?;
    /// x.update([(0, None), (2, Some(7))])?;
    /// assert_eq!(x.to_pairs()?, [(2, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn update(&mut self, changes: impl IntoIterator<Item = (usize, Option<T>)>) -> Result<()> {
        let changes = changes.into_iter().map(|(index, entry)| (index, as_change(entry)));
        let changes = ClVector::from_pairs_with(self.context(), self.len(), changes, &later())?;
        self.map2_in_place(&changes, &changed())
    }
}

impl<T: Element> ClMatrix<T> {
    /// The entry at one position. It waits for the device, and reads only that entry back.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 5)])?;
    /// assert_eq!((a.get(0, 1)?, a.get(1, 0)?), (Some(5), None));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn get(&self, row: usize, column: usize) -> Result<Option<T>> {
        let _span = span("get", &[self]);
        read(&self.erased(), (row, column))
    }

    /// Sets the entry at one position, or removes it, on the terms of [`ClVector::set`].
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut a = ClMatrix::empty(&ctx, (2, 2))?;
    /// a.set(1, 0, Some(5))?;
    /// assert_eq!(a.to_triplets()?, [(1, 0, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn set(&mut self, row: usize, column: usize, value: Option<T>) -> Result<()> {
        let (given, mask) = setting(&self.erased(), (row, column), value)?;
        self.assign_at(given, (mask, false))
    }

    /// [`set`](Self::set) for each of a batch of changes, in one merge: `Some` inserts or replaces
    /// an entry, and `None` removes it. The last change to a position counts. One out of range is
    /// an error, and on any error this matrix is unchanged.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 0, 1), (1, 1, 2)])?;
    /// a.update([(0, 0, None), (0, 1, Some(5)), (1, 1, Some(6))])?;
    /// assert_eq!(a.to_triplets()?, [(0, 1, 5), (1, 1, 6)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn update(
        &mut self,
        changes: impl IntoIterator<Item = (usize, usize, Option<T>)>,
    ) -> Result<()> {
        let changes = changes.into_iter().map(|(i, j, entry)| (i, j, as_change(entry)));
        let changes =
            ClMatrix::from_triplets_with(self.context(), self.shape(), changes, &later())?;
        self.map2_in_place(&changes, &changed())
    }
}

fn as_change<T: Element>(entry: Option<T>) -> Change<T> {
    (entry.is_some(), entry.unwrap_or(T::BLANK))
}

fn later<T: Element>() -> Op<(T, T), T> {
    op!(|_, later| later)
}

fn read<T: Element>(a: &Matrix, position: (usize, usize)) -> Result<Option<T>> {
    let (major, minor) = a.order.arrange(narrow_position(position, a.shape())?);
    let (ctx, size) = (a.ctx(), T::TYPE.size());
    let out = ctx.allocate::<u8>(size as u64 + 1)?;
    let (outline, a) = (&a.quick_outline(1)?, &a.store.slots());
    let kernel = cl::ReadEntry { a, outline, major, minor, size: size as u32, out: &out.cast() };
    cl::Unit.build(ctx)?.launch(1, kernel)?;
    let bytes = ctx.download(&out, size + 1)?;
    Ok((bytes[size] != 0).then(|| T::from_device_bytes(&bytes)))
}

/// What to assign, and the mask of one entry.
fn setting<T: Element>(
    a: &Matrix,
    position: (usize, usize),
    value: Option<T>,
) -> Result<(Given<T>, Matrix)> {
    let (ctx, (major, minor)) = (a.ctx(), a.order.arrange(narrow_position(position, a.shape())?));
    let one = |index| filled(ctx, 1, index)?.values.to_array(ctx, 1);
    let body = Body::Coo {
        majors: (a.store.height > 1).then(|| one(major)).transpose()?,
        entries: Entries { count: 1, indices: one(minor)?, values: Values::PATTERN },
    };
    let given = match value {
        Some(value) => Given::Scalar(value),
        None => Given::Entries(Matrix::empty(ctx, a.order, a.shape(), T::TYPE)?),
    };
    Ok((given, Matrix::new(ctx, a.order, a.shape(), body)))
}
