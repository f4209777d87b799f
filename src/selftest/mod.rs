//! A catalogue of every public operation, each with a known answer. `sparsecl selftest` runs it,
//! and so does the test suite. It calls the library as a user would, through the public API alone.
//!
//! Each program takes a driver long to compile, so checks share their types and closures.

mod checks;
pub mod inputs;
pub mod model;
pub mod report;
pub mod trial;

use sparsecl::{Context, Result};

use inputs::{Inputs, Setup};
use trial::Trial;

/// One operation on one kind of operand.
#[derive(Clone, Copy)]
pub struct Check {
    /// Words, of which `f64` marks a check that needs it.
    pub name: &'static str,
    prepare: fn(&Setup) -> Result<Trial>,
}

pub const fn check(name: &'static str, prepare: fn(&Setup) -> Result<Trial>) -> Check {
    Check { name, prepare }
}

pub fn catalogue() -> Vec<Check> {
    checks::GROUPS.concat()
}

impl Check {
    /// Whether the name has this word, or these in a row.
    pub fn has(&self, words: &str) -> bool {
        format!(" {} ", self.name).contains(&format!(" {words} "))
    }

    pub fn applies_to(&self, ctx: &Context) -> bool {
        ctx.device().has_f64 || !self.has("f64")
    }

    /// Uploads the operands, and works out the answer on the host.
    pub fn prepare(&self, ctx: &Context, inputs: &Inputs) -> Result<Trial> {
        let setup = Setup::new(ctx, inputs);
        let mut trial = (self.prepare)(&setup)?;
        trial.operands = setup.into_operands();
        Ok(trial)
    }

    pub fn run(&self, ctx: &Context, inputs: &Inputs) -> trial::Verdict {
        let trial = self.prepare(ctx, inputs)?;
        trial.run()?;
        trial.verify_operands()
    }
}
