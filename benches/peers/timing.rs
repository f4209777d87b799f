//! Checking the sides against each other, and timing them in turns.

use std::time::{Duration, Instant};

use sparsecl::Result;
use sparsecl::prelude::*;

use crate::graphblas::Object;

const TURNS: usize = 7;
const FEWEST_TURNS: usize = 3;
const LONG_CONTEST: Duration = Duration::from_secs(3);
const TURN: Duration = Duration::from_millis(30);
/// Long enough for OpenMP's spinning threads to park, and leave the cores to the next side.
const PAUSE: Duration = Duration::from_millis(12);

type Side<'a> = Box<dyn FnMut() + 'a>;

/// Times in milliseconds.
pub struct Times {
    pub ours: f64,
    /// With an empty pool and no other orientation, but with the programs built.
    pub first_call: f64,
    /// What building or loading the programs added to the very first call.
    pub build: f64,
    /// The most memory in use beyond the operands, in bytes.
    pub peak: u64,
    pub suitesparse: f64,
    pub sprs: Option<f64>,
    /// The smaller input that was timed, where the result for the given one would not fit.
    pub stand_in: Option<&'static str>,
}

/// One operation on one input.
pub struct Contest<'a> {
    operand: &'a ClMatrix<f32>,
    ours: Box<dyn FnMut() -> Result<ClMatrix<f32>> + 'a>,
    suitesparse: Vec<Side<'a>>,
    sprs: Option<Side<'a>>,
    expected: Vec<Vec<(usize, usize, f32)>>,
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

impl<'a> Contest<'a> {
    pub fn new<R: Into<ClMatrix<f32>>>(
        operand: &'a ClMatrix<f32>,
        mut ours: impl FnMut() -> Result<R> + 'a,
    ) -> Self {
        Self {
            operand,
            ours: Box::new(move || ours().map(R::into)),
            suitesparse: Vec::new(),
            sprs: None,
            expected: Vec::new(),
        }
    }

    /// Adds a formulation that writes to `result`. The fastest one counts.
    pub fn suitesparse(self, result: Object, compute: impl Fn(&Object) + 'a) -> Self {
        self.suitesparse_keeping(result, compute, |_| true)
    }

    /// The same, comparing only those of its first result's values that `keep` accepts.
    pub fn suitesparse_keeping(
        mut self,
        result: Object,
        compute: impl Fn(&Object) + 'a,
        keep: fn(f32) -> bool,
    ) -> Self {
        compute(&result);
        result.complete();
        let mut entries = result.to_triplets();
        entries.retain(|entry| keep(entry.2));
        self.expected.push(entries);
        self.suitesparse.push(Box::new(move || {
            compute(&result);
            result.complete();
        }));
        self
    }

    pub fn sprs<R>(mut self, mut compute: impl FnMut() -> R + 'a) -> Self {
        self.sprs = Some(Box::new(move || drop(std::hint::black_box(compute()))));
        self
    }

    pub fn run(mut self) -> Result<Times> {
        let ctx = self.operand.context();
        let mut ours = || {
            let result = (self.ours)().and_then(|result| ctx.finish().map(|()| result));
            result.unwrap_or_else(|error| panic!("{error}"))
        };
        let mut cold_call = || {
            self.operand.clear_cache();
            ctx.clear_pool();
            milliseconds(|| drop(ours()))
        };
        let (very_first, first_call) = (cold_call(), cold_call());
        let found = ours().to_triplets()?;
        self.expected
            .drain(..)
            .for_each(|expected| check(&found, &expected));

        ctx.reset_peak_memory();
        drop(ours());
        let peak = ctx.memory().peak - ctx.memory().in_use;

        let formulations = self.suitesparse.len();
        let mut sides: Vec<Side> = vec![Box::new(|| drop(ours()))];
        sides.extend(self.suitesparse);
        sides.extend(self.sprs);
        let medians = time_in_turns(sides);
        Ok(Times {
            ours: medians[0],
            first_call,
            build: (very_first - first_call).max(0.0),
            peak,
            suitesparse: medians[1..=formulations]
                .iter()
                .copied()
                .fold(f64::INFINITY, f64::min),
            stand_in: None,
            sprs: medians.get(formulations + 1).copied(),
        })
    }
}

fn check(found: &[(usize, usize, f32)], expected: &[(usize, usize, f32)]) {
    assert_eq!(found.len(), expected.len(), "the numbers of entries differ");
    for (found, expected) in found.iter().zip(expected) {
        let is_close = (found.2 - expected.2).abs() <= 1e-4 * expected.2.abs();
        let agrees = (found.0, found.1) == (expected.0, expected.1) && is_close;
        assert!(agrees, "found {found:?}, but SuiteSparse has {expected:?}");
    }
}

/// Each side's median. Speeds drift, so the sides take short turns.
pub fn time_in_turns(mut sides: Vec<Side>) -> Vec<f64> {
    let mut turns = vec![Vec::new(); sides.len()];
    let start = Instant::now();
    for turn in 0..TURNS {
        if turn == FEWEST_TURNS && start.elapsed() > LONG_CONTEST {
            break;
        }
        for (side, turns) in sides.iter_mut().zip(&mut turns) {
            std::thread::sleep(PAUSE);
            let (start, mut samples) = (Instant::now(), Vec::new());
            while start.elapsed() < TURN {
                samples.push(milliseconds(&mut *side));
            }
            turns.push(median(samples));
        }
    }
    turns.into_iter().map(median).collect()
}
