//! Some of a matrix's rows and columns, numbered from 0 in the same order.

use std::ops::Range;

use super::block::sorted;
use crate::{ClMatrix, ClVector, Element, Format, Op, Result, op};

/// Some rising indices.
#[derive(Clone)]
pub(super) enum Labels {
    Range(Range<usize>),
    Listed(ClVector<u32>),
}

impl Labels {
    fn len(&self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::Listed(labels) => labels.len(),
        }
    }

    /// The index at each place. The place after the last gives one that is beyond them all.
    pub fn at(&self) -> Op<(u32,), u32> {
        match self {
            Self::Range(range) => {
                let start = range.start as u32;
                op!(|place: u32| start + place)
            }
            Self::Listed(labels) => {
                let label = labels.lookup();
                op!(|place| label(place).unwrap_or(u32::MAX))
            }
        }
    }

    /// The place of each of the `indices`, which are among the labels, and below `len`.
    fn places(&self, mut indices: ClVector<u32>, len: usize) -> Result<ClVector<u32>> {
        match self {
            Self::Range(Range { start: 0, .. }) => Ok(indices),
            Self::Range(range) => {
                let start = range.start as u32;
                indices.map_in_place(&op!(|index| Some(index? - start))).map(|()| indices)
            }
            Self::Listed(labels) => {
                let places = labels.to_vec()?.into_iter().map(|label| label as usize).zip(0..);
                let places = ClVector::from_pairs(indices.context(), len, places)?;
                match len <= indices.len() {
                    // A full table needs no look at flags.
                    true => {
                        places.to_dense()?.map(&op!(|place| place.or(Some(0))))?.picked(&indices)
                    }
                    false => places.gather(&indices),
                }
            }
        }
    }
}

/// The rows and the columns.
pub(super) struct Window(pub [Labels; 2]);

impl Window {
    /// A block whose entries all lie in the window, as a matrix of the window's size. It keeps the
    /// array of values.
    pub fn cut<T: Element>(&self, block: ClMatrix<T>) -> Result<ClMatrix<T>> {
        let ([rows, columns], (height, width)) = (&self.0, block.shape());
        let (ctx, shape) = (&block.context().clone(), (rows.len(), columns.len()));
        match block.format() {
            Format::Csc => Ok(Self([columns.clone(), rows.clone()]).cut(block.t())?.t()),
            Format::Csr => {
                let (label, end) = (rows.at(), block.nnz() as u32);
                let (offsets, indices, values) = block.into_csr_vectors()?;
                let (offset, mut offsets) = (offsets.lookup(), ClVector::iota(ctx, shape.0 + 1)?);
                offsets.map_in_place(&op!(|place| Some(offset(label(place?)).unwrap_or(end))))?;
                let indices = columns.places(indices, width)?;
                ClMatrix::from_csr_vectors(shape, &offsets, &indices, &values)
            }
            _ => {
                let (i, j, values) = block.to_vectors()?;
                drop(block);
                sorted(shape, (rows.places(i, height)?, columns.places(j, width)?, values), None)
            }
        }
    }

    /// The reverse of [`cut`](Self::cut), for a block of this shape.
    pub fn paste<T: Element>(
        &self,
        cut: &ClMatrix<T>,
        shape: (usize, usize),
    ) -> Result<ClMatrix<T>> {
        let (i, j, values) = cut.to_vectors()?;
        let [row, column] = self.0.each_ref().map(Labels::at);
        let (i, j) = (i.map(&op!(|i| Some(row(i?))))?, j.map(&op!(|j| Some(column(j?))))?);
        sorted(shape, (i, j, values), None)
    }
}
