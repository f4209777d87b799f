//! `sparsecl pagerank`

use sparsecl::algorithm::PageRank;
#[cfg(feature = "mpi")]
use sparsecl::distributed::{DistMatrix, DistVector};
use sparsecl::io::Vertices;
use sparsecl::{ClMatrix, Float, op};

use crate::input::{Input, advise_unweighted};
use crate::numbers::with_real;
use crate::place::{Distribution, Place, with_place};
use crate::{Console, Result, output};

const EXAMPLES: &str = "\
Examples:
  sparsecl pagerank links.txt.gz --iterations 20
  sparsecl pagerank friends.csv --source alice --source bob
  sparsecl generate rmat --scale 16 | sparsecl pagerank -
  sparsecl pagerank links.csv --tolerance 1e-12 | sort -t$'\\t' -k2gr | head";

/// Rank the vertices, and print `vertex<TAB>rank` for each
///
/// Ranks add up to 1. An edge is followed in proportion to its weight, and repeated weights add up.
/// A vertex with no edge out spreads its rank evenly.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Pagerank {
    /// Let every jump land on this vertex, and rank that is stranded too; may be repeated
    #[arg(short, long, value_name = "V")]
    source: Vec<String>,

    /// Rank from each source apart, and print `source<TAB>vertex<TAB>rank`
    #[arg(short, long, requires = "source")]
    each: bool,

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
    pub distribution: Distribution,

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

        with_real!(console, "the ranks", |Real| with_place!(console, |P| {
            if self.unweighted {
                let graph = self.input.read_unweighted_on::<P>(console)?;
                let weights: Option<&<P as Place>::Matrix<Real>> = None;
                return (&graph.adjacency, weights).rank(
                    &self,
                    console,
                    &pagerank,
                    &graph.vertices,
                );
            }
            let graph = self.input.read_strengths::<P, Real>(console)?;
            let weights = graph.is_weighted.then_some(&graph.adjacency);
            (&graph.adjacency.pattern(), weights).rank(&self, console, &pagerank, &graph.vertices)
        }))
    }
}

/// A graph's edges, and their weights if it has any.
trait Ranked {
    fn rank(
        self,
        options: &Pagerank,
        console: &mut Console,
        pagerank: &PageRank,
        vertices: &Vertices,
    ) -> Result;
}

impl<R: Float> Ranked for (&ClMatrix<bool>, Option<&ClMatrix<R>>) {
    fn rank(
        self,
        options: &Pagerank,
        console: &mut Console,
        pagerank: &PageRank,
        vertices: &Vertices,
    ) -> Result {
        let (edges, weights) = self;
        let (ctx, weighted) = (edges.context(), pagerank.clone().weighted());
        let sources = options.input.find_all(vertices, &options.source)?;
        if sources.is_empty() {
            let ranks = weights.map_or_else(|| pagerank.run::<R>(edges), |w| weighted.run(w));
            return output::vertex_values(console, vertices, &ranks.map_err(advise_unweighted)?);
        }
        let (rankings, row) =
            (if options.each { sources.len() } else { 1 }, usize::from(options.each));
        let seeds = sources.iter().enumerate().map(|(k, &source)| (k * row, source, R::one()));
        let seeds =
            ClMatrix::from_triplets_with(ctx, (rankings, edges.shape().0), seeds, &op!(|p, _| p))?;
        let ranks = match weights {
            Some(weights) => weighted.personalised(weights, &seeds).map_err(advise_unweighted)?,
            None => pagerank.personalised(edges, &seeds)?,
        };
        if !options.each {
            return output::vertex_values(console, vertices, &ranks.row(0)?);
        }
        let mut ranks = ranks.to_triplets()?;
        ranks.iter_mut().for_each(|at| at.0 = sources[at.0]);
        output::pair_values(console, vertices, ranks)
    }
}

#[cfg(feature = "mpi")]
impl<R: Float> Ranked for (&DistMatrix<bool>, Option<&DistMatrix<R>>) {
    fn rank(
        self,
        options: &Pagerank,
        console: &mut Console,
        pagerank: &PageRank,
        vertices: &Vertices,
    ) -> Result {
        let ((edges, weights), weighted) = (self, pagerank.clone().weighted());
        let ranks = |sources: &[usize]| {
            let (cluster, len) = (edges.cluster(), edges.shape().0);
            let distinct = std::collections::BTreeSet::from_iter(sources.iter().copied());
            let own = distinct.into_iter().filter(|_| cluster.rank() == 0);
            let seeds = DistVector::from_pairs(cluster, len, own.map(|vertex| (vertex, R::one())))?;
            match (weights, sources) {
                (Some(weights), []) => weighted.run_distributed(weights),
                (Some(weights), _) => weighted.personalised_distributed(weights, &seeds),
                (None, []) => pagerank.run_distributed(edges),
                (None, _) => pagerank.personalised_distributed(edges, &seeds),
            }
            .map_err(advise_unweighted)
        };
        let sources = options.input.find_all(vertices, &options.source)?;
        if !options.each {
            return output::vertex_values(console, vertices, &ranks(&sources)?);
        }
        sources.into_iter().try_for_each(|source| {
            output::source_values(console, vertices, source, &ranks(&[source])?)
        })
    }
}
