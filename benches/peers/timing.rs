//! Checking the sides against each other, and timing them in turns.

use std::hint::black_box;
use std::time::Instant;

use sparsecl::Result;
use sparsecl::bench::Bench;
use sparsecl::prelude::*;

use crate::graphblas::Object;
use crate::python::Python;
use crate::turns::{TimedSide, in_milliseconds, medians_in_turns, on_device};
use crate::vendor::{self, Csr, Hint};

type Side<'a> = Box<dyn FnMut() + 'a>;
/// Panics unless our result agrees with a peer's.
type Check<'a, R> = Box<dyn FnOnce(&R) + 'a>;

/// Whose time a target is set against.
#[derive(Clone, Copy, Debug)]
pub enum Peer {
    SuiteSparse,
    /// The `graph` crate, which starts a thread for each core.
    Graph,
    Aocl,
    Mkl,
    SciPy,
    NetworKit,
    SparseDotTopn,
    /// Our own sparse × dense product, where no peer has the operation.
    OwnSpmm,
    /// Plain parallel code of our own, by the methods of the GAP suite.
    HandWritten,
    /// A call of our own `bfs` for each source.
    OwnBfs,
}

/// Times in milliseconds.
pub struct Times {
    pub ours: f64,
    /// With an empty pool and no other orientation, but with the programs built.
    pub first_call: f64,
    /// What building or loading the programs took.
    pub build: f64,
    /// The most memory in use beyond the operands, in bytes.
    pub peak: u64,
    /// The peer's fastest formulation.
    pub peer: (Peer, f64),
    pub sprs: Option<f64>,
    /// The smaller input that was timed, where the result for the given one would not fit.
    pub stand_in: Option<&'static str>,
}

impl Peer {
    pub fn name(self) -> &'static str {
        match self {
            Self::SuiteSparse => "SuiteSparse",
            Self::Graph => "graph crate",
            Self::Aocl => "AOCL-Sparse",
            Self::Mkl => "MKL",
            Self::SciPy => "SciPy",
            Self::NetworKit => "NetworKit",
            Self::SparseDotTopn => "sparse-dot-topn",
            Self::OwnSpmm => "our spmm",
            Self::HandWritten => "by hand",
            Self::OwnBfs => "our bfs",
        }
    }
}

impl Times {
    /// The times for each of a call's iterations.
    pub fn per(mut self, iterations: usize) -> Self {
        for time in [&mut self.ours, &mut self.first_call, &mut self.peer.1] {
            *time /= iterations as f64;
        }
        self
    }
}

/// One operation on one input, for which our result is an `R`.
pub struct Contest<'a, R = ClMatrix<f32>> {
    operand: &'a ClMatrix<f32>,
    ours: Box<dyn FnMut() -> Result<R> + 'a>,
    formulations: Vec<(Peer, TimedSide<'a>)>,
    sprs: Option<TimedSide<'a>>,
    checks: Vec<Check<'a, R>>,
}

pub fn timed<'a, R>(mut side: impl FnMut() -> R + 'a) -> TimedSide<'a> {
    Box::new(move || milliseconds(|| drop(black_box(side()))))
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    in_milliseconds(start.elapsed())
}

impl<'a> Contest<'a> {
    pub fn new<R: Into<ClMatrix<f32>>>(
        operand: &'a ClMatrix<f32>,
        mut ours: impl FnMut() -> Result<R> + 'a,
    ) -> Self {
        Self::of(operand, move || ours().map(R::into))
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
        self.checks.push(Box::new(move |ours| check_entries(ours, entries)));
        let side = timed(move || {
            compute(&result);
            result.complete();
        });
        self.formulations.push((Peer::SuiteSparse, side));
        self
    }

    /// Adds the vendor's formulations of A·X, for a vector or a dense matrix by rows.
    pub fn vendor_times(mut self, a: &'a Csr, x: &'a [f32]) -> Self {
        let columns = x.len() / a.cols();
        let hint = if columns == 1 { Hint::Vector } else { Hint::Dense(columns) };
        // Optimising can make it slower.
        for matrix in vendor::Matrix::new(a).into_iter().chain(vendor::Matrix::optimised(a, hint)) {
            let mut y = vec![0.0; x.len()];
            matrix.times(x, &mut y);
            let expected = y.clone();
            self.checks.push(Box::new(move |ours| {
                let ours = ours.to_options().expect("it can be read");
                let agree =
                    |(ours, &theirs): (&Option<_>, _)| is_close(ours.unwrap_or(0.0), theirs);
                assert!(ours.len() == expected.len() && ours.iter().zip(&expected).all(agree));
            }));
            self.formulations.push((matrix.peer(), timed(move || matrix.times(x, &mut y))));
        }
        self
    }

    /// Adds one of the vendor's formulations of a sparse result.
    pub fn vendor(
        self,
        a: vendor::Matrix<'a>,
        compute: fn(&vendor::Matrix<'a>) -> vendor::Matrix<'a>,
    ) -> Self {
        self.peer(a.peer(), move || compute(&a), |ours, c| check_entries(ours, c.entries()))
    }

    pub fn sprs<R>(mut self, compute: impl FnMut() -> R + 'a) -> Self {
        self.sprs = Some(timed(compute));
        self
    }
}

impl<'a, R> Contest<'a, R> {
    /// A contest with any kind of result. Its first call finds `operand` with no other orientation.
    pub fn of(operand: &'a ClMatrix<f32>, ours: impl FnMut() -> Result<R> + 'a) -> Self {
        Self {
            operand,
            ours: Box::new(ours),
            formulations: Vec::new(),
            sprs: None,
            checks: Vec::new(),
        }
    }

    /// Adds one of a peer's formulations; the fastest counts. Before anything is timed, `check`
    /// gets both results, and must panic if they differ.
    pub fn peer<P: 'a>(
        self,
        peer: Peer,
        mut compute: impl FnMut() -> P + 'a,
        check: impl FnOnce(&R, P) + 'a,
    ) -> Self {
        self.peer_given(peer, || (), move |()| compute(), check)
    }

    /// The same for a formulation that changes its operand. `prepare` makes one, and is not timed.
    pub fn peer_given<S, P: 'a>(
        mut self,
        peer: Peer,
        mut prepare: impl FnMut() -> S + 'a,
        mut compute: impl FnMut(&mut S) -> P + 'a,
        check: impl FnOnce(&R, P) + 'a,
    ) -> Self {
        let theirs = compute(&mut prepare());
        self.checks.push(Box::new(move |ours| check(ours, theirs)));
        let side = Box::new(move || {
            let mut operand = prepare();
            milliseconds(|| drop(black_box(compute(&mut operand))))
        });
        self.formulations.push((peer, side));
        self
    }

    /// Adds a peer that runs in Python, as it was started.
    pub fn python(
        mut self,
        peer: Peer,
        (mut python, theirs): (Python, Vec<f64>),
        check: impl FnOnce(&R, Vec<f64>) + 'a,
    ) -> Self {
        self.checks.push(Box::new(move |ours| check(ours, theirs)));
        self.formulations.push((peer, Box::new(move || python.time())));
        self
    }

    /// Adds another call of ours, as the one to compare with. `check` gets the contest's result.
    pub fn own_call<P>(
        mut self,
        peer: Peer,
        call: impl FnMut() -> Result<P> + 'a,
        check: impl FnOnce(&R) + 'a,
    ) -> Self {
        let mut side = on_device(self.operand.context(), call);
        side(); // It builds its programs.
        self.checks.push(Box::new(check));
        self.formulations.push((peer, side));
        self
    }

    pub fn run(mut self) -> Result<Times> {
        let ctx = self.operand.context();
        let before_turns = Bench::new().warmups(1).repeats(1);
        let reset = || self.operand.clear_cache();
        let measured = before_turns.run_with_reset(ctx, reset, &mut self.ours)?;
        let found = (self.ours)()?;
        self.checks.drain(..).for_each(|check| check(&found));
        drop(found);

        let (peers, formulations): (Vec<_>, Vec<_>) = self.formulations.into_iter().unzip();
        let mut sides = vec![on_device(ctx, &mut self.ours)];
        sides.extend(formulations.into_iter().map(|side| side as TimedSide));
        sides.extend(self.sprs.map(|side| side as TimedSide));
        let medians = medians_in_turns(sides);
        let sprs = medians.get(peers.len() + 1).copied();
        let fastest = (peers.into_iter().zip(medians[1..].iter().copied()))
            .min_by(|left, right| left.1.total_cmp(&right.1));
        Ok(Times {
            ours: medians[0],
            first_call: in_milliseconds(measured.first_call),
            build: in_milliseconds(measured.compile),
            peak: measured.peak_memory,
            peer: fastest.expect("a contest has a peer"),
            stand_in: None,
            sprs,
        })
    }
}

pub fn is_close(found: f32, expected: f32) -> bool {
    (found - expected).abs() <= 1e-4 * expected.abs()
}

/// Panics unless a peer has the same entries, in order.
pub fn check_entries(ours: &ClMatrix<f32>, theirs: impl IntoIterator<Item = (usize, usize, f32)>) {
    let mut theirs = theirs.into_iter();
    for found in ours.to_triplets().expect("it can be read") {
        let expected = theirs.next();
        let agrees = |(i, j, value)| (found.0, found.1) == (i, j) && is_close(found.2, value);
        assert!(expected.is_some_and(agrees), "found {found:?}, but the peer has {expected:?}");
    }
    assert_eq!(theirs.next(), None, "the peer has more entries");
}

/// Each side's median, by the host's clock.
pub fn time_in_turns(sides: Vec<Side>) -> Vec<f64> {
    medians_in_turns(sides.into_iter().map(timed).collect())
}
