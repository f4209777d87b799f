//! The arguments of every subcommand that reads a graph.

use std::path::PathBuf;

use sparsecl::io::{Graph, GraphReader, Vertices};
use sparsecl::{Context, op};

use crate::Result;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// A Matrix Market file or an edge list (text or CSV), plain or .gz
    file: PathBuf,

    /// Let each edge run both ways
    #[arg(short, long)]
    undirected: bool,

    /// Take the edge list's first row as a header, where the file leaves that in doubt
    #[arg(long, conflicts_with = "no_header")]
    header: bool,

    /// Take the edge list's first row as an edge
    #[arg(long)]
    no_header: bool,

    /// Read the edge list's vertices as text, even those that look like numbers
    #[arg(long)]
    text_names: bool,
}

impl Input {
    /// The graph, for an algorithm that asks only where the edges are.
    pub fn read_unweighted(&self, ctx: &Context) -> Result<Graph<bool>> {
        let mut reader = GraphReader::new()
            .undirected(self.undirected)
            .text_names(self.text_names);
        if self.header || self.no_header {
            reader = reader.header(self.header);
        }
        Ok(reader.read_with(ctx, &self.file, &op!(|a, b| a || b))?)
    }

    /// The index of the vertex called `name`.
    pub fn find(&self, vertices: &Vertices, name: &str) -> Result<usize> {
        vertices.index_of(name).ok_or_else(|| {
            let last = vertices.name(vertices.len().saturating_sub(1));
            let known = match vertices.name(0).zip(last) {
                Some((first, last)) => format!("its first is `{first}` and its last `{last}`"),
                None => "it has none at all".into(),
            };
            format!("{} has no vertex `{name}`; {known}", self.file.display()).into()
        })
    }
}
