//! Compiles each `op!` site once, and keeps the result for the life of the process.

use super::compose::Names;
use super::emit::Function;
use super::graph::Step;
use super::lower::{Lowered, lower};
use super::site::Tree;
use super::{Outcome, TableLayout, budget};
use crate::element::{Scalar, Type};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::any::TypeId;
use std::sync::{OnceLock, PoisonError, RwLock};

/// The constants and callees of one evaluation of a site.
pub type Variant = SmallVec<[u64; 6]>;
pub type Key = (TypeId, Variant);

/// Something that a closure takes from its surroundings.
#[derive(Clone, Copy)]
pub enum Import {
    Capture(Type),
    /// A value whose scalars start at this index of [`Source::constants`].
    Constant(Type, usize),
    /// An op. From this index on, [`Source::constants`] has the caller's number for each of its tables.
    Callee(&'static Source, usize),
    /// An op that is beyond the limits, as any that calls it is.
    Excessive,
}

/// All that lowering needs.
pub struct Source {
    pub tree: Tree,
    pub imports: Vec<Import>,
    pub constants: Vec<u64>,
    pub tables: Vec<TableLayout>,
    pub parameters: &'static [Type],
    pub result: Type,
    pub names: Names,
}

pub struct Code {
    pub id: usize,
    pub source: Source,
    pub function: Function,
    /// Whether it is beyond the limits, so that `function` is empty and must never run.
    pub is_excessive: bool,
    pub can_fail: bool,
    pub loops: bool,
    pub rounds: bool,
    pub uses_f64: bool,
    /// For each parameter, whether its value can matter.
    pub reads: Vec<bool>,
    pub is_associative: OnceLock<bool>,
    pub counterexample: OnceLock<Option<[u8; 3]>>,
    /// One for each combination of present and absent parameters.
    outcomes: Vec<OnceLock<Outcome>>,
}

impl Code {
    pub fn outcome(&self, present: &[bool]) -> Outcome {
        let flags = present.iter().take(self.source.parameters.len());
        let index = flags.rfold(0, |index, &flag| index << 1 | usize::from(flag));
        *self.outcomes[index].get_or_init(|| Outcome::of(&self.source, index))
    }
}

struct Registry {
    sites: FxHashMap<Key, &'static Code>,
    /// Sites that give the same function share an id, and so share programs.
    ids: FxHashMap<Function, usize>,
}

static REGISTRY: RwLock<Registry> = RwLock::new(Registry {
    sites: FxHashMap::with_hasher(FxBuildHasher),
    ids: FxHashMap::with_hasher(FxBuildHasher),
});

pub fn find(key: &Key) -> Option<&'static Code> {
    let registry = REGISTRY.read().unwrap_or_else(PoisonError::into_inner);
    registry.sites.get(key).copied()
}

pub fn compile(key: Key, source: Source) -> &'static Code {
    let lowered = lower(&source, None).filter(|it| budget::steps(it) <= budget::MOST_STEPS);
    let is_excessive = lowered.is_none();
    let lowered = lowered.unwrap_or_else(Lowered::nothing);
    let function = Function::new(&source, &lowered);
    let steps = lowered.steps();
    let types = source.parameters.iter().chain([&source.result]);
    let uses_f64 = types
        .chain(source.tables.iter().map(|table| &table.element))
        .flat_map(|ty| ty.leaves())
        .chain(lowered.captures.iter().copied())
        .chain(steps.iter().map(|&step| lowered.graph.scalar(step)))
        .any(|scalar| scalar == Scalar::F64);

    let values = lowered.arguments.iter().map(|argument| argument.as_entry().1.nodes());
    let reads = values.map(|nodes| nodes.iter().any(|node| steps.contains(node)));

    let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
    let unused_id = registry.ids.len();
    let code = Code {
        id: *registry.ids.entry(function.clone()).or_insert(unused_id),
        function,
        is_excessive,
        can_fail: is_excessive || lowered.fault.is_some(),
        loops: (steps.iter()).any(|&step| matches!(lowered.graph.step(step), Step::Final(..))),
        rounds: steps.iter().any(|&step| lowered.graph.rounds(step)),
        uses_f64,
        reads: match is_excessive {
            true => vec![true; source.parameters.len()],
            false => reads.collect(),
        },
        is_associative: OnceLock::new(),
        counterexample: OnceLock::new(),
        outcomes: vec![OnceLock::new(); 1 << source.parameters.len()],
        source,
    };
    let entry = registry.sites.entry(key);
    entry.or_insert_with(|| Box::leak(Box::new(code)))
}
