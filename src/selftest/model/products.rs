//! Products, and the frontier loop.

use std::collections::{BTreeMap, BTreeSet};

use sparsecl::Element;

use super::{Matrix, Vector};

type Multiply<L, R, O> = dyn Fn([u32; 3], Option<L>, Option<R>) -> Option<O>;

/// A semiring's two closures, as the host calls them.
pub struct Arithmetic<L, R, O> {
    /// It gets `[i, k, j]`, `A[i,k]` and `B[k,j]`.
    multiply: Box<Multiply<L, R, O>>,
    add: Box<dyn Fn(O, O) -> Option<O>>,
}

impl<L, R, O: Element> Arithmetic<L, R, O> {
    pub fn new(
        multiply: impl Fn([u32; 3], Option<L>, Option<R>) -> Option<O> + 'static,
        add: impl Fn(O, O) -> Option<O> + 'static,
    ) -> Self {
        Self { multiply: Box::new(multiply), add: Box::new(add) }
    }

    /// Adds up each position's products in their order, starting again after a sum of `None`.
    fn sum(
        &self,
        shape: (usize, usize),
        factors: impl Iterator<Item = ([usize; 3], Option<L>, Option<R>)>,
    ) -> Matrix<O> {
        let mut entries = BTreeMap::new();
        for (at @ [i, _, j], left, right) in factors {
            if let Some(term) = (self.multiply)(at.map(|index| index as u32), left, right) {
                let before = entries.remove(&(i, j));
                let sum = before.map_or(Some(term), |before| (self.add)(before, term));
                entries.extend(sum.map(|sum| ((i, j), sum)));
            }
        }
        Matrix { shape, entries }
    }
}

impl<A: Element> Matrix<A> {
    /// A·x
    pub fn spmv<X: Element, Y: Element>(
        &self,
        x: &Vector<X>,
        arithmetic: &Arithmetic<A, X, Y>,
    ) -> Vector<Y> {
        let factors = (self.entries.iter()).map(|(&(i, k), &a)| ([i, k, 0], Some(a), x.get(k)));
        arithmetic.sum((self.shape.0, 1), factors).column(0)
    }

    /// A·B
    pub fn spgemm<B: Element, C: Element>(
        &self,
        b: &Matrix<B>,
        arithmetic: &Arithmetic<A, B, C>,
    ) -> Matrix<C> {
        let factors = (self.entries.iter())
            .flat_map(|(&(i, k), &l)| b.row(k).map(move |(j, r)| ([i, k, j], Some(l), Some(r))));
        arithmetic.sum((self.shape.0, b.shape.1), factors)
    }
}

impl<X: Element> Matrix<X> {
    pub fn propagate_rows<A: Element, Y: Element>(
        &self,
        start: &Self,
        (a, arithmetic): (&Matrix<A>, &Arithmetic<X, A, Y>),
        update: impl Fn(Option<X>, Y) -> Option<X>,
    ) -> Self {
        let (mut state, mut frontier) = (self.clone(), start.clone());
        while !frontier.entries.is_empty() {
            frontier = state.map2(&frontier.spgemm(a, arithmetic), |old, sum| update(old, sum?));
            state.entries.extend(&frontier.entries);
        }
        state
    }
}

impl Matrix<u32> {
    /// `Levels::ascend` or `descend`, with these as the levels.
    pub fn sweep<X: Element, Y: Element, A: Element, C: Element>(
        &self,
        descends: bool,
        x: &Matrix<X>,
        (a, arithmetic): (&Matrix<A>, &Arithmetic<Y, A, C>),
        finish: impl Fn(u32, Option<X>, Option<C>) -> Y,
    ) -> Matrix<Y> {
        let mut levels = Vec::from_iter(BTreeSet::from_iter(self.values()));
        if descends {
            levels.reverse();
        }
        let mut y = Matrix::new(self.shape, []);
        for level in levels {
            let sums = y.spgemm(a, arithmetic);
            let due = self.entries.iter().filter(|(_, own)| **own == level);
            y.entries.extend(due.map(|(&at, _)| (at, finish(level, x.get(at), sums.get(at)))));
        }
        y
    }
}

impl<X: Element> Vector<X> {
    /// x·A
    pub fn spmspv<A: Element, Y: Element>(
        &self,
        a: &Matrix<A>,
        arithmetic: &Arithmetic<X, A, Y>,
    ) -> Vector<Y> {
        let factors = (a.entries.iter()).map(|(&(k, j), &a)| ([0, k, j], self.get(k), Some(a)));
        Vector::new(a.shape.1, arithmetic.sum((1, a.shape.1), factors).row(0))
    }

    /// Gives the state, the frontier that is left, and the number of rounds.
    pub fn propagate<A: Element, Y: Element>(
        &self,
        start: &Self,
        (a, arithmetic): (&Matrix<A>, &Arithmetic<X, A, Y>),
        update: impl Fn(Option<X>, Y) -> Option<X>,
        (bucket, joins): (impl Fn(X) -> u32, impl Fn(X) -> bool),
        max_rounds: usize,
    ) -> (Self, Self, usize) {
        let (mut state, mut waiting, mut rounds) = (self.clone(), start.clone(), 0);
        while rounds < max_rounds
            && let Some(lowest) = waiting.entries.values().map(|&value| bucket(value)).min()
        {
            let frontier = waiting.map(|value| value.filter(|&value| bucket(value) == lowest));
            waiting = waiting.masked(&frontier, true);
            for (j, candidate) in frontier.spmspv(a, arithmetic).entries {
                if let Some(value) = update(state.get(j), candidate) {
                    state.entries.insert(j, value);
                    waiting.entries.remove(&j);
                    waiting.entries.extend(joins(value).then_some((j, value)));
                }
            }
            rounds += 1;
        }
        (state, waiting, rounds)
    }
}
