//! Element-wise operations on vectors.

mod unite;
mod update;
mod zip;

use zip::Zip;

use crate::primitive::Spare;
use crate::{AtLeastOne, ClVector, Element, Error, Op, Result, op};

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
        self.map_with(f, Spare::default())
    }

    /// [`map`](Self::map), replacing this vector. On an error it is unchanged.
    pub fn map_in_place(&mut self, f: &Op<(Option<A>,), Option<A>>) -> Result<()> {
        let spare = self.spare();
        *self = self.map_with(f, spare)?;
        Ok(())
    }

    fn map_with<B: Element>(
        &self,
        f: &Op<(Option<A>,), Option<B>>,
        spare: Spare,
    ) -> Result<ClVector<B>> {
        // One operand is two that always agree.
        let first = op!(|value, _: Option<A>| f(value));
        Ok(Zip::new(self.erased(), self.erased(), &first)
            .run(spare)?
            .typed())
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
        Ok(self.zip("map2", other, f)?.run(Spare::default())?.typed())
    }

    /// `z[i] = f(x[i], y[i])` wherever either is present.
    pub fn map2_at_least_one<B: Element, C: Element>(
        &self,
        other: &ClVector<B>,
        f: &Op<(AtLeastOne<A, B>,), Option<C>>,
    ) -> Result<ClVector<C>> {
        let zip = self.zip("map2_at_least_one", other, &over_options(f))?;
        Ok(zip.run(Spare::default())?.typed())
    }

    /// [`map2`](Self::map2), replacing this vector. On an error it is unchanged.
    ///
    /// If this vector is dense, `other` is sparse, and `f` leaves a value alone where `other` is
    /// absent, the cost is that of `other`'s entries.
    pub fn map2_in_place<B: Element>(
        &mut self,
        other: &ClVector<B>,
        f: &Op<(Option<A>, Option<B>), Option<A>>,
    ) -> Result<()> {
        let spare = self.spare();
        *self = self.zip("map2_in_place", other, f)?.update(spare)?.typed();
        Ok(())
    }

    /// [`map2`](Self::map2), replacing the entries of `target`, whose memory is used again
    /// where it fits and is not shared. On an error, `target` is unchanged.
    pub fn map2_into<B: Element, C: Element>(
        &self,
        other: &ClVector<B>,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
        target: &mut ClVector<C>,
    ) -> Result<()> {
        self.ensure_alike("map2_into", target)?;
        *target = self
            .zip("map2_into", other, f)?
            .run(target.spare())?
            .typed();
        Ok(())
    }

    fn zip<B: Element, C: Element>(
        &self,
        operation: &'static str,
        other: &ClVector<B>,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
    ) -> Result<Zip> {
        self.ensure_alike(operation, other)?;
        Ok(Zip::new(self.erased(), other.erased(), f))
    }

    fn ensure_alike<B: Element>(&self, operation: &'static str, other: &ClVector<B>) -> Result<()> {
        self.context().ensure_same(other.context(), operation)?;
        if self.len() == other.len() {
            return Ok(());
        }
        Err(Error::ShapeMismatch {
            operation,
            expected: "vectors of one length",
            left: (self.len(), 1),
            right: (other.len(), 1),
        })
    }
}

fn over_options<A: Element, B: Element, C: Element>(
    f: &Op<(AtLeastOne<A, B>,), Option<C>>,
) -> Op<(Option<A>, Option<B>), Option<C>> {
    op!(|left: Option<A>, right: Option<B>| match (left, right) {
        (Some(left), Some(right)) => f(AtLeastOne::Both(left, right)),
        (Some(left), None) => f(AtLeastOne::Left(left)),
        (None, Some(right)) => f(AtLeastOne::Right(right)),
        (None, None) => None,
    })
}
