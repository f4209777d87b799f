//! A·B by SUMMA. The result stays in place. In each stage, which takes a share of the inner indices,
//! a process gets A's entries from its row of the grid, asks its column for just the rows of B that
//! those meet, and adds their product to its block.
//!
//! There are as few stages as keep what a process gathers within twice its share of the operands.
//!
//! Van de Geijn and Watts, "SUMMA: scalable universal matrix multiplication algorithm", 1997; Buluç
//! and Gilbert, "Parallel sparse matrix-matrix multiplication and indexing", 2012.

use super::block::{entries_of, joined, rows_in_use, uploaded};
use super::layout::Layout;
use super::post::Packed;
use super::semiring::{Addition, Product, multiply};
use super::{Cluster, DistMatrix, ensure_shapes};
use crate::{ClMatrix, ClVector, Element, Mask, Result, Semiring, op};

/// One process's blocks, all in one layout.
struct Summa<'a, A, B> {
    cluster: &'a Cluster,
    layout: Layout,
    a: ClMatrix<A>,
    b: ClMatrix<B>,
    mask: Option<Mask<'a, ClMatrix<bool>>>,
}

impl<A: Element> DistMatrix<A> {
    /// **A·B**: `C[i,j] = Σₖ multiply(A[i,k], B[k,j])` where both are stored. The result lies on the
    /// grid of the operand with more entries.
    pub fn spgemm<B: Element, C: Element>(
        &self,
        other: &DistMatrix<B>,
        semiring: &Semiring<A, B, C>,
    ) -> Result<DistMatrix<C>> {
        self.times_matrix(other, semiring, None)
    }

    /// The same, at only the positions that the mask keeps.
    pub fn spgemm_masked<B: Element, C: Element, M: Element>(
        &self,
        other: &DistMatrix<B>,
        semiring: &Semiring<A, B, C>,
        mask: Mask<DistMatrix<M>>,
    ) -> Result<DistMatrix<C>> {
        self.times_matrix(other, semiring, Some(mask.over(&mask.tested(DistMatrix::pattern))))
    }

    fn times_matrix<B: Element, C: Element>(
        &self,
        other: &DistMatrix<B>,
        semiring: &Semiring<A, B, C>,
        mask: Option<Mask<DistMatrix<bool>>>,
    ) -> Result<DistMatrix<C>> {
        let operation = if mask.is_some() { "spgemm_masked" } else { "spgemm" };
        let (cluster, shapes) = (&self.cluster, [self.shape(), other.shape()]);
        cluster.ensure_same(&other.cluster, operation)?;
        let expected = "a left operand as wide as the right one is tall";
        ensure_shapes(shapes[0].1 == shapes[1].0, operation, expected, shapes)?;
        if let Some(mask) = mask.map(Mask::source) {
            cluster.ensure_same(&mask.cluster, operation)?;
            let shapes = [(shapes[0].0, shapes[1].1), mask.shape()];
            let expected = "a mask with the shape of the result";
            ensure_shapes(shapes[0] == shapes[1], operation, expected, shapes)?;
        }
        let layout = if other.nnz() > self.nnz() { other.layout } else { self.layout };
        cluster.together(|| {
            let (a, b) = (self.block_in(layout)?, other.block_in(layout)?);
            let kept = mask.map(|mask| mask.source().block_in(layout)).transpose()?;
            let mask = mask.zip(kept.as_ref()).map(|(mask, kept)| mask.over(kept));
            let block = multiply(cluster, &Summa { cluster, layout, a, b, mask }, semiring)?;
            DistMatrix::of_blocks(cluster, layout, block)
        })
    }
}

impl<A: Element, B: Element> Product<A, B> for Summa<'_, A, B> {
    fn run<C: Element>(
        &self,
        semiring: &Semiring<A, B, C>,
        add: &Addition<C>,
    ) -> Result<ClMatrix<C>> {
        let (own_needs, stages) = self.plan()?;
        let stage = |stage| {
            let a = self.left_panel(stage, stages)?;
            let is_own_block = stages == 1 && self.layout.columns.places == 1;
            let b =
                self.right_panel(&if is_own_block { own_needs.clone() } else { self.needs(&a)? })?;
            self.mask
                .map_or_else(|| a.spgemm(&b, semiring), |mask| a.spgemm_masked(&b, semiring, mask))
        };
        (1..stages).try_fold(stage(0)?, |sums, next| sums.map2(&stage(next)?, add))
    }
}

impl<A: Element, B: Element> Summa<'_, A, B> {
    /// The rows of B that `a` meets and that lie in other rows of the grid.
    fn needs(&self, a: &ClMatrix<A>) -> Result<Vec<u32>> {
        if self.layout.rows.places == 1 {
            return Ok(Vec::new());
        }
        let is_own = self.layout.rows.is_at(self.cluster.rank(), a.shape().1);
        rows_in_use(&a.pattern().map_indexed(&op!(|_, k, is| (!is_own(k)).then_some(is)))?.t())
    }

    /// What A's own block needs, and the number of stages.
    fn plan(&self) -> Result<(Vec<u32>, u32)> {
        let (needs, Layout { rows, columns }) = (self.needs(&self.a)?, self.layout);
        let longest = self.b.rows().count()?.max()?.unwrap_or(0);
        let own = [self.a.nnz(), self.b.nnz(), needs.len(), longest as usize].map(|it| it as u64);
        let all = self.cluster.pooled(&own)?;
        let [a, b, needed, longest] = [0, 1, 2, 3]
            .map(|at| all.iter().skip(at).step_by(own.len()).copied().max().unwrap_or(0));
        let (rows, columns) = (u64::from(rows.places), u64::from(columns.places));
        let fetched = ((rows - 1) * b).min((columns * needed).saturating_mul(longest));
        let stages = (columns * a + b + fetched).div_ceil(2 * (a + b).max(1));
        Ok((needs, stages.max(1) as u32))
    }

    /// A's entries in this row of the grid whose columns belong to the stage.
    fn left_panel(&self, stage: u32, stages: u32) -> Result<ClMatrix<A>> {
        let own = match stages {
            1 => self.a.clone(),
            // Unlike any layout, so that all processes send in each stage.
            _ => self.a.map_indexed(&op!(|_, k: u32, value| {
                ((k.wrapping_mul(0x85eb_ca6b) >> 12) % stages == stage).then_some(value)
            }))?,
        };
        if self.layout.columns.places == 1 {
            return Ok(own);
        }
        let (rank, rows) = (self.cluster.rank(), self.layout.rows);
        let is_beside = |other| other != rank && rows.place_of(other) == rows.place_of(rank);
        let others = self.cluster.send_to(&Packed::of(entries_of(&own)?), is_beside)?;
        joined(&own, &uploaded(own.context(), own.shape(), others)?)
    }

    /// B's block, with the `needed` rows of the others in this column of the grid.
    fn right_panel(&self, needed: &[u32]) -> Result<ClMatrix<B>> {
        let (cluster, ctx, Layout { rows, columns }) =
            (self.cluster, self.b.context(), self.layout);
        let (place, column) = (rows.placer(self.b.shape().0), columns.place_of(cluster.rank()));
        let (asked, clients) =
            cluster.deal(needed.iter().map(|&k| ((place(k) + column) as usize, k)))?;
        let asked = Vec::from_iter(asked.iter());
        let served = self.b.extract_rows(&ClVector::from_dense(ctx, &asked)?)?;
        let client = |at: u32| clients.0.partition_point(|&start| start <= at as usize) - 1;
        let served =
            entries_of(&served)?.map(|(at, j, value)| (client(at), (asked[at as usize], j, value)));
        joined(&self.b, &uploaded(ctx, self.b.shape(), cluster.deal(served)?.0)?)
    }
}
