//! Matrices one above another or side by side, and vectors end to end.

use crate::ops::container::Erased;
use crate::primitive::{Cells, Values, narrow};
use crate::storage::{Body, Coordinates, Matrix, Order, cell_count, span, widen_shape};
use crate::{ClMatrix, ClVector, Element, Error, Format, Result, op};

impl<T: Element> ClMatrix<T> {
    /// The matrices one above another. There must be some, and all of one width. The result is dense
    /// or CSR if they all are, and otherwise COO.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 5)])?;
    /// let b = ClMatrix::from_dense(&ctx, (1, 2), &[6, 7])?;
    /// assert_eq!(ClMatrix::vstack(&[&a, &b])?.to_triplets()?, [(0, 1, 5), (2, 0, 6), (2, 1, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn vstack(parts: &[&Self]) -> Result<Self> {
        Ok(stack("vstack", parts.iter().map(|part| part.erased()), Order::Rows)?.typed())
    }

    /// The matrices side by side. There must be some, and all of one height. The result is dense
    /// or CSC if they all are, and otherwise COO.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 5)])?;
    /// assert_eq!(ClMatrix::hstack(&[&a, &a.t()])?.to_triplets()?, [(0, 1, 5), (1, 2, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn hstack(parts: &[&Self]) -> Result<Self> {
        Ok(stack("hstack", parts.iter().map(|part| part.erased()), Order::Columns)?.typed())
    }
}

impl<T: Element> ClVector<T> {
    /// The vectors end to end, as in NumPy. There must be some.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let (x, y) = (ClVector::from_pairs(&ctx, 2, [(0, 5)])?, ClVector::from_dense(&ctx, &[6])?);
    /// assert_eq!(ClVector::hstack(&[&x, &y])?.to_options()?, [Some(5), None, Some(6)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    #[doc(alias = "concatenate")]
    pub fn hstack(parts: &[&Self]) -> Result<Self> {
        Self::of_matrix(stack("hstack", parts.iter().map(|part| part.as_matrix()), Order::Rows)?)
    }

    /// A matrix whose rows are the vectors, as in NumPy. There must be some, and all of one length.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let (x, y) = (ClVector::from_pairs(&ctx, 3, [(2, 5)])?, ClVector::from_pairs(&ctx, 3, [(0, 6)])?);
    /// assert_eq!(ClVector::vstack(&[&x, &y])?.to_triplets()?, [(0, 2, 5), (1, 0, 6)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn vstack(parts: &[&Self]) -> Result<ClMatrix<T>> {
        Ok(stack("vstack", parts.iter().map(|part| part.as_matrix().t()), Order::Rows)?.typed())
    }
}

/// The rows, or the columns, of one part after those of another.
fn stack(
    operation: &'static str,
    parts: impl Iterator<Item = Matrix>,
    order: Order,
) -> Result<Matrix> {
    let parts = Vec::from_iter(parts);
    let first = parts.first().ok_or(Error::invalid("parts", "there is nothing to stack"))?;
    let _span = span(operation, &[first]);
    let (ctx, extents) = (first.ctx(), |part: &Matrix| order.arrange(part.shape()));
    for part in &parts {
        ctx.ensure_same(part.ctx(), operation)?;
        if extents(part).1 != extents(first).1 {
            let (left, right) = (widen_shape(first.shape()), widen_shape(part.shape()));
            let expected = order.arrange(("parts of one width", "parts of one height")).0;
            return Err(Error::ShapeMismatch { operation, expected, left, right });
        }
    }
    let lines: u64 = parts.iter().map(|part| u64::from(extents(part).0)).sum();
    let what = order.arrange(("the number of rows", "the number of columns")).0;
    let shape = order.arrange((narrow(what, lines)?, extents(first).1));
    if parts.iter().all(Matrix::is_dense) {
        cell_count(shape)?;
        return Ok(Matrix::new(ctx, order, shape, Body::Dense(stack_cells(&parts, order)?)));
    }

    let mut before = 0;
    let shifted = parts.iter().map(|part| {
        let Coordinates { majors, entries } = part.coordinates(order)?;
        let majors = ClVector::of_array(ctx, &majors, entries.count);
        let majors = majors.map(&op!(|major| Some(major? + before)))?.erased().to_cells()?;
        before += extents(part).0;
        Ok(Coordinates { majors: majors.values.to_array(ctx, entries.count)?, entries })
    });
    let all = Coordinates::joined(ctx, &shifted.collect::<Result<Vec<_>>>()?)?;
    let (all, compressed) = (all.into_matrix(ctx, order, shape), (Format::Csr, Format::Csc));
    match parts.iter().all(|part| part.format() == order.arrange(compressed).0) {
        true => all.to_compressed(order),
        false => Ok(all),
    }
}

fn stack_cells(parts: &[Matrix], order: Order) -> Result<Cells> {
    let ctx = parts[0].ctx();
    // A single line is the same in both orders.
    let in_order = |part: &Matrix| match part.store.height {
        1 => Ok(part.store.slots().held()),
        _ => Ok(part.passing_lines(order)?.slots.held()),
    };
    let parts = parts.iter().map(in_order).collect::<Result<Vec<_>>>()?;
    let join = |array: fn(&Cells) -> Values| {
        Values::joined(ctx, &Vec::from_iter(parts.iter().map(|part| (array(part), part.len))))
    };
    let (values, len) = join(|part| part.values.clone())?;
    let flags = join(|part| part.present().map_or(Values::PATTERN, Values::of))?.0;
    let count = parts.iter().map(|part| part.count).sum();
    Ok(Cells { len, count, values, flags: flags.array.map(|flags| flags.cast()) })
}
