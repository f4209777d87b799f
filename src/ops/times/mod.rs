//! One product with options: A·B, A·x or x·A, by the types of its operands.
//!
//! [`Times`] gathers the options, and each way to end it checks and runs one [`Call`].

mod call;
mod plan;
mod short_forms;
pub(super) mod stages;

use std::fmt;
use std::marker::PhantomData;

use tracing::span::EnteredSpan;

use call::AnySemiring;
pub(super) use call::{Call, Form};
pub use plan::ProductPlan;

use super::mask::AnyMask;
use super::spgemm;
use crate::primitive::{Slots, Spare, Target, with_none_as_identity};
use crate::storage::{Body, Matrix};
use crate::{ClMatrix, ClVector, Container, Element, Mask, Op, Result, Semiring};

/// The product of an `L` and an `R`, which is a `P`. It has not run yet.
///
/// It holds the operands and the mask as they were, with no copy and no borrow. So any of them may
/// be the target too.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let roads = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 4), (0, 2, 9), (1, 2, 3)])?;
/// let mut distances = ClVector::from_pairs(&ctx, 3, [(0, 0)])?;
/// let shortest = Semiring::min_plus();
/// for _ in 0..2 {
///     distances.times(&roads, &shortest).accumulate(&mut distances, &shortest.sum())?;
/// }
/// assert_eq!(distances.to_pairs()?, [(0, 0), (1, 4), (2, 7)]);
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[must_use = "nothing runs until `eval`, `eval_into`, `accumulate` or `plan`"]
pub struct Times<'a, L: Container, R: Container, P: Container> {
    call: Call,
    semiring: &'a dyn AnySemiring,
    mask: Option<AnyMask>,
    containers: PhantomData<fn(&L, &R) -> P>,
}

impl<A: Element> ClMatrix<A> {
    /// **A·B** or **A·x**, as `right` is a matrix or a vector. Nothing runs until the [`Times`]
    /// is ended.
    ///
    /// `C[i,j] = Σₖ multiply(A[i,k], B[k,j])` where both are stored, and
    /// `y[i] = Σⱼ multiply(A[i,j], x[j])` over the stored `A[i,j]`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 2), (1, 2, 3)])?;
    /// let x = ClVector::from_pairs(&ctx, 3, [(2, 100)])?;
    /// let plus_times = Semiring::plus_times();
    /// assert_eq!(a.times(&a, &plus_times).eval()?.to_triplets()?, [(0, 2, 6)]);
    /// assert_eq!(a.times(&x, &plus_times).eval()?.to_pairs()?, [(1, 300)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    #[doc(alias("mxm", "mxv", "matmul"))]
    pub fn times<'a, R: Container, C: Element>(
        &self,
        right: &R,
        semiring: &'a Semiring<A, R::Element, C>,
    ) -> Times<'a, Self, R, R::With<C>> {
        Times::new("times", self, right, semiring)
    }
}

impl<X: Element> ClVector<X> {
    /// **x·A**: `y[j] = Σᵢ multiply(x[i], A[i,j])` over the stored `A[i,j]`. On a graph, it is one
    /// step along the edges that leave `x`. Nothing runs until the [`Times`] is ended.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 2), (0, 2, 3), (1, 1, 4)])?;
    /// let x = ClVector::from_pairs(&ctx, 2, [(0, 10)])?;
    /// assert_eq!(x.times(&a, &Semiring::plus_times()).eval()?.to_pairs()?, [(0, 20), (2, 30)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    #[doc(alias = "vxm")]
    pub fn times<'a, A: Element, Y: Element>(
        &self,
        a: &ClMatrix<A>,
        semiring: &'a Semiring<X, A, Y>,
    ) -> Times<'a, Self, ClMatrix<A>, ClVector<Y>> {
        Times::new("times", self, a, semiring)
    }
}

impl<'a, L: Container, R: Container, P: Container> Times<'a, L, R, P> {
    fn new(
        operation: &'static str,
        left: &L,
        right: &R,
        semiring: &'a Semiring<L::Element, R::Element, P::Element>,
    ) -> Self {
        let call = Call::new(operation, left, right);
        Self { call, semiring, mask: None, containers: PhantomData }
    }

    /// Computes only the positions that the mask keeps. The fewer those are, the less it costs.
    /// The mask has the shape of the result and any element type, and replaces an earlier one.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let edges = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 0, 1.0), (0, 1, 1.0), (1, 2, 1.0)])?;
    /// let new = edges.times(&edges, &Semiring::plus_pair()).mask(Mask::not(&edges)).eval()?;
    /// assert_eq!(new.to_triplets()?, [(0, 2, 1_u32)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn mask<M: Element>(self, mask: Mask<P::With<M>>) -> Self {
        Self { mask: Some(mask.erased()), ..self }
    }

    /// Runs the product.
    ///
    /// The temporary memory of A·B is bounded as
    /// [`scratch_budget`](crate::ContextBuilder::scratch_budget) says, however many products there
    /// are. A result that cannot fit is an error that gives its size.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 2), (0, 2, 3), (1, 1, 4)])?;
    /// let gram = a.times(&a.t(), &Semiring::plus_times()).eval()?;
    /// assert_eq!(gram.to_triplets()?, [(0, 0, 13), (1, 1, 16)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn eval(self) -> Result<P> {
        let _span = self.span();
        let call = self.call.checked(self.mask, None)?;
        P::of_matrix(self.semiring.run(&call, None, &mut Target::default())?)
    }

    /// Runs the product, replacing all entries of `target`, whatever the mask. A dense target stays
    /// dense, and its memory is used again where it is not shared and no error could follow the
    /// write. On an error, `target` is unchanged.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 2), (0, 2, 3)])?;
    /// let x = ClVector::from_dense(&ctx, &[1, 10, 100])?;
    /// let mut y = ClVector::from_dense(&ctx, &[7, 7])?;
    /// a.times(&x, &Semiring::plus_times()).eval_into(&mut y)?;
    /// assert_eq!(y.to_options()?, [Some(302), None]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn eval_into(self, target: &mut P) -> Result<()> {
        let _span = self.span();
        let call = self.call.checked(self.mask, Some(target.as_matrix()))?;
        let is_dense = target.as_matrix().is_dense();
        let mut place = Target::from(target.spare().unless(!is_dense));
        let mut result = self.semiring.run(&call, None, &mut place)?;
        if is_dense {
            result = to_dense_in(result, place.spare)?;
        }
        *target = P::of_matrix(result)?;
        Ok(())
    }

    /// Runs the product, and adds it to `target`: `add(old, new)` where both have an entry, and
    /// else the one that does. So a position that the mask rules out keeps its entry. A dense
    /// target stays dense. On an error, `target` is unchanged.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 2), [(0, 0, 2), (1, 1, 3)])?;
    /// let x = ClVector::from_dense(&ctx, &[1, 10])?;
    /// let mut y = ClVector::from_pairs(&ctx, 3, [(0, 100), (2, 5)])?;
    /// a.times(&x, &Semiring::plus_times()).accumulate(&mut y, &op!(|old, new| old + new))?;
    /// assert_eq!(y.to_pairs()?, [(0, 102), (1, 30), (2, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn accumulate(
        self,
        target: &mut P,
        add: &Op<(P::Element, P::Element), P::Element>,
    ) -> Result<()> {
        let _span = self.span();
        let call = self.call.checked(self.mask, Some(target.as_matrix()))?;
        let (add, mut place) = (with_none_as_identity(add), Target::from(target.spare()));
        place.onto = {
            let old = target.as_matrix();
            let is_alike = call.form != Form::MatrixMatrix || old.order == spgemm::order(&call);
            let cells = old.store.slots().held();
            (old.is_dense() && is_alike && cells.values.array.is_some())
                .then(|| (cells, add.closure()))
        };
        // The target's arrays are spare only for a kernel that adds to what they hold.
        let adds = place.onto.is_some();
        place.spare = place.spare.unless(!adds);
        let product = P::of_matrix(self.semiring.run(&call, None, &mut place)?)?;
        if adds && place.is_taken {
            *target = product;
            return Ok(());
        }
        // With nothing else sharing it, the target is updated in place.
        drop((call, place));
        target.map2_in_place(&product, &add)
    }

    fn span(&self) -> Option<EnteredSpan> {
        self.call.span(self.mask.as_ref().map(|mask| &mask.of))
    }
}

impl<L: Container, R: Container, P: Container> fmt::Debug for Times<'_, L, R, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.call.describe("Times", formatter))
            .field("is_masked", &self.mask.is_some())
            .finish_non_exhaustive()
    }
}

/// The same entries in dense storage. If they have to be spread, it is into the `spare` arrays.
fn to_dense_in(matrix: Matrix, spare: Spare) -> Result<Matrix> {
    let (ctx, flat) = (matrix.ctx(), matrix.flatten()?);
    let cells = match flat.slots {
        Slots::Dense(cells) => cells,
        Slots::Sparse(entries) => entries.spread(ctx, flat.len, spare)?,
    };
    Ok(Matrix::new(ctx, matrix.order, matrix.shape(), Body::Dense(cells)))
}
