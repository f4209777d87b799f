//! A vector that is spread over a cluster in ranges.

use std::fmt;
use std::ops::Range;

use super::Cluster;
use super::layout::range_of;
use super::post::Packed;
use crate::{AtLeastOne, ClVector, Element, Error, Op, Result, op};

/// A vector of which each process holds one range. The ranges are equally long, but for the last.
///
/// Its operations mean what those of a [`ClVector`] do, and closures see the whole vector's indices.
/// Cloning copies nothing.
#[derive(Clone)]
#[must_use]
pub struct DistVector<T> {
    pub(super) cluster: Cluster,
    pub(super) piece: ClVector<T>,
    len: usize,
    nnz: usize,
}

impl Cluster {
    /// The indices that this process holds of a vector of length `len`.
    pub fn range(&self, len: usize) -> Range<usize> {
        range_of(len, self.rank(), self.size())
    }

    /// A vector of length `len`, whose pieces `make` gives.
    pub(super) fn vector<T: Element>(
        &self,
        len: usize,
        make: impl FnOnce() -> Result<ClVector<T>>,
    ) -> Result<DistVector<T>> {
        self.together(|| {
            let piece = make()?;
            let nnz = self.total(piece.nnz())? as usize;
            Ok(DistVector { cluster: self.clone(), piece, len, nnz })
        })
    }
}

impl DistVector<u32> {
    /// `0, 1, …, len - 1`.
    pub fn iota(cluster: &Cluster, len: usize) -> Result<Self> {
        DistVector::fill(cluster, len, 0_u32)?.map_indexed(&op!(|index, _| Some(index)))
    }
}

impl<T: Element> DistVector<T> {
    /// A vector from the `(index, value)` that all processes give. Each may give any of them, or
    /// none. A repeated index is an error.
    pub fn from_pairs(
        cluster: &Cluster,
        len: usize,
        pairs: impl IntoIterator<Item = (usize, T)>,
    ) -> Result<Self> {
        cluster.vector(len, || {
            cluster.ensure_shape((len, 1))?;
            let (run, own) = (len.div_ceil(cluster.size()), cluster.range(len));
            let addressed = pairs.into_iter().map(|(index, value)| match index < len {
                true => Ok((index / run, ((index % run) as u32, value))),
                false => Err(Error::IndexOutOfRange { index: (index, 0), shape: (len, 1) }),
            });
            let (pairs, _) = cluster.deal(addressed.collect::<Result<Vec<_>>>()?.into_iter())?;
            let pairs = pairs.iter().map(|(index, value)| (index as usize, value));
            ClVector::from_pairs(cluster.context(), own.len(), pairs).map_err(|error| match error {
                Error::DuplicateEntry { index } => {
                    Error::DuplicateEntry { index: (own.start + index.0, 0) }
                }
                error => error,
            })
        })
    }

    /// `value` at every position.
    pub fn fill(cluster: &Cluster, len: usize, value: T) -> Result<Self> {
        cluster.vector(len, || {
            cluster.ensure_shape((len, 1))?;
            ClVector::fill(cluster.context(), cluster.range(len).len(), value)
        })
    }

    /// The cluster that it is spread over.
    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// The number of positions, present or absent.
    #[expect(clippy::len_without_is_empty, reason = "it would be taken to mean no entries")]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The number of entries in all pieces.
    pub fn nnz(&self) -> usize {
        self.nnz
    }

    /// This process's [range](Cluster::range) of it, with indices from 0.
    pub fn piece(&self) -> &ClVector<T> {
        &self.piece
    }

    /// Every entry as `(index, value)`, in order, in every process.
    pub fn to_pairs(&self) -> Result<Vec<(usize, T)>> {
        self.cluster.together(|| self.pairs_at(&self.own_pairs()?, |_| true))
    }

    /// Gives `visit`, in process 0 alone, every entry in order. They come a piece at a time.
    pub fn visit_pairs(&self, mut visit: impl FnMut(Vec<(usize, T)>) -> Result<()>) -> Result<()> {
        self.cluster.together(|| {
            let own = self.own_pairs()?;
            for sender in 0..self.cluster.size() {
                let pairs = self.pairs_at(&own, |to| (self.cluster.rank(), to) == (sender, 0))?;
                if !pairs.is_empty() {
                    visit(pairs)?;
                }
            }
            Ok(())
        })
    }

    fn own_pairs(&self) -> Result<Packed<(u32, T)>> {
        let (start, pairs) = (self.cluster.range(self.len).start, self.piece.to_pairs()?);
        Ok(Packed::of(pairs.into_iter().map(|(index, value)| ((start + index) as u32, value))))
    }

    fn pairs_at(
        &self,
        own: &Packed<(u32, T)>,
        wants: impl Fn(usize) -> bool,
    ) -> Result<Vec<(usize, T)>> {
        let pairs = self.cluster.send_to(own, wants)?;
        Ok(pairs.iter().map(|(index, value)| (index as usize, value)).collect())
    }

    /// `true` at each entry, with no copy and no array of values.
    pub fn pattern(&self) -> DistVector<bool> {
        let Self { cluster, piece, len, nnz } = self.clone();
        DistVector { cluster, piece: piece.pattern(), len, nnz }
    }

    /// The same entries in dense storage, in which a few of them are quick to change.
    pub fn to_dense(&self) -> Result<Self> {
        self.cluster.vector(self.len, || self.piece.to_dense())
    }

    /// `f(x[i])` at every position.
    pub fn map<U: Element>(&self, f: &Op<(Option<T>,), Option<U>>) -> Result<DistVector<U>> {
        self.cluster.vector(self.len, || self.piece.map(f))
    }

    /// `f(i, value)` at each entry.
    pub fn map_indexed<U: Element>(&self, f: &Op<(u32, T), Option<U>>) -> Result<DistVector<U>> {
        let start = self.cluster.range(self.len).start as u32;
        let from_start = op!(|index: u32, value| f(start + index, value));
        self.cluster.vector(self.len, || self.piece.map_indexed(&from_start))
    }

    /// `f(x[i], y[i])` at every position.
    pub fn map2<U: Element, V: Element>(
        &self,
        other: &DistVector<U>,
        f: &Op<(Option<T>, Option<U>), Option<V>>,
    ) -> Result<DistVector<V>> {
        self.ensure_alike(other, "map2")?;
        self.cluster.vector(self.len, || self.piece.map2(&other.piece, f))
    }

    /// `f` wherever either has an entry.
    pub fn map2_at_least_one<U: Element, V: Element>(
        &self,
        other: &DistVector<U>,
        f: &Op<(AtLeastOne<T, U>,), Option<V>>,
    ) -> Result<DistVector<V>> {
        self.ensure_alike(other, "map2_at_least_one")?;
        self.cluster.vector(self.len, || self.piece.map2_at_least_one(&other.piece, f))
    }

    pub(super) fn ensure_alike<U>(
        &self,
        other: &DistVector<U>,
        operation: &'static str,
    ) -> Result<()> {
        self.cluster.ensure_same(&other.cluster, operation)?;
        super::ensure_shapes(
            self.len == other.len,
            operation,
            "operands of one shape",
            [(self.len, 1), (other.len, 1)],
        )
    }
}

impl<T: Element> fmt::Debug for DistVector<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("DistVector");
        fields.field("len", &self.len).field("nnz", &self.nnz).finish_non_exhaustive()
    }
}
