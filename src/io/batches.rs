//! Entries that a writer meets a batch at a time, and so need not fit in memory.

use std::io;

/// Takes one batch of `(row, column, value)`.
pub type Visit<'a, T> = &'a mut dyn FnMut(&[(usize, usize, T)]) -> io::Result<()>;

/// How often a writer goes through them follows from the shape, the count and the type alone.
#[derive(Clone, Copy)]
pub struct Batches<'a, T> {
    /// The number of entries.
    pub count: u64,
    /// Goes through all of them.
    pub pass: &'a dyn Fn(Visit<T>) -> io::Result<()>,
}
