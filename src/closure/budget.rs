//! Bounds on lowering, and on what a compiler is given. Ops can be composed in a loop, so their
//! depth and size have no other.

use std::thread;

use super::graph::{Primitive, Step};
use super::lower::Lowered;
use crate::Error;

const MOST_LEVELS: u32 = 2048;
const MOST_PARTS: u32 = 250_000;
pub const MOST_STEPS: usize = 16_384;
/// Lowering recurses, and a level takes some kilobytes in a debug build. This many fit any stack.
const SHALLOW_LEVELS: u32 = 40;
const STACK_FOR_MOST_LEVELS: usize = 64 << 20;

/// What one lowering may still use.
#[derive(Default)]
pub struct Budget {
    levels: u32,
    parts: u32,
}

impl Budget {
    /// Goes one level down, into one more part. Once that has failed, it always does.
    pub fn enter(&mut self) -> Option<()> {
        if self.levels == 0 || self.parts == 0 {
            return self.exhaust();
        }
        self.levels -= 1;
        self.parts -= 1;
        Some(())
    }

    pub fn leave(&mut self) {
        self.levels += 1;
    }

    pub fn exhaust<T>(&mut self) -> Option<T> {
        self.parts = 0;
        None
    }

    pub fn is_exhausted(&self) -> bool {
        self.parts == 0
    }
}

/// Gives `attempt` a shallow budget, and if it fails the whole one, on a stack that has the room.
pub fn within_limits<T: Send>(attempt: impl Fn(Budget) -> Option<T> + Sync) -> Option<T> {
    let parts = MOST_PARTS;
    let attempt = |levels| attempt(Budget { levels, parts });
    attempt(SHALLOW_LEVELS).or_else(|| {
        thread::scope(|scope| {
            let roomy = thread::Builder::new().stack_size(STACK_FOR_MOST_LEVELS);
            let running = roomy.spawn_scoped(scope, || attempt(MOST_LEVELS)).ok()?;
            (running.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

/// The steps that a compiler sees in a closure. One that it expands into many counts as several.
pub fn steps(lowered: &Lowered) -> usize {
    let each = lowered.steps().into_iter().map(|node| match lowered.graph.step(node) {
        Step::Constant(_) | Step::Input(_) | Step::Final(..) => 0,
        Step::Apply(Primitive::Rounded("sqrt"), _) => 1,
        Step::Apply(Primitive::Rounded(_) | Primitive::Exact("find" | "fmod"), _) => 8,
        Step::Apply(Primitive::Exact("floor" | "ceil" | "round" | "trunc"), _) => 4,
        Step::Load { .. } | Step::Variable(..) => 4,
        Step::Apply(..) => 1,
    });
    each.sum()
}

/// What an operation returns for a closure that is beyond the limits.
pub fn excess() -> Error {
    Error::invalid(
        "closure",
        format!(
            "with the ops that it calls written out, it is more than {MOST_LEVELS} levels deep, \
             or has more than {MOST_PARTS} parts or {MOST_STEPS} steps; use a `for` loop, or \
             several operations"
        ),
    )
}
