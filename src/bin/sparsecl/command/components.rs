//! `sparsecl components`

use sparsecl::algorithm;

use crate::input::Input;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl components roads.mtx.gz
  sparsecl components links.csv | cut -f2 | sort | uniq -c | sort -nr | head";

/// Print `vertex<TAB>smallest vertex of its component` for each vertex, ignoring direction
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Components {
    #[command(flatten)]
    input: Input,
}

impl Components {
    pub fn run(self, console: &mut Console) -> Result {
        let graph = self.input.read_unweighted(console)?;
        let smallest = algorithm::components(&graph.adjacency)?;
        output::vertex_pairs(console, &graph.vertices, &smallest)
    }
}
