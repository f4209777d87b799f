//! `sparsecl bfs`

use crate::input::Input;
use crate::place::{Distribution, with_place};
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
    pub distribution: Distribution,

    #[command(flatten)]
    input: Input,
}

impl Bfs {
    pub fn run(self, console: &mut Console) -> Result {
        if self.parents && self.source.len() > 1 {
            return Err("--parents takes only one --source".into());
        }
        if self.each {
            return self.search_apart(console);
        }
        with_place!(console, |P, algorithm| {
            let graph = self.input.read_unweighted_on::<P>(console)?;
            let (edges, vertices) = (&graph.adjacency, &graph.vertices);
            let sources = self.input.find_all(vertices, &self.source)?;
            match self.parents {
                true => output::vertex_pairs(
                    console,
                    vertices,
                    &algorithm::bfs_parents(edges, sources[0])?,
                ),
                false => output::vertex_values(
                    console,
                    vertices,
                    &algorithm::bfs_from_any(edges, &sources)?,
                ),
            }
        })
    }

    fn search_apart(&self, console: &mut Console) -> Result {
        #[cfg(feature = "mpi")]
        if console.is_distributed() {
            let graph = self.input.read_unweighted_on::<crate::distributed::Spread>(console)?;
            return self.input.find_all(&graph.vertices, &self.source)?.into_iter().try_for_each(
                |source| {
                    let levels = sparsecl::distributed::algorithm::bfs(&graph.adjacency, source)?;
                    output::source_values(console, &graph.vertices, source, &levels)
                },
            );
        }
        let graph = self.input.read_unweighted(console)?;
        let sources = self.input.find_all(&graph.vertices, &self.source)?;
        let mut levels =
            sparsecl::algorithm::bfs_from_each(&graph.adjacency, &sources)?.to_triplets()?;
        levels.iter_mut().for_each(|at| at.0 = sources[at.0]);
        output::pair_values(console, &graph.vertices, levels)
    }
}
