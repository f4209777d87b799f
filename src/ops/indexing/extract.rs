//! `C[k,j] = A[indices[k], j]`, and the same for columns.
//!
//! Stored lines are copied. For those that run across them, one pass keeps the entries that are
//! wanted, and only these are transposed.

use super::chosen::Chosen;
use super::fill::filled;
use super::out_of_range;
use crate::cl::indexing::extract_cells::{self, ExtractCells};
use crate::cl::indexing::extract_lines;
use crate::device::Buffer;
use crate::primitive::{
    Cells, Entries, Outline, Selection, Slots, Values, count_present, dwarfs, gather_indices,
    narrow, sort,
};
use crate::storage::{Body, Matrix, Order, Vector, cell_count, span};
use crate::{ClMatrix, ClVector, Element, Result};

/// The most entries that a result may be likely to have, for its size to be guessed.
const MOST_GUESSED: u64 = 1 << 16;

impl<T: Element> ClMatrix<T> {
    /// One row, as a vector.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 1, 5), (1, 0, 6), (1, 2, 7)])?;
    /// assert_eq!(a.row(1)?.to_pairs()?, [(0, 6), (2, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn row(&self, row: usize) -> Result<ClVector<T>> {
        Ok(self.erased().line(Order::Rows, row)?.typed())
    }

    /// One column, as a vector.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 1, 5), (1, 0, 6), (1, 2, 7)])?;
    /// assert_eq!(a.column(2)?.to_options()?, [None, Some(7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn column(&self, column: usize) -> Result<ClVector<T>> {
        Ok(self.erased().line(Order::Columns, column)?.typed())
    }

    /// `C[k,j] = A[indices[k], j]`. The indices may come in any order, and may repeat. An absent
    /// one gives an empty row, and one out of range is an error.
    ///
    /// If this matrix is stored by rows, the cost is that of the chosen entries. Otherwise it is
    /// one pass over the column indices more.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 2), [(0, 1, 5), (1, 0, 6), (2, 0, 7)])?;
    /// let rows = ClVector::from_dense(&ctx, &[2, 0, 2])?;
    /// assert_eq!(a.extract_rows(&rows)?.to_triplets()?, [(0, 0, 7), (1, 1, 5), (2, 0, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn extract_rows(&self, indices: &ClVector<u32>) -> Result<Self> {
        Ok((self.erased().extract(Order::Rows, &indices.erased())?).typed())
    }

    /// `C[i,k] = A[i, indices[k]]`, on the terms of [`extract_rows`](Self::extract_rows).
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (1, 3), &[5, 6, 7])?;
    /// let columns = ClVector::from_dense(&ctx, &[2, 0])?;
    /// assert_eq!(a.extract_columns(&columns)?.to_options()?, [Some(7), Some(5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn extract_columns(&self, indices: &ClVector<u32>) -> Result<Self> {
        Ok((self.erased().extract(Order::Columns, &indices.erased())?).typed())
    }
}

/// Some stored lines of a matrix, end to end, whose entries each of so many groups has counted.
pub(super) struct Measured {
    pub selection: Selection,
    totals: Buffer<u64>,
    groups: u32,
}

impl Measured {
    /// Waits for the number of entries, and fails if an index was out of range.
    pub fn count(&self, a: &Matrix, chosen: &Chosen) -> Result<u32> {
        let totals = a.ctx().download(&self.totals, self.groups as usize)?;
        if totals.contains(&u64::MAX) {
            chosen.ensure_within(a, a.order)?;
        }
        narrow("the number of entries", totals.into_iter().map(u128::from).sum::<u128>())
    }

    /// The lines of `a`, with these entries.
    pub fn holding(self, a: &Matrix, entries: Entries) -> Matrix {
        let Selection { lines, offsets, .. } = self.selection;
        let body = Body::Compressed { outline: Outline::new(lines, None, offsets), entries };
        Matrix::new(a.ctx(), a.order, a.shape_with(a.order, lines), body)
    }
}

impl Matrix {
    /// One row or one column.
    pub fn line(&self, order: Order, index: usize) -> Result<Vector> {
        let _span = span(order.arrange(("row", "column")).0, &[self]);
        if index >= order.arrange(self.shape()).0 as usize {
            return Err(out_of_range(order.arrange((index, 0)), self.shape()));
        }
        let index = Vector::dense(self.ctx(), filled(self.ctx(), 1, index as u32)?);
        self.extract(order, &index)?.flatten()
    }

    /// The rows or the columns at `indices`, a vector of `u32`. A sparse result is stored in that
    /// order, whatever is cached.
    pub fn extract(&self, order: Order, indices: &Vector) -> Result<Self> {
        let operation = order.arrange(("extract_rows", "extract_columns")).0;
        let _span = span(operation, &[self, indices]);
        self.choose(operation, order, indices, |chosen| match self.store.slots() {
            Slots::Dense(cells) => self.extract_cells(&cells, order, chosen),
            Slots::Sparse(_) => self.narrowed_to(order, chosen)?.extract_lines(chosen, None),
        })
    }

    /// A line for each of `indices`. `pack` gives those of the present ones, if there are any.
    pub(super) fn choose(
        &self,
        operation: &'static str,
        order: Order,
        indices: &Vector,
        pack: impl FnOnce(&Chosen) -> Result<Self>,
    ) -> Result<Self> {
        let (ctx, shape) = (self.ctx(), self.shape_with(order, indices.len));
        ctx.ensure_same(&indices.ctx, operation)?;
        let present = (!indices.is_full()).then(|| indices.to_entries()).transpose()?;
        let values = (present.as_ref()).map_or(indices.slots.values(), |present| &present.values);
        let chosen = Chosen::new(ctx, values, indices.count())?;
        if self.count() == 0 || chosen.count == 0 {
            chosen.ensure_within(self, order)?;
            return Self::empty(ctx, order, shape, self.element());
        }
        let packed = pack(&chosen)?;
        let Some(present) = present else {
            return Ok(packed);
        };
        // Each line moves to the position of its index, which leaves them in order.
        let mut moved = packed.coordinates(order)?;
        moved.majors = gather_indices(ctx, &present.indices, &moved.majors, packed.count())?;
        Ok(moved.into_matrix(ctx, order, shape))
    }

    /// Its shape, with another number of rows or of columns.
    fn shape_with(&self, order: Order, lines: u32) -> (u32, u32) {
        order.arrange((lines, order.arrange(self.shape()).1))
    }

    /// A sparse matrix that is stored in `order`, and agrees with this one on the chosen lines.
    fn narrowed_to(&self, order: Order, chosen: &Chosen) -> Result<Self> {
        let (ctx, width) = (self.ctx(), self.store.width);
        let is_vast = dwarfs(width, self.count());
        if order == self.order || (self.has_lines(order) && !is_vast) {
            return self.in_order(order);
        }
        let wanted = if is_vast {
            let indices = sort(ctx, chosen.indices.clone(), None, chosen.count, width - 1)?.keys;
            Slots::Sparse(Entries { count: chosen.count, indices, values: Values::PATTERN })
        } else {
            Slots::Dense(Cells::uncounted(width, chosen.marks(ctx, width)?))
        };
        let (entries, status) = (self.store.slots().to_entries(ctx)?, ctx.status(true)?);
        let kept = wanted.look_up(ctx, &entries.positions(), &status)?;
        let kept = Cells { count: status.count()?, values: entries.values, ..kept };
        self.with_cells(kept)?.turned()
    }

    /// Some stored lines of a sparse matrix. It waits once, unless the caller knows that the
    /// indices, of which there must be some, are in range and give `count` entries.
    pub(super) fn extract_lines(&self, chosen: &Chosen, count: Option<u32>) -> Result<Self> {
        let (ctx, measured) = (self.ctx(), self.measure_lines(chosen, u32::MAX)?);
        let all = self.store.slots().to_entries(ctx)?;
        let copy = |room, total| measured.selection.copy(ctx, &all, room, total);
        // A small result is copied into twice its likely room before its size is known, since the
        // device would take longer to wake again than to copy it.
        let likely = u64::from(chosen.count) * u64::from(all.count) / u64::from(self.store.height);
        let guesses = count.is_none() && measured.groups == 1 && likely <= MOST_GUESSED;
        let guess = guesses.then(|| copy(2 * likely as u32 + 16, Some(&measured.totals)));
        let guess = guess.transpose()?;
        let count = count.map_or_else(|| measured.count(self, chosen), Ok)?;
        let entries = match guess {
            Some(guess) if count <= guess.count => Entries { count, ..guess },
            _ => copy(count, None)?,
        };
        Ok(measured.holding(self, entries))
    }

    /// Lays some stored lines out, with room for at `most` so many entries each.
    pub(super) fn measure_lines(&self, chosen: &Chosen, most: u32) -> Result<Measured> {
        let (ctx, lines) = (self.ctx(), chosen.count);
        let (program, groups) = (extract_lines::Unit.build(ctx)?, ctx.groups(lines));
        let (selection, totals) = (Selection::allocate(ctx, lines)?, ctx.allocate(groups)?);
        let kernel = extract_lines::MeasureLines {
            all: &self.quick_outline(lines)?,
            count: self.count(),
            chosen: &chosen.indices,
            most,
            out: &selection,
            totals: &totals,
        };
        program.launch(groups, kernel)?;
        if groups > 1 {
            let kernel = extract_lines::JoinShares { chosen: &selection, totals: &totals };
            program.launch(groups, kernel)?;
        }
        Ok(Measured { selection, totals, groups })
    }

    fn extract_cells(&self, cells: &Cells, order: Order, chosen: &Chosen) -> Result<Self> {
        chosen.ensure_within(self, order)?;
        let mut out = self.copy_cells(cells, order, chosen)?;
        if let Some(flags) = out.present() {
            out.count = count_present(flags, out.len, self.ctx().status(true)?)?;
        }
        let shape = self.shape_with(order, chosen.count);
        Ok(Self::new(self.ctx(), self.order, shape, Body::Dense(out)))
    }

    /// The cells of the chosen lines, which are in range. If they have gaps, the caller sets
    /// their count.
    pub(super) fn copy_cells(&self, cells: &Cells, order: Order, chosen: &Chosen) -> Result<Cells> {
        let (ctx, shape) = (self.ctx(), self.shape_with(order, chosen.count));
        let (count, (height, width)) = (cell_count(shape)?, self.order.arrange(shape));
        let outline = &Outline::implied(height, width, None);
        let (width, chooses_lines) = (self.store.width, order == self.order);
        let chosen = &chosen.indices;
        let copy = |values: &Values| -> Result<Values> {
            let out = &values.allocate_like(ctx, count)?;
            if let value @ Some(_) = values.moved_type() {
                let kernel =
                    ExtractCells { values, width, chooses_lines, chosen, count, outline, out };
                extract_cells::Unit { value }.build(ctx)?.launch_over(count, kernel)?;
            }
            Ok(out.clone())
        };
        let values = copy(&cells.values)?;
        let Some(flags) = cells.present() else {
            return Ok(Cells::full(count, values));
        };
        let flags = copy(&Values::of(flags))?.to_array(ctx, count)?;
        Ok(Cells { values, ..Cells::uncounted(count, flags) })
    }
}
