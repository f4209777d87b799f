//! `C[i,j] = A[order[i], order[j]]`
//!
//! The stored lines are put in order, then transposed, and those lines are put in order too. So no
//! line is ever sorted.

use super::chosen::Chosen;
use crate::primitive::{Cells, Slots, count_present};
use crate::storage::{Body, Matrix, Order, Vector, span, widen_shape};
use crate::{ClMatrix, ClVector, Element, Error, Result};

impl<T: Element> ClMatrix<T> {
    /// `C[i,j] = A[order[i], order[j]]`, which gives vertex `order[i]` of a graph the number `i`.
    /// The matrix must be square, and `order` must hold each of its indices once.
    ///
    /// A sparse matrix costs one transposition and two copies, and comes out in the other
    /// orientation: CSR gives CSC.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 5), (2, 2, 7)])?;
    /// let order = ClVector::from_dense(&ctx, &[2, 0, 1])?;
    /// assert_eq!(a.permute(&order)?.to_triplets()?, [(0, 0, 7), (1, 2, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn permute(&self, order: &ClVector<u32>) -> Result<Self> {
        let _span = span("permute", &[self, order]);
        let a = self.erased();
        let order = permutation(&a, &order.erased())?;
        if a.count() == 0 {
            return Ok(self.clone());
        }
        let permuted = match a.store.slots() {
            Slots::Sparse(entries) => {
                let half = a.extract_lines(&order, Some(entries.count))?.turned()?;
                half.extract_lines(&order, Some(entries.count))?
            }
            Slots::Dense(cells) => {
                let half = a.copy_cells(&cells, Order::Rows, &order)?;
                let both = a.copy_cells(&half, Order::Columns, &order)?;
                let body = Body::Dense(Cells { count: cells.count, ..both });
                Matrix::new(a.ctx(), a.order, a.shape(), body)
            }
        };
        Ok(permuted.typed())
    }
}

/// The indices of `order`, if it is a permutation of the rows and the columns of `a`.
fn permutation(a: &Matrix, order: &Vector) -> Result<Chosen> {
    let (ctx, operation, len) = (a.ctx(), "permute", order.len);
    ctx.ensure_same(&order.ctx, operation)?;
    let shape = widen_shape(a.shape());
    if shape.0 != shape.1 {
        return Err(Error::NotSquare { operation, shape });
    }
    if shape.0 != len as usize {
        let (expected, right) = ("an index for each row", (len as usize, 1));
        return Err(Error::ShapeMismatch { operation, expected, left: shape, right });
    }
    let refusal = |flaw| Error::invalid("order", format!("it is no permutation, since {flaw}"));
    if !order.is_full() {
        let count = order.count();
        return Err(refusal(format!("only {count} of its {len} entries are present")));
    }
    let chosen = Chosen::new(ctx, order.slots.values(), len)?;
    let marks = chosen.marks(ctx, len)?;
    if count_present(&marks, len, ctx.status(true)?)? == len {
        return Ok(chosen);
    }
    chosen.ensure_within(a, Order::Rows)?;
    let marks = ctx.download(&marks, len as usize)?;
    let missing = marks.iter().take_while(|&&is_marked| is_marked).count();
    Err(refusal(format!("it repeats an index and lacks {missing}")))
}
