//! `sparsecl sssp`

use sparsecl::{Error, algorithm};

use crate::input::Input;
use crate::numbers::with_weighted;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl sssp roads.mtx.gz --source 1
  sparsecl sssp friends.csv --source alice --undirected";

/// Find shortest paths, and print `vertex<TAB>distance` for each vertex reached
///
/// Edges without a weight weigh 1, and whole weights give exact distances. Weights may be negative,
/// but a negative cycle that the source reaches is an error. No path takes an infinite weight.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Sssp {
    /// The vertex at distance 0, by its name in the file
    #[arg(short, long, value_name = "V", allow_negative_numbers = true)]
    source: String,

    #[command(flatten)]
    input: Input,
}

impl Sssp {
    pub fn run(self, console: &mut Console) -> Result {
        let (graph, vertices) = self.input.read_lengths(console)?;
        let source = self.input.find(&vertices, &self.source)?;
        with_weighted!(graph, |graph| {
            match algorithm::shortest_paths(&graph, source) {
                // The library knows the source only by its index.
                Err(Error::NegativeCycle { .. }) => {
                    let name = self.source;
                    Err(format!("a cycle of negative weight can be reached from `{name}`").into())
                }
                distances => output::vertex_values(console, &vertices, &distances?),
            }
        })
    }
}
