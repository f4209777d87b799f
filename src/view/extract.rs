//! The part of a sparse leaf that a view reads, as a sparse matrix with the result's indices.

use super::formula::{Base, BaseId, COLUMN, Formula, Index, IndexId, Position, ROW, ZERO};
use crate::primitive::{Cells, dwarfs};
use crate::storage::{Body, Coordinates, Matrix, Order, SortedPositions, Vector};
use crate::{ClVector, Op, Result, op};

impl Formula {
    /// The entries of `matrix` at these indices, with an extent of 1 where they are repeated, and
    /// the position to read that at. `None` if looking each position up is the cheaper way.
    pub fn extract(&self, matrix: &Matrix, at: Position) -> Result<Option<(Matrix, Position)>> {
        let at = matrix.order.arrange(at);
        let sources = (self.source(at.0), self.source(at.1));
        let pick_both = |lens: (u32, u32)| {
            let mut picks = [(matrix.order, at.0, lens.0), (matrix.order.flipped(), at.1, lens.1)];
            // Stored lines go first, since choosing those reads no others, unless a list could
            // repeat long ones that are about to be cut short.
            let is_listed = self.indices[at.0].base != sources.0;
            if is_listed && lens.1 < matrix.store.width && copies_may_not_fit(matrix, lens.0)? {
                picks.reverse();
            }
            picks.into_iter().try_fold(matrix.clone(), |part, (axis, index, len)| {
                self.pick_lines(&part, axis, index, len)
            })
        };
        let extent = |source| [self.shape.0, self.shape.1, 1][source];
        if sources.0 <= ZERO && sources.1 <= ZERO {
            let picked = pick_both((extent(sources.0), extent(sources.1)))?;
            return Ok(Some(oriented(picked, matrix.order.arrange(sources))));
        }

        // Otherwise the indices come from linear ones, but for one along which the leaf repeats.
        let split = |source: BaseId| match self.bases[source] {
            Base::Split { axis, linear, shape } => Some((axis, linear, shape)),
            _ => None,
        };
        let (axis, linear, shape, repeats) = match (split(sources.0), split(sources.1)) {
            (Some((axis, linear, shape)), Some(other)) if linear == other.1 => {
                (axis, linear, shape, None)
            }
            (Some((axis, linear, shape)), None) if sources.1 == ZERO => {
                (axis, linear, shape, Some(axis.flipped()))
            }
            (None, Some((axis, linear, shape))) if sources.0 == ZERO => {
                (axis.flipped(), linear, shape, Some(axis.flipped()))
            }
            _ => return Ok(None),
        };
        let mut range = self.indices[linear];
        if range.base >= ZERO {
            return Ok(None);
        }
        let len = extent(range.base);
        let (own_shape, copies) = match repeats {
            None => (shape, 1),
            Some(Order::Rows) => ((1, shape.1), shape.0),
            Some(Order::Columns) => ((shape.0, 1), keep_columns_met(&mut range, len, shape.0)),
        };
        // A broadcast vector's entries are repeated for each row, or for each column that the range
        // spans. Unless the range dwarfs those, visiting every position is cheaper, as along a
        // diagonal.
        if !dwarfs(len, (u64::from(matrix.count()) * u64::from(copies)).min(len.into())) {
            return Ok(None);
        }
        let mut picked = pick_both(axis.arrange(own_shape))?;
        if axis != matrix.order {
            picked = picked.t();
        }
        if let Some(repeats) = repeats.filter(|_| picked.count() > 0) {
            let firsts = ClVector::fill(&self.ctx, copies as usize, 0_u32)?;
            picked = picked.extract(repeats, &firsts.erased())?;
        }
        let column = flatten_within(&picked, range, len)?;
        Ok(Some(oriented(column, (range.base, ZERO))))
    }

    /// The base that an index comes from through any ranges and lists.
    fn source(&self, index: IndexId) -> BaseId {
        let mut chain = self.chain(self.indices[index].base);
        let source = chain.find(|&base| !matches!(self.bases[base], Base::Listed(..)));
        source.unwrap_or(ZERO)
    }

    /// The rows or columns of `matrix` at the values of `index`, as its source runs up to `len`.
    fn pick_lines(&self, matrix: &Matrix, axis: Order, index: IndexId, len: u32) -> Result<Matrix> {
        let (range, (extent, across)) = (self.indices[index], axis.arrange(matrix.shape()));
        let is_range = range.base == self.source(index);
        if is_range && len == extent && (len == 1 || range.step == 1) {
            Ok(matrix.clone())
        } else if matrix.count() == 0 {
            let shape = axis.arrange((len, across));
            Matrix::empty(&self.ctx, matrix.order, shape, matrix.element())
        } else if is_range && (!matrix.has_lines(axis) || dwarfs(len, matrix.count())) {
            within(matrix, axis, range, len)
        } else {
            matrix.extract(axis, &self.values(index, len)?.erased())
        }
    }

    /// The values of `index`, as its source runs up to `len`.
    fn values(&self, mut index: IndexId, len: u32) -> Result<ClVector<u32>> {
        let mut lists = Vec::new();
        while let Base::Listed(list, of) = &self.bases[self.indices[index].base] {
            lists.push((list.to_vector(&self.ctx).typed(), self.indices[index]));
            index = *of;
        }
        let counting = self.indices[index];
        let mut values =
            match lists.pop_if(|(list, _)| counting.is_plain && list.len() == len as usize) {
                Some((list, range)) => stepped(list, range)?,
                None => stepped(ClVector::iota(&self.ctx, len as usize)?, counting)?,
            };
        for (list, range) in lists.into_iter().rev() {
            values = stepped(list.gather(&values)?, range)?;
        }
        Ok(values)
    }
}

/// Whether `lines` copies of the longest line would exceed the scratch allowance.
fn copies_may_not_fit(matrix: &Matrix, lines: u32) -> Result<bool> {
    let (ctx, entry_bytes) = (matrix.ctx(), 4 + matrix.element().size() as u64);
    let fitting = ctx.machine().scratch_allowance(matrix.store.slots().data_bytes()) / entry_bytes;
    let exceeds = |length: u32| u64::from(lines) * u64::from(length) > fitting;
    Ok(exceeds(matrix.count()) && exceeds(matrix.store.lines()?.outline.profile(ctx)?.longest))
}

/// How many columns of this `height` a range of linear indices spans. It then counts from the
/// first of those.
fn keep_columns_met(range: &mut Index, len: u32, height: u32) -> u32 {
    let ends =
        [0, len - 1].map(|k| (range.start + range.step * i128::from(k)) / i128::from(height));
    range.start -= ends[0].min(ends[1]) * i128::from(height);
    ends[0].abs_diff(ends[1]) as u32 + 1
}

/// The range's value at each of its bases.
fn stepped(bases: ClVector<u32>, range: Index) -> Result<ClVector<u32>> {
    match (range.start as u32, range.step as u32) {
        (0, 1) => Ok(bases),
        (start, step) => {
            bases.map(&op!(|base: Option<u32>| Some(base?.wrapping_mul(step).wrapping_add(start))))
        }
    }
}

/// A matrix whose rows and columns follow these bases, turned so that they are the result's.
fn oriented(matrix: Matrix, at: Position) -> (Matrix, Position) {
    match at.0 == COLUMN || at.1 == ROW {
        true => (matrix.t(), (at.1, at.0)),
        false => (matrix, at),
    }
}

/// From an index to its place among the first `len` values of a range.
fn place_in(range: Index, len: u32) -> Op<(u64,), Option<u32>> {
    let (start, rises) = (range.start as u64, range.step > 0);
    let stride = range.step.unsigned_abs() as u64;
    op!(|index: u64| {
        let distance = if rises { index.checked_sub(start) } else { start.checked_sub(index) }?;
        let place = if stride == 1 { distance } else { distance.checked_div(stride)? };
        (place * stride == distance && place < u64::from(len)).then_some(place as u32)
    })
}

/// The rows or columns in a range, by one pass over the entries and with no list of indices.
fn within(matrix: &Matrix, axis: Order, range: Index, len: u32) -> Result<Matrix> {
    let (ctx, order, place) = (matrix.ctx(), matrix.order, place_in(range, len));
    let mut body = match axis == order {
        true => matrix.to_coo(order)?.store.body.clone(),
        false => matrix.store.body.clone(),
    };
    let indices = match &mut body {
        Body::Coo { majors: Some(majors), .. } if axis == order => majors,
        Body::Coo { entries, .. } | Body::Compressed { entries, .. } => &mut entries.indices,
        Body::Dense(_) => return Ok(matrix.clone()),
    };
    let places =
        ClVector::of_array(ctx, indices, matrix.count()).map(&op!(|at| place(u64::from(at?))))?;
    let places = places.erased().to_cells()?;
    *indices = places.values.to_array(ctx, places.len)?;
    let shape = axis.arrange((len, axis.arrange(matrix.shape()).1));
    let kept = Matrix::new(ctx, order, shape, body)
        .with_cells(Cells { values: matrix.store.slots().values().clone(), ..places })?;
    if range.step > 0 { Ok(kept) } else { sorted(&kept) }
}

/// One column of the entries whose linear indices are in a range.
fn flatten_within(matrix: &Matrix, range: Index, len: u32) -> Result<Matrix> {
    let (ctx, order, count) = (matrix.ctx(), matrix.order, matrix.count());
    let Coordinates { majors, entries } = matrix.coordinates(order)?;
    let (rows, columns) = order.arrange((&majors, &entries.indices));
    let (place, height) = (place_in(range, len), u64::from(matrix.shape().0));
    let linear = op!(|row, column| place(u64::from(column?) * height + u64::from(row?)));
    let places = ClVector::of_array(ctx, rows, count)
        .map2(&ClVector::of_array(ctx, columns, count), &linear)?;
    let places = places.erased().to_cells()?;
    let labels = places.values.to_array(ctx, count)?;
    let values = entries.values;
    let kept = Cells { values, ..places }.compact(ctx, Some(&labels))?;
    let column = Matrix::column(Vector::sparse(ctx, len, kept));
    match order == Order::Columns && range.step > 0 {
        true => Ok(column),
        false => sorted(&column),
    }
}

/// A matrix whose indices have been rewritten, with its entries in order again.
fn sorted(matrix: &Matrix) -> Result<Matrix> {
    let (ctx, order, count) = (matrix.ctx(), matrix.order, matrix.count());
    if count <= 1 {
        return Ok(matrix.clone());
    }
    let Coordinates { majors, entries } = matrix.coordinates(order)?;
    let extents = order.arrange(matrix.shape());
    let positions = SortedPositions::sort(ctx, majors, entries.indices, count, extents)?;
    Ok(positions.with_values(ctx, &entries.values)?.into_matrix(ctx, order, matrix.shape()))
}
