//! One process's entries on their way to and from its device, and under other indices.

use super::post::Packed;
use crate::{ClMatrix, ClVector, Context, Element, Error, Format, Op, Result, op};

/// A row, a column and a value.
pub(super) type Entry<T> = (u32, u32, T);

/// Row by row.
pub(super) fn entries_of<T: Element>(
    block: &ClMatrix<T>,
) -> Result<impl ExactSizeIterator<Item = Entry<T>> + use<T>> {
    let (rows, columns, values) = block.to_vectors()?;
    let positions = rows.to_vec()?.into_iter().zip(columns.to_vec()?);
    Ok(positions.zip(values.to_vec()?).map(|((i, j), value)| (i, j, value)))
}

pub(super) fn widened<T>((i, j, value): Entry<T>) -> (usize, usize, T) {
    (i as usize, j as usize, value)
}

/// A repeated position is an error, unless there is a way to `combine` its values. The host's copy
/// is gone before the device sorts.
pub(super) fn uploaded<T: Element>(
    ctx: &Context,
    shape: (usize, usize),
    entries: Packed<Entry<T>>,
    combine: Option<&Op<(T, T), T>>,
) -> Result<ClMatrix<T>> {
    let (rows, columns) = (field(ctx, &entries, |it| it.0)?, field(ctx, &entries, |it| it.1)?);
    let values = field(ctx, &entries, |it| it.2)?;
    drop(entries);
    let block =
        ClMatrix::from_vectors(shape, &rows, &columns, &values, combine.unwrap_or(&op!(|p, _| p)))?;
    if combine.is_none() && block.nnz() < rows.len() {
        // This names the position.
        let positions = rows.to_vec()?.into_iter().zip(columns.to_vec()?);
        drop(ClMatrix::from_triplets(ctx, shape, positions.map(|(i, j)| widened((i, j, true))))?);
    }
    compressed(block)
}

fn field<T: Element, F: Element>(
    ctx: &Context,
    entries: &Packed<T>,
    of: impl Fn(T) -> F,
) -> Result<ClVector<F>> {
    let (what, size) = ("the number of entries in a block", entries.len() as u128);
    let len = u32::try_from(size).or(Err(Error::TooLarge { what, size }))?;
    ClVector::from_arrays(ctx, (len, len), |_, bytes| {
        let slots = bytes.chunks_exact_mut(const { F::TYPE.size() });
        entries.iter().zip(slots).for_each(|(entry, slot)| of(entry).to_device_bytes(slot));
        Ok(())
    })
}

/// As CSR, unless that is the larger.
fn compressed<T: Element>(block: ClMatrix<T>) -> Result<ClMatrix<T>> {
    if block.shape().0 <= block.nnz() { block.to_format(Format::Csr) } else { Ok(block) }
}

/// The entries of both, which share no position.
pub(super) fn joined<T: Element>(own: &ClMatrix<T>, others: &ClMatrix<T>) -> Result<ClMatrix<T>> {
    if others.nnz() == 0 { Ok(own.clone()) } else { own.map2(others, &op!(|p, q| p.or(q))) }
}

/// The rows that have entries. The columns are those of the transpose.
pub(super) fn rows_in_use<T: Element>(block: &ClMatrix<T>) -> Result<Vec<u32>> {
    block.rows().count()?.map_indexed(&op!(|row, _| Some(row)))?.values()?.to_vec()
}

/// Gives a list of indices their new ones, in the same order.
pub(super) type Renumber<'a> = &'a dyn Fn(ClVector<u32>) -> Result<ClVector<u32>>;

pub(super) fn renumbered<T: Element>(
    block: &ClMatrix<T>,
    shape: (usize, usize),
    [row, column]: [Renumber; 2],
) -> Result<ClMatrix<T>> {
    let (rows, columns, values) = block.to_vectors()?;
    let (rows, columns) = (row(rows)?, column(columns)?);
    compressed(ClMatrix::from_vectors(shape, &rows, &columns, &values, &op!(|p, _| p))?)
}

/// Each index's place among the `labels`, which are sorted and below `len`, and hold all of them.
pub(super) fn places_among(
    labels: &[u32],
    len: usize,
    indices: ClVector<u32>,
) -> Result<ClVector<u32>> {
    let places = labels.iter().zip(0..).map(|(&label, place)| (label as usize, place));
    ClVector::from_pairs(indices.context(), len, places)?.gather(&indices)
}

/// Each index less `start`.
pub(super) fn from_start(start: usize, indices: ClVector<u32>) -> Result<ClVector<u32>> {
    let start = start as u32;
    indices.map(&op!(|index| Some(index? - start)))
}
