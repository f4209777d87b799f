//! The benchmark's matrices, each held by every side.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use graph::prelude::{CsrLayout, DirectedCsrGraph, GraphBuilder, UndirectedCsrGraph};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sparsecl::Result;
use sparsecl::algorithm::bfs;
use sparsecl::io::{GraphReader, Triplets, generate};
use sparsecl::prelude::*;

use crate::generated::{Family, Generated};
use crate::graphblas::Object;

const GENERATED: [&str; 3] = ["rmat-18", "grid-1000", "uniform"];
const FILES: [&str; 4] =
    ["soc-Slashdot0902.txt.gz", "email-Enron.txt.gz", "florida-roads.mtx.gz", "usroads.mtx"];

/// Over 30 million entries, which no cache holds. Only some operations take it.
pub const LARGE: &str = "rmat-21";

/// How many inputs a full run has.
pub const COUNT: usize = GENERATED.len() + FILES.len() + 1;

/// A square matrix of distinct values, so that no side can take it for a pattern.
pub struct Input {
    pub name: &'static str,
    pub size: usize,
    pub ours: ClMatrix<f32>,
    pub suitesparse: Object,
    pub suitesparse_transposed: Object,
    pub sprs: sprs::CsMatI<f32, u32>,
    pub upload: Duration,
    symmetrised: OnceCell<Box<Input>>,
}

fn graph_file(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(std::env::var_os("SPARSECL_DATA")?).join("graphs").join(name);
    path.exists().then_some(path)
}

/// The generated inputs, and those of the real graphs that are in `SPARSECL_DATA`.
pub fn names() -> Vec<&'static str> {
    let (found, missing): (Vec<_>, Vec<_>) = FILES.iter().partition(|f| graph_file(f).is_some());
    if !missing.is_empty() {
        eprintln!(
            "Left out, since SPARSECL_DATA names no folder with them in graphs/: {missing:?}"
        );
        eprintln!("docs/performance.md says where they are published.");
    }
    GENERATED.into_iter().chain(found).chain([LARGE]).collect()
}

fn large() -> sprs::CsMatI<f32, u32> {
    let Generated { size, offsets, columns, mut values } = Family::Rmat.generate(16 << 21);
    let mut random = Pcg64::seed_from_u64(2);
    values.fill_with(|| random.random_range(0.5..1.5));
    let narrow = |wide: Vec<usize>| wide.into_iter().map(|index| index as u32).collect();
    sprs::CsMatI::new((size, size), narrow(offsets), narrow(columns), values)
}

impl Input {
    pub fn load(ctx: &Context, name: &'static str) -> Result<Self> {
        if name == LARGE {
            return Self::of_csr(ctx, name, large());
        }
        let Triplets { shape, mut entries, .. }: Triplets<f32> = match graph_file(name) {
            Some(path) => GraphReader::new().read_edges(path)?.0,
            None if name == "rmat-18" => generate::rmat(18, 16, 1)?,
            None if name == "rmat-15" => generate::rmat(15, 16, 1)?,
            None if name == "grid-1000" => generate::grid(1000, 1000, 1)?,
            None => generate::uniform((1 << 18, 1 << 18), 1 << 22, 1)?,
        };
        entries.sort_by_key(|&(row, column, _)| (row, column));
        let mut random = Pcg64::seed_from_u64(2);
        entries.iter_mut().for_each(|entry| entry.2 = random.random_range(0.5..1.5));
        Self::of(ctx, name.split('.').next().unwrap_or(name), shape, &entries)
    }

    fn of(
        ctx: &Context,
        name: &'static str,
        shape: (usize, usize),
        entries: &[(usize, usize, f32)],
    ) -> Result<Self> {
        let mut host = sprs::TriMatI::new(shape);
        entries.iter().for_each(|&(i, j, value)| host.add_triplet(i, j, value));
        Self::of_csr(ctx, name, host.to_csr())
    }

    fn of_csr(ctx: &Context, name: &'static str, sprs: sprs::CsMatI<f32, u32>) -> Result<Self> {
        let start = Instant::now();
        let ours = ClMatrix::from_sprs(ctx, &sprs)?;
        let upload = start.elapsed();
        Ok(Self {
            name,
            size: sprs.rows(),
            ours,
            suitesparse: Object::from_csr(sprs.view()),
            suitesparse_transposed: Object::from_csr(sprs.to_csc().transpose_view()),
            sprs,
            upload,
            symmetrised: OnceCell::new(),
        })
    }

    pub fn is_road_or_grid(&self) -> bool {
        self.name.contains("roads") || self.name.contains("grid")
    }

    /// The undirected graph: each edge both ways at the lesser of its weights, and no self-loops.
    pub fn symmetrised(&self) -> Result<&Self> {
        if let Some(known) = self.symmetrised.get() {
            return Ok(known);
        }
        let edges = self.sprs.iter().filter(|(_, (i, j))| i != j);
        let edges = edges.map(|(&weight, (i, j))| (i as usize, j as usize, weight));
        let mut entries: Vec<_> = edges.flat_map(|(i, j, w)| [(i, j, w), (j, i, w)]).collect();
        entries.sort_unstable_by(|left, right| left.partial_cmp(right).expect("none is NaN"));
        entries.dedup_by_key(|&mut (i, j, _)| (i, j));
        let input = Self::of(self.ours.context(), self.name, self.ours.shape(), &entries)?;
        Ok(self.symmetrised.get_or_init(|| Box::new(input)))
    }

    /// A few random vertices, each of which reaches at least half of the graph.
    pub fn sources<const N: usize>(&self) -> Result<[usize; N]> {
        let (mut random, mut sources) = (Pcg64::seed_from_u64(5), [0; N]);
        for source in &mut sources {
            *source = random.random_range(0..self.size);
            while 2 * bfs(&self.ours, *source)?.nnz() < self.size {
                *source = random.random_range(0..self.size);
            }
        }
        Ok(sources)
    }

    /// For the `graph` crate, with both orientations. `value` gives `()`, or the weight.
    pub fn directed_graph<V: Copy + Send + Sync>(
        &self,
        value: impl Fn(f32) -> V,
    ) -> DirectedCsrGraph<u32, (), V> {
        let edges = self.sprs.iter().map(|(&w, (i, j))| (i, j, value(w)));
        let builder = GraphBuilder::new().csr_layout(CsrLayout::Sorted);
        let vertices = vec![(); self.size];
        builder.edges_with_values(edges).node_values(vertices).build()
    }

    /// For the `graph` crate, with no self-loops, and no edge twice.
    pub fn undirected_graph(&self) -> UndirectedCsrGraph<u32> {
        let edges = self.sprs.iter().map(|(_, edge)| edge);
        let builder = GraphBuilder::new().csr_layout(CsrLayout::Deduplicated);
        builder.edges(edges).node_values(vec![(); self.size]).build()
    }

    /// The entries of a vector in which each position is present with the given chance.
    pub fn random_pairs(&self, density: f64, seed: u64) -> Vec<(usize, f32)> {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut draw =
            |index| random.random_bool(density).then(|| (index, random.random_range(0.5..1.5)));
        (0..self.size).filter_map(&mut draw).collect()
    }
}
