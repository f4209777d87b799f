//! `sparsecl k-truss`

use sparsecl::algorithm;

use crate::input::Input;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl k-truss email-Enron.txt.gz -k 5";

/// Print `vertex<TAB>vertex<TAB>triangles` for each edge of the k-truss
///
/// That is the largest subgraph in which every edge is in at least k - 2 triangles, ignoring
/// direction and self-loops. Each edge is printed once, with its smaller end first.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct KTruss {
    /// Keep the edges that are in K - 2 triangles or more
    #[arg(short, long, value_name = "K")]
    k: usize,

    #[command(flatten)]
    input: Input,
}

impl KTruss {
    pub fn run(self, console: &mut Console) -> Result {
        let graph = self.input.read_unweighted(console)?;
        let truss = algorithm::k_truss(&graph.adjacency, self.k)?.triu(1)?;
        output::pair_values(console, &graph.vertices, truss.to_triplets()?)
    }
}
