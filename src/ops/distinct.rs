//! The distinct values of a vector, and how often each occurs.

use super::ordering::{End, Ranking};
use crate::{ClVector, Number, Result, SortOrder, op};

impl<T: Number> ClVector<T> {
    /// The distinct values in rising order, as a full vector; and for each entry, the index of its
    /// value among them. So it numbers labels from 0 up.
    ///
    /// All NaNs are one value, which comes last. So are -0 and 0, as whichever occurs first.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let (distinct, ranks) = ClVector::from_pairs(&ctx, 9, [(1, 70), (4, 20), (7, 70)])?.unique()?;
    /// assert_eq!(distinct.to_vec()?, [20, 70]);
    /// assert_eq!(ranks.to_pairs()?, [(1, 1), (4, 0), (7, 1)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn unique(&self) -> Result<(Self, ClVector<u32>)> {
        let values = self.values()?;
        let order = values.argsort(SortOrder::Ascending)?;
        let sorted = values.gather(&order)?;
        let (at, rank) = (sorted.lookup(), Ranking::<T>::new(End::Least, true).rank_with_ties);
        let is_new = op!(|k: u32, value: T| {
            at(k.wrapping_sub(1)).is_none_or(|before| rank(before) != rank(value))
        });
        let distinct = sorted.map_indexed(&op!(|k, value| is_new(k, value).then_some(value)))?;
        let steps = sorted.map_indexed(&op!(|k, v| Some(u32::from(k > 0 && is_new(k, v)))))?;

        let mut ranks = ClVector::fill(self.context(), values.len(), 0)?;
        let plus = op!(|p: u32, q| p + q);
        ranks.scatter(&order, &steps.scan(&plus)?, &plus)?;
        Ok((distinct.values()?, self.with_values(&ranks)?))
    }
}

impl ClVector<u32> {
    /// How often each number below `len` occurs, as a full vector. A greater one is an error.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let labels = ClVector::from_dense(&ctx, &[2, 0, 2])?;
    /// assert_eq!(labels.bincount(4)?.to_vec()?, [1, 0, 2, 0]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn bincount(&self, len: usize) -> Result<Self> {
        let mut counts = Self::fill(self.context(), len, 0)?;
        counts.scatter(self, &self.map(&op!(|bin| bin.and(Some(1))))?, &op!(|p, q| p + q))?;
        Ok(counts)
    }
}
