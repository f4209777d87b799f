//! Code that every process of a job runs. Each result is compared with one device's.

mod algorithms;
mod cost;
mod faults;
mod files;
mod operations;
mod sizes;

use std::fmt::Debug;
use std::time::Instant;

use sparsecl::distributed::{Cluster, DistMatrix, DistVector, Grid};
use sparsecl::io::{Triplets, generate};
use sparsecl::prelude::*;
use sparsecl::{ContextBuilder, Result, mpi, random};

type Case = (&'static str, fn(&Cluster) -> Result<()>);

macro_rules! cases {
    ($($case:ident),* $(,)?) => { &[$((stringify!($case), $case)),*] };
}
use cases;

/// Runs the cases, and the groups of them, that are named.
pub fn run(wanted: &str) {
    // Unwinding would end MPI, which waits for the others.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        std::process::exit(101)
    }));
    let universe = mpi::initialize().unwrap();
    let cluster = Cluster::open(&universe.world(), quick_to_compile).unwrap();
    let all = [
        ("operations", operations::CASES),
        ("algorithms", algorithms::CASES),
        ("faults", faults::CASES),
        ("files", files::CASES),
        ("fatal", files::FATAL),
        ("devices", sizes::DEVICES),
        ("sizes", sizes::CASES),
        ("cost", cost::CASES),
    ];
    for word in wanted.split(' ') {
        let cases =
            all.iter().flat_map(|(group, cases)| cases.iter().map(move |case| (*group, case)));
        let cases = Vec::from_iter(cases.filter(|(group, case)| [*group, case.0].contains(&word)));
        assert!(!cases.is_empty(), "nothing is called {word}");
        for (_, (name, case)) in cases {
            let start = Instant::now();
            case(&cluster).unwrap_or_else(|error| panic!("{name}: {error}"));
            if cluster.rank() == 0 {
                let (size, seconds) = (cluster.size(), start.elapsed().as_secs_f32());
                eprintln!("{name} on {size}: {seconds:.1} s");
            }
        }
    }
}

fn quick_to_compile(builder: ContextBuilder) -> ContextBuilder {
    builder.work_group_size(16).compiler_options("-cl-opt-disable")
}

/// The cluster with the grid that it chooses, and with each other that it could have.
fn on_every_grid(cluster: &Cluster) -> Vec<Cluster> {
    let size = cluster.size();
    let rows = (1..=size).filter(|rows| size > 1 && size.is_multiple_of(*rows));
    let grids = rows.map(|rows| Grid { rows, columns: size / rows, is_scattered: false });
    let scattered = grids.clone().nth(1).map(|grid| Grid { is_scattered: true, ..grid });
    let forced = grids.chain(scattered).map(|grid| cluster.with_grid(grid).unwrap());
    forced.chain([cluster.clone()]).collect()
}

/// Square matrices: a mesh, a graph with hubs, and three that leave blocks empty.
fn graphs() -> Vec<Triplets<i32>> {
    let few = |side, entries: &[_]| Triplets { shape: (side, side), entries: entries.to_vec() };
    vec![
        generate::grid(16, 3, 1).unwrap(),
        generate::rmat(6, 4, 2).unwrap(),
        few(2, &[(0, 1, 5)]),
        few(40, &[(0, 0, 3), (0, 2, 4), (2, 1, 7), (1, 0, 1)]),
        few(5, &[]),
    ]
}

/// Checks the first two matrices on every grid, and each of the others on one grid after another.
fn on_grids<T>(
    cluster: &Cluster,
    matrices: &[Triplets<T>],
    check: impl Fn(&Cluster, &Triplets<T>) -> Result<()>,
) -> Result<()> {
    let grids = on_every_grid(cluster);
    for (at, matrix) in matrices.iter().enumerate() {
        let own = if at < 2 { &grids[..] } else { &grids[at % grids.len()..][..1] };
        own.iter().try_for_each(|cluster| check(cluster, matrix))?;
    }
    Ok(())
}

/// One matrix on the cluster, and on this process's device alone.
fn both<T: Element>(cluster: &Cluster, of: &Triplets<T>) -> Result<(DistMatrix<T>, ClMatrix<T>)> {
    let own = of.entries.iter().copied().skip(cluster.rank()).step_by(cluster.size());
    let whole = ClMatrix::from_triplets(cluster.context(), of.shape, of.entries.iter().copied())?;
    Ok((DistMatrix::from_triplets(cluster, of.shape, own)?, whole))
}

/// The same for a vector with about one entry in `step`.
fn vectors(cluster: &Cluster, len: usize, step: u32) -> Result<(DistVector<i32>, ClVector<i32>)> {
    let draw = random::<u32>(step.into());
    let present = (0..len as u32).filter(|&at| draw(at, 0).is_multiple_of(step));
    let pairs = Vec::from_iter(present.map(|at| (at as usize, (draw(at, 1) % 19) as i32 - 9)));
    both_vectors(cluster, len, &pairs)
}

fn both_vectors<T: Element>(
    cluster: &Cluster,
    len: usize,
    pairs: &[(usize, T)],
) -> Result<(DistVector<T>, ClVector<T>)> {
    let own = pairs.iter().copied().skip(cluster.rank()).step_by(cluster.size());
    let whole = ClVector::from_pairs(cluster.context(), len, pairs.iter().copied())?;
    Ok((DistVector::from_pairs(cluster, len, own)?, whole))
}

/// A result as text, which shows every bit of a float but those of a NaN.
trait Shown {
    fn shown(&self) -> String;
}

macro_rules! shown {
    ($($container:ident: $size:ident, $entries:ident;)*) => {$(
        impl<T: Element> Shown for $container<T> {
            fn shown(&self) -> String {
                format!("{:?}, {}: {:?}", self.$size(), self.nnz(), self.$entries().unwrap())
            }
        }
    )*};
}
shown! {
    ClMatrix: shape, to_triplets;
    DistMatrix: shape, to_triplets;
    ClVector: len, to_pairs;
    DistVector: len, to_pairs;
}

impl<T: Debug> Shown for Option<T> {
    fn shown(&self) -> String {
        format!("{self:?}")
    }
}

/// The same result, or the same error.
#[track_caller]
fn assert_same(spread: Result<impl Shown>, whole: Result<impl Shown>) {
    let spread = spread.map(|it| it.shown()).map_err(|error| error.to_string());
    assert_eq!(spread, whole.map(|it| it.shown()).map_err(|error| error.to_string()));
}

/// Evaluates one expression on the first of each pair and on the second, and compares.
macro_rules! agree {
    (|$($pair:ident),*| $call:expr) => {{
        let spread = || { $(let $pair = &$pair.0;)* $call };
        let whole = || { $(let $pair = &$pair.1;)* $call };
        super::assert_same(spread(), whole())
    }};
}
use agree;

#[track_caller]
fn assert_near(spread: &DistVector<f64>, whole: &ClVector<f64>) {
    let (spread, whole) = (spread.to_pairs().unwrap(), whole.to_pairs().unwrap());
    let is_near = |(p, q): (&(usize, f64), &(usize, f64))| {
        p.0 == q.0
            && ((p.1 - q.1).abs() <= 1e-12 * q.1.abs().max(1.0) || p.1.is_nan() && q.1.is_nan())
    };
    assert!(
        spread.len() == whole.len() && spread.iter().zip(&whole).all(is_near),
        "{spread:?}\n{whole:?}"
    );
}
