//! A matrix on the host, with the plain loops that give the known answers.

use std::collections::BTreeMap;

use sparsecl::Result;
use sparsecl::prelude::*;

pub type Position = (usize, usize);

/// A vector is a table of one column.
#[derive(Clone)]
pub struct Table<T> {
    pub shape: Position,
    pub entries: BTreeMap<Position, T>,
}

impl<T: Copy> Table<T> {
    pub fn new(shape: Position, triplets: impl IntoIterator<Item = (usize, usize, T)>) -> Self {
        let entries = triplets.into_iter().map(|(i, j, v)| ((i, j), v)).collect();
        Self { shape, entries }
    }

    pub fn from_fn(shape: Position, mut f: impl FnMut(usize, usize) -> Option<T>) -> Self {
        let positions = (0..shape.0).flat_map(|i| (0..shape.1).map(move |j| (i, j)));
        Self::new(shape, positions.filter_map(|(i, j)| Some((i, j, f(i, j)?))))
    }

    pub fn vector(len: usize, mut f: impl FnMut(usize) -> Option<T>) -> Self {
        Self::from_fn((len, 1), |i, _| f(i))
    }

    pub fn list(values: &[T]) -> Self {
        Self::vector(values.len(), |i| Some(values[i]))
    }

    pub fn scalar(value: Option<T>) -> Self {
        Self::vector(1, |_| value)
    }

    pub fn get(&self, i: usize, j: usize) -> Option<T> {
        self.entries.get(&(i, j)).copied()
    }

    pub fn triplets(&self) -> impl DoubleEndedIterator<Item = (usize, usize, T)> {
        self.entries.iter().map(|(&(i, j), &v)| (i, j, v))
    }

    pub fn pairs(&self) -> impl DoubleEndedIterator<Item = (usize, T)> {
        self.triplets().map(|(i, _, v)| (i, v))
    }

    pub fn values(&self) -> Vec<T> {
        self.entries.values().copied().collect()
    }

    pub fn options(&self) -> Vec<Option<T>> {
        let (rows, columns) = self.shape;
        Vec::from_iter((0..rows * columns).map(|k| self.get(k / columns, k % columns)))
    }

    pub fn row(&self, i: usize) -> impl Iterator<Item = (usize, T)> {
        (self.entries.range((i, 0)..(i + 1, 0))).map(|(&(_, j), &v)| (j, v))
    }

    pub fn t(&self) -> Self {
        let shape = (self.shape.1, self.shape.0);
        Self::new(shape, self.triplets().map(|(i, j, v)| (j, i, v)))
    }

    pub fn map<U: Copy>(&self, f: impl Fn(usize, usize, T) -> Option<U>) -> Table<U> {
        let mapped = (self.triplets()).filter_map(|(i, j, v)| Some((i, j, f(i, j, v)?)));
        Table::new(self.shape, mapped)
    }

    pub fn filter(&self, keeps: impl Fn(usize, usize) -> bool) -> Self {
        self.map(|i, j, v| keeps(i, j).then_some(v))
    }

    /// The entries where the mask has one, or with `false` where it has none.
    pub fn masked(&self, mask: &Table<i32>, stored: bool) -> Self {
        self.filter(|i, j| mask.get(i, j).is_some() == stored)
    }

    /// `f` wherever either has an entry.
    pub fn zip(&self, other: &Self, f: impl Fn(Option<T>, Option<T>) -> Option<T>) -> Self {
        let either = self.entries.keys().chain(other.entries.keys());
        let zipped = either.filter_map(|&(i, j)| Some((i, j, f(self.get(i, j), other.get(i, j))?)));
        Self::new(self.shape, zipped)
    }

    /// `f` of the `(column, value)` pairs of each row that has any.
    pub fn per_row<U: Copy>(&self, f: impl Fn(&[(usize, T)]) -> U) -> Table<U> {
        Table::vector(self.shape.0, |i| {
            let row = Vec::from_iter(self.row(i));
            (!row.is_empty()).then(|| f(&row))
        })
    }

    pub fn pick_rows(&self, rows: &[u32]) -> Self {
        let picked = (rows.iter().enumerate())
            .flat_map(|(k, &i)| self.row(i as usize).map(move |(j, v)| (k, j, v)));
        Self::new((rows.len(), self.shape.1), picked)
    }

    /// `multiply` also sees the inner index, and terms are added in its order.
    pub fn product<U: Copy>(
        &self,
        other: &Self,
        multiply: impl Fn(usize, T, T) -> U,
        add: impl Fn(U, U) -> U,
    ) -> Table<U> {
        let mut sums = Table::new((self.shape.0, other.shape.1), []);
        for (i, k, left) in self.triplets() {
            for (j, right) in other.row(k) {
                let term = multiply(k, left, right);
                let sum = sums.get(i, j).map_or(term, |sum| add(sum, term));
                sums.entries.insert((i, j), sum);
            }
        }
        sums
    }
}

impl<T: Element> Table<T> {
    pub fn to_matrix(&self, ctx: &Context, format: Format) -> Result<ClMatrix<T>> {
        match format {
            Format::Dense => ClMatrix::from_options(ctx, self.shape, &self.options()),
            _ => ClMatrix::from_triplets(ctx, self.shape, self.triplets())?.to_format(format),
        }
    }

    /// Any format but `Dense` gives a sparse vector.
    pub fn to_vector(&self, ctx: &Context, format: Format) -> Result<ClVector<T>> {
        match format {
            Format::Dense => ClVector::from_options(ctx, &self.options()),
            _ => ClVector::from_pairs(ctx, self.shape.0, self.pairs()),
        }
    }
}
