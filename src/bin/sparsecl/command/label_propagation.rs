//! `sparsecl label-propagation`

use sparsecl::algorithm;

use crate::input::Input;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl label-propagation friends.csv
  sparsecl label-propagation friends.csv --iterations 20";

/// Find communities, and print `vertex<TAB>label` for each vertex
///
/// Vertices take the label that is most frequent among their neighbours in both directions, until
/// each has such a label. A community is named by its first vertex.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct LabelPropagation {
    /// Run N rounds as LDBC Graphalytics defines them, in which labels may swap and not settle
    #[arg(short, long, value_name = "N")]
    iterations: Option<usize>,

    #[command(flatten)]
    input: Input,
}

impl LabelPropagation {
    pub fn run(self, console: &mut Console) -> Result {
        let graph = self.input.read_unweighted(console)?;
        let labels = match self.iterations {
            Some(iterations) => algorithm::label_propagation(&graph.adjacency, iterations)?,
            None => algorithm::label_propagation_until_stable(&graph.adjacency)?,
        };
        output::vertex_pairs(console, &graph.vertices, &labels)
    }
}
