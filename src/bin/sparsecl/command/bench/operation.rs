//! What each operation computes, on which operands, and how much work that is.

use std::time::Duration;

use sparsecl::algorithm::{self, Leiden, PageRank};
use sparsecl::bench::{Bench, Measurement};
use sparsecl::io::{GraphReader, Merge};
use sparsecl::prelude::*;
use sparsecl::{Error, Result, Stats};

use crate::reading::Reading;

pub const FRONTIER_STEP: usize = 100;
const DENSE_COLUMNS: usize = 64;
pub const PAGERANK_ITERATIONS: usize = 20;
const BEST: usize = 10;
/// The side of the right Kronecker factor, a chequerboard.
const BLOCK: usize = 8;

type Weight = Option<f32>;
type Entry = (usize, usize, f32);

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Operation {
    /// A·x, for a prepared A and a full vector
    Spmv,
    /// The same for A as CSR
    SpmvUnprepared,
    /// A·B, for a dense B of 64 columns
    Spmm,
    /// X·Yᵀ at the positions that A stores, for dense X and Y of 64 columns
    Sddmm,
    /// x·A, for a sparse vector with every 100th entry
    Spmspv,
    /// Double each entry
    Map,
    /// Add A to itself shifted by one column
    Union,
    /// CSR to CSC, anew in each run
    Transpose,
    /// Sum each column of CSR, with no CSC copy kept
    ColumnSums,
    /// A ⊗ K, for an 8×8 matrix with 32 entries
    Kronecker,
    /// A·A, or A·Aᵀ if A is not square
    Spgemm,
    /// The same product, only at the positions that A stores
    SpgemmMasked,
    /// The greatest 10 entries of each row of that product, unmasked
    SpgemmTop,
    /// Levels, from the vertex with the most edges out
    Bfs,
    /// Distances from that vertex, by the weights' absolute values
    Sssp,
    /// Those distances, and each vertex's parent
    SsspParents,
    /// That vertex's share of the betweenness centralities
    Betweenness,
    /// 20 iterations
    Pagerank,
    /// 20 iterations, in which jumps land on the vertex with the most edges out
    PagerankPersonalised,
    /// Count the triangles
    Triangles,
    /// Each vertex's clustering coefficient
    Clustering,
    /// The 4-truss
    KTruss,
    /// Weakly connected components
    Components,
    /// Strongly connected components
    StrongComponents,
    /// Each vertex's core number
    Cores,
    /// The Jaccard similarity of each edge's ends
    Similar,
    /// Each vertex's 10 most similar others
    SimilarTop,
    /// Communities, by the Leiden method
    Communities,
    /// A minimum spanning forest
    SpanningForest,
    /// Communities, after 10 iterations
    LabelPropagation,
}

impl Operation {
    /// A reader for what the operation takes a file as: a matrix, or a graph.
    pub fn reader(self, reading: &Reading) -> GraphReader {
        use Operation::*;
        match self {
            Spmv | SpmvUnprepared | Spmm | Sddmm | Spmspv | Map | Union | Transpose
            | ColumnSums | Kronecker | Spgemm | SpgemmMasked | SpgemmTop => reading.matrix_reader(),
            _ => reading.reader().default_merge(Merge::Min),
        }
    }
}

pub struct Workload<'a> {
    pub a: ClMatrix<f32>,
    /// The entries of `a`, in row-major order.
    pub entries: &'a [Entry],
    pub bench: Bench,
    pub max_products: u64,
    /// The counts before any other operand was made.
    pub at_start: Stats,
}

pub struct Outcome {
    /// What was computed, in words.
    pub computed: String,
    /// How many of what one run goes through.
    pub work: (u64, &'static str),
    /// The entries of the result, or the count that is the result.
    pub result_size: usize,
    /// The memory of the operands, with any other orientation that they keep.
    pub operand_bytes: u64,
    pub measured: Measurement,
    /// What preparing A took beforehand, in time and in memory.
    pub prepared: Option<(Duration, u64)>,
    pub sent: Option<Sent>,
}

/// What the first of several processes sends in a run.
pub struct Sent {
    pub grid: (usize, usize),
    pub bytes: u64,
    pub messages: u64,
}

/// The union in words, and its closure.
pub fn union() -> (&'static str, Op<(Weight, Weight), Weight>) {
    let add = op!(|l: Option<f32>, r: Option<f32>| match (l, r) {
        (Some(l), Some(r)) => Some(l + r),
        (l, r) => l.or(r),
    });
    ("A + B, with B being A shifted by one column", add)
}

pub fn upload(ctx: &Context, shape: (usize, usize), entries: &[Entry]) -> Result<ClMatrix<f32>> {
    ClMatrix::from_triplets(ctx, shape, entries.iter().copied())?.to_format(Format::Csr)
}

impl Workload<'_> {
    pub fn run(&self, operation: Operation) -> Result<Outcome> {
        let (a, ctx, (rows, columns)) = (&self.a, self.a.context(), self.a.shape());
        let (entries, plus_times) = (a.nnz() as u64, Semiring::plus_times());
        let on_a = |computed: &str, call: &dyn Fn() -> Result<usize>| {
            self.measure(computed, (entries, "entries"), &[], call)
        };
        let dense = |rows| ClMatrix::fill(ctx, (rows, DENSE_COLUMNS), 1.0_f32);
        let products = (entries * DENSE_COLUMNS as u64, "products");
        let lengths = || a.map(&op!(|weight| Some(weight?.abs())));
        let pagerank = PageRank::new().iterations(PAGERANK_ITERATIONS);
        let ranked_edges = (entries * PAGERANK_ITERATIONS as u64, "edges");
        // A matrix keeps its other orientation, which would leave later runs less to do.
        let afresh = |size| {
            a.clear_cache();
            Ok(size)
        };
        match operation {
            Operation::Spmv => {
                let (x, mut prepared) = (ClVector::fill(ctx, columns, 1.0_f32)?, a.clone());
                let once = Bench::new().warmups(0).repeats(1);
                let time = once.run(ctx, || a.prepare().map(|new| prepared = new))?.first_call;
                let call = || Ok(prepared.spmv(&x, &plus_times)?.nnz());
                let outcome = on_a("A·x, with A prepared and x full", &call)?;
                Ok(Outcome { prepared: Some((time, prepared.prepared_bytes())), ..outcome })
            }
            Operation::SpmvUnprepared => {
                let x = ClVector::fill(ctx, columns, 1.0_f32)?;
                on_a("A·x, with x full", &|| Ok(a.spmv(&x, &plus_times)?.nnz()))
            }
            Operation::Spmm => {
                let b = dense(columns)?;
                let computed = format!("A·B, with B dense and {DENSE_COLUMNS} wide");
                self.measure(&computed, products, &[], &|| Ok(a.spgemm(&b, &plus_times)?.nnz()))
            }
            Operation::Sddmm => {
                let (x, y) = (dense(rows)?, dense(columns)?);
                let computed = format!("X·Yᵀ where A has entries, with both {DENSE_COLUMNS} wide");
                let call = || Ok(x.spgemm_masked(&y.t(), &plus_times, Mask::of(a))?.nnz());
                self.measure(&computed, products, &[], &call)
            }
            Operation::Spmspv => {
                let pairs = (0..rows).step_by(FRONTIER_STEP).map(|row| (row, 1.0_f32));
                let x = ClVector::from_pairs(ctx, rows, pairs)?;
                let met = self.entries.iter().filter(|entry| entry.0 % FRONTIER_STEP == 0);
                let computed = format!("x·A, with {} of x's {rows} entries present", x.nnz());
                let call = || Ok(x.spmspv(a, &plus_times)?.nnz());
                self.measure(&computed, (met.count() as u64, "products"), &[], &call)
            }
            Operation::Map => on_a("2·A", &|| Ok(a.map(&op!(|v| Some(2.0 * v?)))?.nnz())),
            Operation::Union => self.union(),
            Operation::Transpose => {
                on_a("A from CSR to CSC", &|| afresh(a.to_format(Format::Csc)?.nnz()))
            }
            Operation::ColumnSums => {
                on_a("the sum of each column of A", &|| afresh(a.columns().sum()?.nnz()))
            }
            Operation::Kronecker => self.kronecker(),
            Operation::Spgemm => self.spgemm(None),
            Operation::SpgemmTop => self.spgemm(Some(BEST)),
            Operation::SpgemmMasked => self.spgemm_masked(),
            Operation::Bfs => self.search("levels", a, algorithm::bfs),
            Operation::Sssp => self.search("distances", &lengths()?, algorithm::shortest_paths),
            Operation::SsspParents => self.search("parents", &lengths()?, |graph, source| {
                Ok(algorithm::shortest_path_tree(graph, source)?.parents)
            }),
            Operation::Betweenness => {
                let source = self.busiest_vertex()?;
                // The paths across a small grid are already more than `f32` can count.
                let call = || match a.context().device().has_f64 {
                    true => Ok(algorithm::betweenness_from::<f64>(a, &[source])?.nnz()),
                    false => Ok(algorithm::betweenness_from::<f32>(a, &[source])?.nnz()),
                };
                on_a(&format!("betweenness from index {source}"), &call)
            }
            Operation::Pagerank => {
                let computed = format!("{PAGERANK_ITERATIONS} iterations of PageRank");
                self.measure(&computed, ranked_edges, &[], &|| Ok(pagerank.run::<f32>(a)?.nnz()))
            }
            Operation::PagerankPersonalised => {
                let source = self.busiest_vertex()?;
                let seed = ClVector::from_pairs(ctx, rows, [(source, 1.0_f32)])?;
                let computed = format!("{PAGERANK_ITERATIONS} iterations from index {source}");
                let call = || Ok(pagerank.personalised(a, &seed)?.nnz());
                self.measure(&computed, ranked_edges, &[], &call)
            }
            Operation::Triangles => {
                on_a("the number of triangles", &|| Ok(algorithm::triangle_count(a)? as usize))
            }
            Operation::Clustering => on_a("clustering coefficients", &|| {
                Ok(algorithm::clustering_coefficients::<f32>(a)?.nnz())
            }),
            Operation::Components => on_a("components", &|| Ok(algorithm::components(a)?.nnz())),
            Operation::StrongComponents => {
                on_a("strong components", &|| Ok(algorithm::strong_components(a)?.nnz()))
            }
            Operation::Cores => on_a("core numbers", &|| Ok(algorithm::core_numbers(a)?.nnz())),
            Operation::Similar => {
                on_a("similarities on the edges", &|| Ok(algorithm::jaccard::<f32>(a)?.nnz()))
            }
            Operation::SimilarTop => on_a(&format!("the {BEST} most similar to each"), &|| {
                Ok(algorithm::jaccard_top_k::<f32>(a, BEST)?.nnz())
            }),
            Operation::Communities => on_a("communities", &|| Ok(Leiden::new().run(a)?.nnz())),
            Operation::SpanningForest => {
                on_a("a minimum spanning forest", &|| Ok(algorithm::spanning_forest(a)?.nnz()))
            }
            Operation::LabelPropagation => on_a("labels after at most 10 iterations", &|| {
                Ok(algorithm::label_propagation(a, 10)?.nnz())
            }),
            Operation::KTruss => on_a("the 4-truss", &|| Ok(algorithm::k_truss(a, 4)?.nnz())),
        }
    }

    /// `others` are the matrices besides A that `call` reads. It gives the size of its result.
    fn measure(
        &self,
        computed: &str,
        work: (u64, &'static str),
        others: &[&ClMatrix<f32>],
        call: &dyn Fn() -> Result<usize>,
    ) -> Result<Outcome> {
        let (ctx, mut result_size) = (self.a.context(), 0);
        let setup = ctx.stats() - self.at_start;
        let reset = || [&self.a].iter().chain(others).for_each(|m| m.clear_cache());
        let call = || call().map(|size| result_size = size);
        let mut measured = self.bench.run_with_reset(ctx, reset, call)?;
        measured.compile += setup.build_time;
        Ok(Outcome {
            computed: computed.into(),
            work,
            result_size,
            operand_bytes: ctx.memory().in_use,
            measured,
            prepared: None,
            sent: None,
        })
    }

    /// The transpose would not suit every shape, and would often have A's own positions.
    fn union(&self) -> Result<Outcome> {
        let (a, shape) = (&self.a, self.a.shape());
        let shift = |&(i, j, value): &Entry| (i, (j + 1) % shape.1, value);
        let b = upload(a.context(), shape, &Vec::from_iter(self.entries.iter().map(shift)))?;
        let (computed, add) = union();
        let work = (2 * a.nnz() as u64, "entries");
        self.measure(computed, work, &[&b], &|| Ok(a.map2(&b, &add)?.nnz()))
    }

    fn kronecker(&self) -> Result<Outcome> {
        let cells = (0..BLOCK * BLOCK).map(|cell| (cell / BLOCK, cell % BLOCK, 1.0 + cell as f32));
        let block: Vec<_> = cells.filter(|(i, j, _)| (i + j) % 2 == 0).collect();
        let k = upload(self.a.context(), (BLOCK, BLOCK), &block)?;
        let (left, name, products) = self.left_factor(|_| block.len())?;
        let computed = format!("{name} ⊗ K, with K {BLOCK}×{BLOCK} and half full");
        let call = || Ok(left.kronecker(&k, &op!(|l, r| Some(l? * r?)))?.nnz());
        self.measure(&computed, (products, "products"), &[&left, &k], &call)
    }

    fn spgemm(&self, best: Option<usize>) -> Result<Outcome> {
        let ((rows, columns), (b, right_name)) = (self.a.shape(), self.right_factor()?);
        let mut row_lengths = vec![0_u32; columns];
        for &(i, j, _) in self.entries {
            row_lengths[if rows == columns { i } else { j }] += 1;
        }
        let (left, name, products) = self.left_factor(|inner| row_lengths[inner] as usize)?;
        let kept = best.map_or_else(String::new, |k| format!("the top {k} of each row of "));
        let (computed, plus_times) = (format!("{kept}{name}·{right_name}"), Semiring::plus_times());
        let call = || match best {
            Some(k) => Ok(left.times(&b, &plus_times).top_k(k).eval()?.nnz()),
            None => Ok(left.spgemm(&b, &plus_times)?.nnz()),
        };
        self.measure(&computed, (products, "products"), &[&left, &b], &call)
    }

    fn spgemm_masked(&self) -> Result<Outcome> {
        let (a, (rows, columns), (b, name)) = (&self.a, self.a.shape(), self.right_factor()?);
        let mask = if rows == columns {
            a.clone()
        } else {
            let inside = self.entries.iter().copied().filter(|entry| entry.1 < rows);
            upload(a.context(), (rows, rows), &Vec::from_iter(inside))?
        };
        let computed = format!("A·{name}, only at the positions that A stores");
        let (work, plus_times) = ((a.nnz() as u64, "entries"), Semiring::plus_times());
        let call = || Ok(a.spgemm_masked(&b, &plus_times, Mask::of(&mask))?.nnz());
        self.measure(&computed, work, &[&b, &mask], &call)
    }

    /// As much of A as keeps within the most products, with its name and those products.
    fn left_factor(
        &self,
        products_of_column: impl Fn(usize) -> usize,
    ) -> Result<(ClMatrix<f32>, String, u64)> {
        let mut products = 0;
        for (taken, entry) in self.entries.iter().enumerate() {
            let more = products + products_of_column(entry.1) as u64;
            if more > self.max_products {
                let shape = (entry.0 + 1, self.a.shape().1);
                let part = upload(self.a.context(), shape, &self.entries[..taken])?;
                return Ok((part, format!("(the first {taken} entries of A)"), products));
            }
            products = more;
        }
        Ok((self.a.clone(), "A".into(), products))
    }

    /// A CSR matrix that A can multiply, with its name.
    fn right_factor(&self) -> Result<(ClMatrix<f32>, &'static str)> {
        let (rows, columns) = self.a.shape();
        if rows == columns {
            return Ok((self.a.clone(), "A"));
        }
        let turned = Vec::from_iter(self.entries.iter().map(|&(i, j, value)| (j, i, value)));
        Ok((upload(self.a.context(), (columns, rows), &turned)?, "Aᵀ"))
    }

    /// The work of a search is the edges out of the vertices that it reaches.
    fn search<T: Element>(
        &self,
        finds: &str,
        graph: &ClMatrix<f32>,
        search: fn(&ClMatrix<f32>, usize) -> Result<ClVector<T>>,
    ) -> Result<Outcome> {
        let source = self.busiest_vertex()?;
        let computed = format!("{finds} from index {source}");
        let call = || Ok(search(graph, source)?.nnz());
        let mut outcome = self.measure(&computed, (0, "edges"), &[graph], &call)?;
        let reached = search(graph, source)?.to_pairs()?;
        let is_reached = |row| reached.binary_search_by_key(&row, |pair| pair.0).is_ok();
        let rows = self.rows().filter(|row| is_reached(row[0].0));
        outcome.work.0 = rows.map(|row| row.len() as u64).sum();
        Ok(outcome)
    }

    /// The first of those with the most edges out.
    fn busiest_vertex(&self) -> Result<usize> {
        if self.a.shape() == (0, 0) {
            return Err(Error::InvalidArgument {
                name: "graph",
                reason: "it has no vertex to start from".into(),
            });
        }
        let longest = self.rows().rev().max_by_key(|row| row.len());
        Ok(longest.map_or(0, |row| row[0].0))
    }

    /// The rows that have entries.
    fn rows(&self) -> impl DoubleEndedIterator<Item = &[Entry]> {
        self.entries.chunk_by(|left, right| left.0 == right.0)
    }
}
