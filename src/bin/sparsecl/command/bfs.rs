//! `sparsecl bfs`

use sparsecl::algorithm;

use crate::input::Input;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl bfs roads.mtx.gz --source 1
  sparsecl bfs friends.csv --source alice --undirected";

/// Search breadth first, and print `vertex<TAB>level` for each vertex reached
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Bfs {
    /// The vertex at level 0, by its name in the file
    #[arg(short, long, value_name = "V", allow_negative_numbers = true)]
    source: String,

    #[command(flatten)]
    input: Input,
}

impl Bfs {
    pub fn run(self, console: &mut Console) -> Result {
        let graph = self.input.read_unweighted(console)?;
        let source = self.input.find(&graph.vertices, &self.source)?;
        let levels = algorithm::bfs(&graph.adjacency, source)?;
        output::vertex_values(console, &graph.vertices, &levels)
    }
}
