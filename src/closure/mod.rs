//! Closures: from the tree that `op!` records to OpenCL C.
//!
//! [`lower`] runs a [`tree`] symbolically, which gives a branch-free [`graph`] of scalar steps,
//! and [`emit`] prints that graph. Presence analysis ([`outcome`]) is the same lowering with
//! constant flags. All of it happens once for each `op!` site ([`code`]).

mod associative;
mod budget;
mod code;
mod compose;
mod counterexample;
mod emit;
mod fault;
mod graph;
mod link;
mod lower;
mod op;
mod outcome;
mod pin;
pub mod site;
mod table;
#[cfg(test)]
mod tests;
pub mod tree;

pub(crate) use compose::{Composer, Handle, Inlined, Port};
pub use fault::ClosureFault;
pub use op::{Op, Parameters};
pub(crate) use outcome::{Outcome, Presence};
pub(crate) use table::{Table, TableLayout};

use crate::element::Scalar;
use code::Code;
use smallvec::SmallVec;

type Captures = SmallVec<[(Scalar, u64); 4]>;
type Tables = SmallVec<[Table; 2]>;

/// An [`Op`] without its Rust types: shared code, and this instance's captured values.
#[derive(Clone)]
pub(crate) struct Closure {
    code: &'static Code,
    captures: Captures,
    tables: Tables,
}

impl Closure {
    /// Equal for two closures only if their code is, whatever values they captured.
    pub fn id(&self) -> usize {
        self.code.id
    }

    /// Fails if the closure is too deep or too large to have been given any code.
    pub fn ensure_within_limits(&self) -> crate::Result<()> {
        match self.code.is_excessive {
            true => Err(budget::excess()),
            false => Ok(()),
        }
    }

    /// The kernel arguments, as zero-extended bits.
    pub fn captures(&self) -> &[(Scalar, u64)] {
        &self.captures
    }

    /// The tables that it reads, each once. Their arguments follow the captures.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// The C type of each capture and part of a table, and the identifier by which the macro
    /// `name` of [`emit`](Self::emit) refers to it.
    pub fn parameters(&self, name: &str) -> impl Iterator<Item = (&'static str, String)> {
        let implicit = self.code.function.implicit.iter();
        implicit.map(move |(ty, own)| (ty.as_str(), format!("{name}_{own}")))
    }

    /// Appends a C function, the types that it needs, and a macro `name` that calls it.
    ///
    /// An `Option` parameter is two arguments, a flag and a value; beside a false flag the value
    /// may be anything. An `Option` result is a returned flag, and a value that is always written
    /// through a last pointer argument. Wherever the macro is used, a struct `closures` must be in
    /// scope, with its [`parameters`](Self::parameters) and `global uint *fault`.
    pub fn emit(&self, name: &str, source: &mut String) {
        let function = format!("{name}_closure");
        self.code.function.define(&function, source);
        let captures = self.parameters(name).map(|(_, name)| name);
        *source += &self.code.function.forward(name, &function, captures);
    }

    /// The C function, named `closure`, as a program of its own.
    pub fn to_opencl(&self) -> String {
        if let Err(error) = self.ensure_within_limits() {
            return format!("#error {error}\n");
        }
        let mut source = String::from("#pragma OPENCL FP_CONTRACT OFF\n");
        if self.uses_f64() {
            source += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
        }
        self.code.function.define("closure", &mut source);
        source
    }

    /// Whether the C code mentions `double`.
    pub fn uses_f64(&self) -> bool {
        self.code.uses_f64
    }

    /// Whether some arguments might raise a [`ClosureFault`].
    pub fn can_fail(&self) -> bool {
        self.code.can_fail
    }

    /// Whether the C code holds a loop.
    pub fn loops(&self) -> bool {
        self.code.loops
    }

    /// Whether it can neither fail nor loop, so that a kernel may call it on any values at all.
    pub fn is_harmless(&self) -> bool {
        !self.code.can_fail && !self.code.loops
    }

    /// Whether the value of a parameter can matter, rather than at most its presence.
    pub fn reads(&self, parameter: usize) -> bool {
        self.code.reads[parameter]
    }

    /// Whether any step rounds, so that the grouping of a sum shows in its bits.
    pub fn rounds(&self) -> bool {
        self.code.rounds
    }

    /// Whether, on two present values, it is known to be associative but for rounding.
    pub fn is_associative(&self) -> bool {
        let prove = || associative::is_associative(&self.code.source);
        *self.code.is_associative.get_or_init(prove)
    }

    /// Fails if, on two present values, it is known not to be associative.
    pub fn ensure_may_regroup(&self, name: &'static str) -> crate::Result<()> {
        let search = || counterexample::find(&self.code.source);
        let Some([a, b, c]) = self.code.counterexample.get_or_init(search) else {
            return Ok(());
        };
        let reason = format!(
            "it runs in parallel, so it must be associative, but f(f({a}, {b}), {c}) is not \
             f({a}, f({b}, {c})); `map` the entries first, and then combine them"
        );
        Err(crate::Error::InvalidArgument { name, reason })
    }

    /// What the closure does when each `Option` parameter is present or absent as given,
    /// with its value unknown. The flags of other parameters are ignored.
    pub fn outcome(&self, present: &[bool]) -> Outcome {
        self.code.outcome(present)
    }
}
