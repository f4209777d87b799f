//! The operations that run on several processes. The times and the counts are the first one's, and a
//! run lasts until every device has finished.

use std::time::{Duration, Instant};

use sparsecl::algorithm::PageRank;
use sparsecl::bench::Bench;
use sparsecl::distributed::{Cluster, DistMatrix, DistVector, algorithm};
use sparsecl::io::Triplets;
use sparsecl::prelude::*;
use sparsecl::{Error, Result};

use super::operation::{FRONTIER_STEP, Operation, Outcome, PAGERANK_ITERATIONS, Sent, union};

pub const OPERATIONS: &str = "spmv, spmspv, map, union, column-sums, spgemm, spgemm-masked, bfs, \
                              sssp, pagerank, triangles, components and strong-components";

pub struct Workload<'a> {
    pub a: DistMatrix<f32>,
    /// This process's share of the file.
    pub share: &'a Triplets<f32>,
    pub bench: Bench,
    pub max_products: u64,
}

/// The result, and how long all devices took over it.
pub fn timed<R>(cluster: &Cluster, call: impl FnOnce() -> Result<R>) -> Result<(R, Duration)> {
    let start = Instant::now();
    let result =
        cluster.together(|| call().and_then(|it| cluster.context().finish().map(|()| it)))?;
    Ok((result, start.elapsed()))
}

impl Workload<'_> {
    /// `None` if the operation is not among the [`OPERATIONS`].
    pub fn run(&self, operation: Operation) -> Result<Option<Outcome>> {
        let (a, cluster, (rows, columns)) = (&self.a, self.a.cluster(), self.a.shape());
        let (entries, times) = ((a.nnz(), "entries"), Semiring::plus_times());
        let (b, name) = if rows == columns { (a.clone(), "A") } else { (a.t(), "Aᵀ") };
        let moved = |to: &dyn Fn(usize) -> Option<usize>, shape| {
            let own =
                self.share.entries.iter().filter_map(|&(i, j, value)| Some((i, to(j)?, value)));
            DistMatrix::from_triplets(cluster, shape, own)
        };
        Ok(Some(match operation {
            Operation::Spmv => {
                let x = DistVector::fill(cluster, columns, 1.0_f32)?;
                let (prepared, time) = timed(cluster, || a.prepare())?;
                let call = || Ok(prepared.spmv(&x, &times)?.nnz() as u64);
                let outcome = self.measure("A·x, with A prepared and x full", entries, &call)?;
                Outcome { prepared: Some((time, prepared.prepared_bytes())), ..outcome }
            }
            Operation::Spmspv => {
                let own = cluster.range(rows).filter(|row| row % FRONTIER_STEP == 0);
                let x = DistVector::from_pairs(cluster, rows, own.map(|row| (row, 1.0_f32)))?;
                let computed = format!("x·A, with {} of x's {rows} entries present", x.nnz());
                let work = (self.edges_out_of(&x)?, "products");
                self.measure(&computed, work, &|| Ok(x.spmspv(a, &times)?.nnz() as u64))?
            }
            Operation::Map => {
                self.measure("2·A", entries, &|| Ok(a.map(&op!(|v| Some(2.0 * v?)))?.nnz()))?
            }
            Operation::Union => {
                let ((computed, add), b) =
                    (union(), moved(&|j| Some((j + 1) % columns), a.shape())?);
                self.measure(computed, (2 * a.nnz(), "entries"), &|| Ok(a.map2(&b, &add)?.nnz()))?
            }
            Operation::ColumnSums => {
                let call = || Ok(a.columns().sum()?.nnz() as u64);
                self.measure("the sum of each column of A", entries, &call)?
            }
            Operation::Spgemm => {
                let (left, left_name, products) = self.left_factor(&b)?;
                let call = || Ok(left.spgemm(&b, &times)?.nnz());
                self.measure(&format!("{left_name}·{name}"), (products, "products"), &call)?
            }
            Operation::SpgemmMasked => {
                let mask = moved(&|j| (j < rows).then_some(j), (rows, rows))?;
                let call = || Ok(a.spgemm_masked(&b, &times, Mask::of(&mask))?.nnz());
                self.measure(
                    &format!("A·{name}, only at the positions that A stores"),
                    entries,
                    &call,
                )?
            }
            Operation::Bfs => self.search("levels", a, algorithm::bfs)?,
            Operation::Sssp => self.search(
                "distances",
                &a.map(&op!(|w| Some(w?.abs())))?,
                algorithm::shortest_paths,
            )?,
            Operation::Pagerank => {
                let pagerank = PageRank::new().iterations(PAGERANK_ITERATIONS);
                let call = || Ok(pagerank.run_distributed::<f32>(a)?.nnz() as u64);
                let work = (a.nnz() * PAGERANK_ITERATIONS as u64, "edges");
                self.measure(&format!("{PAGERANK_ITERATIONS} iterations of PageRank"), work, &call)?
            }
            Operation::Triangles => {
                self.measure("the number of triangles", entries, &|| algorithm::triangle_count(a))?
            }
            Operation::StrongComponents => {
                let call = || Ok(algorithm::strong_components(a)?.nnz() as u64);
                self.measure("strong components", entries, &call)?
            }
            Operation::Components => {
                self.measure("components", entries, &|| Ok(algorithm::components(a)?.nnz() as u64))?
            }
            _ => return Ok(None),
        }))
    }

    fn measure(
        &self,
        computed: &str,
        work: (u64, &'static str),
        call: &dyn Fn() -> Result<u64>,
    ) -> Result<Outcome> {
        let (cluster, mut last) = (self.a.cluster(), Default::default());
        let mut run_if_any = |wants: bool| {
            let any = cluster.all_gather(&[wants])?.contains(&true);
            if any {
                let before = cluster.traffic();
                last = (timed(cluster, call)?.0, cluster.traffic() - before);
            }
            Ok(any)
        };
        let measured = self.bench.run(cluster.context(), || run_if_any(true))?;
        // A process repeats a run in which it has compiled, and needs the others for that.
        while run_if_any(false)? {}
        let ((size, traffic), grid) = (last, self.a.grid());
        let (bytes, messages) = (traffic.bytes, traffic.messages);
        Ok(Outcome {
            computed: computed.into(),
            work,
            result_size: size as usize,
            operand_bytes: cluster.context().memory().in_use,
            measured,
            prepared: None,
            sent: Some(Sent { grid: (grid.rows, grid.columns), bytes, messages }),
        })
    }

    /// From the first of the vertices with the most edges out.
    fn search<T: Element>(
        &self,
        finds: &str,
        graph: &DistMatrix<f32>,
        search: fn(&DistMatrix<f32>, usize) -> Result<DistVector<T>>,
    ) -> Result<Outcome> {
        if graph.shape() == (0, 0) {
            let reason = "it has no vertex to start from".into();
            return Err(Error::InvalidArgument { name: "graph", reason });
        }
        let degrees = graph.rows().count()?;
        let most = degrees.max()?.unwrap_or(0);
        let busiest =
            degrees.map_indexed(&op!(|vertex, degree: u32| (degree == most).then_some(vertex)))?;
        let source = busiest.min()?.unwrap_or(0) as usize;
        let call = || Ok(search(graph, source)?.nnz() as u64);
        let outcome = self.measure(&format!("{finds} from index {source}"), (0, "edges"), &call)?;
        Ok(Outcome { work: (self.edges_out_of(&search(graph, source)?)?, "edges"), ..outcome })
    }

    fn edges_out_of(&self, vertices: &DistVector<impl Element>) -> Result<u64> {
        let wanted = op!(|degree: Option<u32>, is: Option<bool>| is.and(Some(u64::from(degree?))));
        Ok(self.a.rows().count()?.map2(&vertices.pattern(), &wanted)?.sum()?.unwrap_or(0))
    }

    /// As many rows of A as keep within the most products, with their name and those products.
    fn left_factor(&self, b: &DistMatrix<f32>) -> Result<(DistMatrix<f32>, String, u64)> {
        let lengths = b.rows().count()?.map(&op!(|length| Some(u64::from(length?))))?;
        let each = self.a.spmv(&lengths, &Semiring::plus_second())?;
        let products = |rows: u32| -> Result<u64> {
            Ok(each
                .map_indexed(&op!(|row, count: u64| (row < rows).then_some(count)))?
                .sum()?
                .unwrap_or(0))
        };
        let (mut rows, mut too_many) = (0, self.a.shape().0 as u32);
        let all = products(too_many)?;
        if all <= self.max_products {
            return Ok((self.a.clone(), "A".into(), all));
        }
        while rows + 1 < too_many {
            let middle = rows.midpoint(too_many);
            *(if products(middle)? <= self.max_products { &mut rows } else { &mut too_many }) =
                middle;
        }
        let part = self.a.map_indexed(&op!(|row, _, value| (row < rows).then_some(value)))?;
        Ok((part, format!("(the first {rows} rows of A)"), products(rows)?))
    }
}
