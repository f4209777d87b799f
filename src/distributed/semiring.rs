//! A product whose sums are begun in several places, with the result that one device gives.
//!
//! Two kinds of semiring need care. Under `first`, a term carries its inner index, so that the lowest
//! wins wherever it was found. And a stock semiring's partial sum may overflow though the whole one
//! fits, so the product then runs again in wide integers.

use super::Cluster;
use crate::{ClMatrix, Element, Error, Op, Result, Semiring, op};

/// A sum whose identity is `None`.
pub(super) type Addition<T> = Op<(Option<T>, Option<T>), Option<T>>;

pub(super) fn addition<T: Element>(add: &Op<(T, T), T>) -> Addition<T> {
    op!(|p: Option<T>, q: Option<T>| p.zip(q).map(|(p, q)| add(p, q)).or(p).or(q))
}

/// Some operands of the types `L` and `R`.
pub(super) trait Product<L: Element, R: Element> {
    /// This process's part of the result, where `add` joins partial sums in any order.
    fn run<O: Element>(
        &self,
        semiring: &Semiring<L, R, O>,
        add: &Addition<O>,
    ) -> Result<ClMatrix<O>>;
}

pub(super) fn multiply<L: Element, R: Element, O: Element>(
    cluster: &Cluster,
    product: &impl Product<L, R>,
    semiring: &Semiring<L, R, O>,
) -> Result<ClMatrix<O>> {
    if let Some(first) = semiring.first_with_index() {
        let earlier = addition(&op!(|p: (u32, O), q: (u32, O)| if q.0 < p.0 { q } else { p }));
        return product.run(&first, &earlier)?.map(&op!(|term| Some(term?.1)));
    }
    let run = || product.run(semiring, &semiring.addition());
    let Some((wide, narrow)) = semiring.widened() else {
        return run();
    };
    match cluster.together(run) {
        Err(Error::Overflow { .. }) => product.run(&wide, &wide.addition())?.map(&narrow),
        outcome => outcome,
    }
}
