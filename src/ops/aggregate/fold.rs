//! The one form of every aggregate: lift each entry to a state, merge the states, and finish.

use crate::closure::{Closure, Composer, Port};
use crate::device::{Arguments, Buffer, ClFile, Context, Source, Status, cl_file};
use crate::element::Type;
use crate::primitive::{Slots, Sum, Terms, Values, with_none_as_identity};
use crate::{Element, Op, Result, Value, op};

static TERMS: ClFile = cl_file!("lifted_terms.cl");
static FINISH: ClFile = cl_file!("finish_states.cl");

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
    /// From an optional state to the result, whose type is beside it; else the state is the result.
    finish: Option<(Closure, Type)>,
    pub(super) reads_index: bool,
    /// Whether states must be merged in the order of their indices.
    pub(super) in_order: bool,
}

/// How a term finds its index. `cl/lifted_terms.cl` has the same numbers.
pub(super) enum Indexing {
    /// It is the position that the kernel gives.
    Position,
    /// `majors[k] · steps.0 + indices[k] · steps.1`, for sparse entries.
    Listed {
        majors: Option<Buffer<u32>>,
        steps: (u32, u32),
    },
    /// It counts a dense matrix of this many stored lines across them.
    Transposed { height: u32 },
}

impl Indexing {
    /// The index of a sparse entry within its line.
    pub const MINOR: Self = Self::Listed {
        majors: None,
        steps: (0, 1),
    };
}

impl Fold {
    /// A fold whose `merge` is associative and commutative.
    pub(super) fn new<T: Element, S: Element>(lift: &Op<(T,), S>, merge: &Op<(S, S), S>) -> Self {
        Self {
            reads_index: false,
            ..Self::indexed(&op!(|value, _| lift(value)), merge)
        }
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
        Self {
            in_order: true,
            ..self
        }
    }

    /// Adds a cheaper `merge`, for states that come in the order of their indices.
    pub(super) fn with_shortcut<S: Element>(self, merge: &Op<(S, S), S>) -> Self {
        debug_assert_eq!(S::TYPE, self.state);
        Self {
            shortcut: Some(with_none_as_identity(merge).closure().clone()),
            ..self
        }
    }

    /// Names the identity of `merge`. Its first eight bytes must hold no padding.
    pub(super) fn starting_at<S: Element>(self, empty: S) -> Self {
        debug_assert_eq!(S::TYPE, self.state);
        Self {
            empty: Some(op!(|| empty).closure().clone()),
            ..self
        }
    }

    /// `S` must be the type of the states.
    pub(super) fn finishing<S: Element, R: Element>(self, finish: &Op<(Option<S>,), R>) -> Self {
        debug_assert_eq!(S::TYPE, self.state);
        Self {
            finish: Some((finish.closure().clone(), R::TYPE)),
            ..self
        }
    }

    pub(super) fn sum(&self) -> Sum<'_> {
        Sum::new(self.state, &self.merge)
    }

    /// The merge for terms that come in the order of their positions.
    fn merge_in_order(&self, indexing: &Indexing) -> &Closure {
        match indexing {
            Indexing::Position => self.append(),
            _ => &self.merge,
        }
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
        let append = self.merge_in_order(&indexing);
        (self.terms(slots, indexing), append)
    }

    /// The lifted `slots`.
    pub(super) fn terms(&self, slots: &Slots, indexing: Indexing) -> Terms<'_> {
        let (mode, majors, steps): (u32, _, _) = match indexing {
            Indexing::Listed { majors, steps } if self.reads_index => (1, majors, steps),
            Indexing::Transposed { height } if self.reads_index => (2, None, (1, height)),
            _ => (0, None, (0, 0)),
        };
        let source = Source::new(&TERMS)
            .define("INDEXING", mode)
            .define("HAS_GAPS", slots.present().is_some())
            .closure("lift", &self.lift);
        Terms {
            source: slots.values().declare("Term", source),
            arguments: Arguments::of((slots, majors, steps)),
            are_total: slots.present().is_none(),
        }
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
        let source = Source::new(&FINISH)
            .element("State", self.state)
            .define("STATE_FORM", states.form());
        let program = (source.element("Out", *ty).closure("finish", finish)).build(ctx)?;
        let out = Values::allocate(ctx, *ty, len)?;
        let arguments = (len, states, &out, program.closures(status));
        program.launch_over("finish_states", len, arguments)?;
        Ok(out)
    }
}
