//! Semirings: how a product multiplies, and how it adds up.

mod exact;
#[cfg(feature = "mpi")]
mod parts;
mod stock;

use exact::Exact;
pub(super) use exact::Operands;

use crate::primitive::{Addition, Sum, partial_with_none_as_identity, with_none_as_identity};
use crate::{Element, Op, op};

/// The one form of every multiplication: of `A[i,k]` and `B[k,j]`, then `i`, `k` and `j`.
/// Kernels always pass the indices, and the compiler drops those that are not read.
pub(crate) type Multiplication<L, R, O> = Op<(Option<L>, Option<R>, u32, u32, u32), Option<O>>;

/// A multiplication of an `L` by an `R`, in the order in which the operands are written,
/// and a sum of the resulting `O`s.
///
/// On integers, a stock semiring such as [`plus_times`](Self::plus_times) gives the exact results,
/// or [`Error::Overflow`](crate::Error::Overflow) if one does not fit.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let shortest = Semiring::multiply(op!(|d: f32, w: f32| d + w)).reduce(op!(|p, q| p.min(q)));
///
/// let roads = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 2, 9.0), (1, 2, 1.0)])?;
/// let distances = ClVector::from_pairs(&ctx, 3, [(0, 0.0), (1, 5.0)])?;
/// assert_eq!(distances.spmspv(&roads, &shortest)?.to_pairs()?, [(2, 6.0)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Semiring<L: Element, R: Element, O: Element> {
    pub(crate) multiply: Multiplication<L, R, O>,
    add: Addition<O>,
    settled: Option<Op<(O,), bool>>,
    exact: Option<Exact<L, R, O>>,
    /// Whether each sum is `true`, so that results need no array of values.
    is_pattern: bool,
}

/// A semiring's multiplication, waiting for its sum.
///
/// The sum must be associative and commutative, with `None` as its identity: after a `None` it
/// starts again at the next product, and a final `None` is an absent result.
#[derive(Clone, Debug)]
#[must_use = "a semiring needs a sum: call `reduce` or `first`"]
pub struct SemiringBuilder<L: Element, R: Element, O: Element>(Multiplication<L, R, O>);

impl<L: Element, R: Element, O: Element> Semiring<L, R, O> {
    /// Multiplies wherever both sides are present.
    pub fn multiply(multiply: Op<(L, R), O>) -> SemiringBuilder<L, R, O> {
        SemiringBuilder(op!(|l, r, _, _, _| Some(multiply(l?, r?))))
    }

    /// Multiplies wherever both sides are present. `None` leaves the pair out of the sum.
    pub fn multiply_partial(multiply: Op<(L, R), Option<O>>) -> SemiringBuilder<L, R, O> {
        SemiringBuilder(op!(|l, r, _, _, _| multiply(l?, r?)))
    }

    /// Multiplies at every stored matrix entry, also where the vector's entry is absent.
    pub fn multiply_options(
        multiply: Op<(Option<L>, Option<R>), Option<O>>,
    ) -> SemiringBuilder<L, R, O> {
        SemiringBuilder(op!(|l, r, _, _, _| multiply(l, r)))
    }

    /// Multiplies wherever both sides are present, and sees where that is:
    /// `C[i,j] = Σₖ multiply(i, k, j, A[i,k], B[k,j])`. In A·x, `j` is 0, and in x·A, `i` is 0.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let parent = Semiring::multiply_indexed(op!(|_, k, _, _: bool, _: bool| k)).first();
    ///
    /// let edges = ClMatrix::from_triplets(&ctx, (4, 4), [(1, 3, true), (2, 3, true)])?;
    /// let frontier = ClVector::from_pairs(&ctx, 4, [(1, true), (2, true)])?;
    /// assert_eq!(frontier.spmspv(&edges, &parent)?.to_pairs()?, [(3, 1)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn multiply_indexed(multiply: Op<(u32, u32, u32, L, R), O>) -> SemiringBuilder<L, R, O> {
        SemiringBuilder(op!(|l, r, i, k, j| Some(multiply(i, k, j, l?, r?))))
    }

    /// [`multiply_indexed`](Self::multiply_indexed), where `None` leaves the pair out of the sum.
    pub fn multiply_indexed_partial(
        multiply: Op<(u32, u32, u32, L, R), Option<O>>,
    ) -> SemiringBuilder<L, R, O> {
        SemiringBuilder(op!(|l, r, i, k, j| multiply(i, k, j, l?, r?)))
    }

    /// Names a sum that no further term can change, such as `true` for "or", so that a product
    /// may stop there.
    pub fn settled_by(self, value: O) -> Self {
        Self { settled: Some(op!(|sum: O| sum == value)), ..self }
    }

    /// Its sum, as a closure for [`accumulate`](crate::Times::accumulate), `reduce` or `scatter`.
    ///
    /// - That of a stock semiring is `strict_add` on integers, so unlike a product it fails if
    ///   any step overflows.
    /// - That of [`first`](SemiringBuilder::first) gives its first argument.
    /// - One that can vanish, as from [`reduce_partial`](SemiringBuilder::reduce_partial), has no
    ///   value to give where it does. It then fails, as `unwrap` does on `None`. To drop such
    ///   entries, call your own closure in `map2_in_place`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let least = Semiring::<i32, i32, i32>::min_plus().sum();
    /// assert_eq!(least(7, 3), 3);
    /// assert_eq!(ClVector::from_dense(&ctx, &[5, 2, 9])?.reduce(&least)?, Some(2));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn sum(&self) -> Op<(O, O), O> {
        let add = &self.add;
        op!(|p, q| add(Some(p), Some(q)).expect("the sum vanished"))
    }

    pub(crate) fn untyped_sum(&self) -> Sum<'_> {
        let add = self.add.closure();
        // Stopping early must not hide an error that another plan would meet.
        let may_stop = !add.can_fail() && !self.multiply.closure().can_fail();
        let sum = Sum::new(O::TYPE, add);
        Sum {
            settled: self.settled.as_ref().filter(|_| may_stop).map(Op::closure),
            is_pattern: self.is_pattern,
            shows_grouping: sum.shows_grouping && self.exact.is_none(),
            ..sum
        }
    }
}

impl<L: Element, R: Element> Semiring<L, R, bool> {
    /// `true` if `holds` for some pair, else absent. Only vector products take it.
    pub(super) fn any(holds: &Op<(L, R), bool>) -> Self {
        let any = Self::multiply_partial(op!(|l, r| holds(l, r).then_some(true))).first();
        Self { is_pattern: true, ..any }
    }
}

impl<L: Element, R: Element, O: Element> SemiringBuilder<L, R, O> {
    fn with(self, add: Addition<O>) -> Semiring<L, R, O> {
        Semiring { multiply: self.0, add, settled: None, exact: None, is_pattern: false }
    }

    /// Adds the products up.
    pub fn reduce(self, add: Op<(O, O), O>) -> Semiring<L, R, O> {
        self.with(with_none_as_identity(&add))
    }

    /// Adds the products up with a sum that can vanish, such as one that drops zeros.
    pub fn reduce_partial(self, add: Op<(O, O), Option<O>>) -> Semiring<L, R, O> {
        self.with(partial_with_none_as_identity(&add))
    }

    /// Adds the products up with a closure over options. Since `None` is its identity,
    /// it is only ever asked about two present values.
    pub fn reduce_options(self, add: Op<(Option<O>, Option<O>), Option<O>>) -> Semiring<L, R, O> {
        self.reduce_partial(op!(|p, q| add(Some(p), Some(q))))
    }

    /// Takes the product with the lowest inner index, and may stop there.
    pub fn first(self) -> Semiring<L, R, O> {
        Semiring { settled: Some(op!(|_| true)), ..self.with(op!(|p, q| p.or(q))) }
    }
}
