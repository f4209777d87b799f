//! `sparsecl spanning-forest`

use sparsecl::algorithm;

use crate::input::Input;
use crate::numbers::with_weighted;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl spanning-forest roads.mtx.gz
  sparsecl spanning-forest cables.csv | awk -F'\\t' '{ total += $3 } END { print total }'";

/// Print `vertex<TAB>vertex<TAB>weight` for each edge of a minimum spanning forest
///
/// Direction is ignored, and edges without a weight weigh 1. Each edge is printed once, with its
/// smaller end first. Among equal weights, the edge with the smaller ends is preferred.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct SpanningForest {
    #[command(flatten)]
    input: Input,
}

impl SpanningForest {
    pub fn run(self, console: &mut Console) -> Result {
        let (graph, vertices) = self.input.read_lengths(console)?;
        with_weighted!(graph, |graph| {
            let forest = algorithm::spanning_forest(&graph)?;
            output::pair_values(console, &vertices, forest.to_triplets()?)
        })
    }
}
