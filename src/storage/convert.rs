//! Conversions between formats. Every route goes through lines or through coordinates.

use super::store::Body;
use super::{Lines, Matrix, Order, Vector};
use crate::Result;
use crate::cl::storage::convert as cl;
use crate::device::{Buffer, Context};
use crate::primitive::{Entries, Outline, Slots, Values, narrow};

/// Entries whose indices are the minor ones, beside their major indices.
pub(crate) struct Coordinates {
    pub majors: Buffer<u32>,
    pub entries: Entries,
}

impl Coordinates {
    /// The present entries of lines that are `width` long.
    pub fn of(ctx: &Context, lines: &Lines, width: u32) -> Result<Self> {
        let flat = match &lines.slots {
            Slots::Dense(cells) => cells.compact(ctx, None)?,
            Slots::Sparse(entries) => {
                let majors = lines.outline.expand(ctx, entries.count)?;
                return Ok(Self { majors, entries: entries.clone() });
            }
        };
        let (positions, count) = (&flat.indices, flat.count);
        let (majors, indices) = (ctx.allocate(count)?, ctx.allocate(count)?);
        let kernel = cl::Unflatten { positions, count, width, majors: &majors, minors: &indices };
        cl::Unit.build(ctx)?.launch_over(count, kernel)?;
        Ok(Self { majors, entries: Entries { indices, ..flat } })
    }

    /// The parts, of which there must be some, end to end.
    pub fn joined(ctx: &Context, parts: &[Self]) -> Result<Self> {
        let join = |array: fn(&Self) -> Values| {
            let arrays = parts.iter().map(|part| (array(part), part.entries.count));
            Values::joined(ctx, &Vec::from_iter(arrays))
        };
        let (values, count) = join(|part| part.entries.values.clone())?;
        let indices = join(|part| Values::of(&part.entries.indices))?.0.to_array(ctx, count)?;
        let majors = join(|part| Values::of(&part.majors))?.0.to_array(ctx, count)?;
        Ok(Self { majors, entries: Entries { count, indices, values } })
    }

    pub fn into_matrix(self, ctx: &Context, order: Order, shape: (u32, u32)) -> Matrix {
        let body = Body::Coo { majors: Some(self.majors), entries: self.entries };
        Matrix::new(ctx, order, shape, body)
    }
}

/// The number of cells of a dense matrix.
pub(crate) fn cell_count((rows, columns): (u32, u32)) -> Result<u32> {
    let cells = u64::from(rows) * u64::from(columns);
    narrow("the number of cells in a dense matrix", cells)
}

impl Matrix {
    /// The entries, sorted in the given order. This keeps no other orientation.
    pub fn coordinates(&self, order: Order) -> Result<Coordinates> {
        if order == self.order
            && let Body::Coo { majors: Some(majors), entries } = self.store.body.clone()
        {
            return Ok(Coordinates { majors, entries });
        }
        let lines = self.passing_lines(order)?;
        Coordinates::of(self.ctx(), &lines, order.arrange(self.shape()).1)
    }

    pub fn to_coo(&self, order: Order) -> Result<Self> {
        let coordinates = self.coordinates(order)?;
        Ok(coordinates.into_matrix(self.ctx(), order, self.shape()).with_symmetry_of(self))
    }

    pub fn to_compressed(&self, order: Order) -> Result<Self> {
        let (ctx, shape) = (self.ctx(), self.shape());
        if order == self.order && matches!(self.store.body, Body::Compressed { .. }) {
            return Ok(self.clone());
        }
        let mut lines = self.lines(order)?;
        if self.is_dense() || lines.outline.ids.is_some() {
            let (height, width) = order.arrange(shape);
            let Coordinates { majors, entries } = Coordinates::of(ctx, &lines, width)?;
            let outline = Outline::of_every_line(ctx, &majors, entries.count, height)?;
            lines = Lines { outline, slots: Slots::Sparse(entries) };
        }
        Ok(Self::of_lines(ctx, order, shape, lines)?.with_symmetry_of(self))
    }

    /// A matrix over these lines: COO if only those in use are held.
    pub fn of_lines(ctx: &Context, order: Order, shape: (u32, u32), lines: Lines) -> Result<Self> {
        let Lines { outline, slots } = lines;
        let body = match slots {
            Slots::Dense(cells) => Body::Dense(cells),
            Slots::Sparse(entries) if outline.ids.is_none() => {
                Body::Compressed { outline, entries }
            }
            Slots::Sparse(entries) => {
                Body::Coo { majors: Some(outline.expand(ctx, entries.count)?), entries }
            }
        };
        Ok(Self::new(ctx, order, shape, body))
    }

    /// The same matrix, stored in the given order. It stays sparse, or dense.
    pub fn in_order(&self, order: Order) -> Result<Self> {
        if order == self.order {
            return Ok(self.clone());
        }
        let lines = self.lines(order)?;
        let outline = Some(lines.outline.clone());
        let turned = Self::of_lines(self.ctx(), order, self.shape(), lines)?;
        Ok(turned.with_outline(outline).with_symmetry_of(self))
    }

    pub fn to_dense(&self) -> Result<Self> {
        let body = Body::Dense(self.flatten()?.to_cells()?);
        Ok(Self::new(self.ctx(), self.order, self.shape(), body).with_symmetry_of(self))
    }

    /// All positions as one vector, line after line.
    pub fn flatten(&self) -> Result<Vector> {
        let (ctx, len) = (self.ctx(), cell_count(self.shape())?);
        let slots = self.store.slots();
        if self.store.height == 1 || matches!(slots, Slots::Dense(_)) {
            return Ok(Vector { ctx: ctx.clone(), len, slots });
        }
        let Coordinates { majors, entries } = self.coordinates(self.order)?;
        let (count, indices) = (entries.count, ctx.allocate(entries.count)?);
        let (majors, minors, width) = (&majors, &entries.indices, self.store.width);
        let kernel = cl::Flatten { majors, minors, count, width, positions: &indices };
        cl::Unit.build(ctx)?.launch_over(count, kernel)?;
        Ok(Vector::sparse(ctx, len, Entries { indices, ..entries }))
    }
}
