//! Element-wise operations and the Kronecker product on the host model of a matrix.
//! None calls its closure with arguments that its equation does not give it.

use std::collections::BTreeSet;

use sparsecl::Element;

use super::Matrix;

impl<T: Element> Matrix<T> {
    pub fn map<U: Element>(&self, f: impl Fn(Option<T>) -> Option<U>) -> Matrix<U> {
        self.map2(self, |value, _| f(value))
    }

    pub fn map_indexed<U: Element>(&self, f: impl Fn(u32, u32, T) -> Option<U>) -> Matrix<U> {
        let at = |(i, j, value)| Some((i, j, f(i as u32, j as u32, value)?));
        Matrix::new(self.shape, self.triplets().into_iter().filter_map(at))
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
        let triplets = stored
            .into_iter()
            .filter_map(|&(i, j)| Some((i, j, at(i, j)?)));
        Matrix::new(self.shape, triplets)
    }

    /// Visits every position of the result.
    pub fn kronecker<U: Element, V: Element>(
        &self,
        other: &Matrix<U>,
        f: impl Fn(Option<T>, Option<U>) -> Option<V>,
    ) -> Matrix<V> {
        let ((m, n), (p, q)) = (self.shape, other.shape);
        Matrix::from_fn((m * p, n * q), |row, column| {
            f(
                self.get((row / p, column / q)),
                other.get((row % p, column % q)),
            )
        })
    }
}
