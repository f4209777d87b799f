//! The entries of a vector that one process needs from all, by lists that are exchanged once.
//!
//! After that only values travel, from one device's array into another's. If some are absent, each
//! goes with a flag or, where few are present, with its place in the list.

use super::block::rows_in_use;
use super::layout::range_of;
use super::post::{Packed, Runs};
use super::semiring::Addition;
use super::{Cluster, DistMatrix, DistVector};
use crate::{ClMatrix, ClVector, Element, Error, Op, Result, Semiring, op};

/// A piece is sparse if it has one entry for more than so many that others need.
const SPARSE: usize = 16;
/// Flags may take so many times the bytes that places would, since they spare a compaction.
const FLAGS_WORTH: u64 = 4;

/// A `u32` as it lies in an array.
type Word = [u8; 4];

pub(super) struct Halo {
    cluster: Cluster,
    /// The length of the vectors.
    len: usize,
    /// The indices that this process needs, in order, and which of them each process holds.
    pub labels: ClVector<u32>,
    holders: Runs,
    /// The places in this process's piece that others need, and which of them each one does.
    served: ClVector<u32>,
    clients: Runs,
    /// The same places, as a row with one entry for each.
    routes: ClMatrix<bool>,
    /// Whether no process needs anything of another.
    is_local: bool,
}

impl Halo {
    /// For the sorted `labels` of vectors of length `len`.
    pub fn new(cluster: &Cluster, labels: &[u32], len: usize) -> Result<Self> {
        let (ctx, size, own) = (cluster.context(), cluster.size(), cluster.range(len));
        let below = |end: usize| labels.partition_point(|&label| (label as usize) < end);
        let holders = Runs((0..=size).map(|rank| below(range_of(len, rank, size).start)).collect());
        let is_local = cluster.total(labels.len() - holders.of(cluster.rank()).len())? == 0;
        let (asked, clients) =
            cluster.send_ranges(&Packed::of(labels.iter().copied()), holders.iter())?;
        let served = Vec::from_iter(asked.iter().map(|label| label - own.start as u32));
        let served = ClVector::from_dense(ctx, &served)?;
        let (rows, shape) = (ClVector::iota(ctx, served.len())?, (served.len(), own.len()));
        let routes =
            ClMatrix::from_vectors(shape, &rows, &served, &rows.pattern(), &op!(|p, _| p))?;
        let (cluster, labels) = (cluster.clone(), ClVector::from_dense(ctx, labels)?);
        Ok(Self { cluster, len, labels, holders, served, clients, routes, is_local })
    }

    /// A vector's entries at the labels, from each process's `piece` of it.
    pub fn expand<T: Element>(&self, piece: &ClVector<T>) -> Result<ClVector<T>> {
        let (present, len, blank) = (self.cluster.total(piece.nnz())?, self.len as u64, T::BLANK);
        if present == len {
            return self.serve(piece.picked(&self.served)?);
        }
        let (flagged, placed) = (size_of::<(bool, T)>() as u64, 4 + size_of::<T>() as u64);
        if !self.is_local && len * flagged <= FLAGS_WORTH * present * placed {
            let entry = piece.to_dense()?.lookup();
            let flagged = op!(|at: Option<u32>| {
                let entry = entry(at?);
                Some((entry.is_some(), entry.unwrap_or(blank)))
            });
            let arrived = self.serve(self.served.map(&flagged)?)?;
            return arrived.map(&op!(|entry| entry.and_then(|(is, value)| is.then_some(value))));
        }
        self.serve(match piece.nnz() * SPARSE < self.served.len().min(piece.len()) {
            true => self.routes.spmv(piece, &Semiring::multiply(op!(|_, value| value)).first())?,
            false => piece.gather(&self.served)?,
        })
    }

    fn serve<T: Element>(&self, served: ClVector<T>) -> Result<ClVector<T>> {
        self.carry(served, &self.clients, &self.holders)
    }

    /// This process's piece of the sum of what all have at their labels, in the order of their ranks.
    pub fn fold<T: Element>(&self, terms: ClVector<T>, add: &Addition<T>) -> Result<ClVector<T>> {
        let sum = Semiring::multiply(op!(|term, _| term)).reduce_options(add.clone());
        self.carry(terms, &self.holders, &self.clients)?.spmspv(&self.routes, &sum)
    }

    /// Sends each process its run of `from`, and gives the vector whose runs `to` came from each.
    fn carry<T: Element>(
        &self,
        vector: ClVector<T>,
        from: &Runs,
        to: &Runs,
    ) -> Result<ClVector<T>> {
        if self.is_local {
            return Ok(vector);
        }
        let (cluster, size) = (&self.cluster, T::TYPE.size());
        vector.lend_arrays(|indices, values| {
            let indices = indices.as_chunks().0;
            let before = |end: usize| match vector.nnz() == vector.len() {
                true => end,
                false => indices.partition_point(|&it| (u32::from_ne_bytes(it) as usize) < end),
            };
            let present = Runs(from.0.iter().map(|&end| before(end)).collect());
            let counts =
                cluster.link().round(Ok(present.iter().map(|it| it.len() as u64).collect()))?;
            let arriving = Runs::with_lengths(counts.into_iter().map(|count| count as usize));
            let sizes = (to.total() as u32, arriving.total() as u32);
            ClVector::from_arrays(cluster.context(), sizes, |new_indices, new_values| {
                let messages = present.iter().map(|it| &values[it.start * size..it.end * size]);
                cluster.link().exchange_into(&Vec::from_iter(messages), new_values)?;
                self.carry_places(
                    (indices, from, &present),
                    (new_indices.as_chunks_mut().0, to, &arriving),
                )
            })
        })
    }

    /// Each side has its indices, its runs, and the indices within each. A full run sends none.
    fn carry_places(
        &self,
        (indices, from, present): (&[Word], &Runs, &Runs),
        (new_indices, to, arriving): (&mut [Word], &Runs, &Runs),
    ) -> Result<()> {
        let places = from.iter().zip(present.iter()).map(|(run, present)| {
            let own = if present.len() < run.len() { &indices[present] } else { &[] };
            Vec::from_iter(
                own.iter().map(|&it| (u32::from_ne_bytes(it) - run.start as u32).to_ne_bytes()),
            )
        });
        let places = Vec::from_iter(places);
        let (places, _) = self
            .cluster
            .link()
            .exchange(&Vec::from_iter(places.iter().map(|it| it.as_flattened())))?;
        let mut places = places.as_chunks().0.iter().map(|&it| u32::from_ne_bytes(it));
        for (run, arriving) in to.iter().zip(arriving.iter()) {
            let (start, is_full) = (run.start as u32, arriving.len() == run.len());
            for (index, at) in new_indices.get_mut(arriving).unwrap_or_default().iter_mut().zip(0..)
            {
                *index =
                    (start + if is_full { at } else { places.next().unwrap_or(0) }).to_ne_bytes();
            }
        }
        Ok(())
    }
}

impl<T: Element> DistVector<T> {
    /// `y[k] = x[indices[k]]`. Each process fetches an entry once, however often it names it.
    pub fn gather(&self, indices: &DistVector<u32>) -> Result<Self> {
        self.cluster.ensure_same(&indices.cluster, "gather")?;
        self.cluster.vector(indices.len(), || {
            let (halo, places) = self.halo_of(&indices.piece)?;
            halo.expand(&self.piece)?.gather(&places)
        })
    }

    /// `x[indices[k]] = combine(x[indices[k]], values[k])` where both are present. An absent entry
    /// takes the value. `combine` must be associative.
    pub fn scatter(
        &mut self,
        indices: &DistVector<u32>,
        values: &Self,
        combine: &Op<(T, T), T>,
    ) -> Result<()> {
        self.cluster.ensure_same(&indices.cluster, "scatter")?;
        indices.ensure_alike(values, "scatter")?;
        *self = self.cluster.vector(self.len(), || {
            let indices = indices.piece.map2(&values.piece.pattern(), &op!(|at, is| is.and(at)))?;
            let (halo, places) = self.halo_of(&indices)?;
            let mut terms = ClVector::empty(self.cluster.context(), halo.labels.len())?;
            terms.scatter(&places, &values.piece, combine)?;
            let add = super::semiring::addition(combine);
            self.piece.map2(&halo.fold(terms, &add)?, &add)
        })?;
        Ok(())
    }

    /// The halo of these indices, and the place of each among its labels.
    fn halo_of(&self, indices: &ClVector<u32>) -> Result<(Halo, ClVector<u32>)> {
        let (labels, places) = indices.unique()?;
        let labels = labels.to_vec()?;
        if let Some(&last) = labels.last().filter(|&&last| last as usize >= self.len()) {
            let (index, shape) = ((last as usize, 0), (self.len(), 1));
            return Err(Error::IndexOutOfRange { index, shape });
        }
        Ok((Halo::new(&self.cluster, &labels, self.len())?, places))
    }
}

impl<T: Element> DistMatrix<T> {
    /// Like [`ClVector::lookup`], for this matrix's [`map_indexed`](Self::map_indexed): it has `x` at
    /// the row of each entry, and may give `None` at any other index.
    pub fn row_lookup<X: Element>(&self, x: &DistVector<X>) -> Result<Op<(u32,), Option<X>>> {
        let (cluster, len, operation) = (&self.cluster, self.shape().0, "lookup");
        cluster.ensure_same(&x.cluster, operation)?;
        let expected = "a vector with a position for each line";
        super::ensure_shapes(x.len() == len, operation, expected, [self.shape(), (x.len(), 1)])?;
        cluster.together(|| {
            let halo = Halo::new(cluster, &rows_in_use(&self.block()?)?, len)?;
            let mut known = ClVector::empty(cluster.context(), len)?;
            known.scatter(&halo.labels, &halo.expand(&x.piece)?, &op!(|p, _| p))?;
            Ok(known.lookup())
        })
    }

    /// The same at the column of each entry.
    pub fn column_lookup<X: Element>(&self, x: &DistVector<X>) -> Result<Op<(u32,), Option<X>>> {
        self.t().row_lookup(x)
    }
}
