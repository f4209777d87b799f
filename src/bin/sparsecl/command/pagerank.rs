//! `sparsecl pagerank`

use sparsecl::Error;
use sparsecl::algorithm::PageRank;

use crate::input::Input;
use crate::numbers::with_real;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl pagerank links.txt.gz --iterations 20
  sparsecl generate rmat --scale 16 | sparsecl pagerank -
  sparsecl pagerank links.csv --tolerance 1e-12 | sort -t$'\\t' -k2gr | head";

/// Rank the vertices, and print `vertex<TAB>rank` for each
///
/// Ranks add up to 1. An edge is followed in proportion to its weight, and repeated weights add up.
/// A vertex with no edge out spreads its rank evenly.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Pagerank {
    /// The chance of following an edge rather than jumping anywhere
    #[arg(short, long, value_name = "D", default_value_t = 0.85)]
    damping: f64,

    /// Run exactly this many iterations
    #[arg(short, long, value_name = "N", conflicts_with = "tolerance")]
    iterations: Option<usize>,

    /// Stop once an iteration changes the ranks by no more than this in total [default: 1e-9]
    #[arg(short, long, value_name = "E")]
    tolerance: Option<f64>,

    /// Ignore the weights, and count a repeated edge once
    #[arg(long)]
    unweighted: bool,

    #[command(flatten)]
    input: Input,
}

impl Pagerank {
    pub fn run(self, console: &mut Console) -> Result {
        let mut pagerank = PageRank::new().damping(self.damping);
        if let Some(iterations) = self.iterations {
            pagerank = pagerank.iterations(iterations);
        }
        if let Some(tolerance) = self.tolerance {
            pagerank = pagerank.tolerance(tolerance);
        }
        pagerank.validate()?;

        with_real!(console, "the ranks", |Real| {
            if self.unweighted {
                let graph = self.input.read_unweighted(console)?;
                let ranks = pagerank.run::<Real>(&graph.adjacency)?;
                return output::vertex_values(console, &graph.vertices, &ranks);
            }
            let graph = self.input.read_strengths::<Real>(console).map_err(advised)?;
            let ranks = match graph.is_weighted {
                true => pagerank.weighted().run::<Real>(&graph.adjacency),
                false => pagerank.run(&graph.adjacency),
            };
            let ranks = ranks.map_err(|error| advised(error.into()))?;
            output::vertex_values(console, &graph.vertices, &ranks)
        })
    }
}

/// Tells the way round a fault of the weights.
fn advised(error: Box<dyn std::error::Error>) -> Box<dyn std::error::Error> {
    let is_about_weights = match error.downcast_ref() {
        Some(Error::Parse { reason, .. }) => {
            reason.contains("weight") || reason.contains("complex")
        }
        Some(Error::InvalidArgument { name, .. }) => *name == "weights",
        _ => false,
    };
    match is_about_weights {
        true => format!("{error}; --unweighted ignores the weights").into(),
        false => error,
    }
}
