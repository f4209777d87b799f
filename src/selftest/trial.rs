//! A prepared check. Its steps are apart, so that a test can watch or disturb the operation alone.

use std::error::Error;
use std::fmt::Debug;
use std::sync::Arc;

use sparsecl::prelude::*;
use sparsecl::{ClosureFault, Result};

use super::model::{Matrix, Position, Vector};

/// The library's error, or the first difference from the known answer.
pub type Verdict = Result<(), Box<dyn Error>>;

/// Entries as text, which tells any two values apart, bar NaNs.
#[derive(Debug, Default, PartialEq)]
pub struct Answer {
    shape: Position,
    entries: Vec<(Position, String)>,
}

/// An operand, and what it must still hold.
pub type Operand = (Box<dyn Outcome>, Answer);

/// What an operation gives or writes to.
pub trait Outcome: Send + Sync + 'static {
    fn read(&self) -> Result<Answer>;
}

impl Answer {
    fn new<T: Debug>(shape: Position, triplets: Vec<(usize, usize, T)>) -> Self {
        let entry = |(i, j, value)| ((i, j), format!("{value:?}"));
        Self { shape, entries: triplets.into_iter().map(entry).collect() }
    }

    /// Numbers may differ by `tolerance` times their size.
    fn compare(&self, found: &Self, tolerance: f64) -> Result<(), String> {
        if self.shape != found.shape {
            let (expected, found) = (self.shape, found.shape);
            return Err(format!("expected the shape {expected:?}, found {found:?}"));
        }
        let is_near =
            |expected: &str, found: &str| match (expected.parse::<f64>(), found.parse::<f64>()) {
                (Ok(expected), Ok(found)) => (expected - found).abs() < tolerance * expected.abs(),
                _ => false,
            };
        for k in 0..self.entries.len().max(found.entries.len()) {
            let (at, expected, found) = match (self.entries.get(k), found.entries.get(k)) {
                (Some((p, e)), Some((q, f))) if p == q => (p, e.as_str(), f.as_str()),
                (Some((p, e)), f) if f.is_none_or(|(q, _)| p < q) => (p, e.as_str(), "no entry"),
                (_, Some((q, f))) => (q, "no entry", f.as_str()),
                _ => break,
            };
            if expected != found && !is_near(expected, found) {
                return Err(format!("at {at:?}: expected {expected}, found {found}"));
            }
        }
        Ok(())
    }
}

impl<T: Element> Outcome for Matrix<T> {
    fn read(&self) -> Result<Answer> {
        Ok(Answer::new(self.shape, self.triplets()))
    }
}

impl<T: Element> Outcome for Vector<T> {
    fn read(&self) -> Result<Answer> {
        self.to_column().read()
    }
}

impl<T: Element> Outcome for ClMatrix<T> {
    fn read(&self) -> Result<Answer> {
        Ok(Answer::new(self.shape(), self.to_triplets()?))
    }
}

impl<T: Element> Outcome for ClVector<T> {
    fn read(&self) -> Result<Answer> {
        let pairs = match self {
            // These need no program for each type.
            Self::Dense(_) => (self.to_options()?.into_iter().enumerate())
                .filter_map(|(i, v)| Some((i, v?)))
                .collect(),
            _ => self.to_pairs()?,
        };
        let triplets = pairs.into_iter().map(|(i, v)| (i, 0, v));
        Ok(Answer::new((self.len(), 1), triplets.collect()))
    }
}

/// A result that may not have been computed yet.
impl<O: Outcome> Outcome for Option<O> {
    fn read(&self) -> Result<Answer> {
        self.as_ref().map_or(Ok(Answer::default()), O::read)
    }
}

/// One call of the operation, with its own target or room for its result.
pub trait Call {
    fn run(&mut self) -> Result<()>;
    fn read(&self) -> Result<Answer>;
}

type Operation<O> = Arc<dyn Fn(&mut O) -> Result<()> + Send + Sync>;

impl<O: Outcome> Call for (O, Operation<O>) {
    fn run(&mut self) -> Result<()> {
        self.1(&mut self.0)
    }

    fn read(&self) -> Result<Answer> {
        self.0.read()
    }
}

/// It can run many times, and in many threads at once.
pub struct Trial {
    pub start: Box<dyn Fn() -> Result<Box<dyn Call>> + Send + Sync>,
    pub operands: Vec<Operand>,
    /// How many rounds the operation's equation takes.
    pub rounds: u64,
    expected: Answer,
    tolerance: f64,
    fault: Option<ClosureFault>,
}

/// An operation that returns its result.
pub fn gives<O: Outcome>(
    expected: impl Outcome,
    operation: impl Fn() -> Result<O> + Send + Sync + 'static,
) -> Result<Trial> {
    let store = move |result: &mut Option<O>| operation().map(|new| *result = Some(new));
    leaves(expected, || Ok(None), store)
}

/// An operation that writes to a target.
pub fn leaves<O: Outcome>(
    expected: impl Outcome,
    target: impl Fn() -> Result<O> + Send + Sync + 'static,
    operation: impl Fn(&mut O) -> Result<()> + Send + Sync + 'static,
) -> Result<Trial> {
    let operation: Operation<O> = Arc::new(operation);
    Ok(Trial {
        start: Box::new(move || Ok(Box::new((target()?, operation.clone())))),
        operands: Vec::new(),
        rounds: 1,
        expected: expected.read()?,
        tolerance: 0.0,
        fault: None,
    })
}

impl Trial {
    /// For a result that is rounded to `f32`, in steps that the device chooses.
    pub fn roughly(self) -> Self {
        Self { tolerance: 2e-4, ..self }
    }

    pub fn taking_rounds(self, rounds: u64) -> Self {
        Self { rounds, ..self }
    }

    /// The operation must fail so, and leave its target as it was.
    pub fn dividing_by_zero(self) -> Self {
        Self { fault: Some(ClosureFault::DivisionByZero), ..self }
    }

    pub fn run(&self) -> Verdict {
        let mut call = (self.start)()?;
        let outcome = call.run();
        self.verify(&*call, outcome)
    }

    pub fn verify(&self, call: &dyn Call, outcome: Result<()>) -> Verdict {
        match (outcome, self.fault) {
            (Ok(()), None) => {}
            (Err(sparsecl::Error::Closure { fault, .. }), Some(due)) if fault == due => {}
            (Ok(()), Some(due)) => return Err(format!("expected {due}, found no error").into()),
            (Err(error), _) => return Err(error.into()),
        }
        Ok(self.expected.compare(&call.read()?, self.tolerance)?)
    }

    pub fn verify_operands(&self) -> Verdict {
        for (operand, expected) in &self.operands {
            let compared = expected.compare(&operand.read()?, 0.0);
            compared.map_err(|difference| format!("an operand is wrong: {difference}"))?;
        }
        Ok(())
    }
}
