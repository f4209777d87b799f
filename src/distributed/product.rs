//! A·x and x·A: each tile gets the entries of x and of the mask that it meets, multiplies, and sends
//! its sums to where the result lies.

use super::semiring::{Addition, Product, multiply};
use super::{DistMatrix, DistVector, ensure_shapes};
use crate::{ClMatrix, ClVector, Element, Mask, Op, Result, Semiring, op};

/// A·x. For x·A, `a` is the transpose, and the multiplication's arguments change places.
struct Operands<'a, A, X> {
    a: &'a DistMatrix<A>,
    x: &'a DistVector<X>,
    mask: Option<Mask<'a, DistVector<bool>>>,
}

struct MatrixFirst<'a, A, X>(Operands<'a, A, X>);
struct VectorFirst<'a, A, X>(Operands<'a, A, X>);

/// From a tile's rows, and from its columns, to the whole matrix's.
type Labels = [Op<(u32,), u32>; 2];

impl<A: Element, X: Element> Operands<'_, A, X> {
    fn checked(
        self,
        operation: &'static str,
        expected: &'static str,
        shapes: [(usize, usize); 2],
    ) -> Result<Self> {
        let (cluster, (rows, columns)) = (&self.a.cluster, self.a.shape());
        cluster.ensure_same(&self.x.cluster, operation)?;
        ensure_shapes(columns == self.x.len(), operation, expected, shapes)?;
        if let Some(mask) = self.mask.map(Mask::source) {
            cluster.ensure_same(&mask.cluster, operation)?;
            let shapes = [(rows, 1), (mask.len(), 1)];
            ensure_shapes(rows == mask.len(), operation, "a mask as long as the result", shapes)?;
        }
        Ok(self)
    }

    fn run<Y: Element>(
        &self,
        add: &Addition<Y>,
        product: impl Fn(
            &ClMatrix<A>,
            &ClVector<X>,
            Option<Mask<ClVector<bool>>>,
            Labels,
        ) -> Result<ClVector<Y>>,
    ) -> Result<ClMatrix<Y>> {
        let piece = self.a.sum_over_tiles(add, |tile| {
            let x = tile.columns.expand(&self.x.piece)?;
            let kept = self.mask.map(|mask| tile.rows.expand(&mask.source().piece)).transpose()?;
            let mask = self.mask.zip(kept.as_ref()).map(|(mask, kept)| mask.over(kept));
            product(&tile.matrix, &x, mask, [tile.rows.labels().at(), tile.columns.labels().at()])
        });
        Ok(piece?.into())
    }
}

impl<A: Element, X: Element> Product<A, X> for MatrixFirst<'_, A, X> {
    fn run<Y: Element>(
        &self,
        semiring: &Semiring<A, X, Y>,
        add: &Addition<Y>,
    ) -> Result<ClMatrix<Y>> {
        self.0.run(add, |a, x, mask, [i, k]| {
            let semiring = semiring.relabelled([i, k, op!(|j| j)]);
            mask.map_or_else(|| a.spmv(x, &semiring), |mask| a.spmv_masked(x, &semiring, mask))
        })
    }
}

impl<A: Element, X: Element> Product<X, A> for VectorFirst<'_, A, X> {
    fn run<Y: Element>(
        &self,
        semiring: &Semiring<X, A, Y>,
        add: &Addition<Y>,
    ) -> Result<ClMatrix<Y>> {
        self.0.run(add, |transpose, x, mask, [j, k]| {
            let (a, semiring) = (transpose.t(), semiring.relabelled([op!(|i| i), k, j]));
            mask.map_or_else(
                || x.spmspv(&a, &semiring),
                |mask| x.spmspv_masked(&a, &semiring, mask),
            )
        })
    }
}

impl<A: Element> DistMatrix<A> {
    /// **A·x**: `y[i] = Σⱼ multiply(A[i,j], x[j])` over the stored `A[i,j]`.
    pub fn spmv<X: Element, Y: Element>(
        &self,
        x: &DistVector<X>,
        semiring: &Semiring<A, X, Y>,
    ) -> Result<DistVector<Y>> {
        self.times_vector(x, semiring, None)
    }

    /// The same, at only the positions that the mask keeps.
    pub fn spmv_masked<X: Element, Y: Element, M: Element>(
        &self,
        x: &DistVector<X>,
        semiring: &Semiring<A, X, Y>,
        mask: Mask<DistVector<M>>,
    ) -> Result<DistVector<Y>> {
        self.times_vector(x, semiring, Some(mask.over(&mask.tested(DistVector::pattern))))
    }

    fn times_vector<X: Element, Y: Element>(
        &self,
        x: &DistVector<X>,
        semiring: &Semiring<A, X, Y>,
        mask: Option<Mask<DistVector<bool>>>,
    ) -> Result<DistVector<Y>> {
        let operation = if mask.is_some() { "spmv_masked" } else { "spmv" };
        let (expected, shapes) =
            ("a vector as long as the matrix is wide", [self.shape(), (x.len(), 1)]);
        let product =
            MatrixFirst(Operands { a: self, x, mask }.checked(operation, expected, shapes)?);
        let cluster = &self.cluster;
        cluster.vector(self.shape().0, || multiply(cluster, &product, semiring)?.to_vector())
    }
}

impl<X: Element> DistVector<X> {
    /// **x·A**: `y[j] = Σᵢ multiply(x[i], A[i,j])` over the stored `A[i,j]`.
    pub fn spmspv<A: Element, Y: Element>(
        &self,
        a: &DistMatrix<A>,
        semiring: &Semiring<X, A, Y>,
    ) -> Result<DistVector<Y>> {
        self.times_matrix(a, semiring, None)
    }

    /// The same, at only the positions that the mask keeps.
    pub fn spmspv_masked<A: Element, Y: Element, M: Element>(
        &self,
        a: &DistMatrix<A>,
        semiring: &Semiring<X, A, Y>,
        mask: Mask<DistVector<M>>,
    ) -> Result<DistVector<Y>> {
        self.times_matrix(a, semiring, Some(mask.over(&mask.tested(DistVector::pattern))))
    }

    fn times_matrix<A: Element, Y: Element>(
        &self,
        a: &DistMatrix<A>,
        semiring: &Semiring<X, A, Y>,
        mask: Option<Mask<DistVector<bool>>>,
    ) -> Result<DistVector<Y>> {
        let operation = if mask.is_some() { "spmspv_masked" } else { "spmspv" };
        let (expected, shapes) =
            ("a vector as long as the matrix is tall", [(1, self.len()), a.shape()]);
        let (cluster, transpose) = (&self.cluster, a.t());
        let operands = Operands { a: &transpose, x: self, mask };
        let product = VectorFirst(operands.checked(operation, expected, shapes)?);
        cluster.vector(a.shape().1, || multiply(cluster, &product, semiring)?.to_vector())
    }
}
