//! A vector as a function of its index, for closures to call.

use std::sync::{Arc, OnceLock};

use super::{ClVector, Vector};

use crate::{Element, Op, Result};

impl<T: Element> ClVector<T> {
    /// This vector as a function from an index to its entry, which any [`op!`](crate::op) can call.
    /// An absent entry and an index out of range both give `None`.
    ///
    /// It copies nothing: a dense vector is read directly, and a sparse one by binary search.
    /// The op keeps the entries as they are now, whatever becomes of the vector. An operation in
    /// another context refuses it with [`Error::ContextMismatch`](crate::Error::ContextMismatch).
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let edges = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 2.5), (1, 2, 4.0)])?;
    /// let component = ClVector::from_dense(&ctx, &[0, 0, 2])?.lookup();
    /// let crossing = edges.map_indexed(&op!(|i, j, w| (component(i) != component(j)).then_some(w)))?;
    /// assert_eq!(crossing.to_triplets()?, [(1, 2, 4.0)]);
    /// assert_eq!((component(2), component(3)), (Some(2), None));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    ///
    /// # Panics
    /// The first call of the op on the host downloads the vector. It has no way to return an
    /// error, so it panics if the driver fails. Operations never call an op on the host.
    pub fn lookup(&self) -> Op<(u32,), Option<T>> {
        self.erased().lookup()
    }
}

impl Vector {
    /// [`ClVector::lookup`], for slots that hold `T`s.
    pub fn lookup<T: Element>(self) -> Op<(u32,), Option<T>> {
        let (table, layout) = self.slots.table(&self.ctx, true);

        let (vector, copy) = (self.typed::<T>(), OnceLock::new());
        let download = move || {
            host_copy(&vector).unwrap_or_else(|error| panic!("a lookup's download: {error}"))
        };
        let host = move |index: u32| copy.get_or_init(&download)(index as usize);
        Op::reading(table, layout, Arc::new(host))
    }
}

/// From an index to its entry, in a downloaded copy of a vector.
type HostCopy<T> = Box<dyn Fn(usize) -> Option<T> + Send + Sync>;

fn host_copy<T: Element>(vector: &ClVector<T>) -> Result<HostCopy<T>> {
    if let ClVector::Dense(_) = vector {
        let cells = vector.to_options()?;
        return Ok(Box::new(move |index| *cells.get(index)?));
    }
    let pairs = vector.to_pairs()?;
    Ok(Box::new(move |index| {
        let slot = pairs.binary_search_by_key(&index, |&(index, _)| index);
        Some(pairs[slot.ok()?].1)
    }))
}
