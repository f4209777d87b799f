//! Each benchmarked operation, as each side would best write it.

mod aggregates;
mod betweenness;
mod bfs;
mod communities;
mod components;
mod element_wise;
mod formats;
mod graph_learning;
mod indexing;
mod pagerank;
mod products;
mod shortest_paths;
mod spgemm;
mod triangles;

use sparsecl::Result;

pub use products::plus_times;

use crate::inputs::Input;
use crate::timing::Times;
use crate::vendor;

pub struct Operation {
    pub name: &'static str,
    /// The goal for the geometric mean of the peer's time over ours.
    pub target: f64,
    /// Which inputs it runs on.
    pub suits: fn(&Input) -> bool,
    /// Whether the large input is among them.
    pub takes_large: bool,
    pub run: fn(&Input) -> Result<Times>,
}

const fn operation(name: &'static str, target: f64, run: fn(&Input) -> Result<Times>) -> Operation {
    Operation { name, target, suits: |_| true, takes_large: false, run }
}

impl Operation {
    const fn on_large_too(mut self) -> Self {
        self.takes_large = true;
        self
    }

    const fn given_a_vendor(mut self) -> Self {
        self.suits = |_| vendor::peer().is_some();
        self
    }

    const fn on_roads_and_grids(mut self) -> Self {
        self.suits = Input::is_road_or_grid;
        self
    }
}

pub const OPERATIONS: &[Operation] = &[
    operation("spmv, full vector", 1.0, |input| products::spmv_full(input, false)).on_large_too(),
    operation("spmv, prepared", 1.4, |input| products::spmv_full(input, true)).on_large_too(),
    operation("spmv, half present", 2.0, products::spmv_half),
    operation("spmspv 1%", 1.2, |input| products::spmspv(input, 0.01, false)),
    operation("spmspv 1%, masked", 1.2, |input| products::spmspv(input, 0.01, true)),
    operation("spmspv 10%", 1.2, |input| products::spmspv(input, 0.1, false)),
    operation("spmspv 10%, masked", 1.2, |input| products::spmspv(input, 0.1, true)),
    operation("map, keeping", 2.0, element_wise::map),
    operation("map, dropping", 2.0, element_wise::map_dropping),
    operation("map2, union", 2.5, element_wise::union),
    operation("map2, intersection", 2.5, element_wise::intersection),
    operation("kronecker", 8.0, element_wise::kronecker),
    operation("CSR to CSC", 2.0, formats::csr_to_csc).on_large_too(),
    operation("column sums of CSR", 1.5, aggregates::column_sums),
    operation("extract 1% of rows", 1.0, |input| indexing::extract_rows(input, false)),
    operation("view of 1% of rows", 1.0, |input| indexing::extract_rows(input, true)),
    operation("spgemm A·A", 2.8, spgemm::square),
    operation("masked spgemm", 2.0, spgemm::masked_square),
    operation("top 10 of A·Aᵀ", 1.5, spgemm::top_ten),
    operation("spmm", 1.2, graph_learning::spmm).on_large_too().given_a_vendor(),
    operation("sddmm", 0.67, graph_learning::sddmm).on_large_too(),
    operation("bfs", 1.2, bfs::against_all),
    operation("bfs, roads and grids", 3.0, bfs::against_suitesparse).on_roads_and_grids(),
    operation("bfs from each of 8", 1.0, bfs::from_each),
    operation("shortest paths", 1.0, shortest_paths::from_one_source),
    operation("betweenness, a source", 1.0, betweenness::from_some_sources),
    operation("components", 1.0, components::weak),
    operation("strong components", 1.0, components::strong),
    operation("core numbers", 1.0, communities::cores),
    operation("leiden", 0.7, communities::leiden),
    operation("pagerank, an iteration", 2.5, pagerank::iteration),
    operation("triangle count", 1.5, triangles::count),
];
