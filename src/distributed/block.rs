//! One process's entries on their way to and from its device.

use super::Cluster;
use super::post::{Packed, block_size};
use crate::{ClMatrix, ClVector, Context, Element, Format, Op, Result, op};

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

/// The block of the entries that all processes send here. Each array goes straight to the device.
/// A repeated position is an error, unless there is a way to `combine` its values.
pub(super) fn dealt<T: Element>(
    cluster: &Cluster,
    (shape, holder): ((usize, usize), impl Fn(u32, u32) -> usize),
    entries: impl Iterator<Item = Entry<T>>,
    combine: Option<&Op<(T, T), T>>,
) -> Result<ClMatrix<T>> {
    let count = entries.size_hint().0;
    let (mut rows, mut columns, mut values) =
        (cluster.hands(count), cluster.hands(count), cluster.hands(count));
    for (i, j, value) in entries {
        let rank = holder(i, j);
        rows[rank].push(i);
        columns[rank].push(j);
        values[rank].push(value);
    }
    let (values, rows) = (cluster.deliver(values)?, cluster.deliver(rows)?);
    sorted(shape, (rows, cluster.deliver(columns)?, values), combine)
}

/// The block of entries that came as one message. No position repeats.
pub(super) fn uploaded<T: Element>(
    ctx: &Context,
    shape: (usize, usize),
    entries: Packed<Entry<T>>,
) -> Result<ClMatrix<T>> {
    let (rows, columns) = (field(ctx, &entries, |it| it.0)?, field(ctx, &entries, |it| it.1)?);
    let values = field(ctx, &entries, |it| it.2)?;
    drop(entries);
    sorted(shape, (rows, columns, values), None)
}

fn field<T: Element, F: Element>(
    ctx: &Context,
    entries: &Packed<T>,
    of: impl Fn(T) -> F,
) -> Result<ClVector<F>> {
    let len = block_size(entries.len() as u64)?;
    ClVector::from_arrays(ctx, (len, len), |_, bytes| {
        let slots = bytes.chunks_exact_mut(const { F::TYPE.size() });
        entries.iter().zip(slots).for_each(|(entry, slot)| of(entry).to_device_bytes(slot));
        Ok(())
    })
}

/// As CSR, unless that is the larger.
pub(super) fn sorted<T: Element>(
    shape: (usize, usize),
    (rows, columns, values): (ClVector<u32>, ClVector<u32>, ClVector<T>),
    combine: Option<&Op<(T, T), T>>,
) -> Result<ClMatrix<T>> {
    let block =
        ClMatrix::from_vectors(shape, &rows, &columns, &values, combine.unwrap_or(&op!(|p, _| p)))?;
    if combine.is_none() && block.nnz() < rows.len() {
        // This names the position.
        let positions = rows.to_vec()?.into_iter().zip(columns.to_vec()?);
        let positions = positions.map(|(i, j)| widened((i, j, true)));
        drop(ClMatrix::from_triplets(block.context(), shape, positions)?);
    }
    if shape.0 <= block.nnz() { block.to_format(Format::Csr) } else { Ok(block) }
}

/// The entries of both, which share no position.
pub(super) fn joined<T: Element>(own: &ClMatrix<T>, others: &ClMatrix<T>) -> Result<ClMatrix<T>> {
    if others.nnz() == 0 { Ok(own.clone()) } else { own.map2(others, &op!(|p, q| p.or(q))) }
}

/// The rows that have entries. The columns are those of the transpose.
pub(super) fn rows_in_use<T: Element>(block: &ClMatrix<T>) -> Result<Vec<u32>> {
    block.rows().count()?.map_indexed(&op!(|row, _| Some(row)))?.values()?.to_vec()
}
