//! The usual products, each in one call. Errors and spans give its own name.

use super::Times;
use crate::ops::container::Erased;
use crate::ops::ensure_alike;
use crate::{ClMatrix, ClVector, Element, Mask, Op, Result, Semiring};

impl<A: Element> ClMatrix<A> {
    /// **A·x**, short for [`times`](Self::times) and [`eval`](Times::eval).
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
        Times::new("spmv", self, x, semiring).eval()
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
        Times::new("spmv_masked", self, x, semiring).mask(mask).eval()
    }

    /// **A·x**, replacing the entries of `y`: short for [`times`](Self::times) and
    /// [`eval_into`](Times::eval_into).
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
        Times::new("spmv_into", self, x, semiring).eval_into(y)
    }

    /// **A·B**, short for [`times`](Self::times) and [`eval`](Times::eval).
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
        Times::new("spgemm", self, other, semiring).eval()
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
        Times::new("spgemm_masked", self, other, semiring).mask(mask).eval()
    }
}

impl<X: Element> ClVector<X> {
    /// `Σᵢ multiply(x[i], y[i])`, with this vector as a matrix of one row. It is `None` if there is
    /// nothing to add up.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(0, 2), (2, 3)])?;
    /// let y = ClVector::from_dense(&ctx, &[10, 20, 30])?;
    /// assert_eq!(x.dot(&y, &Semiring::plus_times())?, Some(110));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn dot<Y: Element, S: Element>(
        &self,
        y: &ClVector<Y>,
        semiring: &Semiring<X, Y, S>,
    ) -> Result<Option<S>> {
        ensure_alike("dot", &self.as_matrix(), &y.as_matrix())?;
        let row = self.as_matrix().t().typed::<X>();
        let sum: ClVector<S> = Times::new("dot", &row, y, semiring).eval()?;
        let sum = sum.erased().slots;
        Ok(sum.values().download(self.context(), sum.count())?.pop())
    }

    /// **x·A**, short for [`times`](Self::times) and [`eval`](Times::eval).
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
        Times::new("spmspv", self, a, semiring).eval()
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
        Times::new("spmspv_masked", self, a, semiring).mask(mask).eval()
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
        Times::new("spmspv_bool", self, a, &Semiring::any(holds)).eval()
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
        Times::new("spmspv_masked_bool", self, a, &Semiring::any(holds)).mask(mask).eval()
    }
}
