//! Element-wise operations and the Kronecker product.
//!
//! A block has the whole matrix's shape, and lacks the entries of the others. So a closure that
//! answers for absent entries gets a [`Window`] instead: the block's own positions, and no others.

use super::block::{entries_of, uploaded};
use super::post::Packed;
use super::window::{Labels, Window};
use super::{DistMatrix, ensure_shapes};
use crate::{AtLeastOne, ClMatrix, ClVector, Element, Error, Op, Result};

impl<A: Element> DistMatrix<A> {
    /// `f(A[i,j])` at every position.
    pub fn map<B: Element>(&self, f: &Op<(Option<A>,), Option<B>>) -> Result<DistMatrix<B>> {
        self.with_blocks(|| self.at_every_position(self.block()?, |a, _| a.map(f)))
    }

    /// `f(i, j, value)` at each entry.
    pub fn map_indexed<B: Element>(
        &self,
        f: &Op<(u32, u32, A), Option<B>>,
    ) -> Result<DistMatrix<B>> {
        self.with_blocks(|| self.block()?.map_indexed(f))
    }

    /// `f(A[i,j], B[i,j])` at every position. If B lies on another grid, it is sent to A's.
    pub fn map2<B: Element, C: Element>(
        &self,
        other: &DistMatrix<B>,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
    ) -> Result<DistMatrix<C>> {
        self.with_blocks(|| {
            self.at_every_position(self.beside(other, "map2")?, |a, b| a.map2(b, f))
        })
    }

    /// `f` wherever either has an entry.
    pub fn map2_at_least_one<B: Element, C: Element>(
        &self,
        other: &DistMatrix<B>,
        f: &Op<(AtLeastOne<A, B>,), Option<C>>,
    ) -> Result<DistMatrix<C>> {
        self.with_blocks(|| {
            self.block()?.map2_at_least_one(&self.beside(other, "map2_at_least_one")?, f)
        })
    }

    /// The block of `other` that has the same positions as this one's.
    fn beside<B: Element>(
        &self,
        other: &DistMatrix<B>,
        operation: &'static str,
    ) -> Result<ClMatrix<B>> {
        self.cluster.ensure_same(&other.cluster, operation)?;
        let shapes = [self.shape(), other.shape()];
        ensure_shapes(shapes[0] == shapes[1], operation, "operands of one shape", shapes)?;
        other.block_in(self.layout)
    }

    fn at_every_position<B: Element, C: Element>(
        &self,
        other: ClMatrix<B>,
        map: impl Fn(&ClMatrix<A>, &ClMatrix<B>) -> Result<ClMatrix<C>>,
    ) -> Result<ClMatrix<C>> {
        let (ctx, block) = (self.cluster.context(), self.block()?);
        let of_nothing = map(&ClMatrix::empty(ctx, (1, 1))?, &ClMatrix::empty(ctx, (1, 1))?);
        if of_nothing.is_ok_and(|result| result.nnz() == 0) {
            return map(&block, &other);
        }
        let window = self.window_of(self.cluster.rank())?.0;
        window.paste(&map(&window.cut(block)?, &window.cut(other)?)?, self.shape())
    }

    /// The rows and the columns of a process's block, and the same on the host.
    fn window_of(&self, rank: usize) -> Result<(Window, [Vec<u32>; 2])> {
        let (layout, (height, width)) = (self.layout, self.shape());
        let lines = [layout.rows.indices_at(rank, height), layout.columns.indices_at(rank, width)];
        let labels =
            |lines| ClVector::from_dense(self.cluster.context(), lines).map(Labels::Listed);
        Ok((Window([labels(&lines[0])?, labels(&lines[1])?]), lines))
    }

    /// `C[i·p+k, j·q+l] = f(A[i,j], B[k,l])`, where B is p×q. B's blocks visit every process in turn.
    pub fn kronecker<B: Element, C: Element>(
        &self,
        other: &DistMatrix<B>,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
    ) -> Result<DistMatrix<C>> {
        let (cluster, (m, n), (p, q)) = (&self.cluster, self.shape(), other.shape());
        cluster.ensure_same(&other.cluster, "kronecker")?;
        let product = |what, size: u128| match size <= u32::MAX.into() {
            true => Ok(size as usize),
            false => Err(Error::TooLarge { what, size }),
        };
        let rows = product("the number of rows", m as u128 * p as u128)?;
        let columns = product("the number of columns", n as u128 * q as u128)?;
        cluster.together(|| {
            let (window, left) = self.window_of(cluster.rank())?;
            let (a, own) = (window.cut(self.block()?)?, Packed::of(entries_of(&other.block()?)?));
            let mut entries = Vec::new();
            for sender in 0..cluster.size() {
                let visiting = cluster.send_to(&own, |_| cluster.rank() == sender)?;
                let (window, right) = other.window_of(sender)?;
                let b = window.cut(uploaded(cluster.context(), (p, q), visiting)?)?;
                let label = |side: usize, at: u32, stride: usize| {
                    let (outer, inner, at) = (&left[side], &right[side], at as usize);
                    outer[at / inner.len()] * stride as u32 + inner[at % inner.len()]
                };
                let found = entries_of(&a.kronecker(&b, f)?)?;
                entries.extend(found.map(|(i, j, value)| (label(0, i, p), label(1, j, q), value)));
            }
            DistMatrix::assemble(cluster, (rows, columns), entries, None, false)
        })
    }
}
