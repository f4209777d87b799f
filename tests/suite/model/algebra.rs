//! Semirings for the device, each beside its own two closures as the host calls them.

use std::ops::Deref;

use sparsecl::selftest::model::Arithmetic;
use sparsecl::{Element, Op, Semiring, op};

pub struct Algebra<L: Element, R: Element, O: Element> {
    pub semiring: Semiring<L, R, O>,
    on_host: Arithmetic<L, R, O>,
}

impl<L: Element, R: Element, O: Element> Deref for Algebra<L, R, O> {
    type Target = Arithmetic<L, R, O>;

    fn deref(&self) -> &Self::Target {
        &self.on_host
    }
}

impl<L: Element, R: Element, O: Element> Algebra<L, R, O> {
    pub fn new(
        semiring: Semiring<L, R, O>,
        multiply: impl Fn(Option<L>, Option<R>) -> Option<O> + 'static,
        add: impl Fn(O, O) -> Option<O> + 'static,
    ) -> Self {
        Self { semiring, on_host: Arithmetic::new(move |_, l, r| multiply(l, r), add) }
    }

    /// From two closures over plain values.
    pub fn plain(multiply: Op<(L, R), O>, add: Op<(O, O), O>) -> Self {
        Self::new(
            Semiring::multiply(multiply.clone()).reduce(add.clone()),
            move |l, r| Some(multiply(l?, r?)),
            move |p, q| Some(add(p, q)),
        )
    }
}

/// The algebras that tests share, since each new closure costs a dozen programs.
/// None has a commutative multiplication.
impl Algebra<i32, i32, i32> {
    fn indexed(multiply: Op<(u32, u32, u32, i32, i32), i32>) -> Self {
        Self {
            semiring: Semiring::multiply_indexed(multiply.clone()).reduce(op!(|p, q| p + q)),
            on_host: Arithmetic::new(
                move |[i, k, j], l, r| Some(multiply(i, k, j, l?, r?)),
                |p, q| Some(p + q),
            ),
        }
    }

    /// Σ (l - 3r), over plain values.
    pub fn subtracting() -> Self {
        Self::placed(0)
    }

    /// Σ (l - 3r + weight·(5i + 7k + 11j)). Every weight has the same programs.
    pub fn placed(weight: u32) -> Self {
        Self::indexed(op!(|i, k, j, l, r| {
            l - 3 * r + (weight * (5 * i + 7 * k + 11 * j)) as i32
        }))
    }

    /// [`Self::placed`] with its sides swapped, so that x·Aᵀ is the other's A·x.
    pub fn placed_mirrored(weight: u32) -> Self {
        Self::indexed(op!(|j, k, i, r, l| {
            l - 3 * r + (weight * (5 * i + 7 * k + 11 * j)) as i32
        }))
    }

    /// Σ (l - r), where a product or a sum of zero is absent.
    #[expect(clippy::redundant_closure, reason = "an `Op` is no `Fn` itself")]
    pub fn dropping_zeros() -> Self {
        let multiply = op!(|l: i32, r: i32| (l != r).then_some(l - r));
        let add = op!(|p: i32, q: i32| Some(p + q).filter(|sum| *sum != 0));
        Self::new(
            Semiring::multiply_partial(multiply.clone()).reduce_partial(add.clone()),
            move |l, r| multiply(l?, r?),
            move |p, q| add(p, q),
        )
    }

    /// Σ (l - r) over options, where an absent `r` counts as `fallback`, or else as no product.
    #[expect(clippy::redundant_closure, reason = "an `Op` is no `Fn` itself")]
    pub fn defaulting(fallback: Option<i32>) -> Self {
        let multiply = op!(|l: Option<i32>, r: Option<i32>| Some(l? - r.or(fallback)?));
        let add = op!(|p: Option<i32>, q: Option<i32>| match (p, q) {
            (Some(p), Some(q)) => Some(p + q),
            _ => p.or(q),
        });
        Self::new(
            Semiring::multiply_options(multiply.clone()).reduce_options(add.clone()),
            move |l, r| multiply(l, r),
            move |p, q| add(Some(p), Some(q)),
        )
    }

    /// The first 10l + r with l above `floor`.
    pub fn first_above(floor: i32) -> Self {
        let multiply = op!(|l: i32, r: i32| (l > floor).then_some(10 * l + r));
        Self::new(
            Semiring::multiply_partial(multiply.clone()).first(),
            move |l, r| multiply(l?, r?),
            |first, _| Some(first),
        )
    }

    /// max min(l - r, cap), which is settled once it reaches the cap.
    pub fn capped(cap: i32) -> Self {
        let multiply = op!(|l: i32, r: i32| (l - r).min(cap));
        let mut algebra = Self::plain(multiply, op!(|p, q| p.max(q)));
        algebra.semiring = algebra.semiring.settled_by(cap);
        algebra
    }
}

impl<L: Element, R: Element> Algebra<L, R, bool> {
    /// What the boolean products mean.
    pub fn any(holds: &Op<(L, R), bool>) -> Self {
        let holds = holds.clone();
        let multiply = op!(|l: L, r: R| holds(l, r).then_some(true));
        Self::new(
            Semiring::multiply_partial(multiply.clone()).first(),
            move |l, r| multiply(l?, r?),
            |_, _| Some(true),
        )
    }
}
