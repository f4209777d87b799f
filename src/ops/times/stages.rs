//! What is done to a product's entries before they are stored. No stage looks beyond one row.

use std::marker::PhantomData;

use super::Times;
use crate::closure::{Closure, Composer, Port};
use crate::element::Type;
use crate::ops::aggregate::Best;
use crate::storage::{Matrix, Order};
use crate::{ClMatrix, ClVector, Container, Element, Number, Op, Result, SortOrder, Value, op};

impl<'a, L: Container, R: Container, T: Element> Times<'a, L, R, ClMatrix<T>> {
    /// Passes each finished entry through `f(row, column, value)` before it is stored. `None` drops
    /// it, and memory follows the entries that are kept.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (3, 1), &[1, 2, 3])?;
    /// let above = op!(|i, j, v: i32| (i < j && v > 2).then_some(v as f32));
    /// let pairs = a.times(&a.t(), &Semiring::plus_times()).map_indexed(&above).eval()?;
    /// assert_eq!(pairs.to_triplets()?, [(0, 2, 3.0), (1, 2, 6.0)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map_indexed<U: Element>(
        self,
        f: &Op<(u32, u32, T), Option<U>>,
    ) -> Times<'a, L, R, ClMatrix<U>> {
        self.then(Stage::map(f))
    }
}

impl<'a, L: Container, R: Container, T: Element> Times<'a, L, R, ClVector<T>> {
    /// Passes each finished entry through `f(index, value)`. `None` drops it.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (3, 1), &[1, 2, 3])?;
    /// let (x, odd) = (ClVector::from_dense(&ctx, &[5])?, op!(|_, v: i32| (v % 2 == 1).then_some(v)));
    /// let y = a.times(&x, &Semiring::plus_times()).map_indexed(&odd).eval()?;
    /// assert_eq!(y.to_pairs()?, [(0, 5), (2, 15)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map_indexed<U: Element>(
        self,
        f: &Op<(u32, T), Option<U>>,
    ) -> Times<'a, L, R, ClVector<U>> {
        self.then(Stage::map(&op!(|i, _, value| f(i, value))))
    }
}

impl<'a, L: Container, R: Container, P: Container> Times<'a, L, R, P> {
    /// Keeps the `k` greatest entries of each row, or of a vector. Ties go to the lowest index, and
    /// NaN ranks last. Memory follows the entries that are kept.
    ///
    /// Stages run in the order in which they are given, after the mask.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (3, 1), &[1, 2, 3])?;
    /// let (times, others) = (Semiring::plus_times(), op!(|i, j, v: i32| (i != j).then_some(v)));
    /// let best = a.times(&a.t(), &times).map_indexed(&others).top_k(1).eval()?;
    /// assert_eq!(best.to_triplets()?, [(0, 2, 3), (1, 2, 6), (2, 1, 6)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn top_k(self, k: usize) -> Self
    where
        P::Element: Number,
    {
        self.then(Stage::Best(Best::new::<P::Element>(k, SortOrder::Descending)))
    }

    fn then<Q: Container>(self, stage: Stage) -> Times<'a, L, R, Q> {
        let Self { mut call, semiring, mask, .. } = self;
        call.stages.push(stage);
        Times { call, semiring, mask, containers: PhantomData }
    }
}

#[derive(Clone)]
pub(crate) enum Stage {
    /// From a row, a column and an optional value to an optional one of this type.
    Map(Closure, Type),
    Best(Best),
}

impl Stage {
    pub fn map<T: Element, U: Element>(f: &Op<(u32, u32, T), Option<U>>) -> Self {
        let lifted = op!(|i, j, value: Option<T>| f(i, j, value?));
        Self::Map(lifted.closure().clone(), U::TYPE)
    }
}

/// The maps that some stages begin with, as one closure, and the stages after them.
pub(crate) struct Finish<'a> {
    /// From a row, a column and a value to an optional `ty`.
    pub f: Closure,
    pub ty: Type,
    pub rest: &'a [Stage],
}

impl<'a> Finish<'a> {
    /// For values of type `ty`. The maps see row `i` as `renumber(i)`.
    pub fn of(mut rest: &'a [Stage], mut ty: Type, renumber: Option<&Closure>) -> Self {
        let index = Port::Plain(u32::TYPE);
        let (mut composer, [mut row, column, value]) =
            Composer::new([("row", index), ("column", index), ("value", Port::Plain(ty))]);
        if let Some(renumber) = renumber {
            let renumber = composer.inline("rows", renumber);
            row = composer.call(renumber, &[row]);
        }
        let mut value = composer.option(Some(value));
        while let [Stage::Map(f, out), later @ ..] = rest {
            let f = composer.inline("stage", f);
            (value, ty, rest) = (composer.call(f, &[row, column, value]), *out, later);
        }
        Self { f: composer.finish(value, Port::Optional(ty)), ty, rest }
    }
}

/// Runs the stages on a stored matrix, whose `lines` are ranked.
pub(crate) fn apply(
    mut stages: &[Stage],
    mut matrix: Matrix,
    lines: Order,
    renumber: Option<&Closure>,
) -> Result<Matrix> {
    loop {
        (matrix, stages) = match stages {
            [] => return Ok(matrix),
            [Stage::Best(best), rest @ ..] => (best.of(&matrix, Some(lines))?, rest),
            _ => {
                let Finish { f, ty, rest } = Finish::of(stages, matrix.element(), renumber);
                (matrix.map_indexed(&f, ty)?, rest)
            }
        };
    }
}
