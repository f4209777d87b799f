//! Products of two matrices. Every plan works row by row, since C = A·B by columns is
//! Cᵀ = Bᵀ·Aᵀ by rows with the multiplication's arguments swapped.

mod accumulate;
mod batches;
mod cuts;
mod dense;
mod dot;
mod expand;
mod factors;
mod plan;

use plan::Product;

use super::semiring::{Multiplication, Operands};
use crate::storage::{Matrix, Order, span};
use crate::{ClMatrix, Element, Error, Mask, Result, Semiring, op};

impl<A: Element> ClMatrix<A> {
    /// **A·B**: `C[i,j] = Σₖ multiply(A[i,k], B[k,j])` where both are stored.
    ///
    /// Temporary memory is bounded as
    /// [`scratch_budget`](crate::ContextBuilder::scratch_budget) says, however many products there are.
    /// A result that cannot fit is an error that gives its size.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 2), (1, 2, 3)])?;
    /// assert_eq!(a.spgemm(&a, &Semiring::plus_times())?.to_triplets()?, [(0, 2, 6)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn spgemm<B: Element, C: Element>(
        &self,
        other: &ClMatrix<B>,
        semiring: &Semiring<A, B, C>,
    ) -> Result<ClMatrix<C>> {
        let _span = span("spgemm", &[self, other]);
        self.ensure_multiplies("spgemm", other)?;
        self.multiply(other, semiring, None)
    }

    /// [`spgemm`](Self::spgemm) at only the positions that the mask keeps. The fewer those are,
    /// the less it costs.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let edges = [(1, 0, true), (2, 0, true), (2, 1, true), (3, 2, true)];
    /// let lower = ClMatrix::from_triplets(&ctx, (4, 4), edges)?;
    /// let triangles = lower.spgemm_masked(&lower, &Semiring::plus_pair(), Mask::of(&lower))?;
    /// assert_eq!(triangles.to_triplets()?, [(2, 0, 1)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn spgemm_masked<B: Element, C: Element, M: Element>(
        &self,
        other: &ClMatrix<B>,
        semiring: &Semiring<A, B, C>,
        mask: Mask<ClMatrix<M>>,
    ) -> Result<ClMatrix<C>> {
        let _span = span("spgemm_masked", &[self, other, mask.of]);
        let operation = "spgemm_masked";
        self.ensure_multiplies(operation, other)?;
        self.context().ensure_same(mask.of.context(), operation)?;
        let shape = (self.shape().0, other.shape().1);
        if mask.of.shape() != shape {
            return Err(Error::ShapeMismatch {
                operation,
                expected: "a mask with the shape of the result",
                left: shape,
                right: mask.of.shape(),
            });
        }
        let stored = mask.of.erased();
        // A negated mask that leaves few positions is as selective as a mask of those.
        let leaves_few = mask.negated && 2 * u64::from(stored.count()) > stored.positions();
        // Listing them visits every position, which must not cost more than the products do.
        let inner = self.shape().1.max(1) as f64;
        let products = self.nnz() as f64 * other.nnz() as f64 / inner;
        let mask = if leaves_few && (!stored.is_dense() || products > stored.positions() as f64) {
            let others = mask
                .of
                .pattern()
                .map(&op!(|m| m.is_none().then_some(true)))?;
            (others.erased(), false)
        } else {
            (stored, mask.negated)
        };
        self.multiply(other, semiring, Some(mask))
    }

    fn ensure_multiplies<B: Element>(
        &self,
        operation: &'static str,
        other: &ClMatrix<B>,
    ) -> Result<()> {
        self.context().ensure_same(other.context(), operation)?;
        if self.shape().1 == other.shape().0 {
            return Ok(());
        }
        Err(Error::ShapeMismatch {
            operation,
            expected: "a left operand as wide as the right one is tall",
            left: self.shape(),
            right: other.shape(),
        })
    }

    fn multiply<B: Element, C: Element>(
        &self,
        other: &ClMatrix<B>,
        semiring: &Semiring<A, B, C>,
        mask: Option<(Matrix, bool)>,
    ) -> Result<ClMatrix<C>> {
        let (left, right) = (Some(self.erased()), other.erased());
        semiring.exactly(
            Operands {
                left,
                right,
                share: 1.0,
            },
            |semiring| self.multiply_once(other, semiring, mask.clone()),
            |(wide, narrow)| self.multiply_once(other, wide, mask.clone())?.map(narrow),
        )
    }

    fn multiply_once<B: Element, C: Element>(
        &self,
        other: &ClMatrix<B>,
        semiring: &Semiring<A, B, C>,
        mask: Option<(Matrix, bool)>,
    ) -> Result<ClMatrix<C>> {
        let (a, b, sum) = (self.erased(), other.erased(), semiring.sum());
        // Absent on either side is no product, which lets kernels rule one out without a branch.
        let multiply = &semiring.multiply;
        let product = match plan::best_order(&a, &b, mask.as_ref().map(|mask| &mask.0)) {
            Order::Rows => {
                let strict: Multiplication<A, B, C> =
                    op!(|a, b, i, k, j| multiply(Some(a?), Some(b?), i, k, j));
                Product::new(a, b, mask, strict.closure(), sum).run()?
            }
            Order::Columns => {
                let swapped: Multiplication<B, A, C> =
                    op!(|b, a, j, k, i| multiply(Some(a?), Some(b?), i, k, j));
                let mask = mask.map(|(mask, negated)| (mask.t(), negated));
                Product::new(b.t(), a.t(), mask, swapped.closure(), sum)
                    .run()?
                    .t()
            }
        };
        Ok(product.typed())
    }
}
