//! A vector. What it shares with a matrix, it does as a matrix of one column.

use std::collections::BTreeMap;

use sparsecl::{Element, Number, Op, SortOrder};

use super::Matrix;

#[derive(Clone, Debug, PartialEq)]
pub struct Vector<T> {
    pub len: usize,
    pub entries: BTreeMap<usize, T>,
}

impl<T: Element> Vector<T> {
    pub fn new(len: usize, pairs: impl IntoIterator<Item = (usize, T)>) -> Self {
        Self { len, entries: pairs.into_iter().collect() }
    }

    pub fn from_fn(len: usize, at: impl Fn(usize) -> Option<T>) -> Self {
        Self::new(len, (0..len).filter_map(|i| Some((i, at(i)?))))
    }

    pub fn from_dense(values: &[T]) -> Self {
        Self::from_fn(values.len(), |i| Some(values[i]))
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

    pub fn to_column(&self) -> Matrix<T> {
        Matrix::new((self.len, 1), self.entries.iter().map(|(&i, &v)| (i, 0, v)))
    }

    pub fn pattern(&self) -> Vector<bool> {
        self.to_column().pattern().column(0)
    }

    pub fn map_indexed<U: Element>(&self, f: impl Fn(u32, T) -> Option<U>) -> Vector<U> {
        self.to_column().map_indexed(|i, _, v| f(i, v)).column(0)
    }

    pub fn map<U: Element>(&self, f: impl Fn(Option<T>) -> Option<U>) -> Vector<U> {
        self.to_column().map(f).column(0)
    }

    pub fn map2<U: Element, V: Element>(
        &self,
        other: &Vector<U>,
        f: impl Fn(Option<T>, Option<U>) -> Option<V>,
    ) -> Vector<V> {
        self.to_column().map2(&other.to_column(), f).column(0)
    }

    pub fn masked<M: Element>(&self, mask: &Vector<M>, negated: bool) -> Self {
        (self.to_column().masked(&mask.to_column(), negated)).column(0)
    }

    pub fn assigned<M: Element>(&self, source: &Self, mask: &Vector<M>, negated: bool) -> Self {
        let (source, mask) = (source.to_column(), mask.to_column());
        self.to_column().assigned(&source, &mask, negated).column(0)
    }

    pub fn reduce(&self, add: impl Fn(T, T) -> T) -> Option<T> {
        self.entries.values().copied().reduce(add)
    }

    pub fn scan(&self, add: impl Fn(T, T) -> T) -> Self {
        let mut sum = None;
        let running = |(i, value)| (i, *sum.insert(sum.map_or(value, |sum| add(sum, value))));
        Self::new(self.len, self.pairs().into_iter().map(running))
    }

    pub fn gather(&self, indices: &Vector<u32>) -> Self {
        indices.map(|index| self.get(index? as usize))
    }

    pub fn scatter(&self, indices: &Vector<u32>, values: &Self, f: &Op<(T, T), T>) -> Self {
        let mut out = self.clone();
        for (index, value) in indices.map2(values, Option::zip).entries.into_values() {
            let combined = out.get(index as usize).map_or(value, |old| f(old, value));
            out.entries.insert(index as usize, combined);
        }
        out
    }
}

impl Vector<u32> {
    pub fn bincount(&self, len: usize) -> Self {
        let mut counts = vec![0; len];
        self.entries.values().for_each(|&bin| counts[bin as usize] += 1);
        Self::from_dense(&counts)
    }

    pub fn roots(&self) -> Self {
        let up = |&vertex: &u32| self.get(vertex as usize).filter(|&up| up != vertex);
        self.map(|parent| std::iter::successors(parent, up).last())
    }
}

impl<T: Number> Vector<T> {
    /// Ties keep their order, and NaNs come last.
    pub fn argsort(&self, order: SortOrder) -> Vector<u32> {
        let (mut pairs, is_nan) = (self.pairs(), |v: &T| v.partial_cmp(v).is_none());
        pairs.sort_by(|(_, p), (_, q)| match p.partial_cmp(q) {
            Some(ordering) if order == SortOrder::Descending => ordering.reverse(),
            ordering => ordering.unwrap_or(is_nan(p).cmp(&is_nan(q))),
        });
        Vector::from_fn(pairs.len(), |k| Some(pairs[k].0 as u32))
    }

    pub fn sort(&self, order: SortOrder) -> Self {
        self.gather(&self.argsort(order))
    }

    /// The first `k` in this order.
    pub fn best(&self, k: usize, order: SortOrder) -> Self {
        let kept = self.argsort(order).entries.into_values().take(k);
        Self::new(self.len, kept.map(|i| (i as usize, self.entries[&(i as usize)])))
    }

    /// It has no NaN.
    pub fn unique(&self) -> (Self, Vector<u32>) {
        let mut distinct = Vec::from_iter(self.sort(SortOrder::Ascending).entries.into_values());
        distinct.dedup();
        let rank = |_, value| Some(distinct.partition_point(|&lower| lower < value) as u32);
        (Self::from_dense(&distinct), self.map_indexed(rank))
    }
}
