//! Large square matrices, generated on every core.
//!
//! Each row is drawn from a seed of its own, so nothing is sorted as a whole, and the number of
//! cores changes nothing. Values are whole numbers from 1 to 4, whose sums are exact in `f32`.

use std::ops::Range;
use std::thread;

use rand::seq::SliceRandom;
use rand::{Rng, RngCore, SeedableRng};
use rand_pcg::Pcg64Mcg;
use sparsecl::{ClMatrix, Context, Result};

const DEGREE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// Graph500's parameters, with the labels permuted.
    Rmat,
    /// A square lattice, with an edge to each side.
    Grid,
    Uniform,
}

/// CSR on the host.
#[derive(Default)]
pub struct Generated {
    pub size: usize,
    pub offsets: Vec<usize>,
    pub columns: Vec<usize>,
    pub values: Vec<f32>,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Rmat, Self::Grid, Self::Uniform];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rmat => "rmat",
            Self::Grid => "grid",
            Self::Uniform => "uniform",
        }
    }

    /// A matrix of about so many entries, less the repeats, which are a few percent in R-MAT.
    pub fn generate(self, entries: usize) -> Generated {
        let rows = (entries / DEGREE).max(DEGREE);
        match self {
            Self::Rmat => rmat(rows.ilog2(), entries),
            Self::Grid => grid((entries / 4).isqrt() + 1),
            Self::Uniform => Generated::by_rows(rows, |_, random, row| {
                let count = poisson(DEGREE as f64, random);
                row.extend((0..count).map(|_| random.random_range(0..rows)));
            }),
        }
    }
}

/// R-MAT picks a quadrant for each bit, with chances 0.57, 0.19, 0.19 and 0.05. So a row's bits
/// give its share of the edges, and the chance of each bit of their columns.
fn rmat(scale: u32, edges: usize) -> Generated {
    const TO_THE_RIGHT: [u64; 2] = [(19 << 32) / 76, (5 << 32) / 24];
    let mut labels: Vec<usize> = (0..1 << scale).collect();
    labels.shuffle(&mut Pcg64Mcg::seed_from_u64(u64::MAX));
    let mut vertices = vec![0; labels.len()];
    (labels.iter().enumerate()).for_each(|(vertex, &label)| vertices[label] = vertex);

    Generated::by_rows(labels.len(), |label, random, row| {
        let vertex: usize = vertices[label];
        let ones = vertex.count_ones() as i32;
        let share = 0.24_f64.powi(ones) * 0.76_f64.powi(scale as i32 - ones);
        row.extend((0..poisson(share * edges as f64, random)).map(|_| {
            let is_set = |bit: &u32| u64::from(random.next_u32()) < TO_THE_RIGHT[vertex >> bit & 1];
            (0..scale).filter(is_set).map(|bit| 1 << bit).sum::<usize>()
        }));
        row.iter_mut().for_each(|to| *to = labels[*to]);
    })
}

fn grid(side: usize) -> Generated {
    Generated::by_rows(side * side, |vertex, _, row| {
        row.extend(vertex.checked_sub(side));
        row.extend((vertex % side > 0).then(|| vertex - 1));
        row.extend((vertex % side < side - 1).then_some(vertex + 1));
        row.extend((vertex / side < side - 1).then_some(vertex + side));
    })
}

/// The arrivals within the time `mean`, at a rate of one.
fn poisson(mean: f64, random: &mut Pcg64Mcg) -> usize {
    let mut time = 0.0;
    let arrives = |_: &usize| {
        time -= random.random::<f64>().ln();
        time < mean
    };
    (0..).take_while(arrives).count()
}

/// The results of `work` on each core's share of `0..len`, in order.
pub fn in_parallel<R: Send>(len: usize, work: impl Fn(Range<usize>) -> R + Sync) -> Vec<R> {
    let (cores, work) = (thread::available_parallelism().map_or(1, usize::from), &work);
    thread::scope(|scope| {
        let start = |core| scope.spawn(move || work(len * core / cores..len * (core + 1) / cores));
        let threads: Vec<_> = (0..cores).map(start).collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results.map(|result| result.expect("it ends")).collect()
    })
}

impl Generated {
    /// `draw` lists a row's columns, in any order and perhaps with repeats.
    fn by_rows(size: usize, draw: impl Fn(usize, &mut Pcg64Mcg, &mut Vec<usize>) + Sync) -> Self {
        let parts = in_parallel(size, |rows| {
            let (mut part, mut row) = (Self::default(), Vec::new());
            for index in rows {
                let random = &mut Pcg64Mcg::seed_from_u64(index as u64);
                draw(index, random, &mut row);
                row.sort_unstable();
                row.dedup();
                let values = row.iter().map(|_| (1 + random.next_u32() % 4) as f32);
                part.values.extend(values);
                part.columns.append(&mut row);
                part.offsets.push(part.columns.len());
            }
            part
        });
        let mut whole = Self { size, offsets: vec![0], ..Self::default() };
        for part in parts {
            let start = whole.columns.len();
            (whole.offsets).extend(part.offsets.iter().map(|end| start + end));
            whole.columns.extend(part.columns);
            whole.values.extend(part.values);
        }
        whole
    }

    /// Where a row's entries are.
    pub fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

    /// Each column and value.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, f32)> {
        self.span(row).map(|k| (self.columns[k], self.values[k]))
    }

    /// A vertex of the highest degree, which reaches most of the graph.
    pub fn hub(&self) -> usize {
        let hub = (0..self.size).max_by_key(|&row| self.span(row).len());
        hub.expect("there are rows")
    }

    pub fn upload(&self, ctx: &Context) -> Result<ClMatrix<f32>> {
        let shape = (self.size, self.size);
        ClMatrix::from_csr(ctx, shape, &self.offsets, &self.columns, &self.values)
    }
}
