//! A matrix on the host, as the readers and generators give it.

/// A shape and a list of entries, on the host.
#[derive(Clone, Debug, PartialEq)]
pub struct Triplets<T> {
    /// The number of rows and of columns.
    pub shape: (usize, usize),
    /// Each entry's row, column and value, with indices from 0. A position may repeat.
    pub entries: Vec<(usize, usize, T)>,
}
