//! A closure as a graph of scalar steps, simplified as it is built.
//!
//! Equal steps are one node. Every step is defined for all inputs and has no effect, so a branch
//! is a select between both of its sides, and a step that nothing needs is never printed.

mod fold;
mod logic;

use super::budget::Budget;
use crate::element::Scalar;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeSet;

/// A step. Its operands are always lesser nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(usize);

impl Node {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(truth: bool) -> Self {
        Self(truth.into())
    }
}

/// A loop. It is greater than the loops around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Zero-extended bits.
    Constant(u64),
    /// A C expression for part of a parameter.
    Input(String),
    Apply(Primitive, SmallVec<[Node; 3]>),
    /// `array[slot]member` if `guard` holds, and otherwise zero. No kernel writes such an array.
    Load {
        array: String,
        member: String,
        guard: Node,
        slot: Node,
    },
    /// A loop's variable, as an iteration begins.
    Variable(Loop, usize),
    /// A loop's variable, after the loop.
    Final(Loop, usize),
}

/// Integer arithmetic wraps. Callers keep divisors safe, and shift counts below the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Negate,
    Less,
    LessOrEqual,
    Equal,
    Select,
    /// To the node's type. From a float to an integer it saturates, and leaves NaN open.
    Convert,
    Reinterpret,
    /// A condition, hidden from the simplifier.
    Opaque,
    /// A function of OpenCL C, or of the files that every program starts with.
    Exact(&'static str),
    Rounded(&'static str),
}

/// A value that a loop carries from one iteration to the next.
#[derive(Clone, Copy)]
pub struct Variable {
    pub current: Node,
    pub initial: Node,
    pub next: Node,
}

struct Entry {
    step: Step,
    scalar: Scalar,
    /// The innermost loop in which the value varies.
    home: Option<Loop>,
}

#[derive(Default)]
pub struct Graph {
    /// What is left for the lowering that builds it.
    pub budget: Budget,
    entries: Vec<Entry>,
    known: FxHashMap<(Step, Scalar), Node>,
    decisions: FxHashMap<[Node; 3], Node>,
    /// The variables of each loop, which runs while the first is true.
    loops: Vec<Vec<Variable>>,
    open_loops: Vec<Loop>,
}

impl Graph {
    pub fn new(budget: Budget) -> Self {
        let mut graph = Self { budget, ..Self::default() };
        graph.constant(Scalar::Bool, 0);
        graph.constant(Scalar::Bool, 1);
        graph
    }

    pub fn step(&self, node: Node) -> &Step {
        &self.entries[node.0].step
    }

    pub fn scalar(&self, node: Node) -> Scalar {
        self.entries[node.0].scalar
    }

    pub fn home(&self, node: Node) -> Option<Loop> {
        self.entries[node.0].home
    }

    fn insert(&mut self, step: Step, scalar: Scalar, home: Option<Loop>) -> Node {
        let entry = self.known.entry((step.clone(), scalar));
        *entry.or_insert_with(|| {
            self.entries.push(Entry { step, scalar, home });
            Node(self.entries.len() - 1)
        })
    }

    /// The step as given, not simplified.
    fn verbatim(&mut self, primitive: Primitive, scalar: Scalar, operands: &[Node]) -> Node {
        let home = operands.iter().filter_map(|&node| self.home(node)).max();
        self.insert(Step::Apply(primitive, operands.into()), scalar, home)
    }

    /// The operands of `node`, if it applies `wanted`.
    fn operands<const N: usize>(&self, node: Node, wanted: Primitive) -> Option<[Node; N]> {
        match self.step(node) {
            Step::Apply(primitive, operands) if *primitive == wanted => {
                operands[..].try_into().ok()
            }
            _ => None,
        }
    }

    pub fn input(&mut self, scalar: Scalar, name: String) -> Node {
        self.insert(Step::Input(name), scalar, None)
    }

    pub fn load(
        &mut self,
        scalar: Scalar,
        array: String,
        member: String,
        guard: Node,
        slot: Node,
    ) -> Node {
        if guard == Node::FALSE {
            return self.constant(scalar, 0);
        }
        let home = self.home(guard).max(self.home(slot));
        self.insert(Step::Load { array, member, guard, slot }, scalar, home)
    }

    pub fn constant(&mut self, scalar: Scalar, bits: u64) -> Node {
        let bits = bits & u64::MAX >> (64 - scalar.bits());
        self.insert(Step::Constant(bits), scalar, None)
    }

    /// Starts a loop that runs at least once if `enter` holds, and otherwise not at all.
    pub fn open_loop(&mut self, enter: Node) -> Loop {
        let id = Loop(self.loops.len());
        self.loops.push(Vec::new());
        self.open_loops.push(id);
        self.variable(id, enter);
        id
    }

    /// Adds a variable, which keeps its value until [`advance`](Self::advance) says otherwise.
    pub fn variable(&mut self, id: Loop, initial: Node) -> Node {
        let step = Step::Variable(id, self.loops[id.0].len());
        let current = self.insert(step, self.scalar(initial), Some(id));
        self.loops[id.0].push(Variable { current, initial, next: current });
        current
    }

    /// Sets a variable's value for the next iteration.
    pub fn advance(&mut self, variable: Node, next: Node) {
        if let Step::Variable(id, index) = *self.step(variable) {
            self.loops[id.0][index].next = next;
        }
    }

    /// Ends the innermost loop, which goes on while `repeat` holds at the end of an iteration.
    pub fn close_loop(&mut self, repeat: Node) {
        if let Some(id) = self.open_loops.pop() {
            self.loops[id.0][0].next = repeat;
        }
    }

    /// What `node` is once the loop has ended: the last value of a variable, or else itself.
    pub fn after_loop(&mut self, id: Loop, node: Node) -> Node {
        match *self.step(node) {
            Step::Variable(owner, index) if owner == id => {
                let home = self.open_loops.last().copied();
                self.insert(Step::Final(id, index), self.scalar(node), home)
            }
            _ => node,
        }
    }

    pub fn variables(&self, id: Loop) -> &[Variable] {
        &self.loops[id.0]
    }

    /// The nodes on which `roots` depend, themselves included.
    pub fn needed_by(&self, mut roots: Vec<Node>) -> BTreeSet<Node> {
        let mut needed = BTreeSet::new();
        while let Some(node) = roots.pop() {
            if !needed.insert(node) {
                continue;
            }
            match *self.step(node) {
                Step::Constant(_) | Step::Input(_) => {}
                Step::Apply(_, ref operands) => roots.extend(operands),
                Step::Load { guard, slot, .. } => roots.extend([guard, slot]),
                Step::Variable(id, index) | Step::Final(id, index) => {
                    let Variable { current, initial, next } = self.variables(id)[index];
                    roots.extend([current, initial, next, self.variables(id)[0].current]);
                }
            }
        }
        needed
    }

    /// Whether the step is float arithmetic that may be inexact.
    pub fn rounds(&self, node: Node) -> bool {
        use Primitive::*;
        let scalar = self.scalar(node);
        scalar.is_float()
            && match self.step(node) {
                Step::Apply(Add | Sub | Mul | Div | Rounded(_), _) => true,
                Step::Apply(Convert, from) => self.scalar(from[0]).size() >= scalar.size(),
                _ => false,
            }
    }
}
