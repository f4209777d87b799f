//! `sparsecl communities`

use sparsecl::algorithm::Leiden;

use crate::input::{Input, advise_unweighted};
use crate::numbers::with_real;
use crate::place::Here;
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl communities friends.csv
  sparsecl communities email-Enron.txt.gz --resolution 2 | cut -f2 | sort | uniq -c | sort -nr";

/// Find communities, and print `vertex<TAB>smallest vertex of its community` for each vertex
///
/// The Leiden method raises the modularity, which a note gives. Each community is connected, and
/// every run gives the same. Direction is ignored, and repeated weights add up.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Communities {
    /// More than 1 makes communities smaller, and less makes them larger
    #[arg(short, long, value_name = "R", default_value_t = 1.0)]
    resolution: f64,

    /// Picks the order in which vertices move
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Ignore the weights, and count a repeated edge once
    #[arg(long)]
    unweighted: bool,

    #[command(flatten)]
    input: Input,
}

impl Communities {
    pub fn run(self, console: &mut Console) -> Result {
        let leiden = Leiden::new().resolution(self.resolution).seed(self.seed);
        leiden.validate()?;
        let by_edges = |edges| -> Result<_> {
            let labels = leiden.run(&edges)?;
            Ok((leiden.modularity(&edges, &labels)?, labels))
        };
        let ((modularity, labels), vertices) = if self.unweighted {
            let graph = self.input.read_unweighted(console)?;
            (by_edges(graph.adjacency)?, graph.vertices)
        } else {
            with_real!(console, "the weights", |Real| {
                let graph = self.input.read_strengths::<Here, Real>(console)?;
                if graph.is_weighted {
                    let leiden = leiden.clone().weighted();
                    let labels = leiden.run(&graph.adjacency).map_err(advise_unweighted)?;
                    ((leiden.modularity(&graph.adjacency, &labels)?, labels), graph.vertices)
                } else {
                    (by_edges(graph.adjacency.pattern())?, graph.vertices)
                }
            })
        };
        console.note(format_args!("the modularity is {modularity:.6}"));
        output::vertex_pairs(console, &vertices, &labels)
    }
}
