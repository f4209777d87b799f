//! The vector types.

use std::marker::PhantomData;

use super::span;
use crate::device::{Buffer, Context};
use crate::primitive::{Cells, Entries, Slots, Spare, Values};
use crate::{Element, Result};

/// A vector on the device. Each position holds an `Option<T>`: absent is not zero.
///
/// The variant is storage, never meaning. Cloning copies nothing.
#[derive(Clone)]
#[must_use]
#[non_exhaustive]
pub enum ClVector<T> {
    /// The present entries, beside their sorted indices.
    Sparse(SparseVector<T>),
    /// A cell for every position, present or not.
    Dense(DenseVector<T>),
}

/// The storage of [`ClVector::Sparse`].
#[derive(Clone)]
pub struct SparseVector<T>(Vector, PhantomData<T>);

/// The storage of [`ClVector::Dense`].
#[derive(Clone)]
pub struct DenseVector<T>(Vector, PhantomData<T>);

/// A vector of any element type.
#[derive(Clone)]
pub(crate) struct Vector {
    pub ctx: Context,
    pub len: u32,
    pub slots: Slots,
}

impl Vector {
    pub fn sparse(ctx: &Context, len: u32, entries: Entries) -> Self {
        Self { ctx: ctx.clone(), len, slots: Slots::Sparse(entries) }
    }

    pub fn dense(ctx: &Context, cells: Cells) -> Self {
        Self { ctx: ctx.clone(), len: cells.len, slots: Slots::Dense(cells) }
    }

    /// Cell `k` is its entry `labels[k]`, or else `k`.
    pub fn labelled(
        ctx: &Context,
        len: u32,
        cells: Cells,
        labels: Option<Buffer<u32>>,
    ) -> Result<Self> {
        Ok(match &labels {
            None => Self::dense(ctx, cells),
            Some(labels) => Self::sparse(ctx, len, cells.compact(ctx, Some(labels))?),
        })
    }

    pub fn count(&self) -> u32 {
        self.slots.count()
    }

    pub fn is_full(&self) -> bool {
        self.count() == self.len
    }

    pub fn to_entries(&self) -> Result<Entries> {
        self.slots.to_entries(&self.ctx)
    }

    pub fn to_cells(&self) -> Result<Cells> {
        self.slots.to_cells(&self.ctx, self.len)
    }

    pub fn typed<T: Element>(self) -> ClVector<T> {
        debug_assert_eq!(self.slots.values().ty, T::TYPE);
        match self.slots {
            Slots::Sparse(_) => ClVector::Sparse(SparseVector(self, PhantomData)),
            Slots::Dense(_) => ClVector::Dense(DenseVector(self, PhantomData)),
        }
    }
}

impl<T: Element> ClVector<T> {
    /// A full vector over the first `len` elements of an array, with no copy.
    pub(crate) fn of_array(ctx: &Context, array: &Buffer<T>, len: u32) -> Self {
        Vector::dense(ctx, Cells::full(len, Values::of(array))).typed()
    }

    fn inner(&self) -> &Vector {
        let (Self::Sparse(SparseVector(vector, _)) | Self::Dense(DenseVector(vector, _))) = self;
        vector
    }

    pub(crate) fn erased(&self) -> Vector {
        self.inner().clone()
    }

    /// What an operation may overwrite when this is its target. Ask before [`Self::erased`].
    pub(crate) fn spare(&mut self) -> Spare {
        match &self.inner().slots {
            Slots::Sparse(entries) => entries.values.spare(),
            Slots::Dense(cells) => cells.spare(),
        }
    }

    /// The context that it lives in.
    pub fn context(&self) -> &Context {
        &self.inner().ctx
    }

    /// The number of positions, present or absent.
    #[expect(clippy::len_without_is_empty, reason = "it would be taken to mean no entries")]
    pub fn len(&self) -> usize {
        self.inner().len as usize
    }

    /// The number of present entries, stored zeros included. It never waits for the device.
    pub fn nnz(&self) -> usize {
        self.inner().count() as usize
    }

    /// The same entries in sparse storage.
    pub fn to_sparse(&self) -> Result<Self> {
        let _span = span("to_sparse", &[self]);
        let vector = self.inner();
        Ok(Vector::sparse(&vector.ctx, vector.len, vector.to_entries()?).typed())
    }

    /// The same entries in dense storage. Absent positions stay absent.
    pub fn to_dense(&self) -> Result<Self> {
        let _span = span("to_dense", &[self]);
        Ok(Vector::dense(self.context(), self.inner().to_cells()?).typed())
    }

    /// `true` at each present entry, with no copy and no array of values.
    pub fn pattern(&self) -> ClVector<bool> {
        let mut vector = self.erased();
        vector.slots = vector.slots.with_values(Values::PATTERN);
        vector.typed()
    }
}
