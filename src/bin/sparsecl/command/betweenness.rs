//! `sparsecl betweenness`

use sparsecl::{algorithm, op};

use crate::input::Input;
use crate::numbers::with_real;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl betweenness friends.csv
  sparsecl betweenness links.txt.gz --source 10 --source 20";

/// Print `vertex<TAB>betweenness centrality` for each vertex
///
/// That is the sum, over pairs of other vertices, of the share of the shortest paths between
/// them that pass through it. Weights are ignored. A pair counts in each order, but once in a graph
/// that is declared undirected, by --undirected or by its file.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Betweenness {
    /// Count only the paths from this vertex; may be repeated [default: every vertex]
    #[arg(short, long, value_name = "V", allow_negative_numbers = true)]
    source: Vec<String>,

    #[command(flatten)]
    input: Input,
}

impl Betweenness {
    pub fn run(self, console: &mut Console) -> Result {
        let graph = self.input.read_unweighted(console)?;
        let sources = self.input.find_all(&graph.vertices, &self.source)?;
        with_real!(console, "the centralities", |Real| {
            let centrality = match sources.is_empty() {
                true => algorithm::betweenness::<Real>(&graph.adjacency),
                false => algorithm::betweenness_from(&graph.adjacency, &sources),
            };
            let centrality = match graph.is_undirected {
                true => centrality?.map(&op!(|both: Option<Real>| Some(both? / 2.0))),
                false => centrality,
            };
            output::vertex_values(console, &graph.vertices, &centrality?)
        })
    }
}
