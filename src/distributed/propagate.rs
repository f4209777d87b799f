//! The frontier loop, with a product for each round.

use super::{DistMatrix, DistVector};
use crate::{Element, Op, Result, Semiring, op};

impl<S: Element> DistVector<S> {
    /// Spreads values along the edges until nothing changes, as [`crate::ClVector::propagate`] does.
    /// On an error the state is unchanged.
    pub fn propagate<A: Element, C: Element>(
        &mut self,
        start: &Self,
        a: &DistMatrix<A>,
        semiring: &Semiring<S, A, C>,
        update: &Op<(Option<S>, C), Option<S>>,
    ) -> Result<()> {
        let (mut state, mut frontier) = (self.to_dense()?, start.clone());
        loop {
            (state, frontier) = state.after_round(&frontier.spmspv(a, semiring)?, update)?;
            if frontier.nnz() == 0 {
                *self = state;
                return Ok(());
            }
        }
    }

    /// The state once the `sums` have reached it, and the next frontier.
    pub(super) fn after_round<C: Element>(
        self,
        sums: &DistVector<C>,
        update: &Op<(Option<S>, C), Option<S>>,
    ) -> Result<(Self, Self)> {
        let frontier = sums.map2(&self, &op!(|sum, old| update(old, sum?)))?;
        Ok((self.updated(&frontier, &op!(|old, new| new.or(old)))?, frontier))
    }

    /// `map2` in place, at the cost of the changes if they are sparse and the vector is dense.
    pub(super) fn updated<C: Element>(
        self,
        changes: &DistVector<C>,
        f: &Op<(Option<S>, Option<C>), Option<S>>,
    ) -> Result<Self> {
        let (len, Self { cluster, mut piece, .. }) = (self.len(), self);
        cluster.vector(len, || piece.map2_in_place(&changes.piece, f).map(|()| piece))
    }
}
