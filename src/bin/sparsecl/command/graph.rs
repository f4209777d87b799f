//! The subcommands that run a graph algorithm.

use std::io::Write;

use sparsecl::{Error, algorithm, op};

use super::bfs::Bfs;
use super::communities::Communities;
use super::pagerank::Pagerank;
use crate::input::Input;
use crate::numbers::{with_real, with_weighted};
use crate::place::{Distribution, Here, with_place};
use crate::{Console, Result, output};

// In the order of `--help`.
#[derive(clap::Subcommand)]
pub enum Algorithm {
    Bfs(Bfs),

    /// Find shortest paths, and print `vertex<TAB>distance` for each vertex reached
    ///
    /// Edges without a weight weigh 1, and whole weights give exact distances. Weights may be negative,
    /// but a negative cycle that the source reaches is an error. No path takes an infinite weight.
    #[command(after_help = "\
Examples:
  sparsecl sssp roads.mtx.gz --source 1
  sparsecl sssp friends.csv --source alice --undirected --parents")]
    Sssp {
        /// The vertex at distance 0, by its name in the file
        #[arg(short, long, value_name = "V", allow_negative_numbers = true)]
        source: String,

        /// Print `vertex<TAB>parent` for a tree of shortest paths; the source is its own parent
        #[arg(short, long)]
        parents: bool,

        #[command(flatten)]
        distribution: Distribution,

        #[command(flatten)]
        input: Input,
    },

    /// Print `vertex<TAB>smallest vertex of its component` for each vertex
    #[command(after_help = "\
Examples:
  sparsecl components roads.mtx.gz
  sparsecl components links.csv --strong | cut -f2 | sort | uniq -c | sort -nr | head")]
    Components {
        /// Join only vertices that reach each other both ways [default: ignore direction]
        #[arg(long)]
        strong: bool,

        #[command(flatten)]
        distribution: Distribution,

        #[command(flatten)]
        input: Input,
    },

    /// Print `vertex<TAB>vertex<TAB>weight` for each edge of a minimum spanning forest
    ///
    /// Direction is ignored, and edges without a weight weigh 1. Each edge is printed once, with its
    /// smaller end first. Among equal weights, the edge with the smaller ends is preferred.
    #[command(after_help = "\
Examples:
  sparsecl spanning-forest roads.mtx.gz
  sparsecl spanning-forest cables.csv | awk -F'\\t' '{ total += $3 } END { print total }'")]
    SpanningForest(Input),

    Pagerank(Pagerank),

    /// Print `vertex<TAB>betweenness centrality` for each vertex
    ///
    /// That is the sum, over pairs of other vertices, of the share of the shortest paths between
    /// them that pass through it. Weights are ignored. A pair counts in each order, but once in a graph
    /// that is declared undirected, by --undirected or by its file.
    #[command(after_help = "\
Examples:
  sparsecl betweenness friends.csv
  sparsecl betweenness links.txt.gz --source 10 --source 20")]
    Betweenness {
        /// Count only the paths from this vertex; may be repeated [default: every vertex]
        #[arg(short, long, value_name = "V", allow_negative_numbers = true)]
        source: Vec<String>,

        #[command(flatten)]
        input: Input,
    },

    /// Print the number of triangles, ignoring direction and self-loops
    #[command(after_help = "\
Examples:
  sparsecl triangles email-Enron.txt.gz")]
    Triangles {
        #[command(flatten)]
        distribution: Distribution,

        #[command(flatten)]
        input: Input,
    },

    /// Print `vertex<TAB>local clustering coefficient` for each vertex
    ///
    /// That is the share of the possible edges among its neighbours that exist. Neighbours are those in
    /// either direction, and edges among them count by direction.
    #[command(after_help = "\
Examples:
  sparsecl clustering friends.csv --undirected")]
    Clustering(Input),

    /// Print `vertex<TAB>vertex<TAB>triangles` for each edge of the k-truss
    ///
    /// That is the largest subgraph in which every edge is in at least k - 2 triangles, ignoring
    /// direction and self-loops. Each edge is printed once, with its smaller end first.
    #[command(after_help = "\
Examples:
  sparsecl k-truss email-Enron.txt.gz -k 5")]
    KTruss {
        /// Keep the edges that are in K - 2 triangles or more
        #[arg(short, long, value_name = "K")]
        k: usize,

        #[command(flatten)]
        input: Input,
    },

    /// Print `vertex<TAB>core number` for each vertex, ignoring direction and self-loops
    ///
    /// That is the greatest k for which it is in a subgraph whose vertices all have k neighbours or more.
    #[command(after_help = "\
Examples:
  sparsecl cores email-Enron.txt.gz")]
    Cores(Input),

    /// Print `vertex<TAB>vertex<TAB>Jaccard similarity` for each edge
    ///
    /// That is the share of the neighbours of either vertex that are neighbours of both. Direction and
    /// self-loops are ignored. Each edge is printed once, with its smaller end first.
    #[command(after_help = "\
Examples:
  sparsecl similar friends.csv
  sparsecl similar email-Enron.txt.gz --top 10")]
    Similar {
        /// Print each vertex's K most similar others, best first, whether or not an edge joins them
        #[arg(short, long, value_name = "K")]
        top: Option<usize>,

        #[command(flatten)]
        input: Input,
    },

    Communities(Communities),

    /// Find communities by votes, and print `vertex<TAB>label` for each vertex
    ///
    /// Vertices take the label that is most frequent among their neighbours in both directions, until
    /// each has such a label. A community is named by its first vertex.
    #[command(after_help = "\
Examples:
  sparsecl label-propagation friends.csv
  sparsecl label-propagation friends.csv --iterations 20")]
    LabelPropagation {
        /// Run N rounds as LDBC Graphalytics defines them, in which labels may swap and not settle
        #[arg(short, long, value_name = "N")]
        iterations: Option<usize>,

        #[command(flatten)]
        input: Input,
    },
}

impl Algorithm {
    /// `None` for those that run on one device only.
    pub fn distribution(&self) -> Option<&Distribution> {
        match self {
            Self::Bfs(command) => Some(&command.distribution),
            Self::Pagerank(command) => Some(&command.distribution),
            Self::Sssp { distribution, .. }
            | Self::Components { distribution, .. }
            | Self::Triangles { distribution, .. } => Some(distribution),
            _ => None,
        }
    }

    pub fn run(self, console: &mut Console) -> Result {
        match self {
            Self::Bfs(command) => command.run(console),
            Self::Pagerank(command) => command.run(console),
            Self::Communities(command) => command.run(console),
            Self::Sssp { source, parents, input, .. } => sssp(console, &input, &source, parents),
            Self::Similar { top, input } => similar(console, &input, top),
            Self::Betweenness { source, input } => betweenness(console, &input, &source),
            Self::Components { strong, input, .. } => with_place!(console, |P, algorithm| {
                let graph = input.read_unweighted_on::<P>(console)?;
                let find =
                    if strong { algorithm::strong_components } else { algorithm::components };
                output::vertex_pairs(console, &graph.vertices, &find(&graph.adjacency)?)
            }),
            Self::Cores(input) => {
                let graph = input.read_unweighted(console)?;
                let cores = algorithm::core_numbers(&graph.adjacency)?;
                output::vertex_values(console, &graph.vertices, &cores)
            }
            Self::SpanningForest(input) => {
                let (graph, vertices) = input.read_lengths::<Here>(console)?;
                with_weighted!(graph, |graph| {
                    let forest = algorithm::spanning_forest(&graph)?;
                    output::pair_values(console, &vertices, forest.to_triplets()?)
                })
            }
            Self::Triangles { input, .. } => with_place!(console, |P, algorithm| {
                let graph = input.read_unweighted_on::<P>(console)?;
                let count = algorithm::triangle_count(&graph.adjacency)?;
                Ok(writeln!(console, "{count}")?)
            }),
            Self::Clustering(input) => {
                let graph = input.read_unweighted(console)?;
                with_real!(console, "the coefficients", |Real| {
                    let shares = algorithm::clustering_coefficients::<Real>(&graph.adjacency)?;
                    output::vertex_values(console, &graph.vertices, &shares)
                })
            }
            Self::KTruss { k, input } => {
                let graph = input.read_unweighted(console)?;
                let truss = algorithm::k_truss(&graph.adjacency, k)?.triu(1)?;
                output::pair_values(console, &graph.vertices, truss.to_triplets()?)
            }
            Self::LabelPropagation { iterations, input } => {
                let graph = input.read_unweighted(console)?;
                let labels = match iterations {
                    Some(iterations) => algorithm::label_propagation(&graph.adjacency, iterations)?,
                    None => algorithm::label_propagation_until_stable(&graph.adjacency)?,
                };
                output::vertex_pairs(console, &graph.vertices, &labels)
            }
        }
    }
}

fn sssp(console: &mut Console, input: &Input, name: &str, parents: bool) -> Result {
    // The library knows the source only by its index.
    let named = |error| -> Box<dyn std::error::Error> {
        match error {
            Error::NegativeCycle { .. } => {
                format!("a cycle of negative weight can be reached from `{name}`").into()
            }
            _ => error.into(),
        }
    };
    with_place!(console, |P, algorithm| {
        let (graph, vertices) = input.read_lengths::<P>(console)?;
        let source = input.find(&vertices, name)?;
        with_weighted!(graph, |graph| {
            if parents {
                let tree = algorithm::shortest_path_tree(&graph, source).map_err(named)?;
                return output::vertex_pairs(console, &vertices, &tree.parents);
            }
            let distances = algorithm::shortest_paths(&graph, source).map_err(named)?;
            output::vertex_values(console, &vertices, &distances)
        })
    })
}

fn similar(console: &mut Console, input: &Input, top: Option<usize>) -> Result {
    let graph = input.read_unweighted(console)?;
    with_real!(console, "the similarities", |Real| {
        let Some(k) = top else {
            let edges = algorithm::jaccard::<Real>(&graph.adjacency)?.triu(1)?;
            return output::pair_values(console, &graph.vertices, edges.to_triplets()?);
        };
        let mut best = algorithm::jaccard_top_k::<Real>(&graph.adjacency, k)?.to_triplets()?;
        best.sort_by(|p, q| p.0.cmp(&q.0).then(q.2.total_cmp(&p.2)));
        output::pair_values(console, &graph.vertices, best)
    })
}

fn betweenness(console: &mut Console, input: &Input, names: &[String]) -> Result {
    let graph = input.read_unweighted(console)?;
    let sources = input.find_all(&graph.vertices, names)?;
    with_real!(console, "the centralities", |Real| {
        let mut centrality = match sources.is_empty() {
            true => algorithm::betweenness::<Real>(&graph.adjacency)?,
            false => algorithm::betweenness_from(&graph.adjacency, &sources)?,
        };
        if graph.is_undirected {
            centrality = centrality.map(&op!(|both: Option<Real>| Some(both? / 2.0)))?;
        }
        output::vertex_values(console, &graph.vertices, &centrality)
    })
}
