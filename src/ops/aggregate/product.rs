//! Products: exact for integers, and with twice the digits for floats.

use super::running::{self, Compensated, Running};
use super::{Aggregate, Fold, Scope};
use crate::element::is_float;
use crate::ops::wide::{self, LOW_HALF};
use crate::{Element, Float, Number, Result, op};

/// A product; the same with a zero beside each factor; and the number of factors, in the low half
/// of a word whose high half counts those that are zero.
type Factors<A, R> = (A, R, u64);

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
                self.product_by::<_, f64, U>(Running { merge, empty: 1.0, ..plain }.of::<_, U>())
            }
            _ => self.product_by::<_, U::Real, U>(compensated().of::<_, U>()),
        })
    }

    /// Zero times a product that has overflowed is not zero, so each factor meets zero by itself.
    fn product_by<A: Element, R: Number, U: Number>(&self, product: Running<T, A, R>) -> Fold {
        let (lift, merge, total) = (product.lift, product.merge, product.total);
        let lift = op!(|value: T| {
            let times_zero = value.cast::<R>() * R::zero();
            (lift(value), times_zero, u64::from(value == T::zero()) << 32 | 1)
        });
        let merge =
            op!(|p: Factors<A, R>, q: Factors<A, R>| (merge(p.0, q.0), p.1 * q.1, p.2 + q.2));
        let positions = if self.has_zeros() { self.length() } else { 0 };
        let finish = op!(|state: Option<Factors<A, R>>| match state {
            None => U::zero(),
            Some((_, zero, count)) if count > LOW_HALF || count < positions => zero.cast::<U>(),
            Some((product, ..)) => total(product).cast::<U>(),
        });
        let empty = (product.empty, R::one(), 0_u64);
        Fold::new(&lift, &merge).starting_at(empty).finishing(&finish)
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
        empty: (1, false, false),
    }
}

fn compensated<R: Float>() -> Running<R, Compensated<R>, R> {
    let multiply = op!(|p: Compensated<R>, q: Compensated<R>| {
        let product = p.0 * q.0;
        let excess = (-p.0).mul_add(q.0, product);
        (product, excess + (p.0 * q.1 + p.1 * q.0))
    });
    running::compensating(multiply, R::one())
}
