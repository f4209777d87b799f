//! The host model of a vector.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use sparsecl::{ClVector, Context, Element, Result};

use super::{AFFORDABLE, Algebra, Matrix};

#[derive(Clone, Debug, PartialEq)]
pub struct Vector<T> {
    pub len: usize,
    pub entries: BTreeMap<usize, T>,
}

impl<T: Element> Vector<T> {
    pub fn new(len: usize, pairs: impl IntoIterator<Item = (usize, T)>) -> Self {
        let entries = pairs.into_iter().collect();
        Self { len, entries }
    }

    pub fn from_fn(len: usize, at: impl Fn(usize) -> Option<T>) -> Self {
        Self::new(len, (0..len).filter_map(|i| Some((i, at(i)?))))
    }

    pub fn get(&self, index: usize) -> Option<T> {
        self.entries.get(&index).copied()
    }

    pub fn pairs(&self) -> Vec<(usize, T)> {
        self.entries.iter().map(|(&i, &value)| (i, value)).collect()
    }

    pub fn options(&self) -> Vec<Option<T>> {
        (0..self.len).map(|i| self.get(i)).collect()
    }

    pub fn pattern(&self) -> Vector<bool> {
        self.map(|value| value.map(|_| true))
    }

    pub fn map<U: Element>(&self, f: impl Fn(Option<T>) -> Option<U>) -> Vector<U> {
        self.map2(self, |value, _| f(value))
    }

    /// Calls `f` with no arguments that the equation does not give it.
    pub fn map2<U: Element, V: Element>(
        &self,
        other: &Vector<U>,
        f: impl Fn(Option<T>, Option<U>) -> Option<V>,
    ) -> Vector<V> {
        let at = |i| f(self.get(i), other.get(i));
        let stored: BTreeSet<_> = self.entries.keys().chain(other.entries.keys()).collect();
        if stored.len() < self.len && f(None, None).is_some() {
            return Vector::from_fn(self.len, at);
        }
        let pairs = stored.into_iter().filter_map(|&i| Some((i, at(i)?)));
        Vector::new(self.len, pairs)
    }

    pub fn reduce(&self, add: impl Fn(T, T) -> T) -> Option<T> {
        self.entries.values().copied().reduce(add)
    }

    /// x·A
    pub fn spmspv<A: Element, Y: Element>(
        &self,
        a: &Matrix<A>,
        algebra: &Algebra<T, A, Y>,
    ) -> Vector<Y> {
        let terms = a.entries.iter();
        let terms =
            terms.map(|(&(i, j), &a)| (j, algebra.multiply([0, i, j], self.get(i), Some(a))));
        Vector::new(a.shape.1, algebra.sum_by_key(terms))
    }

    /// The entries where `mask` has one or, if `negated`, where it has none.
    pub fn masked<M: Element>(&self, mask: &Vector<M>, negated: bool) -> Self {
        self.map2(mask, |value, m| value.filter(|_| m.is_some() != negated))
    }

    pub fn sparse(&self, ctx: &Context) -> ClVector<T> {
        ClVector::from_pairs(ctx, self.len, self.pairs()).unwrap()
    }

    pub fn dense(&self, ctx: &Context) -> ClVector<T> {
        ClVector::from_options(ctx, &self.options()).unwrap()
    }

    /// Sparse, and dense too unless it is vast.
    pub fn every_format(&self, ctx: &Context) -> Vec<ClVector<T>> {
        let dense = (self.len <= AFFORDABLE).then(|| self.dense(ctx));
        [self.sparse(ctx)].into_iter().chain(dense).collect()
    }

    /// Checks a result against this model. `case` says which one failed.
    #[track_caller]
    pub fn assert_is(&self, result: Result<ClVector<T>>, case: impl Debug) {
        _ = self.verified(result, case);
    }

    /// The same, and hands the result on.
    #[track_caller]
    pub fn verified(&self, result: Result<ClVector<T>>, case: impl Debug) -> ClVector<T> {
        let vector = result.unwrap_or_else(|error| panic!("{case:?}: {error}"));
        assert_eq!(
            (vector.len(), vector.nnz(), vector.to_pairs().unwrap()),
            (self.len, self.entries.len(), self.pairs()),
            "{case:?} in {:?}",
            vector.context()
        );
        vector
    }
}
