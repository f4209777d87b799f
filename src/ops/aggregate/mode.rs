//! The most frequent value.
//!
//! Each entry first becomes a tally: its value's rank, and how often that has occurred in its line
//! so far. A CPU counts with hash tables, and a GPU after sorting. A fold then takes the best.

use super::plan::hash_tables;
use super::{Aggregate, Fold, Scope};
use crate::cl::aggregate::{tally, tally_hashed, tally_sorted};
use crate::ops::ordering::{End, Ranking};
use crate::ops::sort::{by_line, sorted_positions};
use crate::primitive::{Outline, Values};
use crate::storage::{Matrix, Order, span};
use crate::{Number, Op, Result, SortOrder, Value, op};

/// A rank that is highest for the least value, and a count.
type Tally<T> = (<T as Number>::Rank, u32);

impl<T: Number, S: Scope> Aggregate<T, S> {
    /// The most frequent value, and the least of those in a tie. NaN is skipped unless there is
    /// nothing else, and -0 counts as 0.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 4), &[7, 3, 7, 5, 9, 4, 4, 9])?;
    /// assert_eq!(a.rows().mode()?.to_pairs()?, [(0, 7), (1, 4)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn mode(&self) -> Result<S::Of<T>> {
        let _span = span("mode", &[&*self.operand]);
        let Ranking { rank, value, .. } = Ranking::<T>::new(End::Least, true);
        let key = op!(|value: T| rank(value + T::zero()));
        let lines = self.scope.lines().map(|lines| lines.0);
        let tallies = tallies(&self.operand.to_matrix()?, lines, &key)?;
        let mut tallies = Aggregate::<Tally<T>, S>::new(tallies, self.scope);
        tallies.absent_as_zero = self.absent_as_zero;
        let lift = op!(|(rank, count): Tally<T>| {
            let is_nan = value(rank).cast::<f32>().is_nan();
            (rank, if is_nan { 0 } else { count })
        });
        let better = op!(|p: Tally<T>, q: Tally<T>| {
            let takes_q = q.1 > p.1 || (q.1 == p.1 && q.0 > p.0);
            if takes_q { q } else { p }
        });
        if !self.has_zeros() {
            let finish = op!(|best: Option<Tally<T>>| best.map_or(T::zero(), |best| value(best.0)));
            return tallies.run(&Fold::new(&lift, &better).finishing(&finish));
        }
        // Every position is a zero but those that hold something else, which a state counts too.
        let (zero, length) = (rank(T::zero()), self.length());
        let lift = op!(|tally: Tally<T>| (lift(tally), u32::from(tally.0 != zero)));
        let merge = op!(|p: (Tally<T>, u32), q: (Tally<T>, u32)| (better(p.0, q.0), p.1 + q.1));
        let finish = op!(|state: Option<(Tally<T>, u32)>| {
            let Some(((best, count), others)) = state else {
                return T::zero();
            };
            let (zeros, count) = (length - u64::from(others), u64::from(count));
            let takes_zero = zeros > count || (zeros == count && count > 0 && zero > best);
            value(if takes_zero { zero } else { best })
        });
        tallies.run(&Fold::new(&lift, &merge).finishing(&finish))
    }
}

/// A matrix with as many tallies in each row, in each column, or else in all, as `a` has entries.
fn tallies<T: Number>(a: &Matrix, lines: Option<Order>, key: &Op<(T,), T::Rank>) -> Result<Matrix> {
    let (ctx, count, order) = (a.ctx(), a.count(), lines.unwrap_or(a.order));
    if count == 0 {
        return Matrix::empty(ctx, order, a.shape(), Tally::<T>::TYPE);
    }
    let a = match a.is_dense() {
        true => a.to_compressed(order)?,
        false => a.in_order(order)?,
    };
    let outline = &match lines {
        Some(_) => a.store.lines()?.outline,
        None => Outline::even(ctx, 1, count)?,
    };
    let entries = a.store.slots().to_entries(ctx)?;
    let out = &Values::allocate(ctx, Tally::<T>::TYPE, count)?;
    let (tally, status) =
        (tally::Unit { input: T::TYPE, tally: out.ty, key: key.closure() }, &ctx.no_status());
    let longest = || Ok(outline.profile(ctx)?.longest);
    if let Some((workers, capacity)) = hash_tables(ctx.machine(), a.sizes(), longest)? {
        let (values, tables) = (&entries.values, &ctx.repeat(0, capacity * u64::from(workers))?);
        let kernel = tally_hashed::TallyHashed { outline, values, capacity, tables, out, status };
        tally_hashed::Unit { tally }.build(ctx)?.launch(workers, kernel)?;
        return Ok(a.with_values(out.clone()));
    }
    let order = sorted_positions::<T>(ctx, &entries, SortOrder::Ascending)?;
    let order = by_line(ctx, order, outline, count)?;
    let values = &entries.values.gather(ctx, &order, count)?;
    let kernel = tally_sorted::TallySorted { outline, count, values, out, status };
    tally_sorted::Unit { tally }.build(ctx)?.launch_over(count, kernel)?;
    Ok(a.with_values(out.clone()))
}
