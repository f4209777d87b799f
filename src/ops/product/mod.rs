//! Products of a matrix and a vector. x·A is Aᵀ·x with the multiplication's arguments swapped,
//! so all seven calls become one [`Product`].

mod plan;
mod pull;
mod push_accumulate;
mod push_expand;
mod sums;

use plan::Product;
pub(super) use sums::Sums;

use super::semiring::{Multiplication, Operands};
use crate::device::{ClFile, cl_file};
use crate::primitive::{Filter, Report, Slots, Spare, Sum};
use crate::storage::{Matrix, Vector, span};
use crate::{ClMatrix, ClVector, Element, Error, Mask, Op, Result, Semiring, op};

static MULTIPLY_ENTRY: ClFile = cl_file!("multiply_entry.cl");

impl<A: Element> ClMatrix<A> {
    /// **A·x**: `y[i] = Σⱼ multiply(A[i,j], x[j])` over the stored `A[i,j]`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 2), (0, 2, 3), (1, 1, 4)])?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(0, 10), (2, 100)])?;
    /// assert_eq!(a.spmv(&x, &Semiring::plus_times())?.to_options()?, [Some(320), None]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn spmv<X: Element, Y: Element>(
        &self,
        x: &ClVector<X>,
        semiring: &Semiring<A, X, Y>,
    ) -> Result<ClVector<Y>> {
        semiring.exactly(
            self.operands(x, 1.0),
            |semiring| self.times("spmv", x, semiring)?.eval(),
            |(wide, narrow)| self.times("spmv", x, wide)?.eval()?.map(narrow),
        )
    }

    /// [`spmv`](Self::spmv) at only the positions that the mask keeps.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 2), (0, 2, 3), (1, 1, 4)])?;
    /// let x = ClVector::from_dense(&ctx, &[1, 10, 100])?;
    /// let wanted = ClVector::from_pairs(&ctx, 2, [(1, true)])?;
    /// let y = a.spmv_masked(&x, &Semiring::plus_times(), Mask::of(&wanted))?;
    /// assert_eq!(y.to_pairs()?, [(1, 40)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn spmv_masked<X: Element, Y: Element, M: Element>(
        &self,
        x: &ClVector<X>,
        semiring: &Semiring<A, X, Y>,
        mask: Mask<ClVector<M>>,
    ) -> Result<ClVector<Y>> {
        let name = "spmv_masked";
        semiring.exactly(
            self.operands(x, mask.share()),
            |semiring| self.times(name, x, semiring)?.masked(mask)?.eval(),
            |(wide, narrow)| self.times(name, x, wide)?.masked(mask)?.eval()?.map(narrow),
        )
    }

    /// [`spmv`](Self::spmv), replacing the entries of `y`. A dense `y` stays dense, and its
    /// memory is used again where no error could follow the write. On an error, `y` is unchanged.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 2), (0, 2, 3), (1, 1, 4)])?;
    /// let x = ClVector::from_dense(&ctx, &[1, 10, 100])?;
    /// let mut y = ClVector::from_dense(&ctx, &[0, 0])?;
    /// a.spmv_into(&x, &Semiring::plus_times(), &mut y)?;
    /// assert_eq!(y.to_pairs()?, [(0, 302), (1, 40)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn spmv_into<X: Element, Y: Element>(
        &self,
        x: &ClVector<X>,
        semiring: &Semiring<A, X, Y>,
        y: &mut ClVector<Y>,
    ) -> Result<()> {
        let (name, is_dense) = ("spmv_into", matches!(y, ClVector::Dense(_)));
        let run = |semiring: &Semiring<A, X, Y>| {
            let product = self.times(name, x, semiring)?;
            product.ensure_fits_result(y, "a target as long as the result")?;
            match is_dense {
                true => Ok(product.run_dense(y.spare())?.typed()),
                false => product.eval(),
            }
        };
        *y = semiring.exactly(self.operands(x, 1.0), run, |(wide, narrow)| {
            let result = self.times(name, x, wide)?.eval()?.map(narrow)?;
            if is_dense {
                result.to_dense()
            } else {
                Ok(result)
            }
        })?;
        Ok(())
    }

    fn operands<X: Element>(&self, x: &ClVector<X>, share: f64) -> Operands {
        let (left, right) = (Some(self.erased()), Matrix::column(x.erased()));
        Operands { left, right, share }
    }

    fn times<'a, X: Element, Y: Element>(
        &self,
        operation: &'static str,
        x: &ClVector<X>,
        semiring: &'a Semiring<A, X, Y>,
    ) -> Result<Product<'a>> {
        if self.shape().1 != x.len() {
            return Err(Error::ShapeMismatch {
                operation,
                expected: "a vector as long as the matrix is wide",
                left: self.shape(),
                right: (x.len(), 1),
            });
        }
        Product::new(operation, self, x, &semiring.multiply, semiring.sum())
    }
}

impl<X: Element> ClVector<X> {
    /// **x·A**: `y[j] = Σᵢ multiply(x[i], A[i,j])` over the stored `A[i,j]`.
    /// On a graph, it is one step along the edges that leave `x`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 2), (0, 2, 3), (1, 1, 4)])?;
    /// let x = ClVector::from_pairs(&ctx, 2, [(0, 10)])?;
    /// assert_eq!(x.spmspv(&a, &Semiring::plus_times())?.to_pairs()?, [(0, 20), (2, 30)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn spmspv<A: Element, Y: Element>(
        &self,
        a: &ClMatrix<A>,
        semiring: &Semiring<X, A, Y>,
    ) -> Result<ClVector<Y>> {
        semiring.exactly(
            self.operands(a, 1.0),
            |semiring| self.times("spmspv", a, semiring)?.eval(),
            |(wide, narrow)| self.times("spmspv", a, wide)?.eval()?.map(narrow),
        )
    }

    /// [`spmspv`](Self::spmspv) at only the positions that the mask keeps.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 2), (0, 2, 3), (1, 1, 4)])?;
    /// let x = ClVector::from_pairs(&ctx, 2, [(0, 10)])?;
    /// let seen = ClVector::from_pairs(&ctx, 3, [(0, true)])?;
    /// let y = x.spmspv_masked(&a, &Semiring::plus_times(), Mask::not(&seen))?;
    /// assert_eq!(y.to_pairs()?, [(2, 30)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn spmspv_masked<A: Element, Y: Element, M: Element>(
        &self,
        a: &ClMatrix<A>,
        semiring: &Semiring<X, A, Y>,
        mask: Mask<ClVector<M>>,
    ) -> Result<ClVector<Y>> {
        let name = "spmspv_masked";
        semiring.exactly(
            self.operands(a, mask.share()),
            |semiring| self.times(name, a, semiring)?.masked(mask)?.eval(),
            |(wide, narrow)| self.times(name, a, wide)?.masked(mask)?.eval()?.map(narrow),
        )
    }

    /// `y[j] = true` if `holds(x[i], A[i,j])` for some pair of stored entries, else absent.
    /// Nothing is added up, and the result has no array of values.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 2), (0, 2, 3), (1, 1, 4)])?;
    /// let x = ClVector::from_pairs(&ctx, 2, [(0, 10)])?;
    /// assert_eq!(x.spmspv_bool(&a, &op!(|_, weight| weight > 2))?.to_pairs()?, [(2, true)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn spmspv_bool<A: Element>(
        &self,
        a: &ClMatrix<A>,
        holds: &Op<(X, A), bool>,
    ) -> Result<ClVector<bool>> {
        self.times("spmspv_bool", a, &any(holds))?.pattern().eval()
    }

    /// [`spmspv_bool`](Self::spmspv_bool) at only the positions that the mask keeps.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let edges = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 0, 1), (0, 2, 1)])?;
    /// let seen = ClVector::from_pairs(&ctx, 3, [(0, true)])?;
    /// let new = seen.spmspv_masked_bool(&edges, &op!(|_, _| true), Mask::not(&seen))?;
    /// assert_eq!(new.to_pairs()?, [(2, true)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn spmspv_masked_bool<A: Element, M: Element>(
        &self,
        a: &ClMatrix<A>,
        holds: &Op<(X, A), bool>,
        mask: Mask<ClVector<M>>,
    ) -> Result<ClVector<bool>> {
        let semiring = any(holds);
        let product = self.times("spmspv_masked_bool", a, &semiring)?;
        product.pattern().masked(mask)?.eval()
    }

    /// A round of `propagate`, which may have counted the `edges` that leave this frontier.
    /// The result's count and the faults are left in `report`.
    pub(super) fn along_edges<A: Element, Y: Element>(
        &self,
        a: &ClMatrix<A>,
        semiring: &Semiring<X, A, Y>,
        mask: Option<Mask<Self>>,
        edges: Option<u32>,
        report: &Report,
    ) -> Result<Sums> {
        let mut product = self.times("propagate", a, semiring)?;
        (product.products, product.report) = (edges, Some(report));
        if let Some(mask) = mask {
            product = product.masked(mask)?;
        }
        let _span = span(product.operation, &[&product.a, &product.x]);
        product.sums(&mut Spare::default())
    }

    fn operands<A: Element>(&self, a: &ClMatrix<A>, share: f64) -> Operands {
        let (left, right) = (Some(Matrix::column(self.erased()).t()), a.erased());
        Operands { left, right, share }
    }

    fn times<'a, A: Element, Y: Element>(
        &self,
        operation: &'static str,
        a: &ClMatrix<A>,
        semiring: &'a Semiring<X, A, Y>,
    ) -> Result<Product<'a>> {
        if self.len() != a.shape().0 {
            return Err(Error::ShapeMismatch {
                operation,
                expected: "a vector as long as the matrix is tall",
                left: (1, self.len()),
                right: a.shape(),
            });
        }
        let multiply = &semiring.multiply;
        let swapped = op!(|a, x, j, k, i| multiply(x, a, i, k, j));
        Product::new(operation, &a.t(), self, &swapped, semiring.sum())
    }
}

impl<M: Element> Mask<'_, ClVector<M>> {
    /// The share of the positions that it keeps.
    fn share(self) -> f64 {
        let stored = self.of.nnz() as f64 / self.of.len().max(1) as f64;
        if self.negated { 1.0 - stored } else { stored }
    }
}

fn any<X: Element, A: Element>(holds: &Op<(X, A), bool>) -> Semiring<X, A, bool> {
    Semiring::multiply_partial(op!(|x, a| holds(x, a).then_some(true))).first()
}

impl<'a> Product<'a> {
    fn new<A: Element, X: Element, Y: Element>(
        operation: &'static str,
        a: &ClMatrix<A>,
        x: &ClVector<X>,
        multiply: &Multiplication<A, X, Y>,
        sum: Sum<'a>,
    ) -> Result<Self> {
        a.context().ensure_same(x.context(), operation)?;
        Ok(Self {
            operation,
            a: a.erased(),
            x: x.erased(),
            multiply: multiply.closure().clone(),
            sum,
            filter: Filter::default(),
            products: None,
            report: None,
        })
    }

    fn pattern(mut self) -> Self {
        self.sum.is_pattern = true;
        self
    }

    fn masked<M: Element>(mut self, mask: Mask<ClVector<M>>) -> Result<Self> {
        self.ensure_fits_result(mask.of, "a mask as long as the result")?;
        self.filter = Filter {
            stored: Some(mask.of.erased().slots),
            negated: mask.negated,
        };
        Ok(self)
    }

    fn ensure_fits_result<T: Element>(
        &self,
        other: &ClVector<T>,
        expected: &'static str,
    ) -> Result<()> {
        self.ctx().ensure_same(other.context(), self.operation)?;
        if other.len() == self.len() as usize {
            return Ok(());
        }
        Err(Error::ShapeMismatch {
            operation: self.operation,
            expected,
            left: (self.len() as usize, 1),
            right: (other.len(), 1),
        })
    }

    fn eval<Y: Element>(self) -> Result<ClVector<Y>> {
        Ok(self.run(&mut Spare::default())?.typed())
    }

    fn run_dense(self, mut spare: Spare) -> Result<Vector> {
        let y = self.run(&mut spare)?;
        match &y.slots {
            Slots::Dense(_) => Ok(y),
            Slots::Sparse(entries) => {
                Ok(Vector::dense(&y.ctx, entries.spread(&y.ctx, y.len, spare)?))
            }
        }
    }
}
