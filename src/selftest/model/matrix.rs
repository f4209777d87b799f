//! A matrix, and its element-wise and indexing operations.

use std::collections::{BTreeMap, BTreeSet};

use sparsecl::{Element, Number, SortOrder};

use super::Vector;

pub type Position = (usize, usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Matrix<T> {
    pub shape: Position,
    pub entries: BTreeMap<Position, T>,
}

fn positions((rows, columns): Position) -> impl Iterator<Item = Position> {
    (0..rows * columns).map(move |cell| (cell / columns, cell % columns))
}

impl<T: Element> Matrix<T> {
    pub fn new(shape: Position, triplets: impl IntoIterator<Item = (usize, usize, T)>) -> Self {
        let entries = triplets.into_iter().map(|(i, j, v)| ((i, j), v)).collect();
        Self { shape, entries }
    }

    pub fn from_fn(shape: Position, mut at: impl FnMut(usize, usize) -> Option<T>) -> Self {
        let triplets = positions(shape).filter_map(|(i, j)| Some((i, j, at(i, j)?)));
        Self::new(shape, triplets)
    }

    pub fn from_vectors(
        shape: Position,
        [rows, columns]: [&Vector<u32>; 2],
        values: &Vector<T>,
        combine: impl Fn(T, T) -> T,
    ) -> Self {
        let (mut a, positions) = (Self::new(shape, []), rows.map2(columns, Option::zip));
        for ((i, j), value) in positions.map2(values, Option::zip).entries.into_values() {
            let at = (i as usize, j as usize);
            a.entries.insert(at, a.get(at).map_or(value, |old| combine(old, value)));
        }
        a
    }

    pub fn vstack(&self, below: &Self) -> Self {
        let moved = below.triplets().into_iter().map(|(i, j, v)| (self.shape.0 + i, j, v));
        let shape = (self.shape.0 + below.shape.0, self.shape.1);
        Self::new(shape, self.triplets().into_iter().chain(moved))
    }

    pub fn updated(&self, changes: &[(usize, usize, Option<T>)]) -> Self {
        let mut a = self.clone();
        for &(i, j, entry) in changes {
            a.entries.remove(&(i, j));
            a.entries.extend(entry.map(|value| ((i, j), value)));
        }
        a
    }

    pub fn get(&self, position: Position) -> Option<T> {
        self.entries.get(&position).copied()
    }

    pub fn triplets(&self) -> Vec<(usize, usize, T)> {
        self.entries.iter().map(|(&(i, j), &v)| (i, j, v)).collect()
    }

    pub fn values(&self) -> Vec<T> {
        self.entries.values().copied().collect()
    }

    /// Every position, row after row.
    pub fn options(&self) -> Vec<Option<T>> {
        positions(self.shape).map(|at| self.get(at)).collect()
    }

    /// The offsets, columns and values of CSR.
    pub fn compressed_rows(&self) -> (Vec<usize>, Vec<usize>, Vec<T>) {
        let (rows, columns): (Vec<_>, _) = self.entries.keys().copied().unzip();
        let offsets = (0..=self.shape.0).map(|row| rows.partition_point(|&i| i < row));
        (offsets.collect(), columns, self.values())
    }

    /// The columns and values of a row's entries.
    pub fn row(&self, i: usize) -> impl Iterator<Item = (usize, T)> {
        (self.entries.range((i, 0)..(i + 1, 0))).map(|(&(_, j), &v)| (j, v))
    }

    pub fn column(&self, j: usize) -> Vector<T> {
        let entries = self.entries.iter().filter(|(at, _)| at.1 == j);
        Vector::new(self.shape.0, entries.map(|(at, &value)| (at.0, value)))
    }

    pub fn t(&self) -> Self {
        let triplets = self.entries.iter().map(|(&(i, j), &v)| (j, i, v));
        Self::new((self.shape.1, self.shape.0), triplets)
    }

    pub fn map_indexed<U: Element>(&self, f: impl Fn(u32, u32, T) -> Option<U>) -> Matrix<U> {
        let at = |(i, j, value)| Some((i, j, f(i as u32, j as u32, value)?));
        Matrix::new(self.shape, self.triplets().into_iter().filter_map(at))
    }

    /// The same positions with other values.
    pub fn map_values<U: Element>(&self, f: impl Fn(T) -> U) -> Matrix<U> {
        self.map_indexed(|_, _, value| Some(f(value)))
    }

    pub fn pattern(&self) -> Matrix<bool> {
        self.map_values(|_| true)
    }

    pub fn filter(&self, keeps: impl Fn(usize, usize) -> bool) -> Self {
        self.map_indexed(|i, j, value| keeps(i as usize, j as usize).then_some(value))
    }

    pub fn map<U: Element>(&self, f: impl Fn(Option<T>) -> Option<U>) -> Matrix<U> {
        self.map2(self, |value, _| f(value))
    }

    pub fn map2<U: Element, V: Element>(
        &self,
        other: &Matrix<U>,
        f: impl Fn(Option<T>, Option<U>) -> Option<V>,
    ) -> Matrix<V> {
        let at = |i, j| f(self.get((i, j)), other.get((i, j)));
        let stored: BTreeSet<_> = self.entries.keys().chain(other.entries.keys()).collect();
        if stored.len() < self.shape.0 * self.shape.1 && f(None, None).is_some() {
            return Matrix::from_fn(self.shape, at);
        }
        let triplet = |&(i, j)| Some((i, j, at(i, j)?));
        Matrix::new(self.shape, stored.into_iter().filter_map(triplet))
    }

    pub fn kronecker<U: Element, V: Element>(
        &self,
        other: &Matrix<U>,
        f: impl Fn(Option<T>, Option<U>) -> Option<V>,
    ) -> Matrix<V> {
        let ((m, n), (p, q)) = (self.shape, other.shape);
        let block = |left| other.map(|right| f(left, right)).triplets();
        let filled = self.map(|left| (!block(left).is_empty()).then_some(true));
        let triplets = filled.entries.into_keys().flat_map(|(i, j)| {
            let placed = move |(k, l, value)| (i * p + k, j * q + l, value);
            block(self.get((i, j))).into_iter().map(placed)
        });
        Matrix::new((m * p, n * q), triplets)
    }

    /// The entries where `mask` has one or, if `negated`, where it has none.
    pub fn masked<M: Element>(&self, mask: &Matrix<M>, negated: bool) -> Self {
        self.filter(|i, j| mask.get((i, j)).is_some() != negated)
    }

    pub fn assigned<M: Element>(&self, source: &Self, mask: &Matrix<M>, negated: bool) -> Self {
        (self.masked(mask, !negated)).map2(&source.masked(mask, negated), Option::or)
    }

    pub fn extract_rows(&self, indices: &Vector<u32>) -> Self {
        let triplets = (indices.pairs().into_iter())
            .flat_map(|(k, i)| self.row(i as usize).map(move |(j, value)| (k, j, value)));
        Self::new((indices.len, self.shape.1), triplets)
    }

    pub fn extract_columns(&self, indices: &Vector<u32>) -> Self {
        self.t().extract_rows(indices).t()
    }

    pub fn permute(&self, order: &Vector<u32>) -> Self {
        self.extract_rows(order).extract_columns(order)
    }

    /// `f` of the `(column, value)` entries of each row that has any.
    pub fn aggregate_rows<U: Element>(&self, f: impl Fn(&[(usize, T)]) -> U) -> Vector<U> {
        let rows = BTreeSet::from_iter(self.entries.keys().map(|at| at.0));
        let aggregate = |i| (i, f(&Vec::from_iter(self.row(i))));
        Vector::new(self.shape.0, rows.into_iter().map(aggregate))
    }

    pub fn row_counts(&self) -> Vector<u32> {
        self.aggregate_rows(|row| row.len() as u32)
    }
}

impl<T: Number> Matrix<T> {
    /// The first `k` of each row, in this order.
    pub fn best_of_rows(&self, k: usize, order: SortOrder) -> Self {
        let best = |i| Vector::new(self.shape.1, self.row(i)).best(k, order).pairs();
        let rows = self.row_counts().entries.into_keys();
        Self::new(self.shape, rows.flat_map(|i| best(i).into_iter().map(move |(j, v)| (i, j, v))))
    }
}
