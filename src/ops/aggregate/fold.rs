//! The one form of every aggregate: lift each entry to a state, merge the states, and finish.

use crate::cl::aggregate::lifted_terms::{self, IndexSource};
use crate::closure::{Closure, Composer, Port};
use crate::device::{Buffer, Context, Status};
use crate::element::Type;
use crate::ops::{Given, map_cells};
use crate::primitive::{Cells, Slots, Sum, Terms, Values, with_none_as_identity};
use crate::{Element, Op, Result, Value, op};

/// An aggregate with its types held as data. It cannot be named outside the crate.
pub struct Fold {
    /// From a value and its index to a state.
    pub(super) lift: Closure,
    /// Associative, over optional states.
    merge: Closure,
    /// The same for states that are known to come in the order of their indices.
    shortcut: Option<Closure>,
    state: Type,
    /// Gives the identity of `merge`, where that is more than the closure shows by itself.
    pub(super) empty: Option<Closure>,
    /// From an optional state to `Some` result, whose type is beside it; else the state is that.
    pub(super) finish: Option<(Closure, Type)>,
    pub(super) reads_index: bool,
    /// Whether states must be merged in the order of their indices.
    pub(super) in_order: bool,
}

/// How a term finds its index.
pub(super) enum Indexing {
    /// It is the position that the kernel gives.
    Position,
    /// `majors[k] · steps.0 + indices[k] · steps.1`, for sparse entries.
    Listed { majors: Option<Buffer<u32>>, steps: (u32, u32) },
    /// It counts a dense matrix of this many stored lines across them.
    Transposed { height: u32 },
}

impl Indexing {
    /// The index of a sparse entry within its line.
    pub const MINOR: Self = Self::Listed { majors: None, steps: (0, 1) };
}

impl Fold {
    /// A fold whose `merge` is associative and commutative.
    pub(super) fn new<T: Element, S: Element>(lift: &Op<(T,), S>, merge: &Op<(S, S), S>) -> Self {
        Self { reads_index: false, ..Self::indexed(&op!(|value, _| lift(value)), merge) }
    }

    /// The same, where a state depends on the entry's index too.
    pub(super) fn indexed<T: Element, S: Element>(
        lift: &Op<(T, u64), S>,
        merge: &Op<(S, S), S>,
    ) -> Self {
        Self {
            lift: lift.closure().clone(),
            merge: with_none_as_identity(merge).closure().clone(),
            shortcut: None,
            state: S::TYPE,
            empty: None,
            finish: None,
            reads_index: true,
            in_order: false,
        }
    }

    /// For a `merge` that is not commutative.
    pub(super) fn ordered(self) -> Self {
        Self { in_order: true, ..self }
    }

    /// Adds a cheaper `merge`, for states that come in the order of their indices.
    pub(super) fn with_shortcut<S: Element>(self, merge: &Op<(S, S), S>) -> Self {
        debug_assert_eq!(S::TYPE, self.state);
        Self { shortcut: Some(with_none_as_identity(merge).closure().clone()), ..self }
    }

    /// Names the identity of `merge`. Its first eight bytes must hold no padding.
    pub(super) fn starting_at<S: Element>(self, empty: S) -> Self {
        debug_assert_eq!(S::TYPE, self.state);
        Self { empty: Some(op!(|| empty).closure().clone()), ..self }
    }

    /// `S` must be the type of the states.
    pub(super) fn finishing<S: Element, R: Element>(self, finish: &Op<(Option<S>,), R>) -> Self {
        debug_assert_eq!(S::TYPE, self.state);
        let finish = op!(|state, _: Option<bool>| Some(finish(state)));
        Self { finish: Some((finish.closure().clone(), R::TYPE)), ..self }
    }

    pub(super) fn sum(&self) -> Sum<'_> {
        Sum::new(self.state, &self.merge)
    }

    /// The merge for terms that come in the order of their indices.
    pub(super) fn append(&self) -> &Closure {
        self.shortcut.as_ref().unwrap_or(&self.merge)
    }

    /// The same fold, over entries that are its states already.
    pub(super) fn of_states(&self) -> Self {
        let (state, index) = (Port::Plain(self.state), Port::Plain(u64::TYPE));
        let (composer, [unchanged, _]) = Composer::new([("state", state), ("index", index)]);
        Self {
            lift: composer.finish(unchanged, state),
            merge: self.merge.clone(),
            shortcut: None,
            empty: None,
            finish: self.finish.clone(),
            reads_index: false,
            ..*self
        }
    }

    pub(super) fn finish_can_fail(&self) -> bool {
        self.finish.as_ref().is_some_and(|(f, _)| f.can_fail())
    }

    /// The lifted `slots`, and the merge for them in the order of their positions.
    pub(super) fn grid_terms(&self, slots: &Slots, indexing: Indexing) -> (Terms<'_>, &Closure) {
        let append = match indexing {
            Indexing::Position => self.append(),
            _ => &self.merge,
        };
        (self.terms(slots, indexing), append)
    }

    /// The lifted `slots`.
    pub(super) fn terms(&self, slots: &Slots, indexing: Indexing) -> Terms<'_> {
        let (index_source, majors, (major_step, minor_step)) = match &indexing {
            Indexing::Listed { majors, steps } if self.reads_index => {
                (IndexSource::Listed, majors.as_ref(), *steps)
            }
            Indexing::Transposed { height } if self.reads_index => {
                (IndexSource::Transposed, None, (1, *height))
            }
            _ => (IndexSource::Position, None, (0, 0)),
        };
        let (term, has_gaps) = (slots.stored_type(), slots.present().is_some());
        let unit = lifted_terms::Unit { index_source, term, has_gaps, lift: &self.lift };
        let terms = lifted_terms::Terms { slots, majors, major_step, minor_step };
        Terms::new(unit.recipe(), terms, !has_gaps)
    }

    /// A result at each of the `len` positions of `states`, absent ones included.
    pub(super) fn finish(
        &self,
        ctx: &Context,
        states: &Slots,
        len: u32,
        status: &Status,
    ) -> Result<Values> {
        let Some((finish, ty)) = &self.finish else {
            return Ok(states.to_cells(ctx, len)?.values);
        };
        let out = Cells::full(len, Values::allocate(ctx, *ty, len)?);
        map_cells(finish, Given::Operands(states, &Slots::NONE), &out, status)?;
        Ok(out.values)
    }
}
