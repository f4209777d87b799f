//! `sparsecl generate`

use std::io::Write;

use sparsecl::io::generate::{grid, rmat, uniform};

use crate::Result;

const EXAMPLES: &str = "\
Examples:
  sparsecl generate rmat --scale 18 > social.txt
  sparsecl generate grid --rows 100 --columns 200 --weights | gzip > grid.txt.gz";

/// Print a generated graph as an edge list
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Generate {
    #[command(subcommand)]
    kind: Kind,

    /// The same seed gives the same graph on every platform
    #[arg(long, global = true, default_value_t = 1)]
    seed: u64,

    /// Add a third column of weights from 1 to 100
    #[arg(long, global = true)]
    weights: bool,
}

#[derive(clap::Subcommand)]
enum Kind {
    /// A skewed directed graph, with Graph500's parameters
    Rmat {
        /// The graph has 2^SCALE vertices
        #[arg(long)]
        scale: u32,
        /// The edges drawn for each vertex, before repeats are dropped
        #[arg(long, default_value_t = 16)]
        edge_factor: usize,
    },
    /// A lattice, with each edge in both directions
    Grid {
        /// The lattice's height
        #[arg(long)]
        rows: usize,
        /// The lattice's width
        #[arg(long)]
        columns: usize,
    },
    /// A directed graph in which every edge is equally likely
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
    pub fn run(self, out: &mut impl Write) -> Result {
        let graph = match self.kind {
            Kind::Rmat { scale, edge_factor } => rmat::<u8>(scale, edge_factor, self.seed),
            Kind::Grid { rows, columns } => grid(rows, columns, self.seed),
            Kind::Uniform { vertices, edges } => uniform((vertices, vertices), edges, self.seed),
        }?;
        let (vertices, edges) = (graph.shape.0, graph.entries.len());
        writeln!(out, "# Nodes: {vertices} Edges: {edges}")?;
        for (source, target, weight) in graph.entries {
            match self.weights {
                true => writeln!(out, "{source}\t{target}\t{weight}")?,
                false => writeln!(out, "{source}\t{target}")?,
            }
        }
        Ok(())
    }
}
