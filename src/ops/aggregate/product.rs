//! Products: exact for integers, and with twice the digits for floats.

use super::running::{self, Compensated, Running};
use super::{Aggregate, Fold, Scope};
use crate::element::is_float;
use crate::ops::wide;
use crate::{Element, Float, Number, Result, op};

/// A product; the same with a zero beside each factor; whether a factor is zero; and their number.
type Factors<A, U> = (A, U, bool, u32);

/// A magnitude that saturates, whether it is negative, and whether it has saturated.
type Magnitude = (u64, bool, bool);

impl<T: Number, S: Scope> Aggregate<T, S> {
    /// The product. For integers it is exact, or else
    /// [`Error::Overflow`](crate::Error::Overflow). A zero makes it zero, however large the
    /// other finite factors are.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[1, 2, 3, 4])?;
    /// assert_eq!(a.rows().product()?.to_pairs()?, [(0, 2), (1, 12)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn product(&self) -> Result<S::Of<T>> {
        self.product_as()
    }

    /// The product, as a `U`. Entries are cast to `U` first, unless both types are integers. What
    /// does not fit an integer `U` is [`Error::Overflow`](crate::Error::Overflow).
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (1, 2), &[200_u8, 100])?;
    /// assert_eq!(a.entries().product_as::<u32>()?, Some(20_000));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn product_as<U: Number>(&self) -> Result<S::Of<U>> {
        self.run(&match (is_float::<T>(), is_float::<U>()) {
            (false, false) => self.product_by::<_, U, U>(exact()),
            (true, false) => self.product_by::<_, U, U>(exact::<U, U>().truncating()),
            _ if self.doubles::<U>()? => {
                let merge = op!(|p: f64, q| p * q);
                let plain = running::plain();
                self.product_by::<_, f64, U>(Running { merge, ..plain }.of::<_, U>())
            }
            _ => self.product_by::<_, U::Real, U>(compensated().of::<_, U>()),
        })
    }

    /// Zero times a product that has overflowed is not zero, so each factor meets zero by itself.
    fn product_by<A: Element, R: Number, U: Number>(&self, product: Running<T, A, R>) -> Fold {
        let Running { lift, merge, total } = product;
        let lift = op!(|value: T| {
            let times_zero = value.cast::<U>() * U::zero();
            (lift(value), times_zero, value == T::zero(), 1_u32)
        });
        let merge = op!(|p: Factors<A, U>, q: Factors<A, U>| {
            (merge(p.0, q.0), p.1 * q.1, p.2 || q.2, p.3 + q.3)
        });
        let positions = if self.has_zeros() { self.length() } else { 0 };
        let finish = op!(|state: Option<Factors<A, U>>| match state {
            None => U::zero(),
            Some((_, zero, has_zero, count)) if has_zero || u64::from(count) < positions => zero,
            Some((product, ..)) => total(product).cast::<U>(),
        });
        Fold::new(&lift, &merge).finishing(&finish)
    }
}

fn exact<T: Number, U: Number>() -> Running<T, Magnitude, U> {
    let (split, join, narrow) = (wide::split::<T>(), wide::join(), wide::narrow());
    Running {
        lift: op!(|value: T| {
            let (is_negative, magnitude) = split(value);
            (magnitude, is_negative, false)
        }),
        merge: op!(|p: Magnitude, q: Magnitude| match p.0.checked_mul(q.0) {
            Some(magnitude) => (magnitude, p.1 != q.1, magnitude > 0 && (p.2 || q.2)),
            None => (u64::MAX, p.1 != q.1, true),
        }),
        total: op!(|(magnitude, is_negative, has_saturated): Magnitude| {
            narrow(join(is_negative, u64::from(has_saturated), magnitude))
        }),
    }
}

fn compensated<R: Float>() -> Running<R, Compensated<R>, R> {
    running::compensating(&op!(|p: Compensated<R>, q: Compensated<R>| {
        let product = p.0 * q.0;
        let lost = p.0.mul_add(q.0, -product);
        (product, lost + (p.0 * q.1 + p.1 * q.0))
    }))
}
