//! The entries of a vector that one process needs from all, by lists that are exchanged once.
//!
//! After that only values travel. Their places in the list go with them if some are absent, so a
//! sparse vector costs its entries.

use super::block::rows_in_use;
use super::layout::range_of;
use super::post::{Packed, Runs};
use super::semiring::Addition;
use super::{Cluster, DistMatrix, DistVector};
use crate::{ClMatrix, ClVector, Element, Error, Op, Result, Semiring, op};

/// A piece is sparse if it has one entry for more than so many that others need.
const SPARSE: usize = 16;

pub(super) struct Halo {
    cluster: Cluster,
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
        Ok(Self { cluster, labels, holders, served, clients, routes, is_local })
    }

    /// A vector's entries at the labels, from each process's `piece` of it.
    pub fn expand<T: Element>(&self, piece: &ClVector<T>) -> Result<ClVector<T>> {
        let served = match piece.nnz() * SPARSE < self.served.len().min(piece.len()) {
            true => self.routes.spmv(piece, &Semiring::multiply(op!(|_, value| value)).first())?,
            false => piece.gather(&self.served)?,
        };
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
        let (cluster, ctx) = (&self.cluster, self.cluster.context());
        let (values, places, present) = match vector.nnz() == vector.len() {
            true => {
                (Packed::of(vector.to_vec()?.into_iter()), Packed::with_capacity(0), from.clone())
            }
            false => {
                let pairs = vector.to_pairs()?;
                let present = Runs(
                    from.0.iter().map(|&end| pairs.partition_point(|it| it.0 < end)).collect(),
                );
                let mut places = Packed::with_capacity(pairs.len());
                for (run, present) in from.iter().zip(present.iter()) {
                    pairs[present].iter().for_each(|pair| places.push((pair.0 - run.start) as u32));
                }
                (Packed::of(pairs.iter().map(|pair| pair.1)), places, present)
            }
        };
        let with_gaps = from.iter().zip(present.iter());
        let with_gaps =
            with_gaps.map(|(run, present)| if present.len() < run.len() { present } else { 0..0 });
        let (places, place_runs) = cluster.send_ranges(&places, with_gaps)?;
        let (values, value_runs) = cluster.send_ranges(&values, present.iter())?;
        if values.len() == to.total() {
            return ClVector::from_dense(ctx, &Vec::from_iter(values.iter()));
        }
        let mut indices = Vec::with_capacity(values.len());
        for (rank, run) in to.iter().enumerate() {
            match value_runs.of(rank).len() == run.len() {
                true => indices.extend(run),
                false => indices
                    .extend(places.items(place_runs.of(rank)).map(|at| run.start + at as usize)),
            }
        }
        ClVector::from_pairs(ctx, to.total(), indices.into_iter().zip(values.iter()))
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
            let halo = Halo::new(cluster, &rows_in_use(&self.block)?, len)?;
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
