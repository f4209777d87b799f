//! The host model of a matrix.

use std::collections::BTreeMap;
use std::fmt::Debug;

use sparsecl::{ClMatrix, Element, Result};

use super::{Algebra, Vector};

#[derive(Clone, Debug, PartialEq)]
pub struct Matrix<T> {
    pub shape: (usize, usize),
    pub entries: BTreeMap<(usize, usize), T>,
}

impl<T: Element> Matrix<T> {
    pub fn new(
        shape: (usize, usize),
        triplets: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Self {
        let entries = triplets.into_iter().map(|(i, j, v)| ((i, j), v)).collect();
        Self { shape, entries }
    }

    pub fn from_fn(shape: (usize, usize), at: impl Fn(usize, usize) -> Option<T>) -> Self {
        let triplets = positions(shape).filter_map(|(i, j)| Some((i, j, at(i, j)?)));
        Self::new(shape, triplets)
    }

    pub fn get(&self, position: (usize, usize)) -> Option<T> {
        self.entries.get(&position).copied()
    }

    pub fn triplets(&self) -> Vec<(usize, usize, T)> {
        self.entries.iter().map(|(&(i, j), &v)| (i, j, v)).collect()
    }

    /// Every position, row after row.
    pub fn options(&self) -> Vec<Option<T>> {
        positions(self.shape).map(|at| self.get(at)).collect()
    }

    pub fn t(&self) -> Self {
        let triplets = self.entries.iter().map(|(&(i, j), &v)| (j, i, v));
        Self::new((self.shape.1, self.shape.0), triplets)
    }

    /// The same positions with other values.
    pub fn map_values<U: Element>(&self, f: impl Fn(T) -> U) -> Matrix<U> {
        let triplets = self.entries.iter().map(|(&(i, j), &v)| (i, j, f(v)));
        Matrix::new(self.shape, triplets)
    }

    pub fn pattern(&self) -> Matrix<bool> {
        self.map_values(|_| true)
    }

    pub fn column(&self, j: usize) -> Vector<T> {
        let entries = self.entries.iter().filter(|(at, _)| at.1 == j);
        Vector::new(self.shape.0, entries.map(|(at, &value)| (at.0, value)))
    }

    /// `f` of the `(column, value)` entries of each row that has any.
    pub fn aggregate_rows<U: Element>(&self, f: impl Fn(&[(usize, T)]) -> U) -> Vector<U> {
        let mut rows = BTreeMap::<_, Vec<_>>::new();
        for (&(i, j), &value) in &self.entries {
            rows.entry(i).or_default().push((j, value));
        }
        Vector::new(self.shape.0, rows.iter().map(|(&i, row)| (i, f(row))))
    }

    pub fn row_counts(&self) -> Vector<u32> {
        self.aggregate_rows(|row| row.len() as u32)
    }

    /// A·x
    pub fn spmv<X: Element, Y: Element>(
        &self,
        x: &Vector<X>,
        algebra: &Algebra<T, X, Y>,
    ) -> Vector<Y> {
        let terms = self.entries.iter();
        let terms = terms.map(|(&(i, j), &a)| (i, algebra.multiply([i, j, 0], Some(a), x.get(j))));
        Vector::new(self.shape.0, algebra.sum_by_key(terms))
    }

    /// Checks a result against this model. `case` says which one failed.
    #[track_caller]
    pub fn assert_is(&self, result: Result<ClMatrix<T>>, case: impl Debug) {
        _ = self.verified(result, case);
    }

    /// The same, and hands the result on.
    #[track_caller]
    pub fn verified(&self, result: Result<ClMatrix<T>>, case: impl Debug) -> ClMatrix<T> {
        let matrix = result.unwrap_or_else(|error| panic!("{case:?}: {error}"));
        assert_eq!(
            (matrix.shape(), matrix.nnz(), matrix.to_triplets().unwrap()),
            (self.shape, self.entries.len(), self.triplets()),
            "{case:?} in {:?}",
            matrix.context()
        );
        matrix
    }
}

fn positions((rows, columns): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    (0..rows * columns).map(move |cell| (cell / columns, cell % columns))
}
