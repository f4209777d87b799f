//! The benchmark's matrices, each held by every side.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sparsecl::Result;
use sparsecl::io::{GraphReader, Triplets, generate};
use sparsecl::prelude::*;

use crate::graphblas::Object;

const GENERATED: [&str; 3] = ["rmat-18", "grid-1000", "uniform"];
const FILES: [&str; 4] = [
    "soc-Slashdot0902.txt.gz",
    "email-Enron.txt.gz",
    "florida-roads.mtx.gz",
    "usroads.mtx",
];

/// A square matrix of distinct values, so that no side can take it for a pattern.
pub struct Input {
    pub name: &'static str,
    pub size: usize,
    pub ours: ClMatrix<f32>,
    pub suitesparse: Object,
    pub suitesparse_transposed: Object,
    pub sprs: sprs::CsMatI<f32, u32>,
    pub upload: Duration,
}

fn graph_file(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(std::env::var_os("SPARSECL_DATA")?)
        .join("graphs")
        .join(name);
    path.exists().then_some(path)
}

/// The generated inputs, and those of the real graphs that are in `SPARSECL_DATA`.
pub fn names() -> Vec<&'static str> {
    let (found, missing): (Vec<_>, Vec<_>) = FILES.iter().partition(|f| graph_file(f).is_some());
    if !missing.is_empty() {
        eprintln!("Left out, since SPARSECL_DATA/graphs lacks them: {missing:?}");
    }
    GENERATED.into_iter().chain(found).collect()
}

impl Input {
    pub fn load(ctx: &Context, name: &'static str) -> Result<Self> {
        let Triplets {
            shape, mut entries, ..
        }: Triplets<f32> = match graph_file(name) {
            Some(path) => GraphReader::new().read_edges(path)?.0,
            None if name == "rmat-18" => generate::rmat(18, 16, 1)?,
            None if name == "rmat-15" => generate::rmat(15, 16, 1)?,
            None if name == "grid-1000" => generate::grid(1000, 1000, 1)?,
            None => generate::uniform((1 << 18, 1 << 18), 1 << 22, 1)?,
        };
        entries.sort_by_key(|&(row, column, _)| (row, column));
        let mut random = Pcg64::seed_from_u64(2);
        entries
            .iter_mut()
            .for_each(|entry| entry.2 = random.random_range(0.5..1.5));

        let mut host = sprs::TriMatI::new(shape);
        entries
            .iter()
            .for_each(|&(i, j, value)| host.add_triplet(i, j, value));
        let sprs = host.to_csr();
        let start = Instant::now();
        let ours = ClMatrix::from_sprs(ctx, &sprs)?;
        let upload = start.elapsed();
        let transposed: Vec<_> = entries.iter().map(|&(i, j, value)| (j, i, value)).collect();
        Ok(Self {
            name: name.split('.').next().unwrap_or(name),
            size: shape.0,
            ours,
            suitesparse: Object::from_triplets(shape, &entries),
            suitesparse_transposed: Object::from_triplets(shape, &transposed),
            sprs,
            upload,
        })
    }

    /// The entries of a vector in which each position is present with the given chance.
    pub fn random_pairs(&self, density: f64, seed: u64) -> Vec<(usize, f32)> {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut draw = |index| {
            random
                .random_bool(density)
                .then(|| (index, random.random_range(0.5..1.5)))
        };
        (0..self.size).filter_map(&mut draw).collect()
    }
}
