//! Element-wise operations on matrices.

use super::{Map2, ensure_alike, over_options};
use crate::primitive::Spare;
use crate::storage::{Matrix, Order};
use crate::{AtLeastOne, ClMatrix, Element, Op, Result};

impl<A: Element> ClMatrix<A> {
    /// `C[i,j] = f(A[i,j])` at every position, absent ones included.
    ///
    /// The format is kept, at the cost of the entries, unless `f` fills the matrix. If `f` drops
    /// no entry, the result shares this matrix's index arrays.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 2.0_f32), (1, 0, 3.0)])?;
    /// let floor = 2.5;
    /// let heavy = a.map(&op!(|v| v.filter(|v| *v > floor)))?;
    /// assert_eq!(heavy.to_triplets()?, [(1, 0, 3.0)]);
    /// assert_eq!(a.map(&op!(|v| v.or(Some(0.0))))?.nnz(), 4);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map<B: Element>(&self, f: &Op<(Option<A>,), Option<B>>) -> Result<ClMatrix<B>> {
        self.like(Map2::unary(self.erased(), f).run(Spare::default())?)
    }

    /// [`map`](Self::map), replacing this matrix. On an error it is unchanged.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, 2), (1, 0, 3)])?;
    /// a.map_in_place(&op!(|v| Some(10 * v?)))?;
    /// assert_eq!(a.to_triplets()?, [(0, 1, 20), (1, 0, 30)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map_in_place(&mut self, f: &Op<(Option<A>,), Option<A>>) -> Result<()> {
        let spare = self.spare();
        *self = self.like(Map2::unary(self.erased(), f).run(spare)?)?;
        Ok(())
    }

    /// `C[i,j] = f(i, j, A[i,j])` at each present entry. The format is kept.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 0, 5), (0, 1, 7)])?;
    /// let no_loops = a.map_indexed(&op!(|i, j, v| (i != j).then_some(v)))?;
    /// assert_eq!(no_loops.to_triplets()?, [(0, 1, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map_indexed<B: Element>(&self, f: &Op<(u32, u32, A), Option<B>>) -> Result<ClMatrix<B>> {
        self.like(self.erased().map_indexed(f.closure(), B::TYPE)?)
    }

    /// `C[i,j] = f(A[i,j], B[i,j])` at every position, absent ones included.
    ///
    /// What `f` makes of absent values decides the cost: a union, an intersection and a map
    /// driven by one side each visit only the entries that can matter.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 2.0_f32), (1, 2, 3.0)])?;
    /// let skew = a.map2(&a.t(), &op!(|l, r| match (l, r) {
    ///     (None, None) => None,
    ///     (l, r) => Some(l.unwrap_or(0.0) - r.unwrap_or(0.0)),
    /// }))?;
    /// assert_eq!(skew.to_triplets()?, [(0, 1, 2.0), (1, 0, -2.0), (1, 2, 3.0), (2, 1, -3.0)]);
    /// assert_eq!(a.map2(&a.t(), &op!(|l, r| Some(l? * r?)))?.nnz(), 0);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map2<B: Element, C: Element>(
        &self,
        other: &ClMatrix<B>,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
    ) -> Result<ClMatrix<C>> {
        let map = Map2::new("map2", self.erased(), other.erased(), f)?;
        self.like(map.run(Spare::default())?)
    }

    /// `C[i,j] = f(A[i,j], B[i,j])` wherever either is present.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (1, 3), [(0, 0, 5), (0, 1, 7)])?;
    /// let b = ClMatrix::from_triplets(&ctx, (1, 3), [(0, 1, 3), (0, 2, 4)])?;
    /// let difference = a.map2_at_least_one(&b, &op!(|sides| match sides {
    ///     AtLeastOne::Left(l) => Some(l),
    ///     AtLeastOne::Right(r) => Some(0 - r),
    ///     AtLeastOne::Both(l, r) => Some(l - r),
    /// }))?;
    /// assert_eq!(difference.to_triplets()?, [(0, 0, 5), (0, 1, 4), (0, 2, -4)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map2_at_least_one<B: Element, C: Element>(
        &self,
        other: &ClMatrix<B>,
        f: &Op<(AtLeastOne<A, B>,), Option<C>>,
    ) -> Result<ClMatrix<C>> {
        let (left, right) = (self.erased(), other.erased());
        let map = Map2::new("map2_at_least_one", left, right, &over_options(f))?;
        self.like(map.run(Spare::default())?)
    }

    /// [`map2`](Self::map2), replacing this matrix. On an error it is unchanged.
    ///
    /// A dense matrix stays dense. If `other` is sparse, and `f` leaves a value alone where
    /// `other` is absent, the cost is then that of `other`'s entries.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut total = ClMatrix::from_dense(&ctx, (1, 2), &[1, 2])?;
    /// let change = ClMatrix::from_triplets(&ctx, (1, 2), [(0, 1, 40)])?;
    /// total.map2_in_place(&change, &op!(|l, r| r.map_or(l, |r| Some(l? + r))))?;
    /// assert_eq!(total.to_options()?, [Some(1), Some(42)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map2_in_place<B: Element>(
        &mut self,
        other: &ClMatrix<B>,
        f: &Op<(Option<A>, Option<B>), Option<A>>,
    ) -> Result<()> {
        let spare = self.spare();
        let map = Map2::new("map2_in_place", self.erased(), other.erased(), f)?;
        *self = self.like(map.replace_left(spare)?)?;
        Ok(())
    }

    /// [`map2`](Self::map2), replacing the entries of `target`, whose memory is used again
    /// where it fits and is not shared. On an error, `target` is unchanged.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (1, 2), &[3, 4])?;
    /// let mut squares = ClMatrix::from_dense(&ctx, (1, 2), &[0, 0])?;
    /// a.map2_into(&a, &op!(|l, r| Some(l? * r?)), &mut squares)?;
    /// assert_eq!(squares.to_options()?, [Some(9), Some(16)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map2_into<B: Element, C: Element>(
        &self,
        other: &ClMatrix<B>,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
        target: &mut ClMatrix<C>,
    ) -> Result<()> {
        ensure_alike("map2_into", &self.erased(), &target.erased())?;
        let map = Map2::new("map2_into", self.erased(), other.erased(), f)?;
        *target = self.like(map.run(target.spare())?)?;
        Ok(())
    }

    /// A result of this matrix, which stays a vector if it is stored as one.
    fn like<B: Element>(&self, result: Matrix) -> Result<ClMatrix<B>> {
        match (self, result.order) {
            (Self::Vector(_), Order::Columns) => Ok(ClMatrix::Vector(result.flatten()?.typed())),
            _ => Ok(result.typed()),
        }
    }
}
