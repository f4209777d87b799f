//! The least and the greatest entry, and where they are.

use super::{Aggregate, Fold, Scope};
use crate::ops::ordering::{End, Ranking};
use crate::{Integer, Number, Op, Result, op};

impl<T: Number, S: Scope> Aggregate<T, S> {
    /// The least entry. NaN is skipped unless there is nothing else, and -0 is less than 0.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (3, 1), &[f32::NAN, 6.0, 4.0])?;
    /// assert_eq!(a.columns().min()?.to_pairs()?, [(0, 4.0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn min(&self) -> Result<S::Of<T>> {
        self.extreme(End::Least)
    }

    /// The greatest entry. NaN is skipped unless there is nothing else, and -0 is less than 0.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[1, 7, 5, 3])?;
    /// assert_eq!(a.rows().max()?.to_pairs()?, [(0, 7), (1, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn max(&self) -> Result<S::Of<T>> {
        self.extreme(End::Greatest)
    }

    /// The index of the least entry, and the lowest such index in a tie. NaN is skipped unless
    /// there is nothing else.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[5, 3, 3, 4])?;
    /// assert_eq!(a.rows().argmin()?.to_pairs()?, [(0, 1), (1, 0)]);
    /// assert_eq!(a.entries().argmin()?, Some((0, 1)));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn argmin(&self) -> Result<S::Of<S::Index>> {
        self.place_of(End::Least)
    }

    /// The index of the greatest entry, and the lowest such index in a tie. NaN is skipped unless
    /// there is nothing else.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 2.0_f32), (1, 2, 3.0)])?;
    /// assert_eq!(a.columns().argmax()?.to_pairs()?, [(1, 0), (2, 1)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn argmax(&self) -> Result<S::Of<S::Index>> {
        self.place_of(End::Greatest)
    }

    /// The lowest and the highest `rank` of the present entries, in one pass.
    pub(in crate::ops) fn bounds<R: Integer>(&self, rank: &Op<(T,), R>) -> Result<S::Of<(R, R)>> {
        let merge = op!(|p: (R, R), q: (R, R)| (p.0.min(q.0), p.1.max(q.1)));
        self.run(&Fold::new(&op!(|value| (rank(value), rank(value))), &merge))
    }

    fn extreme(&self, end: End) -> Result<S::Of<T>> {
        let Ranking { rank, value, .. } = Ranking::<T>::new(end, true);
        if !self.has_zeros() {
            let finish = op!(|best: Option<T::Rank>| best.map_or(T::zero(), |best| value(best)));
            return self.run(&Fold::new(&rank, &op!(|p, q| p.max(q))).finishing(&finish));
        }
        let lift = op!(|value| (rank(value), 1_u32));
        let merge = op!(|p: (T::Rank, u32), q: (T::Rank, u32)| (p.0.max(q.0), p.1 + q.1));
        let length = self.length();
        let finish = op!(|state: Option<(T::Rank, u32)>| match state {
            Some((best, count)) if u64::from(count) == length => value(best),
            Some((best, _)) => value(best.max(rank(T::zero()))),
            None => T::zero(),
        });
        self.run(&Fold::new(&lift, &merge).finishing(&finish))
    }

    fn place_of(&self, end: End) -> Result<S::Of<S::Index>> {
        let rank = Ranking::<T>::new(end, true).rank_with_ties;
        let fold = match self.has_zeros() {
            true => place_among_zeros::<T, _, S::Count>(&rank, self.length()),
            false => place::<T, _, S::Count>(&rank),
        };
        Ok(S::locate(self.run(&fold)?, self.operand.extents().1))
    }
}

/// An entry's rank and its index.
type Candidate<R, I> = (R, I);
type Choice<R, I> = Op<(Candidate<R, I>, Candidate<R, I>), Candidate<R, I>>;

fn better<R: Integer, I: Integer>() -> Choice<R, I> {
    op!(|p: (R, I), q: (R, I)| {
        let takes_q = q.0 > p.0 || (q.0 == p.0 && q.1 < p.1);
        if takes_q { q } else { p }
    })
}

/// The same, where the second index is the higher.
fn better_in_order<R: Integer, I: Integer>() -> Choice<R, I> {
    op!(|p: (R, I), q: (R, I)| if q.0 > p.0 { q } else { p })
}

fn place<T: Number, R: Integer, I: Integer>(rank: &Op<(T,), R>) -> Fold {
    let lift = op!(|value: T, index: u64| (rank(value), index.cast::<I>()));
    let finish = op!(|best: Option<(R, I)>| best.map_or(I::zero(), |best| best.1));
    Fold::indexed(&lift, &better()).with_shortcut(&better_in_order::<R, I>()).finishing(&finish)
}

/// Of all the zeros, only the first can win. To find it, a state also holds the first unbroken
/// run of its entries' indices.
fn place_among_zeros<T: Number, R: Integer, I: Integer>(rank: &Op<(T,), R>, length: u64) -> Fold {
    let (better, better_in_order) = (better::<R, I>(), better_in_order::<R, I>());
    let lift = op!(|value: T, index: u64| {
        let index = index.cast::<I>();
        ((rank(value), index), index, index + I::one())
    });
    let merge = op!(|(p, begin, end): ((R, I), I, I), (q, next_begin, next_end)| {
        let end = if end == next_begin { next_end } else { end };
        (better_in_order(p, q), begin, end)
    });
    let finish = op!(|state: Option<((R, I), I, I)>| {
        let Some((best, begin, end)) = state else {
            return I::zero();
        };
        let first_gap = if begin.is_zero() { end } else { I::zero() };
        if first_gap.cast::<u64>() == length {
            return best.1;
        }
        better(best, (rank(T::zero()), first_gap)).1
    });
    Fold::indexed(&lift, &merge).ordered().finishing(&finish)
}
