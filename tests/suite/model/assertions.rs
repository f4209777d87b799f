//! A model as the result that the device must give.

use std::fmt::Debug;

use sparsecl::{ClMatrix, ClVector, Element, Result};

use super::{Matrix, Vector};

pub trait Expected {
    type Found;

    /// Checks a result against this model, and hands it on. `case` says which one failed.
    #[track_caller]
    fn verified(&self, result: Result<Self::Found>, case: impl Debug) -> Self::Found;

    #[track_caller]
    fn assert_is(&self, result: Result<Self::Found>, case: impl Debug) {
        _ = self.verified(result, case);
    }
}

impl<T: Element> Expected for Matrix<T> {
    type Found = ClMatrix<T>;

    fn verified(&self, result: Result<ClMatrix<T>>, case: impl Debug) -> ClMatrix<T> {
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

impl<T: Element> Expected for Vector<T> {
    type Found = ClVector<T>;

    fn verified(&self, result: Result<ClVector<T>>, case: impl Debug) -> ClVector<T> {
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
