//! A vector as a function of its index, for closures to call.

use std::sync::{Arc, OnceLock};

use super::{ClVector, Vector};
use crate::closure::TableLayout;
use crate::device::{Arguments, TableArguments};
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
        let slots = &self.slots;
        let (indices, flags) = (slots.indices(), slots.present());
        let values = slots.values().array.as_ref();
        let layout = TableLayout {
            element: T::TYPE,
            has_count: true,
            has_indices: indices.is_some(),
            has_flags: flags.is_some(),
            has_values: values.is_some(),
        };
        let mut arguments = Arguments::of(slots.len());
        indices.inspect(|array| arguments.push(array));
        flags.inspect(|array| arguments.push(array));
        values.inspect(|array| arguments.push(array));
        let ctx = self.ctx.clone();
        let table = Arc::new(TableArguments { ctx, arguments });

        let (vector, copy) = (self.typed::<T>(), OnceLock::new());
        let download = move || {
            HostCopy::of(&vector).unwrap_or_else(|error| panic!("a lookup's download: {error}"))
        };
        let host = move |index: u32| copy.get_or_init(&download).get(index as usize);
        Op::reading(table, layout, Arc::new(host))
    }
}

enum HostCopy<T> {
    Sparse(Vec<(usize, T)>),
    Dense(Vec<Option<T>>),
}

impl<T: Element> HostCopy<T> {
    fn of(vector: &ClVector<T>) -> Result<Self> {
        match vector {
            ClVector::Sparse(_) => vector.to_pairs().map(Self::Sparse),
            ClVector::Dense(_) => vector.to_options().map(Self::Dense),
        }
    }

    fn get(&self, index: usize) -> Option<T> {
        match self {
            Self::Sparse(pairs) => {
                let slot = pairs.binary_search_by_key(&index, |&(index, _)| index);
                Some(pairs[slot.ok()?].1)
            }
            Self::Dense(cells) => *cells.get(index)?,
        }
    }
}
