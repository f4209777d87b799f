//! `sparsecl bfs`

use sparsecl::algorithm;

use crate::input::Input;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl bfs roads.mtx.gz --source 1
  sparsecl bfs friends.csv --source alice --undirected --parents
  sparsecl bfs friends.csv --source alice --source bob --each";

/// Search breadth first, and print `vertex<TAB>level` for each vertex reached
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Bfs {
    /// A vertex at level 0, by its name in the file; may be repeated
    #[arg(short, long, value_name = "V")]
    #[arg(required = true, allow_negative_numbers = true)]
    source: Vec<String>,

    /// Print `vertex<TAB>parent` for one source, which is its own parent
    #[arg(short, long, conflicts_with = "each")]
    parents: bool,

    /// Search from each source apart, and print `source<TAB>vertex<TAB>level`
    #[arg(short, long)]
    each: bool,

    #[command(flatten)]
    input: Input,
}

impl Bfs {
    pub fn run(self, console: &mut Console) -> Result {
        if self.parents && self.source.len() > 1 {
            return Err("--parents takes only one --source".into());
        }
        let graph = self.input.read_unweighted(console)?;
        let (edges, vertices) = (&graph.adjacency, &graph.vertices);
        let sources = self.input.find_all(vertices, &self.source)?;
        if self.parents {
            let parents = algorithm::bfs_parents(edges, sources[0])?;
            output::vertex_pairs(console, vertices, &parents)
        } else if self.each {
            let mut levels = algorithm::bfs_from_each(edges, &sources)?.to_triplets()?;
            levels.iter_mut().for_each(|at| at.0 = sources[at.0]);
            output::pair_values(console, vertices, levels)
        } else {
            let levels = algorithm::bfs_from_any(edges, &sources)?;
            output::vertex_values(console, vertices, &levels)
        }
    }
}
