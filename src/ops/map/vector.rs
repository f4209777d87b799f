//! Element-wise operations on vectors.

use super::{Map2, ensure_alike, over_options};
use crate::ops::container::Erased;
use crate::primitive::Spare;
use crate::{AtLeastOne, ClVector, Element, Op, Result, op};

impl<A: Element> ClVector<A> {
    /// `y[i] = f(x[i])` at every position, absent ones included.
    ///
    /// A sparse vector stays sparse, at the cost of its entries, unless `f` fills it.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(0, 1), (2, 5)])?;
    /// assert_eq!(x.map(&op!(|v| v.filter(|v| *v > 2)))?.to_pairs()?, [(2, 5)]);
    /// assert_eq!(x.map(&op!(|v| v.or(Some(0))))?.to_pairs()?, [(0, 1), (1, 0), (2, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map<B: Element>(&self, f: &Op<(Option<A>,), Option<B>>) -> Result<ClVector<B>> {
        ClVector::of_matrix(Map2::unary(self.as_matrix(), f).run(Spare::default())?)
    }

    /// [`map`](Self::map), replacing this vector. On an error it is unchanged.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut x = ClVector::from_pairs(&ctx, 3, [(0, 5), (1, 7)])?;
    /// x.map_in_place(&op!(|v| Some(2 * v?)))?;
    /// assert_eq!(x.to_pairs()?, [(0, 10), (1, 14)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map_in_place(&mut self, f: &Op<(Option<A>,), Option<A>>) -> Result<()> {
        let spare = self.spare();
        *self = Self::of_matrix(Map2::unary(self.as_matrix(), f).run(spare)?)?;
        Ok(())
    }

    /// `y[i] = f(i, x[i])` at each present entry.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 4, [(0, 5), (3, 7)])?;
    /// assert_eq!(x.map_indexed(&op!(|i, v| (i > 0).then_some(i + v)))?.to_pairs()?, [(3, 10)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map_indexed<B: Element>(&self, f: &Op<(u32, A), Option<B>>) -> Result<ClVector<B>> {
        let of_row = op!(|row: u32, _: u32, value: A| f(row, value));
        ClVector::of_matrix(self.as_matrix().map_indexed(of_row.closure(), B::TYPE)?)
    }

    /// `z[i] = f(x[i], y[i])` at every position, absent ones included.
    ///
    /// What `f` makes of absent values decides the cost: a union, an intersection and a map
    /// driven by one side each visit only the entries that can matter.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(0, 5), (1, 7)])?;
    /// let y = ClVector::from_pairs(&ctx, 3, [(1, 3), (2, 4)])?;
    /// assert_eq!(x.map2(&y, &op!(|l, r| Some(l? * r?)))?.to_pairs()?, [(1, 21)]);
    /// assert_eq!(x.map2(&y, &op!(|l, r| l.xor(r)))?.to_pairs()?, [(0, 5), (2, 4)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map2<B: Element, C: Element>(
        &self,
        other: &ClVector<B>,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
    ) -> Result<ClVector<C>> {
        let map = Map2::new("map2", self.as_matrix(), other.as_matrix(), f)?;
        ClVector::of_matrix(map.run(Spare::default())?)
    }

    /// `z[i] = f(x[i], y[i])` wherever either is present.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(0, 5), (1, 7)])?;
    /// let y = ClVector::from_pairs(&ctx, 3, [(1, 3), (2, 4)])?;
    /// let is_shared = op!(|pair| Some(matches!(pair, AtLeastOne::Both(_, _))));
    /// let shared = x.map2_at_least_one(&y, &is_shared)?;
    /// assert_eq!(shared.to_pairs()?, [(0, false), (1, true), (2, false)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map2_at_least_one<B: Element, C: Element>(
        &self,
        other: &ClVector<B>,
        f: &Op<(AtLeastOne<A, B>,), Option<C>>,
    ) -> Result<ClVector<C>> {
        let (left, right) = (self.as_matrix(), other.as_matrix());
        let map = Map2::new("map2_at_least_one", left, right, &over_options(f))?;
        ClVector::of_matrix(map.run(Spare::default())?)
    }

    /// [`map2`](Self::map2), replacing this vector. On an error it is unchanged.
    ///
    /// If this vector is dense, `other` is sparse, and `f` leaves a value alone where `other` is
    /// absent, the cost is that of `other`'s entries.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let mut x = ClVector::from_pairs(&ctx, 3, [(0, 5), (1, 7)])?;
    /// let y = ClVector::from_pairs(&ctx, 3, [(1, 3), (2, 4)])?;
    /// x.map2_in_place(&y, &op!(|l, r| l.xor(r)))?;
    /// assert_eq!(x.to_pairs()?, [(0, 5), (2, 4)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map2_in_place<B: Element>(
        &mut self,
        other: &ClVector<B>,
        f: &Op<(Option<A>, Option<B>), Option<A>>,
    ) -> Result<()> {
        let spare = self.spare();
        let map = Map2::new("map2_in_place", self.as_matrix(), other.as_matrix(), f)?;
        *self = Self::of_matrix(map.replace_left(spare)?)?;
        Ok(())
    }

    /// [`map2`](Self::map2), replacing the entries of `target`, whose memory is used again
    /// where it fits and is not shared. On an error, `target` is unchanged.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(0, 5), (1, 7)])?;
    /// let y = ClVector::from_pairs(&ctx, 3, [(1, 3), (2, 4)])?;
    /// let mut z = ClVector::empty(&ctx, 3)?;
    /// x.map2_into(&y, &op!(|l, r| Some(l? * r?)), &mut z)?;
    /// assert_eq!(z.to_pairs()?, [(1, 21)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map2_into<B: Element, C: Element>(
        &self,
        other: &ClVector<B>,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
        target: &mut ClVector<C>,
    ) -> Result<()> {
        ensure_alike("map2_into", &self.as_matrix(), &target.as_matrix())?;
        let map = Map2::new("map2_into", self.as_matrix(), other.as_matrix(), f)?;
        *target = ClVector::of_matrix(map.run(target.spare())?)?;
        Ok(())
    }
}
