//! `sparsecl label-propagation`

use sparsecl::algorithm;

use crate::input::Input;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl label-propagation friends.csv --iterations 20";

/// Find communities, and print `vertex<TAB>label` for each vertex
///
/// Each vertex starts as its own label. In an iteration, all at once take the label that is most
/// frequent among their neighbours in both directions, and the smallest in a tie.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct LabelPropagation {
    /// Stop after this many iterations, if labels are still changing
    #[arg(short, long, value_name = "N", default_value_t = 10)]
    iterations: usize,

    #[command(flatten)]
    input: Input,
}

impl LabelPropagation {
    pub fn run(self, console: &mut Console) -> Result {
        let graph = self.input.read_unweighted(console)?;
        let labels = algorithm::label_propagation(&graph.adjacency, self.iterations)?;
        output::vertex_pairs(console, &graph.vertices, &labels)
    }
}
