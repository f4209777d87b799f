//! `sparsecl bfs`

use std::io::Write;

use sparsecl::{Context, algorithm};

use crate::input::Input;
use crate::{Result, output};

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
    pub fn run(self, out: &mut impl Write) -> Result {
        let graph = self.input.read_unweighted(&Context::new()?)?;
        let source = self.input.find(&graph.vertices, &self.source)?;
        let levels = algorithm::bfs(&graph.adjacency, source)?;
        output::vertex_values(out, &graph.vertices, &levels)
    }
}
