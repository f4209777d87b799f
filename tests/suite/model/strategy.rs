//! Seeded random models. Under `support::builder`, their long lines span several work-groups.

use std::collections::BTreeSet;

use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::{Rng, RngCore, SeedableRng};
use rand_pcg::Pcg32;
use sparsecl::Element;

use super::{Matrix, VAST, Vector};

/// Runs `test` on the same `cases` inputs every time. It fails by panicking.
#[track_caller]
pub fn check<S: Strategy>(cases: u32, inputs: S, test: impl Fn(S::Value)) {
    let mut runner = TestRunner::new(Config {
        cases,
        failure_persistence: None,
        max_shrink_iters: 32,
        rng_seed: RngSeed::Fixed(1),
        ..Config::default()
    });
    let outcome = runner.run(&inputs, |input| {
        test(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// From -4 to 4, so that stored zeros, ties and cancelling sums are common.
pub fn small_integer(bits: u32) -> i32 {
    (bits % 9) as i32 - 4
}

/// A dimension, and the indices along it that may have entries. Operands that share an axis meet.
#[derive(Clone, Debug)]
pub struct Axis {
    pub len: usize,
    used: Vec<usize>,
}

impl Axis {
    pub fn of(len: usize) -> Self {
        let used = (0..len).collect();
        Self { len, used }
    }
}

pub fn small_axis() -> impl Strategy<Value = Axis> + Clone {
    prop_oneof![1 => Just(0), 1 => Just(1), 2 => 2..9_usize, 4 => 30..70_usize, 2 => 130..170_usize]
        .prop_map(Axis::of)
}

/// A few dozen indices from all over [`VAST`], with both ends among them.
pub fn vast_axis() -> impl Strategy<Value = Axis> + Clone {
    proptest::collection::btree_set(0..VAST, 0..60).prop_map(|mut used: BTreeSet<_>| {
        used.extend([0, VAST - 1]);
        let used = used.into_iter().collect();
        Axis { len: VAST, used }
    })
}

pub fn any_axis() -> impl Strategy<Value = Axis> + Clone {
    prop_oneof![3 => small_axis(), 1 => vast_axis()]
}

/// Which of a matrix's usable positions have entries.
#[derive(Clone, Copy, Debug)]
enum Fill {
    Evenly(f64),
    /// One full row and one full column, and little else.
    Hubs,
}

pub fn vector<T: Element>(
    axis: &Axis,
    value: fn(u32) -> T,
) -> impl Strategy<Value = Vector<T>> + use<T> {
    let axis = axis.clone();
    let densities = select(&[0.0, 0.04, 0.04, 0.3, 0.3, 0.9, 1.0, 1.0][..]);
    (densities, any::<u64>()).prop_map(move |(density, seed)| {
        let mut random = Pcg32::seed_from_u64(seed);
        let entry = |&i| (random.random_bool(density)).then(|| (i, value(random.next_u32())));
        Vector::new(axis.len, axis.used.iter().filter_map(entry))
    })
}

pub fn matrix<T: Element>(
    rows: &Axis,
    columns: &Axis,
    value: fn(u32) -> T,
) -> impl Strategy<Value = Matrix<T>> + use<T> {
    let (rows, columns) = (rows.clone(), columns.clone());
    let fills = prop_oneof![
        7 => select(&[0.0, 0.02, 0.1, 0.1, 0.5, 1.0, 1.0][..]).prop_map(Fill::Evenly),
        3 => Just(Fill::Hubs),
    ];
    (fills, any::<u64>()).prop_map(move |(fill, seed)| {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut hub = |axis: &Axis| random.random_range(0..axis.used.len().max(1));
        let (hub_row, hub_column) = (hub(&rows), hub(&columns));
        let mut triplets = Vec::new();
        for (r, &i) in rows.used.iter().enumerate() {
            for (c, &j) in columns.used.iter().enumerate() {
                let density = match fill {
                    Fill::Evenly(density) => density,
                    Fill::Hubs if r == hub_row || c == hub_column => 1.0,
                    Fill::Hubs => 0.01,
                };
                if random.random_bool(density) {
                    triplets.push((i, j, value(random.next_u32())));
                }
            }
        }
        Matrix::new((rows.len, columns.len), triplets)
    })
}

/// Matrices of small integers, with each dimension from `axes`.
pub fn matrices(axes: impl Strategy<Value = Axis> + Clone) -> impl Strategy<Value = Matrix<i32>> {
    (axes.clone(), axes).prop_flat_map(|(rows, columns)| matrix(&rows, &columns, small_integer))
}

/// Two vectors of small integers, of one length.
pub fn vector_pairs(
    axes: impl Strategy<Value = Axis>,
) -> impl Strategy<Value = (Vector<i32>, Vector<i32>)> {
    axes.prop_flat_map(|axis| (vector(&axis, small_integer), vector(&axis, small_integer)))
}

/// The operands of A·x, and a vector as long as the result.
#[derive(Clone, Debug)]
pub struct Product {
    pub a: Matrix<i32>,
    pub x: Vector<i32>,
    pub mask: Vector<i32>,
}

pub fn products(axes: impl Strategy<Value = Axis> + Clone) -> impl Strategy<Value = Product> {
    (axes.clone(), axes).prop_flat_map(|(rows, columns)| {
        let a = matrix(&rows, &columns, small_integer);
        let vectors = (vector(&columns, small_integer), vector(&rows, small_integer));
        (a, vectors).prop_map(|(a, (x, mask))| Product { a, x, mask })
    })
}

/// `count` entries at most, at random positions, with one row and one column full.
pub fn skewed_square<T: Element>(side: usize, count: usize, value: fn(u32) -> T) -> Matrix<T> {
    let mut random = Pcg32::seed_from_u64(count as u64);
    let triplets = (0..count).map(|k| {
        let (i, j) = match k / side {
            0 => (side / 3, k),
            1 => (k - side, side / 2),
            _ => (random.random_range(0..side), random.random_range(0..side)),
        };
        (i, j, value(random.next_u32()))
    });
    Matrix::new((side, side), triplets)
}
