//! Means and variances. A variance follows Chan, Golub and LeVeque, "Updating formulae and a
//! pairwise algorithm for computing sample variances", 1979.

use super::running::{self, Compensated, Running};
use super::{Aggregate, Fold, Scope};
use crate::element::is_float;
use crate::{Element, Float, Number, Op, Result, op};

/// An entry, the mean's offset from it, the sum of squared deviations, and the count.
type Spread<T, U> = (T, Compensated<U>, Compensated<U>, u32);

/// `to - from` as a `U`. Integers are subtracted exactly, and floats are cast first.
fn distance<T: Number, U: Float>() -> Op<(T, T), U> {
    if is_float::<T>() || size_of::<T>() < size_of::<U>() {
        return op!(|from: T, to: T| to.cast::<U>() - from.cast::<U>());
    }
    op!(|from: T, to: T| {
        let (low, high) = (from.min(to).cast::<u64>(), from.max(to).cast::<u64>());
        let magnitude = high.wrapping_sub(low).cast::<U>();
        if to < from { -magnitude } else { magnitude }
    })
}

impl<T: Number, S: Scope> Aggregate<T, S> {
    /// Makes `variance` and `std_dev` divide by n - 1 in place of n. One entry then gives NaN.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_dense(&ctx, &[1.0_f32, 2.0, 3.0])?;
    /// assert_eq!(x.entries().sample().variance()?, Some(1.0));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn sample(self) -> Self {
        Self { is_sample: true, ..self }
    }

    /// The mean: an `f32` for `f32` entries, and otherwise an `f64`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 1), &[-3_i64, -4])?;
    /// assert_eq!(a.columns().mean()?.to_pairs()?, [(0, -3.5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn mean(&self) -> Result<S::Of<T::Real>> {
        self.mean_as()
    }

    /// The mean, as a `U`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 1), &[3_u8, 4])?;
    /// assert_eq!(a.entries().mean_as::<f32>()?, Some(3.5));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn mean_as<U: Float>(&self) -> Result<S::Of<U>> {
        self.run(&match size_of::<T>() {
            8 if !is_float::<T>() => self.mean_by::<_, U, U>(running::halves()),
            _ if !is_float::<T>() => self.mean_by::<_, U, U>(running::words()),
            _ if self.doubles::<U>()? => self.mean_by::<_, f64, U>(running::plain().of::<_, U>()),
            _ => self.mean_by::<_, U, U>(running::compensated().of::<_, U>()),
        })
    }

    fn mean_by<A: Element, R: Float, U: Float>(&self, sum: Running<T, A, R>) -> Fold {
        let (lift, merge, total) = (sum.lift, sum.merge, sum.total);
        let population = self.population();
        let finish = op!(|state: Option<(A, u32)>| {
            let (sum, count) = state.map_or((R::zero(), 0), |(sum, count)| (total(sum), count));
            (sum / population(count).cast::<R>()).cast::<U>()
        });
        let merge = op!(|p: (A, u32), q: (A, u32)| (merge(p.0, q.0), p.1 + q.1));
        Fold::new(&op!(|value: T| (lift(value), 1_u32)), &merge)
            .starting_at((sum.empty, 0_u32))
            .finishing(&finish)
    }

    /// The mean squared distance from the mean: an `f32` for `f32` entries, and otherwise an
    /// `f64`. It is accurate however far the mean is from zero, and exactly 0 for equal entries.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[1e9 + 1.0, 0.1, 1e9 + 5.0, 0.1])?;
    /// assert_eq!(a.columns().variance()?.to_pairs()?, [(0, 4.0), (1, 0.0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn variance(&self) -> Result<S::Of<T::Real>> {
        self.variance_as()
    }

    /// The variance, as a `U`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 1), &[1_u8, 5])?;
    /// assert_eq!(a.entries().variance_as::<f32>()?, Some(4.0));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn variance_as<U: Float>(&self) -> Result<S::Of<U>> {
        self.spread::<U>(false)
    }

    /// The square root of the [`variance`](Self::variance).
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (1, 2), &[1.0_f32, 5.0])?;
    /// assert_eq!(a.rows().std_dev()?.to_pairs()?, [(0, 2.0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn std_dev(&self) -> Result<S::Of<T::Real>> {
        self.std_dev_as()
    }

    /// The standard deviation, as a `U`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 1), &[1_u8, 5])?;
    /// assert_eq!(a.entries().std_dev_as::<f32>()?, Some(2.0));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn std_dev_as<U: Float>(&self) -> Result<S::Of<U>> {
        self.spread::<U>(true)
    }

    /// From a number of entries to the number of values, zeros included.
    fn population(&self) -> Op<(u32,), u64> {
        let with_zeros = if self.has_zeros() { self.length() } else { 0 };
        op!(|count: u32| u64::from(count).max(with_zeros))
    }

    /// Pairwise updates of the mean and the sum of squared deviations. The mean is held as an
    /// offset from one of the entries, which keeps the digits that close entries differ in.
    fn spread<U: Float>(&self, takes_root: bool) -> Result<S::Of<U>> {
        let (sum, between_origins) = (running::compensated::<U>(), distance::<T, U>());
        let (term, add, total) = (sum.lift, sum.merge, sum.total);
        let lift = op!(|value: T| {
            let is_finite = value.cast::<U>().is_finite();
            let squares = if is_finite { U::zero() } else { U::nan() };
            (value, term(U::zero()), term(squares), 1_u32)
        });
        let merge = op!(|p: Spread<T, U>, q: Spread<T, U>| {
            let count = p.3 + q.3;
            let distance = between_origins(p.0, q.0) + (total(q.1) - total(p.1));
            let shift = distance * (q.3.cast::<U>() / count.cast::<U>());
            let squares = total(q.2) + distance * shift * p.3.cast::<U>();
            (p.0, add(p.1, term(shift)), add(p.2, term(squares)), count)
        });
        let (population, lost_degrees) = (self.population(), u64::from(self.is_sample));
        let finish = op!(|state: Option<Spread<T, U>>| {
            let zero = term(U::zero());
            let (origin, offset, squares, count) = state.unwrap_or((T::zero(), zero, zero, 0));
            let (mean, all) = (origin.cast::<U>() + total(offset), population(count));
            let zeros = all - u64::from(count);
            let between = mean * (zeros.cast::<U>() / all.cast::<U>()) * mean * count.cast::<U>();
            let squares = total(squares) + if zeros > 0 { between } else { U::zero() };
            let variance = squares / (all - lost_degrees).cast::<U>();
            if takes_root { variance.sqrt() } else { variance }
        });
        self.run(&Fold::new(&lift, &merge).finishing(&finish))
    }
}
