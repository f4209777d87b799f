//! `sparsecl clustering`

use sparsecl::algorithm;

use crate::input::Input;
use crate::numbers::with_real;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl clustering friends.csv --undirected";

/// Print `vertex<TAB>local clustering coefficient` for each vertex
///
/// That is the share of the possible edges among its neighbours that exist. Neighbours are those in
/// either direction, and edges among them count by direction.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Clustering {
    #[command(flatten)]
    input: Input,
}

impl Clustering {
    pub fn run(self, console: &mut Console) -> Result {
        let graph = self.input.read_unweighted(console)?;
        with_real!(console, "the coefficients", |Real| {
            let shares = algorithm::clustering_coefficients::<Real>(&graph.adjacency)?;
            output::vertex_values(console, &graph.vertices, &shares)
        })
    }
}
