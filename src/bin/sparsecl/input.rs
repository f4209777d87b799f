//! The arguments of every subcommand that reads a graph or a matrix.

use std::path::PathBuf;

use sparsecl::Error;
use sparsecl::io::{FileElement, Graph, GraphReader, Merge, Vertices};

use crate::console::name_of;
use crate::numbers::Weighted;
use crate::place::{Here, Place};
use crate::reading::Reading;
use crate::source::Source;
use crate::{Console, Result};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// A Matrix Market or .npz file or an edge list (text or CSV), plain or gzipped; `-` is standard input
    pub file: PathBuf,

    #[command(flatten)]
    pub reading: Reading,
}

impl Input {
    /// The graph, for an algorithm that asks only where the edges are.
    pub fn read_unweighted(&self, console: &mut Console) -> Result<Graph<bool>> {
        self.read_unweighted_on::<Here>(console)
    }

    pub fn read_unweighted_on<P: Place>(&self, console: &mut Console) -> Result<P::Graph<bool>> {
        P::graph(console, &self.graph_reader()?.merge(Merge::Max), &self.file)
    }

    /// The graph, whose repeated edges add up, for a command that has `--unweighted`.
    pub fn read_strengths<P: Place, T: FileElement>(
        &self,
        console: &mut Console,
    ) -> Result<P::Graph<T>> {
        let reader = self.graph_reader()?.default_merge(Merge::Sum);
        let graph = P::graph(console, &reader, &self.file).map_err(advise_unweighted)?;
        self.reading.note_unread(console, &self.file, P::unread_columns(&graph));
        Ok(graph)
    }

    /// The graph with the lightest of its repeated edges, as exact as the device allows.
    pub fn read_lengths<P: Place>(&self, console: &mut Console) -> Result<(Weighted<P>, Vertices)> {
        let reader = self.graph_reader()?.default_merge(Merge::Min);
        let upload = |console: &mut Console, source: Source| {
            let has_repeats =
                matches!(&source, Source::Listed(file) if file.repeats > 0 && !file.is_edge_list);
            if has_repeats && !self.reading.merges() {
                console
                    .note("a matrix's repeated entries add up; `--merge min` takes the lightest");
            }
            Weighted::read(console, source)
        };
        self.reading.with_source(console, (&self.file, &reader), |_| true, upload)
    }

    fn graph_reader(&self) -> Result<GraphReader> {
        if self.reading.bipartite {
            return Err("--bipartite gives a rectangular matrix, but this command needs a graph \
                        on one set of vertices; give the two sets different names, and leave it out"
                .into());
        }
        Ok(self.reading.reader())
    }

    /// The index of each vertex in `names`.
    pub fn find_all(&self, vertices: &Vertices, names: &[String]) -> Result<Vec<usize>> {
        names.iter().map(|name| self.find(vertices, name)).collect()
    }

    /// The index of the vertex called `name`.
    pub fn find(&self, vertices: &Vertices, name: &str) -> Result<usize> {
        vertices.index_of(name).ok_or_else(|| {
            let last = vertices.name(vertices.len().saturating_sub(1));
            let known = match vertices.name(0).zip(last) {
                Some((first, last)) => format!("its first is `{first}` and its last `{last}`"),
                None => "it has none at all".into(),
            };
            format!("{} has no vertex `{name}`; {known}", name_of(&self.file)).into()
        })
    }
}

/// Tells the way round a fault of the weights.
pub fn advise_unweighted(
    error: impl Into<Box<dyn std::error::Error>>,
) -> Box<dyn std::error::Error> {
    let error = error.into();
    let is_about_weights = match error.downcast_ref() {
        Some(Error::Parse { reason, .. }) => {
            reason.contains("weight") || reason.contains("complex")
        }
        Some(Error::InvalidFile { reason, .. }) => reason.starts_with("complex"),
        Some(Error::InvalidArgument { name, .. }) => *name == "weights",
        _ => false,
    };
    match is_about_weights {
        true => format!("{error}; --unweighted ignores the weights").into(),
        false => error,
    }
}

/// A file that is read on the host, in whatever type holds its values.
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Input")]
pub struct AnyInput {
    #[command(flatten)]
    pub input: Input,

    /// Read only where the entries are, and ignore their values
    #[arg(long)]
    pub pattern: bool,
}
