//! A view with its subsets and transposes pushed down to its leaves: what is left is a list of
//! steps that give one element, where each leaf is read at indices of its own.
//!
//! Parts are shared by what they were made from, never by their values, so that the list, and
//! hence the program, is the same for all sizes and bounds.

use std::iter::successors;
use std::ptr;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::indices::{List, Pick};
use super::node::{Kind, Node, too_long};
use crate::closure::Closure;
use crate::element::Type;
use crate::ops::are_below;
use crate::primitive::Cells;
use crate::storage::{Matrix, Order};
use crate::{Context, Result};

/// A shared part that is read through different subsets is repeated, so few nodes can give many.
const MOST_PARTS: usize = 4096;

pub(super) type IndexId = usize;
pub(super) type BaseId = usize;
pub(super) type StepId = usize;
/// A row and a column.
pub(super) type Position = (IndexId, IndexId);

// These three are the first indices, and the first bases too.
pub(super) const ROW: usize = 0;
pub(super) const COLUMN: usize = 1;
pub(super) const ZERO: usize = 2;

/// `start + step · base`. Any run of ranges folds into one of these.
#[derive(Clone, Copy)]
pub(super) struct Index {
    pub base: BaseId,
    pub start: i128,
    pub step: i128,
    /// Whether no range has gone into it.
    pub is_plain: bool,
}

/// What only the device can compute.
pub(super) enum Base {
    /// The result's row or column.
    Axis(Order),
    Zero,
    Listed(List, IndexId),
    /// The row or the column of a linear index into a shape. The column follows the row.
    Split {
        axis: Order,
        linear: IndexId,
        shape: (u32, u32),
    },
}

pub(super) enum Step {
    Read(Matrix, Position),
    Sequence(Closure, IndexId),
    Call {
        f: Closure,
        /// Equal for calls that came from one node, and so have the same captures.
        origin: usize,
        operands: SmallVec<[StepId; 2]>,
    },
    /// Nothing needs it any more.
    Released,
}

pub(super) struct Formula {
    pub ctx: Context,
    pub shape: (u32, u32),
    pub bases: Vec<Base>,
    pub indices: Vec<Index>,
    /// Operands come before what uses them, and the result is the last.
    pub steps: Vec<Step>,
    types: Vec<Type>,
}

impl Formula {
    pub fn of(root: &Node) -> Result<Self> {
        let formula = Self {
            ctx: root.ctx.clone(),
            shape: root.shape,
            bases: vec![Base::Axis(Order::Rows), Base::Axis(Order::Columns), Base::Zero],
            indices: [ROW, COLUMN, ZERO].map(Index::of).into(),
            steps: Vec::new(),
            types: Vec::new(),
        };
        let mut walk =
            Flattening { formula, picked: FxHashMap::default(), steps: FxHashMap::default() };
        walk.step(root, (ROW, COLUMN))?;
        Ok(walk.formula)
    }

    pub fn root(&self) -> StepId {
        self.steps.len() - 1
    }

    /// `root` and the steps that it depends on, in order.
    pub fn needed_by(&self, root: StepId) -> Vec<StepId> {
        let mut is_needed = vec![false; root + 1];
        is_needed[root] = true;
        for step in (0..=root).rev() {
            if let (true, Step::Call { operands, .. }) = (is_needed[step], &self.steps[step]) {
                operands.iter().for_each(|&operand| is_needed[operand] = true);
            }
        }
        (0..=root).filter(|&step| is_needed[step]).collect()
    }

    /// A base, then the one that it is computed from, and so on.
    pub fn chain(&self, base: BaseId) -> impl Iterator<Item = BaseId> {
        successors(Some(base), |&base| match self.bases[base] {
            Base::Axis(_) | Base::Zero => None,
            Base::Listed(_, of) | Base::Split { linear: of, .. } => Some(self.indices[of].base),
        })
    }

    /// The axis of the result along which an index varies. None varies along both.
    pub fn axis(&self, index: IndexId) -> Option<Order> {
        let mut chain = self.chain(self.indices[index].base);
        chain.find_map(|base| match self.bases[base] {
            Base::Axis(axis) => Some(axis),
            _ => None,
        })
    }

    /// Those of a leaf's minor and major index.
    pub fn axes(&self, step: &Step) -> [Option<Order>; 2] {
        (step.strides()).map_or([None; 2], |strides| strides.map(|(index, _)| self.axis(index)))
    }

    pub fn type_of(&self, step: StepId) -> Type {
        self.types[step]
    }

    /// The lists of indices that came from the device.
    pub fn unchecked_lists(&self) -> impl Iterator<Item = &List> {
        self.bases.iter().filter_map(|base| match base {
            Base::Listed(list, _) if list.unchecked.is_some() => Some(list),
            _ => None,
        })
    }

    pub fn ensure_in_range(&self) -> Result<()> {
        self.unchecked_lists().try_for_each(List::ensure_in_range)
    }

    /// Checks the lists now, so that no later kernel has to.
    pub fn check_lists(&mut self) -> Result<()> {
        let bounded = |list: &List| {
            let bound = u32::try_from(list.bound.extent()).ok()?;
            (list.len > 0).then(|| (Cells::full(list.len, list.values.clone()), bound))
        };
        let lists: Vec<_> = self.unchecked_lists().filter_map(bounded).collect();
        if !are_below(&self.ctx, &lists)? {
            self.ensure_in_range()?;
        }
        for base in &mut self.bases {
            if let Base::Listed(list, _) = base {
                list.unchecked = None;
            }
        }
        Ok(())
    }

    fn add_index(&mut self, index: Index) -> IndexId {
        self.indices.push(index);
        self.indices.len() - 1
    }

    fn add_base(&mut self, base: Base) -> IndexId {
        self.bases.push(base);
        self.add_index(Index::of(self.bases.len() - 1))
    }

    fn pick(&mut self, pick: &Pick, of: IndexId) -> IndexId {
        let inner = self.indices[of];
        match *pick {
            Pick::Stepped { start, step } => self.add_index(Index {
                base: inner.base,
                start: start.wrapping_add(step.wrapping_mul(inner.start)),
                step: step.wrapping_mul(inner.step),
                is_plain: false,
            }),
            Pick::Listed(ref list) => self.add_base(Base::Listed(list.clone(), of)),
        }
    }
}

impl Index {
    fn of(base: BaseId) -> Self {
        Self { base, start: 0, step: 1, is_plain: true }
    }
}

impl Step {
    pub fn is_sparse(&self) -> bool {
        matches!(self, Self::Read(matrix, _) if !matrix.is_dense())
    }

    /// The indices of a leaf, the one that steps through memory fastest first, with their strides.
    pub fn strides(&self) -> Option<[(IndexId, u32); 2]> {
        match *self {
            Self::Read(ref matrix, at) => {
                let (major, minor) = matrix.order.arrange(at);
                Some([(minor, 1), (major, matrix.store.width)])
            }
            Self::Sequence(_, index) => Some([(index, 1), (ZERO, 0)]),
            _ => None,
        }
    }
}

struct Flattening {
    formula: Formula,
    /// What each subset has made of each index.
    picked: FxHashMap<(*const (), IndexId), Position>,
    steps: FxHashMap<(*const (), Position), StepId>,
}

impl Flattening {
    /// The step that gives the element of `node` at a position.
    fn step(&mut self, node: &Node, at: Position) -> Result<StepId> {
        let (node, at) = self.through_subsets(node, at);
        let key = match &node.kind {
            Kind::Matrix(matrix) => (Arc::as_ptr(&matrix.store).cast(), matrix.order.arrange(at)),
            Kind::Vector(_) | Kind::Sequence(_) => (ptr::from_ref(node).cast(), (at.0, ZERO)),
            _ => (ptr::from_ref(node).cast(), at),
        };
        if let Some(&step) = self.steps.get(&key) {
            return Ok(step);
        }
        if self.formula.steps.len().max(self.formula.indices.len()) > MOST_PARTS {
            return Err(too_long(format!("has more than {MOST_PARTS} steps")));
        }
        let mut operands = SmallVec::new();
        if let Kind::Mapped(_, nodes) = &node.kind {
            for operand in nodes {
                let keep = |index, is_whole| if is_whole { index } else { ZERO };
                let row = keep(at.0, operand.shape.0 == node.shape.0);
                let column = keep(at.1, operand.shape.1 == node.shape.1);
                operands.push(self.step(operand, (row, column))?);
            }
        }
        self.add_step(node, at, operands);
        self.steps.insert(key, self.formula.root());
        Ok(self.formula.root())
    }

    fn add_step(&mut self, node: &Node, at: Position, operands: SmallVec<[StepId; 2]>) {
        self.formula.steps.push(match &node.kind {
            Kind::Matrix(matrix) => Step::Read(matrix.clone(), at),
            Kind::Vector(column) => Step::Read(column.clone(), (at.0, ZERO)),
            Kind::Sequence(f) => Step::Sequence(f.clone(), at.0),
            Kind::Mapped(f, _) => {
                Step::Call { f: f.clone(), origin: ptr::from_ref(node).addr(), operands }
            }
            Kind::Transposed(_) | Kind::Picked(..) | Kind::Flattened(..) => return,
        });
        self.formula.types.push(node.ty);
    }

    /// The first node down from this one that is a leaf or a map, and the position within it.
    fn through_subsets<'a>(
        &mut self,
        mut node: &'a Node,
        mut at: Position,
    ) -> (&'a Node, Position) {
        loop {
            let (formula, own) = (&mut self.formula, ptr::from_ref(node).cast());
            (node, at) = match &node.kind {
                Kind::Transposed(of) => (&**of, (at.1, at.0)),
                Kind::Picked(of, axis, pick) => {
                    let (index, other) = axis.arrange(at);
                    let known = self.picked.entry((own, index));
                    let picked = known.or_insert_with(|| (formula.pick(pick, index), ZERO));
                    (&**of, axis.arrange((picked.0, other)))
                }
                Kind::Flattened(of, pick) => {
                    let split = self.picked.entry((own, at.0)).or_insert_with(|| {
                        let linear = pick.as_ref().map_or(at.0, |pick| formula.pick(pick, at.0));
                        let shape = of.shape;
                        let mut part = |axis| formula.add_base(Base::Split { axis, linear, shape });
                        (part(Order::Rows), part(Order::Columns))
                    });
                    (&**of, *split)
                }
                _ => return (node, at),
            };
        }
    }
}
