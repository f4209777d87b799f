//! A product that is planned once for its patterns, and then run with any values.

use std::fmt;
use std::marker::PhantomData;

use super::call::AnySemiring;
use super::{Call, Form, Times};
use crate::ops::spgemm::Symbolic;
use crate::primitive::Target;
use crate::storage::{Matrix, Traced};
use crate::{Container, Error, Result};

/// A product of an `L` and an `R` with given patterns, made by [`Times::plan`].
///
/// It keeps the semiring, the stages, the mask's positions and the operands' patterns, but none of their
/// values. Threads may share it.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 1), (1, 2, 1)])?;
/// let plan = a.times(&a, &Semiring::plus_times()).plan()?;
/// for weight in 2..5 {
///     let a = a.with_values(&ClVector::fill(&ctx, a.nnz(), weight)?)?;
///     assert_eq!(plan.eval(&a, &a)?.to_triplets()?, [(0, 2, weight * weight)]);
/// }
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[must_use]
pub struct ProductPlan<L: Container, R: Container, P: Container> {
    /// Its operands and its mask are patterns.
    call: Call,
    semiring: Box<dyn AnySemiring>,
    /// Only A·B has symbolic work, and only if all of its entries are kept.
    symbolic: Option<Symbolic>,
    containers: PhantomData<fn(&L, &R) -> P>,
}

impl<L: Container, R: Container, P: Container> Times<'_, L, R, P> {
    /// Does the work that follows from the patterns alone, for many products that differ only in
    /// their values. A product with a vector, or with stages, has next to none.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 0, 1), (0, 1, 2), (1, 0, 3)])?;
    /// let plan = a.times(&a, &Semiring::plus_times()).mask(Mask::not(&a)).plan()?;
    /// assert_eq!(plan.eval(&a, &a)?.to_triplets()?, [(1, 1, 6)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn plan(self) -> Result<ProductPlan<L, R, P>> {
        let _span = self.span();
        let mut call = self.call.checked(self.mask, None)?;
        call.mask = (call.mask).map(|(mask, negated)| (mask.pattern().erased(), negated));
        let is_symbolic = call.form == Form::MatrixMatrix && call.stages.is_empty();
        let symbolic = is_symbolic.then(|| self.semiring.symbolic(&call)).transpose()?;
        (call.left, call.right) = (call.left.pattern().erased(), call.right.pattern().erased());
        let semiring = self.semiring.boxed();
        Ok(ProductPlan { call, semiring, symbolic, containers: PhantomData })
    }
}

impl<L: Container, R: Container, P: Container> ProductPlan<L, R, P> {
    /// The product of operands that have the planned patterns. Any other pattern is an error.
    ///
    /// An operand that shares the planned one's index arrays, as from
    /// [`with_values`](crate::ClMatrix::with_values), is recognised at no cost. Any other is
    /// compared on the device, and for A·B is then laid out as the planned one was.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 2), (1, 2, 3)])?;
    /// let plan = a.times(&a, &Semiring::plus_times()).plan()?;
    /// let tenfold = a.map(&op!(|v| Some(10 * v?)))?;
    /// assert_eq!(plan.eval(&tenfold, &a)?.to_triplets()?, [(0, 2, 60)]);
    /// assert!(plan.eval(&a.t(), &a).is_err());
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn eval(&self, left: &L, right: &R) -> Result<P> {
        let planned = &self.call;
        let mut call = Call::new("ProductPlan::eval", left, right);
        (call.mask, call.stages) = (planned.mask.clone(), planned.stages.clone());
        let _span = call.span(call.mask.as_ref().map(|mask| &mask.0));
        for (name, planned, given) in [
            ("left operand", &planned.left, &mut call.left),
            ("right operand", &planned.right, &mut call.right),
        ] {
            ensure_same_pattern(call.operation, name, planned, given)?;
            // Symbolic work holds for one storage. An operand that has it keeps what it has cached.
            let storage = |matrix: &Matrix| (matrix.format(), matrix.order);
            if self.symbolic.is_some() && storage(given) != storage(planned) {
                *given = planned.with_values_of(given)?;
            }
        }
        let symbolic = self.symbolic.as_ref();
        P::of_matrix(self.semiring.run(&call, symbolic, &mut Target::default())?)
    }
}

impl<L: Container, R: Container, P: Container> fmt::Debug for ProductPlan<L, R, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.call.describe("ProductPlan", formatter))
            .field("is_masked", &self.call.mask.is_some())
            .finish_non_exhaustive()
    }
}

fn ensure_same_pattern(
    operation: &'static str,
    name: &'static str,
    planned: &Matrix,
    given: &Matrix,
) -> Result<()> {
    planned.ctx().ensure_same(given.ctx(), operation)?;
    let ((left, count), (right, given_count)) = (planned.size(), given.size());
    if left != right {
        let expected = "operands of the planned shapes";
        return Err(Error::ShapeMismatch { operation, expected, left, right });
    }
    let reason = if count != given_count {
        format!("it has {given_count} entries, but the plan was made for {count}")
    } else if count as u64 == planned.positions()
        || planned.shares_positions(given)
        || (planned.clone().typed::<bool>()).equals(&given.pattern())?
    {
        return Ok(());
    } else {
        "its entries are at other positions than the plan was made for".to_string()
    };
    Err(Error::InvalidArgument { name, reason })
}
