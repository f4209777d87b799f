//! Means and variances.

use super::{Aggregate, Fold, Scope};
use crate::{Float, Number, Op, Result, op};

/// A sum, and what rounding has taken from it, so that long lines lose no accuracy.
type Compensated<U> = (U, U);

/// An entry, the mean's offset from it, the sum of squared deviations, and the count.
type Spread<U> = (U, Compensated<U>, Compensated<U>, u32);

fn compensated_add<U: Float>() -> Op<(Compensated<U>, Compensated<U>), Compensated<U>> {
    op!(|p: Compensated<U>, q: Compensated<U>| {
        let sum = p.0 + q.0;
        let from_q = sum - p.0;
        let lost = (p.0 - (sum - from_q)) + (q.0 - from_q);
        (sum, p.1 + q.1 + lost)
    })
}

fn compensated_total<U: Float>() -> Op<(Compensated<U>,), U> {
    op!(|(sum, lost): Compensated<U>| if lost.is_finite() { sum + lost } else { sum })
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
        Self {
            is_sample: true,
            ..self
        }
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

    /// The mean, computed in `U`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 1), &[3_u8, 4])?;
    /// assert_eq!(a.entries().mean_as::<f32>()?, Some(3.5));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn mean_as<U: Float>(&self) -> Result<S::Of<U>> {
        let lift = op!(|value: T| ((value.cast::<U>(), U::zero()), 1_u32));
        let (add, total) = (compensated_add::<U>(), compensated_total::<U>());
        let merge =
            op!(|p: (Compensated<U>, u32), q: (Compensated<U>, u32)| (add(p.0, q.0), p.1 + q.1));
        let population = self.population();
        let finish = op!(|state: Option<(Compensated<U>, u32)>| {
            let (sum, count) = state.unwrap_or(((U::zero(), U::zero()), 0));
            total(sum) / population(count).cast::<U>()
        });
        self.run(&Fold::new(&lift, &merge).finishing(&finish))
    }

    /// The mean squared distance from the mean: an `f32` for `f32` entries, and otherwise an
    /// `f64`. Entries are cast to that type first. It is then accurate however far the mean is
    /// from zero, and exactly 0 for equal entries.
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

    /// The variance, computed in `U`.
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

    /// The standard deviation, computed in `U`.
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
        let lift = op!(|value: T| {
            let value = value.cast::<U>();
            let squares = if value.is_finite() {
                U::zero()
            } else {
                U::nan()
            };
            (value, (U::zero(), U::zero()), (squares, U::zero()), 1_u32)
        });
        let (add, total) = (compensated_add::<U>(), compensated_total::<U>());
        let merge = op!(|p: Spread<U>, q: Spread<U>| {
            let (count, distance) = (p.3 + q.3, (q.0 - p.0) + (total(q.1) - total(p.1)));
            let shift = distance * (q.3.cast::<U>() / count.cast::<U>());
            let between = distance * shift * p.3.cast::<U>();
            let squares = add(p.2, add(q.2, (between, U::zero())));
            (p.0, add(p.1, (shift, U::zero())), squares, count)
        });
        let (population, lost_degrees) = (self.population(), u64::from(self.is_sample));
        let finish = op!(|state: Option<Spread<U>>| {
            let zero = (U::zero(), U::zero());
            let (origin, offset, squares, count) = state.unwrap_or((U::zero(), zero, zero, 0));
            let (mean, all) = (origin + total(offset), population(count));
            let zeros = all - u64::from(count);
            let between = mean * (zeros.cast::<U>() / all.cast::<U>()) * mean * count.cast::<U>();
            let squares = total(squares) + if zeros > 0 { between } else { U::zero() };
            let variance = squares / (all - lost_degrees).cast::<U>();
            if takes_root {
                variance.sqrt()
            } else {
                variance
            }
        });
        self.run(&Fold::new(&lift, &merge).finishing(&finish))
    }
}
