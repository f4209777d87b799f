//! `sparsecl generate`

use sparsecl::io::Dtype;
use sparsecl::io::generate::{grid, rmat, uniform};

use crate::export::{Export, Extras, FileFormat};
use crate::names::Names;
use crate::{Console, Result};

const EXAMPLES: &str = "\
Examples:
  sparsecl generate rmat --scale 18 > social.txt
  sparsecl generate grid --rows 100 --columns 200 --weights -o grid.mtx.gz
  sparsecl generate uniform --vertices 1000 --edges 5000 --seed 7 --to csv";

/// Generate a graph, and print it as an edge list or write it to a file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Generate {
    #[command(subcommand)]
    kind: Kind,

    /// The same seed gives the same graph on every platform
    #[arg(long, global = true, default_value_t = 1)]
    seed: u64,

    /// Give the edges weights from 1 to 100
    #[arg(long, global = true)]
    weights: bool,

    #[command(flatten)]
    export: Export,
}

#[derive(clap::Subcommand)]
enum Kind {
    /// A skewed directed graph, with Graph500's parameters
    #[command(after_help = EXAMPLES)]
    Rmat {
        /// The graph has 2^SCALE vertices
        #[arg(long)]
        scale: u32,
        /// The edges drawn for each vertex, before repeats are dropped
        #[arg(long, default_value_t = 16)]
        edge_factor: usize,
    },
    /// A lattice, with each edge in both directions
    #[command(after_help = EXAMPLES)]
    Grid {
        /// The lattice's height
        #[arg(long)]
        rows: usize,
        /// The lattice's width
        #[arg(long)]
        columns: usize,
    },
    /// A directed graph in which every edge is equally likely
    #[command(after_help = EXAMPLES)]
    Uniform {
        /// The number of vertices
        #[arg(long)]
        vertices: usize,
        /// The number of distinct edges
        #[arg(long)]
        edges: usize,
    },
}

impl Generate {
    pub fn run(self, console: &mut Console) -> Result {
        let format = self.export.format(FileFormat::Txt)?;
        let graph = match self.kind {
            Kind::Rmat { scale, edge_factor } => rmat::<u8>(scale, edge_factor, self.seed),
            Kind::Grid { rows, columns } => grid(rows, columns, self.seed),
            Kind::Uniform { vertices, edges } => uniform((vertices, vertices), edges, self.seed),
        }?;
        let (vertices, edges) = (graph.shape.0, graph.entries.len());
        let comments = vec![format!("Nodes: {vertices} Edges: {edges}")];
        // SciPy computes in a file's own type, and sums of bytes would wrap.
        let dtype = self.weights.then_some(Dtype::I64);
        let extras = Extras { comments, is_bipartite: false, dtype };
        let names = [Names::Counted(0), Names::Counted(0)];
        match self.weights {
            true => (self.export).write(console, format, (graph, &names), extras),
            false => (self.export).write(console, format, (graph.map(|_| true), &names), extras),
        }
    }
}
